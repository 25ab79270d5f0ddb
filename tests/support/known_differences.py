"""Where the engine neither matches PyTorch nor refuses. docs/engine.md lists each `reason`."""

from collections.abc import Callable
from typing import NamedTuple


class Difference(NamedTuple):
    names: str
    """OpInfo names, apart by spaces."""
    reason: str
    applies: Callable
    """Given the case and the text of the mismatch. Keep it as narrow as the reason."""


KNOWN = [
    Difference(
        "nn.functional.nll_loss",
        "`nll_loss` of a non-contiguous image has a gradient, where PyTorch's backward raises.",
        lambda case, problem: "grad_input must be contiguous" in problem,
    ),
]


def known_difference(case, problem):
    name = case.subject.name
    return any(name in row.names.split() and row.applies(case, problem) for row in KNOWN)
