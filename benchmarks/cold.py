"""`tensor-tutor run` on three lines, from a new process, beside `python` with real PyTorch."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from benchmarks.measuring import COMMAND, ENVIRONMENT, Result, duration, require, side_by_side

PROGRAM = "import torch\nx = torch.arange(6).reshape(2, 3)\nprint(x.t() + 1)\n"
TARGET = 8


def measure() -> Iterator[Result]:
    require(find_spec("torch"), "PyTorch is not installed")
    outputs = set()

    def run(*command: str) -> None:
        done = subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.PIPE, check=True)
        outputs.add(done.stdout)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "three_lines.py")
        file.write_text(PROGRAM, encoding="utf-8")
        ours, theirs = side_by_side(
            lambda: run(*COMMAND, "run", str(file)),
            lambda: run(sys.executable, str(file)),
            rounds=11,
        )
    require(len(outputs) == 1, "the two printed different things")
    found = f"{theirs / ours:.1f}× ({duration(ours)} against {duration(theirs)})"
    yield Result("a cold run", f"{TARGET}× faster", found, theirs >= TARGET * ours)
