"""The words for each way that a run can be stopped."""

import signal
import sys
from typing import Literal

from msgspec.structs import replace

from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.runner.limits import Limits
from tensor_tutor.tutor.runner.scratch import MOST_ENTRIES
from tensor_tutor.tutor.trace.model import Failure, Span

INSTALL_TORCH = 'pip install "torch>=2.13,<2.14"'
IN_A_BROWSER = sys.platform == "emscripten"
NO_TORCH_IN_A_BROWSER = N_(
    "PyTorch does not run in a browser. To use it, install Tensor Tutor on your computer."
)

STOPS: dict[str, tuple[Literal["limit", "exit", "input", "crash", "refusal"], str, str]] = {
    "time": (
        "limit",
        "TimeLimit",
        N_(
            "The program was stopped at the time limit of {seconds:g} s. "
            "Look for a loop that never ends."
        ),
    ),
    "memory": (
        "limit",
        "MemoryLimit",
        N_(
            "The program was stopped at the memory limit of {memory_mb} MB. "
            "Try smaller sizes, or look for a list that keeps growing."
        ),
    ),
    "gpu-memory": (
        "limit",
        "OutOfMemoryError",
        N_(
            "The GPU ran out of memory. Try smaller sizes, or close other programs that use it. "
            "PyTorch says: {detail}"
        ),
    ),
    "output": (
        "limit",
        "OutputLimit",
        N_(
            "The program was stopped at the output limit of {output_kb} KB. "
            "Look for a print inside a long loop."
        ),
    ),
    "files": (
        "limit",
        "FileLimit",
        N_("The program was stopped at the limit of {files_mb} MB or {entries} files."),
    ),
    "threads": ("limit", "ThreadLimit", N_("The program started too many threads.")),
    "source": (
        "limit",
        "SourceLimit",
        N_("The program was not run: it is longer than the limit of {source_kb} KB."),
    ),
    "result": (
        "limit",
        "ReplyLimit",
        N_("The result is larger than the limit of {reply_mb} MB."),
    ),
    "busy": (
        "limit",
        "Busy",
        N_("The program was not run: too many runs are waiting already. Try again in a moment."),
    ),
    "input": (
        "input",
        "NoInput",
        N_(
            "input() has no keyboard to read from here. "
            "Put the value in the program instead, as in n = 3."
        ),
    ),
    "exit": ("exit", "Exit", N_("The program ended itself by calling sys.exit().")),
    "exit-status": (
        "exit",
        "SystemExit",
        N_("The program ended itself by calling sys.exit({detail})."),
    ),
    "crash": (
        "crash",
        "Crash",
        N_("The process that ran the program crashed or was killed ({detail})."),
    ),
    "reply": (
        "crash",
        "BadReply",
        N_("The process that ran the program sent a reply that could not be read."),
    ),
    "start": ("crash", "NoWorker", N_("No process could be started to run the program: {detail}")),
    "no-torch": (
        "refusal",
        "NoPyTorch",
        N_("PyTorch is not installed. To add it, run: {install}"),
    ),
    "no-device": (
        "refusal",
        "NoDevice",
        N_("PyTorch finds no {detail} device on this computer. Choose cpu instead."),
    ),
    "engine-device": (
        "refusal",
        "NoDevice",
        N_("The built-in engine runs on the CPU only. Choose the torch back end for {detail}."),
    ),
    "untrusted-device": (
        "refusal",
        "Unconfined",
        N_(
            "Code on a GPU is not confined, so it is turned off here. "
            "Start Tensor Tutor with --trust to allow it."
        ),
    ),
}


def stop_failure(reason: str, limits: Limits, detail: str, span: Span | None = None) -> Failure:
    kind, name, text = STOPS[reason]
    message = _(text).format(
        **limits._asdict(), detail=detail, entries=MOST_ENTRIES, install=INSTALL_TORCH
    )
    return Failure(kind=kind, type=name, message=message, span=span)


def with_remedy(refusal: Failure, *, torch_installed: bool, simulated: bool = False) -> Failure:
    """The engine's refusal, followed by what to do about it."""
    if refusal.type == "NeedsValues":
        why = _(
            "This line needs a tensor's values, and they were not computed. A result of shape "
            "{shape} was too large for the built-in engine, so it went on with shapes only. "
            "Print `.shape` instead, or try smaller sizes."
        )
        refusal = replace(refusal, message=why.format(shape=refusal.message))
    if simulated:
        remedy = _(
            "Only the engine can simulate a GPU. Do this step on the CPU, or remove the "
            "“# simulate: cuda” line and run the program on PyTorch."
        )
    elif torch_installed:
        remedy = _("PyTorch is installed: choose the auto or torch back end to run this.")
    elif IN_A_BROWSER:
        remedy = _(NO_TORCH_IN_A_BROWSER)
    else:
        remedy = _("To add PyTorch, run: {install}").format(install=INSTALL_TORCH)
    return replace(refusal, message=f"{refusal.message}\n{remedy}")


def describe_status(status: int | None) -> str:
    if status is None:
        return _("cause unknown")
    if -status in list(signal.Signals):
        return signal.Signals(-status).name
    return _("exit status {status}").format(status=status)
