#!/usr/bin/env bash
# Runs the Windows Python that setup.sh built in the folder $1, with the remaining arguments.
set -euo pipefail
folder=$(cd "$1" && pwd)
shift
export WINEPREFIX=$folder/prefix WINEDEBUG=-all
# Microsoft's own C and C++ libraries. With some of Wine's among them, an exception in PyTorch
# damages the heap. A crash must not wait for a debugger.
export WINEDLLOVERRIDES="ucrtbase,vcruntime140,vcruntime140_1,msvcp140=n,b;winedbg.exe=d"
# PyTorch would ask how the cores are laid out, which Wine cannot say.
export KMP_AFFINITY=disabled
# Under Wine, Python starts only if its standard streams are the null device and a pipe.
wine "$folder/python/python.exe" "$@" </dev/null 2>&1 | cat
