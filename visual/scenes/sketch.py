"""A scene under construction."""

from collections.abc import Sequence

from .arrange import Band, Group, Size, arrangements
from .model import Cell, Flight, GridFacts, Label, Line, Point, Run, Scene, Window
from .text import BODY, storage_name, width_of
from .tones import Tones

_LINE_HEIGHT = 1.38


class Sketch:
    """Collects marks on pieces, and pieces in bands. A piece grows to hold what is put on it."""

    def __init__(self, tones: Tones) -> None:
        self.tones = tones
        self.cells: list[Cell] = []
        self.labels: list[Label] = []
        self.lines: list[Line] = []
        self.flights: list[Flight] = []
        self.grids: list[GridFacts] = []
        self.sentences: list[str] = []
        self.tensors: Band = []
        self.middle: list[Band] = []
        self.strips: Band = []
        self.stacks_strips = False
        """Whether each strip gets a line of its own even where two would fit."""
        self._sizes: list[Size] = []

    def piece(self, width: float = 0.0, height: float = 0.0) -> int:
        self._sizes.append((width, height))
        return len(self._sizes) - 1

    def size(self, piece: int) -> Size:
        return self._sizes[piece]

    def reach(self, piece: int, x: float, y: float) -> None:
        """Grow `piece` to hold the point."""
        width, height = self._sizes[piece]
        if x > width or y > height:
            self._sizes[piece] = (max(width, x), max(height, y))

    def cell(self, cell: Cell) -> int:
        self.reach(cell.at.piece, cell.at.x + 0.5, cell.at.y + 0.5)
        self.cells.append(cell)
        return len(self.cells) - 1

    def label(
        self,
        at: Point,
        runs: Sequence[Run],
        font: float = BODY,
        *,
        centred: bool = False,
        prose: bool = False,
    ) -> Label:
        width = 0.0
        for text, ink in runs:
            # Bold prose is as wide as the monospaced face.
            width += width_of(text, font, prose and ink in ("text", "muted"))
        right = at.x + (width / 2 if centred else width)
        self.reach(at.piece, right, at.y + font * _LINE_HEIGHT / 2)
        self.labels.append(Label(at, list(runs), font, centred, prose))
        return self.labels[-1]

    def write(
        self, piece: int, runs: Sequence[Run], font: float = BODY, *, prose: bool = False
    ) -> Label:
        """Add a line of text at the foot of `piece`."""
        y = self.size(piece)[1] + font * _LINE_HEIGHT / 2
        return self.label(Point(piece, 0.05, y), runs, font, prose=prose)

    def pad(self, piece: int, height: float) -> None:
        self.reach(piece, 0.0, self.size(piece)[1] + height)

    def note(self, band: Band) -> int:
        """An empty piece in a group of its own."""
        piece = self.piece()
        band.append(Group(head=piece))
        return piece

    def fly(self, origin: int, target: int, window: Window) -> None:
        self.flights.append(Flight(origin, target, *window))

    def finish(self, kind: str) -> Scene:
        times = [flight.end for flight in self.flights]
        times += [cell.earlier.until + 0.4 for cell in self.cells if cell.earlier]
        times += [glow.end for cell in self.cells for glow in cell.glows]
        times += [line.leave + 0.2 for line in self.lines if line.leave]
        marks: list[Cell | Label | Line] = [*self.cells, *self.labels, *self.lines]
        times += [mark.enter.end for mark in marks if mark.enter]
        storages = dict.fromkeys(cell.place[0] for cell in self.cells if cell.place)
        return Scene(
            kind=kind,
            cells=self.cells,
            labels=self.labels,
            lines=self.lines,
            flights=self.flights,
            grids=self.grids,
            storages={storage: storage_name(storage) for storage in storages},
            arrangements=arrangements([self.tensors, *self.middle, self.strips], self._sizes),
            duration=max(times, default=0.0),
            description=" ".join(self.sentences),
        )
