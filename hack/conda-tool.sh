#!/usr/bin/env bash
# Usage: conda-tool.sh NAME PACKAGE...
# Installs conda-forge packages into the user's cache, once, and prints their bin folder.
set -euo pipefail

cache=${XDG_CACHE_HOME:-$HOME/.cache}/nodegate
prefix=$cache/$1
shift

if [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ]; then
  echo "Installing $* from conda-forge" >&2
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$prefix/.packages"
fi
echo "$prefix/bin"
