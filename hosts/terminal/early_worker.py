"""`tensor-tutor run` mostly waits for its worker to load, so that begins before anything else."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tensor_tutor.tutor.runner import PoolRunner

_started: list["PoolRunner"] = []


def begin(arguments: Sequence[str]) -> None:
    """Start the engine's worker, unless the command's unparsed arguments may choose another."""
    if not any(word.startswith(("--backend", "--device", "--trust")) for word in arguments):
        # A wrong setting is reported when the command meets it again.
        with suppress(ValueError):
            runner = runner_for_own_code()
            runner.warm_up()
            _started.append(runner)


def runner_for_own_code() -> "PoolRunner":
    """The code is the user's own, on their own machine, so it may use an unconfined GPU worker."""
    from tensor_tutor.tutor.runner import PoolRunner

    return _started.pop() if _started else PoolRunner(trust=True, once=True)
