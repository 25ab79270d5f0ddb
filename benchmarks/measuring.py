"""What the benchmarks share: a result, timing side by side, and the memory of a process tree."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from math import ceil
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
COMMAND = (sys.executable, str(ROOT / "cli.py"))
MB = 2**20

# An installed package has its bytecode, so both sides of a comparison must be able to keep theirs.
ENVIRONMENT = {name: text for name, text in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Result(NamedTuple):
    what: str
    target: str
    found: str
    met: bool | None
    """None for a figure that has no target."""


class NotMeasured(Exception):
    """Something is missing, or the work that was timed gave a wrong answer."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise NotMeasured(otherwise)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(*works: Callable[[], object], rounds: int) -> list[float]:
    """The median seconds of each, after one round that does not count.

    They take turns, so that a busy moment slows all of them alike.
    """
    times = [[seconds_of(work) for work in works] for _round in range(rounds + 1)]
    return [median(column) for column in zip(*times[1:], strict=True)]


def within(what: str, ours: float, theirs: float, most: float) -> Result:
    found = f"{ours / theirs:.2f}× ({duration(ours)} against {duration(theirs)})"
    return Result(what, f"within {most:g}×", found, ours <= most * theirs)


def faster(what: str, ours: float, theirs: float, least: float) -> Result:
    found = f"{theirs / ours:.1f}× ({duration(ours)} against {duration(theirs)})"
    return Result(what, f"{least:g}× faster", found, theirs >= least * ours)


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[ceil(share * len(values)) - 1]


def family(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def memory_of(pid: int) -> int:
    """Resident bytes of a process and its descendants. A page that forks share counts in each."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in family(pid):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
    return total


@contextmanager
def watching_memory(pid: int) -> Iterator[list[int]]:
    """Gives a list that gains a reading of `memory_of` four times a second."""
    readings, over = [memory_of(pid)], threading.Event()

    def watch() -> None:
        while not over.wait(0.25):
            readings.append(memory_of(pid))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield readings
    finally:
        over.set()
        watcher.join()
