"""A scene: one picture and its motion, as plain geometry.

Lengths are in units of one cell's pitch, with y downwards; times are in seconds. Everything sits
on a rigid piece. An arrangement places the pieces for one width of screen, so one scene serves a
phone and a projector.

The stage gets it as JSON: a struct as an object without its default fields, and a tuple as an
array. `stage/types.js` describes the same shapes.
"""

from typing import Literal, NamedTuple

from msgspec import Struct, field

CELL = 0.9
"""The side of a cell."""

Look = Literal["solid", "ghost", "faded", "marked"]
"""`ghost` re-reads a slot, `faded` is not part of the result, `marked` won or was written."""

BarLook = Literal["solid", "ghost", "clash"]
"""`ghost` is read again or does not exist, and `clash` is at fault."""

StorageSlot = tuple[int, int]
"""A storage and a slot in it."""


class Window(NamedTuple):
    """A stretch of time."""

    start: float
    end: float


class Point(NamedTuple):
    piece: int
    x: float
    y: float


class TextRun(NamedTuple):
    """Text in one ink: a colour of `stage/theme.css`, such as `muted`, `warn` or `dim0`."""

    text: str
    ink: str = "text"


class Earlier(NamedTuple):
    """How a cell looks until a given time."""

    until: float
    text: str
    tone: int
    look: Look


class Cell(Struct, omit_defaults=True):
    """A tensor's element, a storage's slot, or a copy of one that an explanation lays out."""

    at: Point
    text: str
    font: float
    tone: int
    look: Look = "solid"
    value: str = ""
    """The whole value, which `text` may shorten."""
    place: StorageSlot | None = None
    grid: int | None = None
    """For an element: its tensor, in `Scene.grids`."""
    index: tuple[int, ...] = ()
    sources: list[int] = field(default_factory=list)
    """The cells that it was made from, by their place in `Scene.cells`."""
    formula: str = ""
    enter: Window | None = None
    origin: int | None = None
    """The cell that it glides from as it enters. With none, it grows where it stands."""
    earlier: Earlier | None = None
    glows: list[Window] = field(default_factory=list)


class Label(Struct, omit_defaults=True):
    """One line of text. `at` is the middle of its left edge, or its centre."""

    at: Point
    runs: list[TextRun]
    font: float
    centred: bool = False
    prose: bool = False
    enter: Window | None = None


class Stop(NamedTuple):
    """Where a frame sets off for at a given time."""

    time: float
    start: Point
    end: Point


class Line(Struct, omit_defaults=True):
    """A stroke between two points; a `box`, `card` or `frame` has them as opposite corners."""

    start: Point
    end: Point
    shape: Literal["straight", "arc", "curve", "box", "card", "frame"] = "straight"
    ink: str = "muted"
    arrow: bool = False
    rise: float = 0.0
    """How far an arc's middle stands above its ends."""
    enter: Window | None = None
    leave: float | None = None
    stops: list[Stop] = field(default_factory=list)
    """A `frame` glides through these, and ends where it began."""


class Flight(NamedTuple):
    """A passing copy of one cell that travels to another and merges into it."""

    origin: int
    target: int
    start: float
    end: float


class BarText(NamedTuple):
    text: str
    ink: str
    font: float
    drop: float
    """How far its middle is below its bar's top."""


class Patch(NamedTuple):
    """A rectangle of colour, placed from its bar's top left corner."""

    ink: str
    left: float
    top: float
    width: float
    height: float


class Bar(Struct, omit_defaults=True):
    """An axis of a tensor, in the axes view. `at` is its top left corner."""

    at: Point
    width: float
    height: float
    tone: int
    texts: list[BarText]
    look: BarLook = "solid"
    patches: list[Patch] = field(default_factory=list)
    axis: int | None = None
    """Equal for the bars of one axis."""
    about: str = ""
    """What pointing at it says, with code in `backticks`."""
    step: int | None = None
    """The step that made its axis."""
    enter: Window | None = None
    grows: bool = False
    """Whether it widens as it enters."""


class Ribbon(Struct, omit_defaults=True):
    """A band from under one bar to the top of another. Its points are on its left edge."""

    start: Point
    end: Point
    widths: tuple[float, float]
    source: int
    target: int | None = None
    """By their places in `Scene.bars`. With no target, it closes up."""
    bend: Point | None = None
    """It falls straight as far as this point's height."""
    enter: Window | None = None
    carries: bool = False
    """Whether a copy of its source travels at its front."""
    faint: bool = False


class GridFacts(NamedTuple):
    """What the address sum of a tensor's cell needs."""

    name: str
    strides: tuple[int, ...]
    offset: int


class Arrangement(NamedTuple):
    width: float
    height: float
    origins: list[tuple[float, float]]
    """The top left corner of each piece."""


class Scene(Struct, omit_defaults=True):
    kind: str
    cells: list[Cell]
    labels: list[Label]
    lines: list[Line]
    flights: list[Flight]
    grids: list[GridFacts]
    storages: dict[int, str]
    """The letter of each storage."""
    arrangements: list[Arrangement]
    duration: float
    description: str
    """The picture in words, for a screen reader."""
    bars: list[Bar] = field(default_factory=list)
    ribbons: list[Ribbon] = field(default_factory=list)
