"""The last release, checked out beside this code, for the benchmarks that compare the two."""

import compileall
import io
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import ROOT, require

RELEASE = "8243c00"


@contextmanager
def release_checkout() -> Iterator[Path]:
    """It runs in this environment, whose packages cover its own."""
    packed = subprocess.run(
        ["git", "archive", "--format=zip", RELEASE], cwd=ROOT, stdout=subprocess.PIPE
    )
    require(packed.returncode == 0, f"this clone does not have commit {RELEASE}")
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(packed.stdout)).extractall(folder)
        for package in ("lessons", "tutor", "visual"):
            compileall.compile_dir(Path(folder, package), quiet=1)
        yield Path(folder)
