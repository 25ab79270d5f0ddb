"""A short confined run on PyTorch, once PyTorch has loaded, beside the same in the last release."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import ENVIRONMENT, ROOT, Result, faster, require, side_by_side
from benchmarks.release import release_checkout

_RUN_FOR_EACH_LINE = """
import sys
from {package}.runner import Runner
with Runner() as runner:
    for _line in sys.stdin:
        trace = runner.run("import torch; print(torch.ones(2, 3).t().sum())", backend="torch")
        print(runner.confined, trace.stdout.strip(), flush=True)
"""


def measure() -> Iterator[Result]:
    with (
        release_checkout() as old,
        _runs(ROOT, "tensor_tutor.tutor") as ours,
        _runs(old, "tutor") as theirs,
    ):
        now, before = side_by_side(ours, theirs, rounds=101)
    yield faster("a run on PyTorch, against the release", now, before, 1)


@contextmanager
def _runs(checkout: Path, package: str) -> Iterator[Callable[[], None]]:
    with subprocess.Popen(
        [sys.executable, "-c", _RUN_FOR_EACH_LINE.format(package=package)],
        cwd=checkout,
        env=ENVIRONMENT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def run() -> None:
            assert process.stdin and process.stdout
            print(file=process.stdin, flush=True)
            said = process.stdout.readline().strip()
            require(said == "True tensor(6.)", f"expected a confined run, but got {said!r}")

        yield run
