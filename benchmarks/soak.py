"""10,000 runs on one runner: do memory, descriptors, threads, processes or scratch files grow?"""

import gc
import os
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.measuring import MB, Result, family, memory_of, require
from tensor_tutor.tutor.runner import PoolRunner, Runner

RUNS, SETTLING = 10_000, 500
# The allocator keeps and returns whole arenas, so resident memory wanders a little.
LEEWAY_KB = 2048

PROGRAMS = (
    ("import torch\nprint(torch.arange(6).view(2, 3).t() + {number})", None),
    ("import torch\ntorch.zeros(2, 3).view({number} + 7)", "exception"),
    ("import os\nos.mkdir('a')\nopen('a/{number}.txt', 'w').write('left behind')", None),
    ("print({number}", "syntax"),
    ("import os\nos._exit({number} % 100 + 1)", "crash"),
)


def measure() -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(tempfile, "tempdir", scratch),
        PoolRunner() as runner,
    ):
        require(runner.confined, f"workers are not confined: {runner.why_unconfined}")
        before = _after(range(SETTLING), runner, Path(scratch))
        after = _after(range(SETTLING, SETTLING + RUNS), runner, Path(scratch))
    for name in before:
        leeway = LEEWAY_KB if name == "memory in KB" else 0
        target = f"under {leeway} more" if leeway else "no growth"
        found = f"{before[name]} before {RUNS} runs, {after[name]} after"
        yield Result(name, target, found, after[name] <= before[name] + leeway)


def _after(numbers: range, runner: Runner, scratch: Path) -> dict[str, int]:
    """What this process and the warm one hold, once these runs are over."""
    with ThreadPoolExecutor(4) as pool:
        # Futures for all the runs at once would themselves take megabytes.
        for start in range(0, len(numbers), 100):
            list(pool.map(partial(_run, runner), numbers[start : start + 100]))
    time.sleep(1)  # An idle runner soon forks its spare.
    gc.collect()
    processes = family(os.getpid())
    return {
        "memory in KB": memory_of(os.getpid()) * 1024 // MB,
        "descriptors": sum(process.num_fds() for process in processes),
        "threads": threading.active_count(),
        "processes": len(processes),
        "scratch files and folders": len(list(scratch.rglob("*"))),
    }


def _run(runner: Runner, number: int) -> None:
    program, expected = PROGRAMS[number % len(PROGRAMS)]
    error = runner.run(program.format(number=number)).error
    require((error and error.kind) == expected, f"run {number} ended with {error}")
