#!/usr/bin/env bash
# Runs a command with the pinned Lean on the PATH. If there is none, fetches it into .venv/lean.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed 's/.*:v//' "$root/lean/library/lean-toolchain")
home=$root/.venv/lean

# Under elan, this also fetches the version that the library's folder names.
works() { (cd "$root/lean/library" && lake --version 2>/dev/null) | grep -qF "Lean version $version)"; }

works || PATH=$home/bin:$PATH
if ! works; then
    if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "Lean $version is needed: install elan, or micromamba so that it can be fetched" >&2
        exit 2
    fi
    "$conda" create --yes --quiet --prefix "$home" --override-channels --channel conda-forge "lean4=$version"
fi
exec "$@"
