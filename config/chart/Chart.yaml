apiVersion: v2
name: nodegate
description: Admission checks and status for Karpenter node classes and Cluster API topologies
type: application
# `make release` sets both versions.
version: 0.0.0-dev
appVersion: dev
# Webhook matchConditions are stable from 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [karpenter, cluster-api, admission, aws]
