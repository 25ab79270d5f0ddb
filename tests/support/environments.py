"""A Python environment in which PyTorch is really absent."""

import re
import sysconfig
import venv
from pathlib import Path


def environment_without_torch(folder):
    """Make one that borrows all other packages by symbolic link. Returns its site-packages."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/python*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.match(r"torch|functorch|tensor_tutor|__editable__|__pycache__", entry.name):
            (packages / entry.name).symlink_to(entry)
    return packages
