"""The warm process: loads a back end once, then forks a confined worker for each job.

It never sees a job. Each worker reads its own after the fork, so none can find another's.
"""

import gc
import json
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import Any

from tensor_tutor.tutor.runner import scratch
from tensor_tutor.tutor.runner.limits import Limits
from tensor_tutor.tutor.runner.wire import encode, read_frame
from tensor_tutor.tutor.runner.worker import backends, huge_pages, process
from tensor_tutor.tutor.runner.worker.confine import Confinement, find_holes, unavailable
from tensor_tutor.tutor.runner.worker.libc import PR_SET_PDEATHSIG, prctl
from tensor_tutor.tutor.runner.worker.libraries import Libraries
from tensor_tutor.tutor.runner.worker.session import Session

_REHEARSAL = """
import torch
table = torch.arange(6.0).reshape(2, 3)
means = (table.T @ table + 1).mean(0)
print(means, means[0].item())
"""
_TURNS_TO_TUNE = 8


class _WarmProcess:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.folder: str = settings["folder"]
        self.control = socket.socket(fileno=os.dup(0))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        standard, installed = process.extend_path(settings["paths"])
        self.libraries = Libraries(settings["backend"], standard, installed)
        self.workers: set[int] = set()
        self.forks = 0

    def serve(self, backend: str, once: bool) -> None:
        """Load the back end, then answer the parent's requests until it has gone."""
        with self.self_test() as holes:
            # A single run need not wait for the parts of the engine that it may never use.
            self.backend = backends.load(backend, rehearse=not once or backend != "engine")
            if not once:
                # Python tunes code as it runs. Done here, no worker has to do it.
                for _turn in range(_TURNS_TO_TUNE):
                    _rehearse_recording(self.backend)
                gc.collect()
        self.libraries.hide_the_rest()
        # Otherwise a collection in a worker would touch, and so copy, every page.
        gc.freeze()
        gc.enable()
        if not once:
            huge_pages.gather()
        os.dup2(1, 2)
        self.answer({"holes": holes})
        while True:
            message, descriptors, _flags, _address = socket.recv_fds(self.control, 65536, 1)
            if not message:
                return
            request = json.loads(message)
            if "fork" in request:
                self.answer(self.start_worker(request["fork"], descriptors[0], request["spare"]))
            elif request["wait"]:
                self.answer({"status": self.kill(request["kill"])})
            else:
                os.kill(request["kill"], signal.SIGKILL)
                self.answer({"status": None})
                self.kill(request["kill"])

    def answer(self, message: dict[str, Any]) -> None:
        self.control.send(encode(message))

    @contextmanager
    def self_test(self) -> Iterator[list[str]]:
        """A child tries its confinement during the block. Afterwards the list holds any holes."""
        try:
            self.confinement = Confinement(self.libraries, self.folder)
        except OSError as error:
            yield [unavailable(error)]
            return
        canary = os.path.join(self.folder, "canary")
        os.close(os.open(canary, os.O_WRONLY | os.O_CREAT, 0o600))
        reading, writing = os.pipe()

        def report(folder: str) -> None:
            os.write(writing, encode(find_holes(folder, canary, self.confinement)))

        pid, folder = self.fork(report, keep=writing)
        os.close(writing)
        holes: list[str] = []
        yield holes
        with open(reading, "rb") as pipe:
            holes += json.loads(pipe.read() or '["the self-test crashed"]')
        self.kill(pid)
        scratch.remove(folder)
        os.remove(canary)

    def start_worker(self, preload: list[str], channel: int, is_spare: bool) -> dict[str, Any]:
        process.preload(preload)
        try:
            pid, folder = self.fork(partial(self.work, channel, is_spare), keep=channel)
        except OSError as error:
            return {"problem": str(error)}
        finally:
            os.close(channel)
        return {"pid": pid, "scratch": folder}

    def work(self, channel: int, is_spare: bool, folder: str) -> None:
        if is_spare:
            # Most of a short job's time would go on copying the pages that it writes to.
            _rehearse_recording(self.backend)
        with open(channel, "rb", closefd=False) as stream:
            job = json.loads(read_frame(stream)[1])
        process.start_afresh(folder, self.backend)
        session = Session(job, self.backend, partial(os.write, channel), disposable=True)
        self.confinement.enter(folder, Limits(**job["limits"]))
        seconds, slack = job["limits"]["seconds"], job["limits"]["slack"]
        signal.signal(signal.SIGALRM, session.on_time_limit)
        signal.setitimer(signal.ITIMER_REAL, seconds * slack, 0.02)
        signal.signal(signal.SIGPROF, session.on_time_limit)
        signal.setitimer(signal.ITIMER_PROF, seconds, 0.02)
        session.work()

    def fork(self, function: Callable[[str], None], *, keep: int) -> tuple[int, str]:
        """Run `function(folder)` in a child that has a new folder, and of our files only `keep`."""
        self.forks += 1
        folder = os.path.join(self.folder, str(self.forks))
        os.makedirs(folder, 0o700)
        warm = os.getpid()
        pid = os.fork()
        if pid:
            self.workers.add(pid)
            return pid, folder
        try:
            prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            # The warm process may have died before the line above took effect.
            if os.getppid() == warm:
                self.control.close()
                kept = sorted((2, keep, self.confinement.shared_rules, 4096))
                for below, above in pairwise(kept):
                    os.closerange(below + 1, above)
                function(folder)
        finally:
            os._exit(1)

    def kill(self, pid: int) -> int:
        """A worker is reaped here alone, so until now its id cannot pass to another process."""
        self.workers.remove(pid)
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _rehearse_recording(backend: backends.LoadedBackend) -> None:
    job = {"source": _REHEARSAL, "show_last": True, "limits": Limits()._asdict()}
    Session(job, backend, len).work()


def main() -> None:
    settings = json.loads(sys.argv[2])
    warm = _WarmProcess(settings)
    try:
        warm.serve(settings["backend"], settings["once"])
    finally:
        for pid in list(warm.workers):
            warm.kill(pid)
        scratch.remove(warm.folder)
        os._exit(0)
