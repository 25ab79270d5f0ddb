"""What checking an answer gives."""

from typing import Literal

from tensor_tutor.tutor.trace.model import Record, StorageState, TensorState


class Counterexample(Record, frozen=True):
    """One call, with the answer's result beside the solution's, ready to be drawn."""

    call: str
    """Such as `column(x, j=1)`."""
    setup: str = ""
    """Code that builds the call's tensors, with their layouts."""
    inputs: tuple[TensorState, ...] = ()
    yours: tuple[TensorState, ...] = ()
    expected: tuple[TensorState, ...] = ()
    storages: tuple[StorageState, ...] = ()
    """A result that shares an input's memory has that input's storage id."""
    yours_text: str = ""
    """The result in a few words, for when it holds no tensor: `RuntimeError`, `None`, `(4, 1)`."""
    expected_text: str = ""
    about_input: str | None = None
    """Set when the two sides are no results, but this input as each call leaves it."""
    shows: str = ""
    """What the two sides are if they are not plain results, such as `x.grad`."""


class Verdict(Record, frozen=True):
    """The outcome of checking one answer."""

    status: Literal["passed", "failed", "unchecked"]
    """`unchecked`: nothing installed can run the answer, which may well be right."""
    feedback: str
    """Plain text with code in backticks. It may quote the learner, so escape it to show it."""
    misconception: str | None = None
    counterexample: Counterexample | None = None
    line: int | None = None
    """The line of the answer that the feedback is about."""
    backend: Literal["engine", "torch"] | None = None
    cases: int = 0
    cases_passed: int = 0

    @property
    def passed(self) -> bool:
        return self.status == "passed"
