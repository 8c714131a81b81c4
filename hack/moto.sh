#!/usr/bin/env bash
# Prints the path of moto_server: MOTO_SERVER if it is set, else conda-forge's, installed once.
set -euo pipefail

if [ -n "${MOTO_SERVER:-}" ]; then
  echo "$MOTO_SERVER"
elif command -v micromamba >/dev/null; then
  bin=$("$(dirname "$0")/conda-tool.sh" moto moto=5.1.22 flask flask-cors)
  echo "$bin/moto_server"
else
  echo "moto is needed: put micromamba on PATH, or set MOTO_SERVER to the path of moto_server." >&2
  exit 1
fi
