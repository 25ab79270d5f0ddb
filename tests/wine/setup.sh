#!/usr/bin/env bash
# Builds a Windows Python with our dependencies, and a Wine prefix to run it in, in the folder $1.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(dirname "$(dirname "$here")")

for program in wine x86_64-w64-mingw32-gcc micromamba; do
    command -v "$program" >/dev/null && continue
    echo "$program is missing. Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32 packages are" \
        "needed, and micromamba, which fetches Windows Python from conda-forge." >&2
    exit 1
done
mkdir -p "$1"
cd "$1"

# Python 3.12 and later ask WMI about the system, which crashes Wine 8.
[[ -f python/python.exe ]] ||
    micromamba create --quiet --yes --prefix "$PWD/python" --platform win-64 \
        --override-channels --channel conda-forge python=3.11

install() {
    "$root/.venv/bin/python" -m pip install --quiet --upgrade --no-compile --no-warn-conflicts \
        --target python/Lib/site-packages --platform win_amd64 --python-version 3.11 \
        --only-binary :all: "$@"
}
# pip reads environment markers for this system. So it would leave out colorama, which only Windows
# needs, and look for the CUDA libraries that PyTorch needs only on Linux.
install --requirement "$root/requirements.txt" pytest colorama filelock fsspec networkx sympy
install --no-deps "$(grep '^torch==' "$root/requirements-dev.txt")"

x86_64-w64-mingw32-gcc -shared -o python/bcryptprimitives.dll "$here/process_prng.c" -ladvapi32
WINEPREFIX=$PWD/prefix WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" wine winecfg -v win10

# The first import compiles PyTorch's modules, which would outlast a test's time limit.
"$here/python.sh" . -c "import torch._dynamo"
