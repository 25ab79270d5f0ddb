"""How much one run may use, and how many may run at once."""

import math
import os
from typing import Any, NamedTuple, Self

KB = 1024
MB = 1024 * KB
LARGEST = 1_000_000
"""The highest that a limit can be set to."""


class SettingError(ValueError):
    """A setting has a value that cannot be used."""


class Limits(NamedTuple):
    """Each field is also a setting: `seconds` is `TENSOR_TUTOR_LIMIT_SECONDS`."""

    seconds: float = 10
    """Of processor time."""
    slack: float = 1
    """By the clock, a run may take this many times `seconds`."""
    memory_mb: int = 512
    """Beyond what the worker itself takes."""
    output_kb: int = 1024
    source_kb: int = 200
    files_mb: int = 64
    steps: int = 500
    reply_mb: int = 32
    """The steps of one run, or the answer of one task, as JSON."""
    workers: int = max(4, 2 * (os.cpu_count() or 1))
    long_runs: int = 12
    """How many learners' runs may go on beside those, having been overtaken."""
    queue: int = 500
    """How many runs may wait for a worker."""

    @classmethod
    def from_environment(cls, **defaults: Any) -> Self:
        chosen = defaults
        for limit, kind in cls.__annotations__.items():
            name = f"TENSOR_TUTOR_LIMIT_{limit.upper()}"
            text = os.environ.get(name, "").strip()
            if text:
                chosen[limit] = _number(name, text, whole=kind is int)
        return cls(**chosen)


def _number(name: str, text: str, *, whole: bool) -> float:
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        number = math.nan
    if 0 < number <= LARGEST:
        return number
    # Workers import this module, and never need a translation.
    from tensor_tutor.tutor.i18n import _

    if whole:
        problem = _("{name} must be a whole number from 1 to 1000000, not “{value}”.")
    else:
        problem = _("{name} must be a number above 0, up to 1000000, not “{value}”.")
    raise SettingError(problem.format(name=name, value=text))
