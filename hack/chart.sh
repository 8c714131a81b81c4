#!/usr/bin/env bash
# Writes the Helm chart's generated/ folder from kustomize's output, one file an object.
set -euo pipefail
cd "$(dirname "$0")/.."

kubectl=$(hack/control-plane.sh)/kubectl
out=config/chart/generated

rm -rf "$out"
mkdir -p "$out/core" "$out/monitoring"
"$kubectl" kustomize config/default --output "$out/core"
"$kubectl" kustomize config/prometheus --output "$out/monitoring"
"$kubectl" kustomize config/grafana --output "$out/dashboard.yaml"

# Helm makes the namespace, and the objects that values shape have templates.
rm "$out"/core/v1_namespace_* "$out"/core/*_{deployment,serviceaccount,poddisruptionbudget,networkpolicy}_*
