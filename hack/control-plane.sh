#!/usr/bin/env bash
# Prints a folder that holds etcd, kube-apiserver and kubectl, installing them if need be.
set -euo pipefail

kubernetes=1.34

if [ -n "${KUBEBUILDER_ASSETS:-}" ]; then
  echo "$KUBEBUILDER_ASSETS"
elif command -v micromamba >/dev/null; then
  "$(dirname "$0")/conda-tool.sh" k8s "kubernetes-server=$kubernetes" "kubernetes-client=$kubernetes" etcd
else
  go run sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.24.1 use "$kubernetes" --print path
fi
