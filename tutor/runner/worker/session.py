"""One job, from its start to its last word.

In a worker a limit raises no exception, which a program could catch. It ends the process, once
the steps and output so far have been sent. In a process that lives on, it has to be an exception.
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
from tensor_tutor.tutor.runner.worker.pace import Pace, Trial
from tensor_tutor.tutor.runner.worker.plots import Plots
from tensor_tutor.tutor.runner.worker.program import (
    FILENAME,
    CallSite,
    Script,
    display,
    running,
    unwound,
)
from tensor_tutor.tutor.runner.worker.shape_annotations import accept_shape_annotations
from tensor_tutor.tutor.runner.worker.streams import Allowance, Channel, NoInput, Output, Write
from tensor_tutor.tutor.trace.patches import Patches
from tensor_tutor.tutor.trace.recorder import Recorder
from tensor_tutor.tutor.trace.syntax import parsable

_ROOM_FOR_ENDING = 64 * KB
_LONGEST_DETAIL = 500


Ending = dict[str, Any]
"""What the last frame of a reply holds."""


class _CutShort(BaseException):
    """Unwinds a program that must stop, in a process that lives on."""


class _NoKeyboard(BaseException):
    """Unwinds a cell that asks for input."""


class Session:
    """Does a job, and gives the frames of its reply to `write`.

    A `disposable` process ends with the job. Any other is left as it was found.
    A task may use `torch`, `backend`, `execute`, `describe`, `progress` and `simulate_gpu`.
    """

    def __init__(
        self,
        job: dict[str, Any],
        backend: LoadedBackend,
        write: Write | Channel,
        *,
        disposable: bool = False,
    ) -> None:
        self.torch = backend.torch
        self.backend = backend.name
        self._job = job
        self._backend = backend
        self._disposable = disposable
        self._limits = Limits(**job["limits"])
        self._channel = write if isinstance(write, Channel) else Channel(write)
        allowance = Allowance(self._limits.output_kb * KB, lambda: self._stop("output"))
        self._stdout = Output(self._channel, Kind.STDOUT, allowance)
        self._stderr = Output(self._channel, Kind.STDERR, allowance)
        self._program = Script("")
        self._patches = Patches()
        self._recorder: Recorder | None = None
        self._recording = ExitStack()
        self._reply_left = self._limits.reply_mb * MB
        self._unsent_steps = 0
        self._refused = False
        self._in_cell = False
        self._plotted = False
        self._prefers_installed = not disposable
        self._pace: Pace | None = None
        self._is_ending = False
        self._early_ending: Ending | None = None
        # Given back at the end, so that a program that used up its memory can still be reported.
        self._reserve = mmap.mmap(-1, 16 * MB)

    def execute(self, source: str, name: str = "__main__") -> dict[str, Any]:
        """Run a learner's source and give its globals. Raises whatever the source raises."""
        self._program = Script(source, name)
        self._program.register(self._patches)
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

    def simulate_gpu(self) -> None:
        self._backend.simulate_gpu()

    def compute_at_once(self) -> None:
        self._backend.compute_at_once()

    def work(self) -> None:
        with self._reserve, self._patches, self._recording:
            self._patch_python()
            try:
                ending = {"value": self._do_job()}
                # The program may have put a buffer of its own in front of ours.
                _flush_standard_output()
            except BaseException as error:
                self._reserve.close()
                with suppress(_CutShort):
                    _flush_standard_output()
                self._end(self._early_ending or self._ending_after(error), error)
            else:
                self._end(self._early_ending or ending)

    def on_time_limit(self, _signal: int, frame: FrameType | None) -> None:
        """A signal handler. It is called again and again, until it finds a good moment."""
        if self._is_ending or self._channel.busy:
            return
        # A task keeps its back end, so that no mark depends on how fast the engine is.
        if self._job.get("stop_at_refusal") and "task" not in self._job:
            self._pace = self._pace or Pace()
            if not self._pace.sample(frame):
                return
            self._is_ending = True
            source = parsable(self._job["source"], self._job.get("parts", ()))
            if outlook := self._pace.outlook(source, frame):
                self._channel.send(Kind.OUTLOOK, outlook.encode())
        self._stop("time", calls=running(frame))

    def _do_job(self) -> object:
        if self._backend.problem:
            self._stop(*self._backend.problem)
        self._backend.begin(self._patches, self._on_refusal)
        accept_shape_annotations(self._patches)
        # No mark rests on shapes alone, and `auto` prefers PyTorch's values to none.
        if "task" in self._job or self._job.get("stop_at_refusal"):
            self._backend.insist_on_values(even_for_meta="task" in self._job)
        if "task" not in self._job:
            self._trace(self._job["source"])
            return None
        module, function = self._job["task"]
        task = getattr(importlib.import_module(module), function)
        value = task(self._job["payload"], self)
        if not self._spend(encode(value)):
            self._stop("result")
        return value

    def _trace(self, source: str) -> None:
        if simulates_gpu(source):
            self._backend.simulate_gpu()
        if (seed := self._job.get("seed")) is not None:
            self._seed(seed, source)
        starts = self._job.get("parts", ())
        self._program = Script(source, starts=starts)
        self._program.register(self._patches)
        Plots(self._patches, self._on_plot, prefer_installed=self._prefers_installed)
        self._recorder = Recorder(
            self.torch,
            parsable(source, starts),
            FILENAME,
            printed=lambda: self._stdout.characters,
            max_steps=self._limits.steps,
            on_open=self._send_step,
            on_step=self._send_aftermath,
        )
        if (steps := self._job.get("trial")) is not None:
            self._recorder.on_call = Trial(steps, lambda: self._stop("time")).check
        self._recording.enter_context(self._backend.recording(self._recorder))
        self._execute()

    def _execute(self) -> None:
        if cells := self._job.get("cells"):
            self._patches.set(builtins, "display", display)
            for cell in range(cells):
                self._run_cell(cell)
        else:
            self._run_part(0, show_last=self._job["show_last"])

    def _run_part(self, part: int, *, show_last: bool) -> None:
        try:
            self._program.execute(part, show_last=show_last)
        except NameError as error:
            if refusal := self._backend.refusal_of(error.name or "", self._job["source"]):
                self._on_refusal(refusal, unwound(error))
            raise

    def _run_cell(self, cell: int) -> None:
        """Its failure is its own, unless that is a limit, which is the whole run's."""
        self._in_cell, self._refused = True, False
        try:
            self._run_part(cell, show_last=True)
        except (_CutShort, KeyboardInterrupt):
            raise
        except BaseException as error:
            ending = self._ending_after(error)
            reason = ending.get("stop", {}).get("reason")
            if reason not in (None, "input", "exit", "exit-status"):
                raise
            # Whatever went wrong after a refusal may have been caused by it.
            if reason != "exit" and not self._refused:
                self._send_cell_failure(ending)
            if self._recorder:
                self._recorder.finish(self._program.namespace, error)

    def _send_cell_failure(self, ending: Ending) -> None:
        if not self._spend(payload := encode(ending)):
            self._stop("result")
        self._channel.send(Kind.CELL, payload)

    def _on_input(self) -> NoReturn:
        if self._in_cell:
            raise _NoKeyboard
        self._stop("input")

    def _on_plot(self, saved: bool) -> None:
        if not self._plotted and (span := self._program.span(running(sys._getframe()))):
            self._plotted = True
            self._channel.send(Kind.PLOT, encode({"span": span, "saved": saved}))

    def _seed(self, seed: int, source: str) -> None:
        self.torch.manual_seed(seed)
        # Each of these takes time to import, which only a program that names it should pay.
        for name in ("random", "numpy.random"):
            if all(part in source for part in name.split(".")):
                importlib.import_module(name).seed(seed)

    def _patch_python(self) -> None:
        streams = {
            "stdout": self._stdout.as_text("strict"),
            "stderr": self._stderr.as_text("backslashreplace"),
            "stdin": NoInput(self._on_input).as_text(),
        }
        for name, stream in streams.items():
            self._patches.set(sys, name, stream)
            self._patches.set(sys, f"__{name}__", stream)
        self._patches.set(sys, "argv", [FILENAME])
        self._patches.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        # This also makes Python forget which warnings an earlier job has shown.
        self._patches.enter_context(warnings.catch_warnings())
        self._patches.set(warnings, "showwarning", self._show_warning)
        # Python's `site` module, which a worker skips, would have added these.
        for name, function in {"exit": sys.exit, "quit": sys.exit, "help": _help}.items():
            self._patches.set(builtins, name, function)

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
            self._unsent_steps += 1 + step.get("folded", {}).get("steps", 0)

    def _send_aftermath(self, step: dict[str, Any]) -> None:
        payload = encode({"names": step["names"], "printed": step["printed"]})
        if not self._unsent_steps and self._spend(payload):
            self._channel.send(Kind.AFTERMATH, payload)

    def _on_refusal(self, refusal: BaseException | str, calls: Iterable[CallSite] = ()) -> None:
        """Told at once, since the program may swallow the refusal and then never end."""
        if self._refused:
            return
        self._refused = True
        span = self._program.span(calls or running(sys._getframe()))
        failure = {"kind": "refusal", "type": "Refusal", "message": str(refusal), "span": span}
        if (shape := getattr(refusal, "shape", None)) is not None:
            failure |= {"type": "NeedsValues", "message": str(shape)}
        if self._in_cell and not self._job.get("stop_at_refusal"):
            self._send_cell_failure({"error": failure})
        else:
            self._channel.send(Kind.REFUSAL, encode(failure))
        if self._job.get("stop_at_refusal"):
            self._cut_short({"value": None})

    def _ending_after(self, error: BaseException) -> Ending:
        if isinstance(error, _NoKeyboard):
            return self._stopped("input", "", unwound(error))
        if isinstance(error, SystemExit):
            if error.code is None or error.code == 0:
                return self._stopped("exit", "", unwound(error))
            return self._stopped("exit-status", repr(error.code), unwound(error))
        if reason := self._backend.memory_ran_out(error):
            return self._stopped(reason, str(error), unwound(error))
        if isinstance(error, OSError) and error.errno == errno.EFBIG:
            return self._stopped("files", "", unwound(error))
        failure = self.describe(error)
        if self._recorder and failure["span"]:
            # The recorder marks the same stretch of source as it did for the step that failed.
            with suppress(Exception):
                failure["span"] = self._recorder.failure(error)["span"]
        return {"error": failure}

    def _stopped(self, reason: str, detail: str, calls: Iterable[CallSite]) -> Ending:
        span = self._program.span(calls)
        return {"stop": {"reason": reason, "detail": detail[:_LONGEST_DETAIL], "span": span}}

    def _stop(self, reason: str, detail: str = "", calls: Iterable[CallSite] = ()) -> NoReturn:
        self._is_ending = True
        self._reserve.close()
        # The program may be at the very limit of recursion.
        sys.setrecursionlimit(sys.getrecursionlimit() + 100)
        self._cut_short(self._stopped(reason, detail, calls or running(sys._getframe())))

    def _cut_short(self, ending: Ending) -> NoReturn:
        """End the job while the program is still running."""
        if self._disposable:
            self._end(ending)
        self._early_ending = self._early_ending or ending
        raise _CutShort

    def _wind_down(self) -> None:
        """The program has ended, and may still print."""

    def _end(self, ending: Ending, error: BaseException | None = None) -> None:
        self._is_ending = True
        try:
            self._wind_down()
            self._stdout.flush()
            self._stderr.flush()
            if self._recorder:
                with suppress(Exception):
                    self._recording.close()
                    self._recorder.finish(self._program.namespace, error)
                ending["unrecorded"] = self._recorder.unrecorded + self._unsent_steps
                ending["total"] = self._recorder.total
                if self._spend(encode(calls := self._recorder.calls.records())):
                    ending["modules"] = calls
                if self._spend(encode(training := self._recorder.ledger.record())):
                    ending["training"] = training
            self._channel.send(Kind.END, encode(ending))
        finally:
            if self._disposable:
                os._exit(0)


def _flush_standard_output() -> None:
    with suppress(Exception):
        sys.stdout.flush()


def _help(*topics: object) -> None:
    importlib.import_module("pydoc").help(*topics)
