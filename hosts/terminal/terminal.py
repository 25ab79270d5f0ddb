"""What every command shares: exit statuses, reading a file, and writing to the terminal."""

import gc
import io
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.system_language import fault_in_setting

if TYPE_CHECKING:
    from tensor_tutor.tutor.runner import Limits
    from tensor_tutor.tutor.source import Source
    from tensor_tutor.tutor.trace.model import Trace

SUCCESS = 0
FAILED = 1
"""The learner's program or answer failed."""
WRONG_CALL = 2
"""Nothing was judged: the call was wrong, or the input could not be read."""

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


class WrongCall(click.ClickException):
    exit_code = WRONG_CALL


def run_command(command: click.Command) -> None:
    """Run a command line, so that nothing reaches the user as a traceback."""
    for stream in (sys.stdout, sys.stderr):
        # Redirected output on Windows would use a code page that lacks most characters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if fault := fault_in_setting():
        say(_("Error: {cause}").format(cause=fault))
        sys.exit(WRONG_CALL)
    # A short command is mostly imports, which the collector and a search for plugins only slow.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        command.main(prog_name="tensor-tutor")
    except Exception as error:
        if os.environ.get("TENSOR_TUTOR_DEBUG"):
            raise
        say(_explain(error))
        sys.exit(WRONG_CALL)
    finally:
        # Python would otherwise search every object for cycles on its way out.
        gc.freeze()


def _explain(error: Exception) -> str:
    from tensor_tutor.tutor.homework.errors import HomeworkError
    from tensor_tutor.tutor.runner import SettingError

    if isinstance(error, SettingError | HomeworkError | OSError):
        return _("Error: {cause}").format(cause=error)
    message = _(
        "Tensor Tutor itself failed ({type}: {cause}). "
        "To see where, set TENSOR_TUTOR_DEBUG=1 and try again."
    )
    return message.format(type=type(error).__name__, cause=error)


def read_program(file: str, limits: "Limits") -> "Source":
    """The code in a file, or on standard input if `file` is `-`."""
    from tensor_tutor.tutor import source

    limit = limits.source_kb * 1024
    try:
        if file == "-":
            if sys.stdin is None:
                raise WrongCall(_("Standard input is closed, so there is no program to read."))
            return source.read_bytes(sys.stdin.buffer.read(source.MAX_FILE_BYTES + 1), limit=limit)
        return source.read_source(file, limit=limit)
    except source.SourceError as error:
        raise WrongCall(str(error)) from error


def require_trust_for(arguments: Sequence[str], *, trust: bool) -> None:
    if arguments and not trust:
        problem = _("Name one file. To pass “{argument}” to the program, add --trust.")
        raise WrongCall(problem.format(argument=arguments[0]))


def require_that_it_ran(trace: "Trace") -> None:
    """A missing back end or device is no fault of the program's."""
    error = trace.error
    if error and error.kind != "exception" and error.type in ("NoPyTorch", "NoDevice", "NoWorker"):
        raise WrongCall(error.message)


def say(text: str, colour: str | None = None) -> None:
    """Write to standard error. Colour is left out unless that is a terminal."""
    click.secho(text, err=True, fg=None if os.environ.get("NO_COLOR") else colour)


def print_json(value: object) -> None:
    # Escaped to ASCII, it reads the same in whatever encoding a shell takes it for.
    print(json.dumps(value, indent=2))


def own_version() -> str:
    import tomllib
    from importlib.metadata import version

    checkout = Path(__file__).parents[2] / "pyproject.toml"
    if checkout.is_file():
        return str(tomllib.loads(checkout.read_text(encoding="utf-8"))["project"]["version"])
    return version("tensor-tutor")
