#!/usr/bin/env bash
# Usage: conda-tool.sh NAME PACKAGE...
# Installs conda-forge packages into the user's cache, once, and prints their bin folder.
set -euo pipefail

cache=${XDG_CACHE_HOME:-$HOME/.cache}/nodegate
prefix=$cache/$1
shift

# Suites that start together would otherwise each remove the other's half-made folder.
mkdir -p "$cache"
exec 9>"$prefix.lock"
if command -v flock >/dev/null; then flock 9; fi

if [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ]; then
  echo "Installing $* from conda-forge" >&2
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$prefix/.packages"
fi
echo "$prefix/bin"
