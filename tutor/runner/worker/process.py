"""Readies a worker's process. None of this is undone, as the process ends with its job."""

import importlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress

from tensor_tutor.tutor.runner.worker.backends import LoadedBackend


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
    if not backend.problem:
        backend.torch.seed()
