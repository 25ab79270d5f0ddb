"""Models at their real sizes with no PyTorch, from a new process, beside PyTorch's meta device."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import psutil

from benchmarks.measuring import COMMAND, ENVIRONMENT, Result, duration, require, side_by_side

MODELS = {
    "cnn": "a CNN reaches its wrong Linear size",
    "encoder": "TransformerEncoderLayer(512, 8) on (16, 256, 512)",
    "resnet50": "ResNet-50, forward and backward",
    "gpt2": "GPT-2 small, forward and backward",
}
CNN_ERROR = "mat1 and mat2 shapes cannot be multiplied (32x200704 and 50176x128)"
ON_META = "import runpy, sys, torch; torch.set_default_device('meta'); runpy.run_path(sys.argv[1])"
FASTER, MOST_MB = 3, 100


def _run(command: Sequence[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, encoding="utf-8")


def _peak_mb(command: Sequence[str]) -> float:
    """Resident memory of the command and its workers together, sampled every 2 ms."""
    peak, quiet = 0, subprocess.DEVNULL
    with psutil.Popen(command, env=ENVIRONMENT, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.002)
    return peak / 1e6


def _model(name: str, what: str) -> Iterator[Result]:
    file = str(Path(__file__).with_name("models") / f"{name}.py")
    ours = [*COMMAND, "run", "--backend", "engine", file]
    theirs = [sys.executable, "-c", ON_META, file]
    engine, meta = _run(ours), _run(theirs)
    require(meta.stdout and engine.stdout == meta.stdout, f"{name} printed different things")
    ended_well = CNN_ERROR in engine.stderr if name == "cnn" else engine.returncode == 0
    require(ended_well, f"{name} ended in the wrong way")
    own, peer = side_by_side(lambda: _run(ours), lambda: _run(theirs), rounds=5)
    found = f"{peer / own:.1f}× ({duration(own)} against {duration(peer)})"
    yield Result(what, f"{FASTER}× faster", found, peer >= FASTER * own)
    peak = _peak_mb(ours)
    yield Result("its memory", f"under {MOST_MB} MB", f"{peak:.0f} MB", peak < MOST_MB)


def measure() -> Iterator[Result]:
    require(find_spec("torch"), "PyTorch is not installed")
    for name, what in MODELS.items():
        yield from _model(name, what)
