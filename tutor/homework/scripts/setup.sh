#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image.
set -euo pipefail
source="${AUTOGRADER_ROOT:-}/autograder/source"
home="${AUTOGRADER_ROOT:-}/opt/tensor-tutor"

# Students' code runs as unprivileged users, who may read the library but not the assignment.
umask 022
chmod 700 "$source"
mkdir -p "$home"
cp -R "$source/tensor_tutor" "$home/"

as_nobody=()
((EUID != 0)) || as_nobody=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
# The solutions were tried on this version when the zip was built.
version=$(<"$source/python-version.txt")
python=
for candidate in $(type -ap "python$version"); do
    if "${as_nobody[@]}" env "$candidate" -c 'import venv' 2>/dev/null; then
        python=$candidate
        break
    fi
done

if ! command -v uv >/dev/null; then
    if ! python3 -m pip --version >/dev/null 2>&1; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-pip
    fi
    python3 -m pip install --quiet --target "$home/installer" uv
    PATH="$home/installer/bin:$PATH"
fi

# The image's own Python is usually too old. Then uv fetches one.
export UV_PYTHON_INSTALL_DIR="$home/python"
uv venv --quiet --python "${python:-$version}" "$home/venv"
uv pip install --quiet --compile-bytecode --link-mode copy --python "$home/venv/bin/python" \
    -r "$source/requirements.txt"
"$home/venv/bin/python" -m compileall -q "$home/tensor_tutor"
chmod -R a+rX "$home"
