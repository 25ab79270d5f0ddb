"""What the engine declines to do, as opposed to what PyTorch itself would reject."""

from __future__ import annotations

from typing import ClassVar

MAX_ELEMENTS = 2**24
"""The most elements that one storage holds, or that one operation reads from a tensor."""

MAX_WORK = 30_000_000
"""About as many multiply-adds as pure Python does in a few seconds."""


class Refusal(BaseException):
    """Valid PyTorch that the engine cannot run.

    It is not the learner's mistake, so `except Exception` does not catch it. A bare `except`
    still can, which is why every refusal is also remembered in `Refusal.raised`.
    """

    raised: ClassVar[list[Refusal]] = []

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is not available in the built-in engine")
        self.what = what
        Refusal.raised.append(self)


def check_elements(count: int) -> None:
    """Refuse a tensor that is too large to hold."""
    if count > MAX_ELEMENTS:
        raise Refusal(f"A tensor of {count:,} elements (the limit is {MAX_ELEMENTS:,})")


def check_work(count: int, what: str) -> None:
    """Refuse, before it starts, work that would outlast the time limit."""
    if count > MAX_WORK:
        raise Refusal(f"{what} with {count:,} operations (the limit is {MAX_WORK:,})")
