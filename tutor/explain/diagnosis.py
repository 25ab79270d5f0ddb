"""What the rules that explain errors are given, and what they give back."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ..axes import Axes, Axis, axes_of, described
from ..i18n import _, paragraph
from ..trace.model import Failure, ModuleCall, Step, TensorState, Trace
from .program import Code, Edit, Program
from .words import line_name


@dataclass(frozen=True)
class Case:
    """One error. Asking for what it lacks, such as a step, raises LookupError."""

    program: Program
    failure: Failure
    failed_step: Step | None
    found: re.Match[str]
    """Where the rule's pattern matched the message."""
    trace: Trace | None = None
    """None for a caption, which knows its one step and nothing that led to it."""

    @property
    def step(self) -> Step:
        if self.failed_step is None:
            raise LookupError("the error did not come from a recorded call")
        return self.failed_step

    @property
    def x(self) -> TensorState:
        return self.step.inputs[0]

    @property
    def dim(self) -> int:
        """The call's `dim` argument."""
        dim = self.step.arguments.get("dim", 0)
        if not isinstance(dim, int):
            raise LookupError("the call names no single dim")
        return dim

    def sizes(self, group: int) -> tuple[int, ...]:
        """The numbers that a group of the pattern lists, as in `2, 3`."""
        return tuple(int(size) for size in self.found[group].split(",") if size.strip())

    @property
    def code(self) -> Code:
        """The expression that failed."""
        return self.program.code(self.failure.span)

    def operand(self, place: int) -> Code:
        return self.program.operand(self.step, place)

    def place_of(self, wanted: Callable[[TensorState], bool], start: int = 0) -> int:
        """The place of the first input, from `start` on, that is as wanted."""
        for place in range(start, len(self.step.inputs)):
            if wanted(self.step.inputs[place]):
                return place
        raise LookupError("no input is like that")

    @cached_property
    def _axes(self) -> dict[tuple[int, tuple[int, ...]], Axes]:
        known = {}
        followed = axes_of(self.trace).steps if self.trace else ()
        for step, found in zip(self.program.steps, followed, strict=False):
            tensors = (*step.inputs, *step.outputs)
            for tensor, axes in zip(tensors, (*found.inputs, *found.outputs), strict=False):
                known[tensor.id, tensor.shape] = axes
        return known

    def axes(self, tensor: TensorState) -> Axes:
        return self._axes.get((tensor.id, tensor.shape)) or tuple(map(Axis, tensor.shape))

    def shape(self, tensor: TensorState) -> str:
        """With the names that its axes are known by."""
        return described(self.axes(tensor))

    def calls(self, step: Step) -> list[ModuleCall]:
        """The module calls that a step ran in, outermost first."""
        return [self.trace.modules[number] for number in step.modules] if self.trace else []

    def where(self, place: Step | Code) -> str:
        """Such as "line 7"."""
        line = place.span.line if isinstance(place, Step) else getattr(place.node, "lineno", 0)
        if not line:
            raise LookupError("that code was not found")
        return line_name(self.trace, line)

    def out_of_place(self, call: Code | None = None) -> Edit | None:
        """Turn `x += y` or `x.add_(y)` into a statement that makes a new tensor."""
        call = self.code if call is None else call
        reason = _("Make a new tensor instead of writing into the old one.")
        match call.node:
            case ast.AugAssign(target=ast.Name(id=name), op=op, value=value):
                result = ast.unparse(ast.BinOp(ast.Name(name), op, value))
                return call.replace(f"{name} = {result}", reason)
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name.endswith("_"):
                if not isinstance(call.parent.node, ast.Expr):
                    return call.rename(name[:-1], reason)
                if isinstance(owner, ast.Name):
                    result = call.text.replace(f".{name}(", f".{name[:-1]}(", 1)
                    return call.replace(f"{owner.id} = {result}", reason)
        return None


class Diagnosis:
    """The broken rule and its cause, and edits worth trying, best first.

    Edits with the same reason are ways to do one thing, and only one of them is offered.
    """

    def __init__(
        self, text: str | Iterable[str], *edits: Edit | None, misconception: str | None = None
    ) -> None:
        self.text = text if isinstance(text, str) else paragraph(filter(None, text))
        self.edits = [edit for edit in edits if edit is not None]
        self.misconception = misconception


def together(*edits: Edit | None) -> Edit | None:
    """One change in several places, with the first's reason. None unless all of them were found."""
    found = [edit for edit in edits if edit is not None]
    if not found or len(found) < len(edits):
        return None
    first, *rest = {edit.place: edit for edit in found}.values()
    return replace(first, reason=found[0].reason, also=tuple(rest))


class Rule(NamedTuple):
    kind: str
    pattern: str
    """Searched for in PyTorch's message."""
    diagnose: Callable[[Case], Diagnosis | None]
