#!/usr/bin/env bash
# Prints the path of promtool: the one on PATH, else Debian's, unpacked once into the user's cache.
# conda-forge's prometheus package leaves promtool out.
set -euo pipefail

command -v promtool && exit

cache=${XDG_CACHE_HOME:-$HOME/.cache}/nodegate/promtool
if [ ! -x "$cache/promtool" ]; then
  if ! command -v apt-get >/dev/null; then
    echo "promtool is needed: put it on PATH. It comes with Prometheus." >&2
    exit 1
  fi
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/lists/partial" "$cache"
  cd "$work"
  # Package lists of its own, so that this needs no root and changes nothing on the machine.
  apt=(-qq -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)")
  apt-get "${apt[@]}" update >&2
  # Newer releases give it a package of its own.
  apt-get "${apt[@]}" download promtool >/dev/null 2>&1 || apt-get "${apt[@]}" download prometheus >&2
  dpkg-deb --extract ./*.deb unpacked
  mv unpacked/usr/bin/promtool "$cache/"
fi
echo "$cache/promtool"
