"""The worker for a person's own project: it runs the program as `python train.py` would."""

import atexit
import gc
import io
import json
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, FrameType
from typing import IO, Any

from tensor_tutor.tutor.runner import scratch
from tensor_tutor.tutor.runner.wire import Kind, encode, frame, read_frame
from tensor_tutor.tutor.runner.worker import backends, process
from tensor_tutor.tutor.runner.worker.program import FILENAME, Script, unwound
from tensor_tutor.tutor.runner.worker.session import Ending, Session
from tensor_tutor.tutor.runner.worker.streams import Channel

_DESCRIPTORS = {Kind.STDOUT: 1, Kind.STDERR: 2}
_MOST_CALLS = 12
_DRAIN_SECONDS = 0.5
_NOT_THE_PERSONS = ("tensor_tutor", "torch", "importlib", "_frozen_importlib", "runpy")


def main() -> None:
    settings = json.loads(sys.argv[2])
    requests, channel, nowhere = process.take_standard_streams()
    process.extend_path(settings["paths"])
    backend = backends.load(settings["backend"], settings["device"], one_thread=False)
    os.dup2(nowhere, 2)
    read_frame(requests)
    gc.freeze()
    gc.enable()
    os.write(channel, frame(Kind.READY, encode({"pid": os.getpid()})))
    job = json.loads(read_frame(requests)[1])
    session = _ProjectSession(job, backend, channel)
    signal.signal(signal.SIGINT, session.on_interrupt)
    threading.Thread(target=session.keep_time, daemon=True).start()
    arguments = (requests, settings["folder"])
    threading.Thread(target=session.listen, args=arguments, daemon=True).start()
    session.work()


class _FamilyChannel(Channel):
    """A forked child, such as a data loader's, may print but must not cut into our frames."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(partial(os.write, descriptor))
        self._owner = os.getpid()

    def send(self, kind: Kind, payload: bytes) -> None:
        if os.getpid() == self._owner:
            super().send(kind, payload)
        elif kind in _DESCRIPTORS:
            os.write(_DESCRIPTORS[kind], payload)


class _Keyboard(io.RawIOBase):
    """Standard input, which the parent reads only when it is asked to."""

    def __init__(self, channel: Channel) -> None:
        self.typed: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._channel = channel
        self._rest = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            sys.stdout.flush()
            self._channel.send(Kind.INPUT, b"?")
            self._rest = self._wait()
        taken, self._rest = self._rest[: len(buffer)], self._rest[len(buffer) :]
        buffer[: len(taken)] = taken
        return len(taken)

    def _wait(self) -> bytes:
        # On Windows, Ctrl+C would not end a wait that has no time-out.
        while True:
            with suppress(queue.Empty):
                return self.typed.get(timeout=0.1)


class _ProjectSession(Session):
    def __init__(self, job: dict[str, Any], backend: backends.LoadedBackend, channel: int) -> None:
        super().__init__(job, backend, _FamilyChannel(channel), disposable=True)
        self._prefers_installed = True
        self._keyboard = _Keyboard(self._channel)
        self._time_is_up = False
        self._pumps = [self._pump(kind) for kind in _DESCRIPTORS]
        self._stdout.descriptor, self._stderr.descriptor = _DESCRIPTORS.values()

    def _pump(self, kind: Kind) -> threading.Thread:
        """Pass on what C libraries and child processes write to a standard stream."""
        reading, writing = os.pipe()
        os.dup2(writing, _DESCRIPTORS[kind])
        os.close(writing)

        def pass_on() -> None:
            while data := os.read(reading, 65536):
                self._channel.send(kind, data)

        thread = threading.Thread(target=pass_on, daemon=True)
        thread.start()
        return thread

    def listen(self, requests: IO[bytes], folder: str) -> None:
        """Do as the parent says, and end when it has gone."""
        with suppress(EOFError, OSError):
            while True:
                kind, payload = read_frame(requests)
                if kind is Kind.INPUT:
                    self._keyboard.typed.put(payload[1:])
                else:
                    _interrupt()
        scratch.remove(folder)
        os._exit(1)

    def keep_time(self) -> None:
        process.wait_for_time_limit(self._limits.seconds, self._limits.slack)
        self._time_is_up = True
        while True:
            _interrupt()
            time.sleep(0.02)

    def on_interrupt(self, number: int, frame: FrameType | None) -> None:
        if self._time_is_up:
            self.on_time_limit(number, frame)
        elif self._channel.busy:
            threading.Timer(0.01, _interrupt).start()
        elif not self._is_ending:
            raise KeyboardInterrupt

    def _patch_python(self) -> None:
        super()._patch_python()
        sys.stdin = io.TextIOWrapper(io.BufferedReader(self._keyboard), self._job["stdin_encoding"])

    def _execute(self) -> None:
        project = self._job["project"]
        os.chdir(project["working_folder"])
        sys.argv = project["argv"]
        sys.path.insert(0, project["folder"])
        if project["file"]:
            self._program.namespace["__file__"] = project["file"]
        siblings = _Siblings(self._program, project["modules"])
        sys.meta_path.insert(sys.meta_path.index(PathFinder), siblings)
        super()._execute()
        # Python waits for a program's threads. A pool's idle ones end only when told to.
        vars(threading)["_shutdown"]()

    def _ending_after(self, error: BaseException) -> Ending:
        ending = super()._ending_after(error)
        if ending.get("stop", {}).get("reason") in ("memory", "files"):
            # No limit of ours raises these here.
            ending = {"error": self.describe(error)}
        if "error" in ending:
            calls = [
                f"{place.f_code.co_filename}:{_line_at(place.f_code, offset)}"
                for place, offset in unwound(error)
                if place.f_code.co_filename == FILENAME
                or place.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_PERSONS
            ]
            ending["error"]["calls"] = calls[:_MOST_CALLS][::-1]
        return ending

    def _wind_down(self) -> None:
        """Do what Python does on its way out, so that nothing a program wrote is lost."""
        atexit._run_exitfuncs()
        # Whatever was made before the job is frozen, and so is not listed.
        files = [thing for thing in gc.get_objects() if issubclass(type(thing), io.IOBase)]
        # A wrapper such as `gzip`'s writes as it closes, so the file under it closes later.
        files.sort(key=lambda file: isinstance(file, io.FileIO | io.BufferedWriter))
        for finish in ("flush", "close"):
            for file in files:
                with suppress(Exception):
                    if file.writable():
                        getattr(file, finish)()
        for descriptor in _DESCRIPTORS.values():
            with suppress(OSError):
                os.close(descriptor)
        for pump in self._pumps:
            pump.join(_DRAIN_SECONDS)


def _interrupt() -> None:
    """As Ctrl+C does, which also wakes a program that sleeps."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _line_at(code: CodeType, offset: int) -> int:
    return next((line for start, end, line in code.co_lines() if start <= offset < end), 0) or 1


class _Siblings:
    """An import finder. It has the project's modules run as the parts of the program they are."""

    def __init__(self, program: Script, parts: dict[str, int]) -> None:
        self._program = program
        self._parts = parts

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if not any(name.rpartition(".")[2] in file for file in self._parts):
            return None
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin and os.path.realpath(spec.origin) in self._parts):
            return None
        program, part = self._program, self._parts[os.path.realpath(spec.origin)]

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType:
                return program.code_of_module(part)

        spec.loader = Loader(name, spec.origin)
        return spec
