"""One job in a worker, from its start to its last word.

A limit does not raise an exception, which a program could catch. It ends the process, once the
steps and output so far have been sent.
"""

import builtins
import errno
import importlib
import mmap
import os
import sys
import warnings
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from types import FrameType
from typing import Any, NoReturn

from tensor_tutor.tutor.runner.jobs import simulates_gpu
from tensor_tutor.tutor.runner.limits import KB, MB, Limits
from tensor_tutor.tutor.runner.wire import Kind, encode
from tensor_tutor.tutor.runner.worker.backends import LoadedBackend
from tensor_tutor.tutor.runner.worker.program import FILENAME, CallSite, Script, running, unwound
from tensor_tutor.tutor.runner.worker.streams import Allowance, Channel, NoInput, Output
from tensor_tutor.tutor.trace.recorder import Recorder

_ROOM_FOR_ENDING = 64 * KB
_LONGEST_DETAIL = 500


class Session:
    """A task may use `torch`, `backend`, `execute`, `describe` and `progress`."""

    def __init__(
        self, job: dict[str, Any], backend: LoadedBackend, channel: int, folder: str
    ) -> None:
        self.torch = backend.torch
        self.backend = backend.name
        self._job = job
        self._backend = backend
        self._limits = Limits(**job["limits"])
        self._channel = Channel(channel)
        self._program = Script("")
        self._recorder: Recorder | None = None
        self._recording = ExitStack()
        self._reply_left = self._limits.reply_mb * MB
        self._unsent_steps = 0
        self._refused = False
        self._ending = False
        # Given back at the end, so that a program that used up its memory can still be reported.
        self._reserve = mmap.mmap(-1, 16 * MB)
        self._take_streams()
        _move_into(folder)

    def execute(self, source: str, name: str = "__main__") -> dict[str, Any]:
        """Run a learner's source and give its globals. Raises whatever the source raises."""
        self._program = Script(source, name)
        self._program.compile()
        self._program.execute()
        return self._program.namespace

    def describe(self, error: BaseException) -> dict[str, Any]:
        """An error from the learner's code, in the shape of a `Failure`."""
        return self._program.describe(error)

    def progress(self, note: object) -> None:
        """Send JSON that reaches the parent even if the task never returns."""
        payload = encode(note)
        if not self._spend(payload):
            self._stop("result")
        self._channel.send(Kind.PROGRESS, payload)

    def work(self) -> NoReturn:
        if self._backend.problem:
            self._stop(*self._backend.problem)
        value = None
        try:
            self._backend.begin(self._on_refusal)
            if "task" in self._job:
                module, function = self._job["task"]
                task = getattr(importlib.import_module(module), function)
                value = task(self._job["payload"], self)
                if not self._spend(encode(value)):
                    self._stop("result")
            else:
                self._trace(self._job["source"])
        except BaseException as error:
            self._reserve.close()
            self._fail(error)
        self._end({"value": value})

    def on_time_limit(self, _signal: int, frame: FrameType | None) -> None:
        """A signal handler. It is called again and again, until it finds a good moment."""
        if not self._ending and not self._channel.busy:
            self._stop("time", places=running(frame))

    def _trace(self, source: str) -> None:
        if simulates_gpu(source):
            self._backend.simulate_gpu()
        self._program = Script(source)
        self._program.compile(show_last=self._job["show_last"])
        self._recorder = Recorder(
            self.torch,
            source,
            FILENAME,
            printed=lambda: self._stdout.characters,
            max_steps=self._limits.steps,
            on_open=self._send_step,
            on_step=self._send_aftermath,
        )
        self._recording.enter_context(self._backend.recording(self._recorder))
        self._program.execute()

    def _take_streams(self) -> None:
        allowance = Allowance(self._limits.output_kb * KB, lambda: self._stop("output"))
        self._stdout = Output(self._channel, Kind.STDOUT, allowance)
        self._stderr = Output(self._channel, Kind.STDERR, allowance)
        sys.stdout = self._stdout.as_text("strict")
        sys.stderr = self._stderr.as_text("backslashreplace")
        sys.stdin = NoInput(lambda: self._stop("input")).as_text()
        vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr, __stdin__=sys.stdin)
        vars(warnings).update(showwarning=self._show_warning)
        # Python's `site` module, which a worker skips, would have added these.
        vars(builtins).update(exit=sys.exit, quit=sys.exit, help=_help)

    def _show_warning(
        self, message: Warning | str, category: type[Warning], filename: str, line: int, *_rest: Any
    ) -> None:
        """Point at the learner's line, wherever in the libraries the warning arose."""
        if filename != FILENAME and (span := self._program.span(running(sys._getframe()))):
            filename, line = FILENAME, span["line"]
        sys.stderr.write(warnings.formatwarning(message, category, filename, line))

    def _spend(self, payload: bytes) -> bool:
        """Whether the reply has room for this, which is then taken."""
        if len(payload) > self._reply_left - _ROOM_FOR_ENDING:
            return False
        self._reply_left -= len(payload)
        return True

    def _send_step(self, step: dict[str, Any]) -> None:
        payload = encode(step)
        if not self._unsent_steps and self._spend(payload):
            self._channel.send(Kind.STEP, payload)
        else:
            self._unsent_steps += 1

    def _send_aftermath(self, step: dict[str, Any]) -> None:
        payload = encode({"names": step["names"], "printed": step["printed"]})
        if not self._unsent_steps and self._spend(payload):
            self._channel.send(Kind.AFTERMATH, payload)

    def _on_refusal(self, refusal: BaseException) -> None:
        """Told at once, since the program may swallow the refusal and then never end."""
        if self._refused:
            return
        self._refused = True
        span = self._program.span(running(sys._getframe()))
        failure = {"kind": "refusal", "type": "Refusal", "message": str(refusal), "span": span}
        self._channel.send(Kind.REFUSAL, encode(failure))
        if self._job["stop_at_refusal"]:
            self._end({})

    def _fail(self, error: BaseException) -> NoReturn:
        if isinstance(error, SystemExit):
            if error.code is None or error.code == 0:
                self._stop("exit", places=unwound(error))
            self._stop("exit-status", repr(error.code), unwound(error))
        if reason := self._backend.memory_ran_out(error):
            self._stop(reason, str(error), unwound(error))
        if isinstance(error, OSError) and error.errno == errno.EFBIG:
            self._stop("files", places=unwound(error))
        failure = self.describe(error)
        if self._recorder and failure["span"]:
            # The recorder marks the same stretch of source as it did for the step that failed.
            with suppress(Exception):
                failure["span"] = self._recorder.failure(error)["span"]
        self._end({"error": failure}, error)

    def _stop(self, reason: str, detail: str = "", places: Iterable[CallSite] = ()) -> NoReturn:
        self._ending = True
        self._reserve.close()
        # The program may be at the very limit of recursion.
        sys.setrecursionlimit(sys.getrecursionlimit() + 100)
        span = self._program.span(places or running(sys._getframe()))
        self._end({"stop": {"reason": reason, "detail": detail[:_LONGEST_DETAIL], "span": span}})

    def _end(self, ending: dict[str, Any], error: BaseException | None = None) -> NoReturn:
        self._ending = True
        try:
            if "stop" not in ending:
                # The program may have put a buffer of its own in front of ours.
                with suppress(Exception):
                    sys.stdout.flush()
            self._stdout.flush()
            self._stderr.flush()
            if self._recorder:
                with suppress(Exception):
                    self._recording.close()
                    self._recorder.finish(self._program.namespace, error)
                ending["unrecorded"] = self._recorder.unrecorded + self._unsent_steps
            self._channel.send(Kind.END, encode(ending))
        finally:
            os._exit(0)


def _move_into(folder: str) -> None:
    """Look like a program that was started in its own empty folder."""
    os.chdir(folder)
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR"), folder))
    sys.argv[:] = [FILENAME]
    # A fork remembers the warm process's temporary folder and NumPy's random state.
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = None
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


def _help(*topics: object) -> None:
    importlib.import_module("pydoc").help(*topics)
