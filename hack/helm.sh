#!/usr/bin/env bash
# Prints the path of helm: HELM if it is set, else conda-forge's, installed once, else the one on PATH.
set -euo pipefail

if [ -n "${HELM:-}" ]; then
  echo "$HELM"
elif command -v micromamba >/dev/null; then
  bin=$("$(dirname "$0")/conda-tool.sh" helm kubernetes-helm=4.2.0)
  echo "$bin/helm"
elif ! command -v helm; then
  echo "helm is needed: put it or micromamba on PATH, or set HELM to its path." >&2
  exit 1
fi
