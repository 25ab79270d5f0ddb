"""An axis, and the axes of everything in a trace."""

from dataclasses import dataclass


@dataclass(eq=False, slots=True)
class Axis:
    size: int
    step: int | None = None
    line: int | None = None
    name: str | None = None
    factors: tuple["Axis", ...] = ()
    parents: tuple["Axis", ...] = ()

    @property
    def product(self) -> str:
        """Its factors' sizes, as in `16 × 5 × 5`. Empty unless it was merged."""
        return " × ".join(str(factor.size) for factor in self.factors)

    def __str__(self) -> str:
        return f"{self.name} {self.size}" if self.name else str(self.size)


Axes = tuple[Axis, ...]


@dataclass(frozen=True, slots=True)
class CallAxes:
    inputs: tuple[Axes, ...] = ()
    outputs: tuple[Axes, ...] = ()


@dataclass(frozen=True, slots=True)
class StepAxes(CallAxes):
    pass


@dataclass(frozen=True, slots=True)
class TraceAxes:
    steps: tuple[StepAxes, ...]
    modules: tuple[CallAxes, ...]


def names(axes: Axes) -> tuple[str | None, ...]:
    return tuple(axis.name for axis in axes)


def described(axes: Axes) -> str:
    """A shape with its names, as in `(B 32, 400)`."""
    return f"({', '.join(map(str, axes))}{',' if len(axes) == 1 else ''})"
