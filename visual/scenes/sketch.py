"""A scene under construction."""

from .arrange import Band, Group, arrangements
from .model import Cell, Flight, GridFacts, Label, Line, Scene, Window
from .sheet import Sheet
from .text import storage_name
from .tones import Tones


class Sketch(Sheet):
    """Collects marks on pieces, and pieces in bands."""

    def __init__(self, tones: Tones) -> None:
        super().__init__()
        self.tones = tones
        self.cells: list[Cell] = []
        self.flights: list[Flight] = []
        self.grids: list[GridFacts] = []
        self.sentences: list[str] = []
        self.tensors: Band = []
        self.middle: list[Band] = []
        self.strips: Band = []
        self.is_brief = False
        """Whether headings leave out where a tensor is in memory."""
        self.stacks_strips = False
        """Whether each strip gets a line of its own even where two would fit."""

    def cell(self, cell: Cell) -> int:
        self.reach(cell.at.piece, cell.at.x + 0.5, cell.at.y + 0.5)
        self.cells.append(cell)
        return len(self.cells) - 1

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
        times += [line.stops[-1].time + 0.3 for line in self.lines if line.stops]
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
            arrangements=arrangements(
                [self.tensors, *self.middle, self.strips], self.sizes.values()
            ),
            duration=max(times, default=0.0),
            description=" ".join(self.sentences),
        )
