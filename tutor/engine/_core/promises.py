"""Work that is put off until its result is read, which in a large model is usually never."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from .. import _limits as limits
from .._limits import Absence, NeedsValues

Result = TypeVar("Result")

_MOST_DEPTH = 2000
"""A longer chain of promises is worked off, so that a loop does not fill the memory with them."""


class Promise:
    """A result that `make` gives, once the promises that it `needs` have been kept."""

    value: Any = None

    def __init__(
        self, make: Callable[[], Any] | None, work: int = 0, needs: Sequence[Promise] = ()
    ) -> None:
        self._make, self._work, self._needs = make, work, needs
        self.cost: int = work + max((need.cost for need in needs), default=0)
        """Roughly the work of keeping it: that along its costliest chain when it was made."""
        self._depth: int = 1 + max((need._depth for need in needs), default=0)

    @staticmethod
    def kept(value: Any) -> Promise:
        promise = Promise(None)
        promise.value = value
        return promise

    def remaining_work(self) -> int:
        return sum(promise._work for promise in self._open())

    def is_affordable(self) -> bool:
        """Whether a new promise is worth holding on to. One at the end of a long chain is kept."""
        if self.cost <= limits.MAX_PUT_OFF and self._depth <= _MOST_DEPTH:
            return True
        self.cost = self.remaining_work()
        if self.cost > limits.MAX_PUT_OFF:
            return False
        if self._depth > _MOST_DEPTH:
            self.keep()
        return True

    def keep(self) -> Any:
        order = self._open()
        order.reverse()
        # Each is let go as soon as it is kept, and its result with it once nothing needs that.
        while order:
            promise = order.pop()
            if promise._make is not None:
                promise.value = promise._make()
                promise._make, promise._needs = None, ()
                promise.cost = promise._depth = 0
        return self.value

    def _open(self) -> list[Promise]:
        """The promises that keeping this one involves, each after those that it needs."""
        order: list[Promise] = []
        seen = {self}
        path = [(self, iter(self._needs))] if self._make else []
        while path:
            for need in path[-1][1]:
                if need._make is not None and need not in seen:
                    seen.add(need)
                    path.append((need, iter(need._needs)))
                    break
            else:
                order.append(path.pop()[0])
        return order


class Contents:
    """What a storage or a random stream holds: it is ready, or promised, or absent."""

    ready = True
    promise: Promise | None = None
    absence: Absence | None = None
    _if_too_much: Absence

    def snapshot(self) -> Promise:
        """The contents as they are now, safe from whatever is done to them afterwards."""
        raise NotImplementedError

    def can_be_had(self) -> bool:
        if self.promise is not None and self.promise.remaining_work() > limits.MAX_PUT_OFF:
            self._wait_for(None, give_up(self._if_too_much))
        return self.absence is None

    def _wait_for(self, promise: Promise | None, reason: Absence) -> None:
        """With no promise, the contents are absent for this reason."""
        self.ready, self.promise, self._if_too_much = False, promise, reason
        self.absence = None if promise else reason

    def _collect(self) -> Promise:
        """Keep the promise, or stop the program if there is none to keep."""
        if not self.can_be_had() or self.promise is None:
            raise NeedsValues(self._if_too_much)
        promise = self.promise
        promise.keep()
        self.ready, self.promise = True, None
        return promise


def first_absence(sources: Iterable[Contents]) -> Absence | None:
    return next((source.absence for source in sources if source.absence is not None), None)


def give_up(absence: Absence) -> Absence:
    """Every absence that is not inherited, or on the meta device, starts here."""
    if not limits.policy.shapes_only:
        raise limits.Refusal(f"A result as large as {list(absence.shape or ())}, with its values,")
    return absence


def once(work: Callable[[], Result]) -> Callable[[], Result]:
    """For arithmetic that several results share: `functools.cache`, but quicker to set up."""
    done: list[Result] = []

    def result() -> Result:
        if not done:
            done.append(work())
        return done[0]

    return result
