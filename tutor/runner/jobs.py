"""How a job names its device and its task."""

import re
from typing import Literal, NamedTuple

BackendName = Literal["engine", "torch"]
BackendChoice = Literal["auto", "engine", "torch"]

_SIMULATE = r"(?i)#\s*simulate\s*[:：]\s*cuda"


def is_device(name: str) -> bool:
    """Whether this is the name of a device, which may still be absent."""
    return re.fullmatch(r"cpu|(cuda|mps)(:[0-9]{1,2})?", name) is not None


def simulates_gpu(source: str) -> bool:
    """Whether a program has the line `# simulate: cuda`, which gives the engine a pretend GPU."""
    lines = (line.strip() for line in source.splitlines() if "cuda" in line.lower())
    return any(re.fullmatch(_SIMULATE, line) for line in lines)


class Task(NamedTuple):
    """A function that runs in a worker as `function(payload, session)` and returns JSON.

    Its module lives under `tutor` and imports the standard library only. The module is loaded
    in every learner's worker, so it must hold no secret.
    """

    module: str
    function: str
