"""A shape table and its rows."""

from dataclasses import dataclass

from ..axes import Axes


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """A call of a module, or an operation that was written between such calls."""

    name: str
    """The layer's path in its model, or the operation's code."""
    type: str | None
    """The layer's class. None for an operation."""
    parent: int | None
    """By its place in `Table.rows`, which is before its own."""
    depth: int
    line: int
    start: int
    stop: int
    """The steps of its first call are `Trace.steps[start:stop]`."""
    inputs: tuple[Axes, ...]
    outputs: tuple[Axes, ...]
    parameters: int = 0
    """With those of its parts, each counted once."""
    reused: int = 0
    """How many of them a row above has too."""
    registered: bool = True
    nbytes: int = 0
    """Of its outputs, less those that only share an input's memory."""
    sharing: str = ""
    """`view`, `same` or `write`, if that is why its output takes no memory."""
    arithmetic: str = ""
    """For a reshape, such as `16 × 5 × 5 = 400`."""
    calls: int | None = 1
    """How many calls in a loop it stands for. None if some were folded, and so not counted."""
    echo: bool = False
    """Whether a row above shows the same parts, so that its own need not be listed."""
    failed: bool = False
    """True of every row around the one that raised the error, too."""
    problem: str = ""
    """On the row that raised it: what was wanted and what came, or else the error's type."""
    wrong: tuple[tuple[int, int], ...] = ()
    """The inputs and dims that `problem` is about."""


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[Row, ...] = ()
    """In the order that they began, each before its parts."""
    row_of_step: tuple[int | None, ...] = ()
    """For each of the trace's steps, the innermost row that it ran in or is."""
    parameters: int = 0
    """Of all the modules that the program called, each counted once."""
    nbytes: int | None = 0
    """What the innermost rows make in one pass. None if part of that pass was folded."""

    def has_parts(self, place: int) -> bool:
        return place + 1 < len(self.rows) and self.rows[place + 1].parent == place

    def outline(self) -> list[int]:
        """The places of the rows to show at first: all but the parts of an echo."""
        hidden: set[int | None] = set()
        for place, row in enumerate(self.rows):
            if row.echo or row.parent in hidden:
                hidden.add(place)
        return [place for place, row in enumerate(self.rows) if row.parent not in hidden]
