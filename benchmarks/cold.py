"""`tensor-tutor run` on three lines, from a new process, beside `python` with real PyTorch."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.measuring import COMMAND, ENVIRONMENT, Result, faster, require, side_by_side, within
from benchmarks.release import release_checkout

PROGRAM = "import torch\nx = torch.arange(6).reshape(2, 3)\nprint(x.t() + 1)\n"
TARGET = 8


def measure() -> Iterator[Result]:
    require(find_spec("torch"), "PyTorch is not installed")
    outputs = set()

    def run(*command: str) -> None:
        done = subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.PIPE, check=True)
        outputs.add(done.stdout)

    with tempfile.TemporaryDirectory() as folder, release_checkout() as old:
        file = Path(folder, "three_lines.py")
        file.write_text(PROGRAM, encoding="utf-8")
        tutor = partial(run, *COMMAND, "run", str(file))
        ours, theirs = side_by_side(tutor, partial(run, sys.executable, str(file)), rounds=11)
        # These two are close, so it takes many rounds to tell them apart.
        release = partial(run, sys.executable, str(old / "cli.py"), "run", str(file))
        now, released = side_by_side(tutor, release, rounds=101)
    require(len(outputs) == 1, "they printed different things")
    yield faster("a cold run", ours, theirs, TARGET)
    yield within("beside the last release", now, released, 1)
