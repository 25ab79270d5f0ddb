"""An axis, what a step does to axes, and the axes of everything in a trace."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple


class Authority(IntEnum):
    """Who named an axis. A name gives way only to a higher authority, so the first one lasts."""

    NOBODY = 0
    GENERIC = 1  # `features`, which says little
    LAYER = 2  # `batch`, `channels`
    SETTING = 3  # the `d_ff` of `nn.Linear(d_model, d_ff)`
    PATTERN = 4  # of einsum or einops
    VARIABLE = 5  # or an annotation


@dataclass(eq=False, slots=True)
class Axis:
    """One object for as long as it is the same axis, in whichever tensor and at whichever dim."""

    size: int
    step: int | None = None
    """The step that made it, by its place in `Trace.steps`. None for a parameter's."""
    line: int | None = None
    """That step's line, or the line that made the parameter's layer."""
    factors: tuple["Axis", ...] = field(default=(), repr=False)
    """The axes that were merged into it, outermost first."""
    parents: tuple["Axis", ...] = field(default=(), repr=False)
    """The axes that it was split, cut or resized from."""
    name: str | None = None
    authority: Authority = Authority.NOBODY
    aliases: tuple[str, ...] = ()
    """Every name that the learner's variables and annotations have had for it."""
    siblings: tuple["Axis", ...] = field(default=(), repr=False)
    """If it is a piece of a split: all the pieces, in order."""

    def call(self, name: str | None, authority: Authority) -> "Axis":
        if name and authority > self.authority:
            self.name, self.authority = name, authority
        if name and authority == Authority.VARIABLE and name not in self.aliases:
            self.aliases += (name,)
        return self

    @property
    def product(self) -> str:
        """Its factors' sizes, as in `16 × 5 × 5`. Empty unless it was merged."""
        return " × ".join(str(factor.size) for factor in self.factors)

    def __str__(self) -> str:
        return f"{self.name} {self.size}" if self.name else str(self.size)


Axes = tuple[Axis, ...]

Place = tuple[int, int]
"""Which of a step's inputs, and which of its dims."""

Change = Literal[
    "kept",
    "new",
    "split",
    "merged",
    "recut",  # a reshape cut across the old axes
    "mixed",  # it did so, and the learner's names show that they meant to swap them
    "stretched",  # from size 1, by repeating
    "resized",  # sliced, padded, joined, pooled
    "reduced",  # to size 1, by `keepdim`
]


class Link(NamedTuple):
    """An axis of a step's output, and the dims of the inputs that it came from."""

    axis: Axis
    sources: tuple[Place, ...] = ()
    change: Change = "kept"


@dataclass(frozen=True, slots=True)
class CallAxes:
    inputs: tuple[Axes, ...] = ()
    outputs: tuple[Axes, ...] = ()


@dataclass(frozen=True, slots=True)
class StepAxes(CallAxes):
    links: tuple[tuple[Link, ...], ...] = ()
    """For each dim of each output. Empty for an output of an operation that has no rule."""
    contracted: tuple[tuple[Place, ...], ...] = ()
    """The groups of dims that were multiplied together and summed away."""
    clash: tuple[Place, ...] = ()
    """For an error: the two dims whose sizes had to agree, if that was the trouble."""
    asked: tuple[Link, ...] = ()
    """For a reshape that failed: the axes that it asked for. One may have the size -1."""

    matched: tuple[tuple[Place, ...], ...] = ()
    """For a loss, or an error with a clash: the groups of dims that had to agree."""

    @property
    def mixed(self) -> Axes:
        """The axes of a reshape's result that hold other axes' elements than their names say."""
        return tuple(link.axis for each in self.links for link in each if link.change == "mixed")


@dataclass(frozen=True, slots=True)
class TraceAxes:
    steps: tuple[StepAxes, ...]
    modules: tuple[CallAxes, ...]


def names(axes: Axes) -> tuple[str | None, ...]:
    return tuple(axis.name for axis in axes)


def described(axes: Axes) -> str:
    """A shape with its names, as in `(B 32, 400)`."""
    return f"({', '.join(map(str, axes))}{',' if len(axes) == 1 else ''})"


def terms(name: str | None) -> list[str]:
    """What a name multiplies: `heads` and `d` for `heads*d`. Any other name is its one term."""
    parts = name.split("*") if name else []
    return parts if all(part.isidentifier() or part.isdigit() for part in parts) else [name or ""]
