"""Readies a worker's process. None of this is undone, as the process ends with its job."""

import importlib
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import IO

from tensor_tutor.tutor.runner.worker.backends import LoadedBackend


def take_standard_streams() -> tuple[IO[bytes], int, int]:
    """Move them aside, so that nothing a program prints can reach the parent as a frame.

    Gives the parent's requests, the descriptor for replies, and one that leads nowhere.
    """
    requests = os.fdopen(os.dup(0), "rb")
    channel = os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return requests, channel, nowhere


def wait_for_time_limit(seconds: float, slack: float) -> None:
    spent, deadline = time.process_time() + seconds, time.monotonic() + seconds * slack
    while (left := min(spent - time.process_time(), deadline - time.monotonic())) > 0:
        time.sleep(max(left, 0.01))


def extend_path(parents: list[str]) -> tuple[list[str], list[str]]:
    """Find packages where the parent does. Gives the standard folders, and those it added."""
    standard = sys.path[:]
    installed = [folder for folder in parents if folder not in sys.path]
    sys.path += installed
    return standard, installed


def preload(modules: Iterable[str]) -> None:
    """Import what a job is likely to need, before its limits begin to count."""
    for module in modules:
        # A job that needs the module meets the same fault, and reports it.
        with suppress(Exception):
            importlib.import_module(module)


def start_afresh(folder: str, backend: LoadedBackend) -> None:
    """Look like a program that was just started in its own empty folder."""
    os.chdir(folder)
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR"), folder))
    # A fork remembers the warm process's temporary folder and random states.
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = None
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    backend.reseed()
