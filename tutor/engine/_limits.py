"""What the engine declines to do, as opposed to what PyTorch itself would reject."""

from __future__ import annotations

from typing import ClassVar, NamedTuple

MAX_ELEMENTS = 2**24
"""The most values that one storage holds, or that one operation reads from a tensor."""

MAX_WORK = 30_000_000
"""About as many multiply-adds as pure Python does in a few seconds. Work is counted in these."""

MAX_PUT_OFF = 10 * MAX_WORK
"""The most work that is done in one go, when values that were put off are asked for."""

QUICK_WORK = 300_000
"""Up to this much is done at once. More is put off until somebody reads the result."""


class Refusal(BaseException):
    """Valid PyTorch that the engine cannot run.

    It is not the learner's mistake, so `except Exception` does not catch it. A bare `except`
    still can, which is why every refusal is also remembered in `Refusal.raised`.
    """

    raised: ClassVar[list[Refusal]] = []

    def __init__(self, what: str) -> None:
        super().__init__(self.words(what))
        self.what = what
        Refusal.raised.append(self)

    @staticmethod
    def words(what: str) -> str:
        return f"{what} is not available in the built-in engine"


class Absence(NamedTuple):
    """Why a tensor has no values."""

    shape: tuple[int, ...] | None
    """That of the first result on the way to it that was too large. None on the meta device."""


ON_META = Absence(None)


class NeedsValues(Refusal):
    """The program asks for values that were never computed."""

    def __init__(self, absence: Absence) -> None:
        self.shape = absence.shape
        self.what = "Reading values that were not computed"
        why = f"a result of shape {absence.shape} was too large for the built-in engine"
        BaseException.__init__(
            self,
            "This needs values that were not computed: "
            + ("the tensor is on the meta device" if absence is ON_META else why),
        )
        Refusal.raised.append(self)


class _Policy:
    shapes_only = True
    """Whether work that is too large goes on with shapes only. If not, it is refused."""
    meta_device = True
    """Whether a program may ask for tensors with no values."""
    puts_off = True
    """Whether more than `QUICK_WORK` waits to be read. If not, a clock sees what a call costs."""


policy = _Policy()


def check_elements(count: int) -> None:
    """Refuse to list more values than a storage holds."""
    if count > MAX_ELEMENTS:
        raise Refusal(f"A tensor of {count:,} elements (the limit is {MAX_ELEMENTS:,})")


def check_work(count: int, what: str) -> None:
    """Refuse, before it starts, work that would outlast the time limit."""
    if count > MAX_WORK:
        raise Refusal(f"{what} with {count:,} operations (the limit is {MAX_WORK:,})")
