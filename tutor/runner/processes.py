"""What both kinds of worker have in common, as their parent sees them."""

import json
import os
import subprocess
import sys
from itertools import cycle
from typing import IO, Any, Protocol

from tensor_tutor.tutor.runner import scratch

ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.realpath(__file__))))
LOWEST_PRIORITY = 19

_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    # One thread needs no pinning, and asking how the cores are laid out fails under Wine.
    # Elsewhere, LLVM's OpenMP, which conda's PyTorch has, would abort on that after a fork.
    **({"KMP_AFFINITY": "disabled"} if sys.platform == "win32" else {}),
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Each further arena would count 64 MB against the memory limit.
    "MALLOC_ARENA_MAX": "1",
}
# What Python, NumPy and PyTorch need in order to load. No secret is passed on.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_INHERITED_UNCONFINED = ("PATH", "USERNAME", "CUDA_VISIBLE_DEVICES", "PROGRAMFILES", "WINDIR")
# Linux distributions give these ids to no account: they are for users that last only a while.
_SPARE_USERS = cycle(range(61184, 65520))


class CannotStart(Exception):
    """No worker could be started. The text gives the cause."""


class Worker(Protocol):
    """A process that does one job."""

    reader: IO[bytes]
    scratch: str

    def send(self, data: bytes) -> None: ...

    def excess(self, memory: int) -> str | None:
        """The name of a limit that the system does not hold the worker to, if it is past one."""

    def give_way(self) -> None:
        """Lower the process's priority."""

    def kill(self) -> int | None:
        """End the process. Gives its exit status, as `subprocess` does, where that is known."""

    def close(self) -> None:
        """End the process and remove all that it left."""


class Pool(Protocol):
    """A source of fresh workers for one back end."""

    def take(self, preload: list[str]) -> Worker:
        """A worker that is ready for its job. Importing `preload` ahead of time would help it."""

    def close(self) -> None: ...


def start_python(
    program: str, settings: dict[str, Any], folder: str, *, stdin: int, stdout: int
) -> "subprocess.Popen[bytes]":
    """Start `worker.<program>` in a fresh Python that knows nothing of this one."""
    is_trusted = program == "trusted"
    # A trusted program has the person's packages and settings. Their folder comes later.
    options = ["-P"] if is_trusted else ["-I", "-S", "-X", "utf8"]
    paths = [path for path in sys.path if os.path.isabs(path) and os.path.realpath(path) != ROOT]
    # Loading makes no garbage to speak of. The worker turns the collector on again afterwards.
    boot = "import gc, sys; gc.disable()"
    # `tensor_tutor.py` there gives this copy of the package. No other name may resolve there.
    boot += "; sys.path.insert(0, sys.argv[1]); import tensor_tutor; del sys.path[0]"
    boot += f"; import tensor_tutor.tutor.runner.worker.{program} as p"
    command = [sys.executable, *options, "-c", f"{boot}; p.main()", ROOT]
    try:
        return subprocess.Popen(
            [*command, json.dumps({**settings, "paths": paths, "folder": folder})],
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            cwd=None if is_trusted else folder,
            env=_environment(program, folder),
            # Ctrl+C is for the parent, which then ends its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            **({} if is_trusted else _other_user(folder)),
        )
    except (OSError, LookupError) as error:
        scratch.remove(folder)
        raise CannotStart(str(error)) from error


def _environment(program: str, folder: str) -> dict[str, str]:
    if program == "trusted":
        # A plot's window would hold the program up until somebody closed it.
        return {**os.environ, "MPLBACKEND": "Agg"}
    inherited = _INHERITED + (_INHERITED_UNCONFINED if program == "single" else ())
    environment = {name: os.environ[name] for name in inherited if name in os.environ}
    environment |= _ONE_THREAD
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), folder)
    if program == "warm":
        # A CUDA driver that has started would break autograd in every fork.
        environment["CUDA_VISIBLE_DEVICES"] = ""
    return environment


def _other_user(folder: str) -> dict[str, Any]:
    """Popen's arguments for the user that the settings name, who is given `folder`."""
    user = os.environ.get("TENSOR_TUTOR_WORKER_USER")
    if not user:
        return {}
    if user == "*":
        uid = gid = next(_SPARE_USERS)
    else:
        import pwd  # Windows has none.

        account = pwd.getpwnam(user)
        uid, gid = account.pw_uid, account.pw_gid
    os.chown(folder, uid, gid)
    return {"user": uid, "group": gid, "extra_groups": []}


def load_error(process: "subprocess.Popen[bytes]") -> str:
    """Why a process that has ended could not load. Once loaded, it lets go of standard error."""
    if process.stderr is None or process.stderr.closed:
        return "it has ended"
    with process.stderr as stream:
        said = stream.read()
    lines = said.decode("utf-8", "replace").strip().splitlines()
    return lines[-1] if lines else "it ended without saying why"
