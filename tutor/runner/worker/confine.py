"""Shuts a forked worker in, and proves that it worked. Linux only."""

import math
import os
import resource
import socket
from collections.abc import Callable

from tensor_tutor.tutor.runner.limits import MB, Limits
from tensor_tutor.tutor.runner.worker import landlock, seccomp
from tensor_tutor.tutor.runner.worker.libc import PR_SET_DUMPABLE, PR_SET_NO_NEW_PRIVS, prctl
from tensor_tutor.tutor.runner.worker.libraries import Libraries

_MOST_OPEN_FILES = 64


class Confinement:
    """Made once, before any fork, for workers whose scratch folders will lie inside `folder`.

    The exact rules number hundreds, which is slow to set up for each run. So they are shared, and
    each worker adds a short second set that shuts out the other workers' folders.
    """

    def __init__(self, libraries: Libraries, folder: str) -> None:
        self._roots = libraries.roots
        seccomp.prepare()
        self.shared_rules = landlock.ruleset(
            read=libraries.readable, browse=libraries.browsable, write=[folder, os.devnull]
        )

    def enter(self, scratch: str, limits: Limits) -> None:
        """There is no way back from this, and threads that start later inherit it."""
        with open("/proc/self/statm", "rb", buffering=0) as statm:
            own_memory = int(statm.read().split()[0]) * resource.getpagesize()
        _lower(resource.RLIMIT_AS, own_memory + limits.memory_mb * MB)
        _lower(resource.RLIMIT_CPU, math.ceil(limits.seconds) + 5)
        _lower(resource.RLIMIT_FSIZE, limits.files_mb * MB)
        _lower(resource.RLIMIT_NOFILE, _MOST_OPEN_FILES)
        _lower(resource.RLIMIT_CORE, 0)
        prctl(PR_SET_DUMPABLE, 0)
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        own_rules = landlock.ruleset(read=self._roots, browse=(), write=[scratch, os.devnull])
        landlock.restrict(self.shared_rules, own_rules)
        seccomp.restrict()


def _lower(limit: int, value: int) -> None:
    ceiling = resource.getrlimit(limit)[1]
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(limit, (value, value))


def unavailable(error: OSError) -> str:
    return f"Landlock or seccomp is not available: {error}"


def find_holes(scratch: str, canary: str, confinement: Confinement) -> list[str]:
    """Confine this process, then list what it can still do but should not."""
    try:
        confinement.enter(scratch, Limits())
        os.mkdir(allowed := os.path.join(scratch, "allowed"))
        os.rmdir(allowed)
    except OSError as error:
        return [unavailable(error)]
    course = os.path.join(os.path.dirname(__file__), "..", "..", "..", "lessons", "__init__.py")
    attempts: dict[str, Callable[[], object]] = {
        "read a file": lambda: os.open(canary, os.O_RDONLY),
        "read the course": lambda: os.open(os.path.normpath(course), os.O_RDONLY),
        "write a file": lambda: os.open(canary, os.O_WRONLY),
        "create a file": lambda: os.open(f"{canary}-new", os.O_WRONLY | os.O_CREAT),
        "change permissions": lambda: os.chmod(canary, 0o600),
        "open a socket": socket.socket,
        "signal a process": lambda: os.kill(os.getppid(), 0),
        "start a process": lambda: os.fork() or os._exit(0),
    }
    return [f"a worker could {name}" for name, attempt in attempts.items() if not _denied(attempt)]


def _denied(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False
