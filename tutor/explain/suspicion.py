"""What the checks for suspect code are given."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..trace.model import Span, Step, TensorState, Trace
from .clues import Clues
from .flow import Flow
from .program import Code, Program
from .words import line_name

# Most runs give no check a reason to ask about axes, so those are loaded on demand.
if TYPE_CHECKING:
    from ..axes import StepAxes, TraceAxes
    from .batch_axes import BatchAxes


class Run:
    """A whole run, with what the checks work out about it."""

    def __init__(self, trace: Trace, program: Program) -> None:
        self.trace = trace
        self.program = program
        self.steps = trace.steps
        self.training = trace.training
        self.flow = Flow(trace.steps)
        self.clues = Clues(program)

    @cached_property
    def axes(self) -> "TraceAxes":
        from ..axes import axes_of

        return axes_of(self.trace)

    @cached_property
    def batches(self) -> "BatchAxes":
        from .batch_axes import BatchAxes

        return BatchAxes(self.trace, self.axes, self.clues)

    def origin(self, step: Step) -> Span:
        """Where a step is to be changed: for a layer's, that is where the layer was made."""
        made = step.layer and self.clues.constructor(step.layer, step.span)
        return self.clues.span(made) if made else step.span

    def where(self, line: int) -> str:
        """Such as "line 7"."""
        return line_name(self.trace, line)

    def place(self, span: Span | None) -> int | None:
        """The first step of the code at `span`."""
        return next((n for n, step in enumerate(self.steps) if step.span == span), None)


@dataclass(frozen=True)
class Moment:
    """One step that ran without an error, in its program."""

    run: Run
    place: int

    @property
    def program(self) -> Program:
        return self.run.program

    @property
    def axes(self) -> "StepAxes":
        return self.run.axes.steps[self.place]

    @property
    def step(self) -> Step:
        return self.program.steps[self.place]

    @property
    def x(self) -> TensorState:
        return self.step.inputs[0]

    @property
    def out(self) -> TensorState:
        return self.step.outputs[0]

    @property
    def code(self) -> Code:
        return self.program.code(self.step.span)

    @property
    def earlier(self) -> tuple[Step, ...]:
        return self.program.steps[: self.place]

    @property
    def since_folded_write(self) -> tuple[Step, ...]:
        """The earlier steps among which no write, `backward` or `zero_grad` is missing."""
        steps = self.program.steps
        gaps = (n for n in range(self.place, 0, -1) if (fold := steps[n].folded) and fold.writes)
        return steps[next(gaps, 0) : self.place]

    @property
    def later(self) -> tuple[Step, ...]:
        return self.program.steps[self.place + 1 :]

    def written(self, step: Step, place: int) -> str:
        """Code for one of a step's inputs. Its label may be another function's code instead."""
        operand, label = self.program.operand(step, place), step.inputs[place].label
        if operand and "\n" not in operand.text:
            return operand.atom
        return label if re.fullmatch(r"[\w.]+(\(.*\)|\[.*\])?", label) else f"({label})"

    def is_in_statement(self, other: Step) -> bool:
        """Whether another step was written in the same statement as this one."""
        return self.program.code(other.span).statement == self.code.statement

    def later_uses(self, name: str) -> list[Code]:
        """Where the source reads a variable after this statement, until it is bound anew."""
        statement = self.code.statement.node
        end = (statement.end_lineno or 0, statement.end_col_offset or 0) if statement else (0, 0)
        uses = []
        rebound = None
        for node in self.program.mentions.get(name, ()):
            if (node.lineno, node.col_offset) < end:
                continue
            here = self.code.at(node)
            # In `x = x + 1` the right side still reads the old `x`.
            if rebound is not None and here.statement != rebound:
                break
            if isinstance(node.ctx, ast.Load) or isinstance(here.parent.node, ast.AugAssign):
                uses.append(here)
            else:
                rebound = here.statement
        return uses

    def is_inside(self, *kinds: type[ast.AST]) -> bool:
        node = self.code.node
        ancestors = self.program.syntax.ancestors(node) if node else ()
        return any(isinstance(ancestor, kinds) for ancestor in ancestors)


class Finding(NamedTuple):
    """A warning that is about another place than the step that revealed it."""

    text: str
    span: Span
    step: int | None = None
    """For a check of the whole run: the step to show with it."""


class Check(NamedTuple):
    kind: str
    misconception: str | None
    examine: Callable[[Moment], str | Finding | None]


class RunCheck(NamedTuple):
    """A check that looks at a run once, as a whole."""

    kind: str
    misconception: str | None
    review: Callable[[Run], Iterable[Finding]]
