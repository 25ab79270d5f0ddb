"""One step's tensors and storages on a sketch, linked as the trace says."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from tensor_tutor.tutor.engine.geometry.shapes import unravel
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Source, Step, TensorState

from .grid import Grid, draw_scalar, draw_tensor
from .memory import Index, kept_by_count, place_of
from .model import Cell, Earlier, StorageSlot, TextRun, Window
from .sketch import Sketch
from .strip import Strip, draw_storage
from .text import BODY
from .tones import Tones

MOST_TENSORS = 6
"""On either side of a step."""


@lru_cache(maxsize=512)
def stagger(count: int, start: float, length: float = 0.7, spread: float = 1.1) -> Sequence[Window]:
    """Windows of one length that open one after another, all within `spread` of `start`."""
    gap = min(0.16, spread / max(count - 1, 1))
    return [Window(start + n * gap, start + n * gap + length) for n in range(count)]


def in_turn(count: int, start: float, each: float, total: float) -> list[Window]:
    """Windows that follow one another, shortened so that all fit in `total`."""
    length = min(each, total / max(count, 1))
    return [Window(start + n * length, start + (n + 1) * length) for n in range(count)]


def end_of(windows: Sequence[Window], otherwise: float) -> float:
    return max([window.end for window in windows], default=otherwise)


class Board(Sketch):
    """What every picture of a step starts from."""

    def __init__(self, step: Step, tones: Tones) -> None:
        super().__init__(tones)
        self.step = step
        self.inputs: dict[int, Grid] = {}
        """By place among the step's inputs."""
        self.outputs: list[Grid] = []
        self.drawn: list[Grid] = []
        self.storages: dict[int, Strip] = {}

    def clear(self) -> None:
        """Start again."""
        Board.__init__(self, self.step, self.tones)

    def tensor(
        self, tensor: TensorState, lead: str = "", remark: str = "", stretched: bool = False
    ) -> Grid:
        grid = draw_tensor(
            self, tensor, self.step.storages, lead=lead, remark=remark, stretched=stretched
        )
        self.drawn.append(grid)
        return grid

    def scalar(self, text: str, lead: str, rank: int) -> None:
        """A plain number among the operands, level with the first row of tensors of `rank`."""
        self.tensors.append(draw_scalar(self, text, lead, rank))

    def draw_inputs(self, between: str = "") -> None:
        for number, tensor in enumerate(self.step.inputs[:MOST_TENSORS]):
            self.inputs[number] = self.tensor(tensor, between if number else "")
        self._count_hidden(self.step.inputs)

    def draw_outputs(self, lead: str = "→") -> None:
        for number, tensor in enumerate(self.step.outputs[:MOST_TENSORS]):
            self.outputs.append(self.tensor(tensor, lead if self.inputs and not number else ""))
        self._count_hidden(self.step.outputs)

    def _count_hidden(self, tensors: Sequence[TensorState]) -> None:
        if len(tensors) > MOST_TENSORS:
            text = _("and {count} more").format(count=len(tensors) - MOST_TENSORS)
            self.write(self.note(self.tensors), [TextRun(text, "muted")], BODY, prose=True)

    def draw_storages(self, room: float = 0.0) -> None:
        """One strip for each storage under a drawn tensor."""
        old = {tensor.storage for tensor in self.step.inputs}
        states = {storage.id: storage for storage in self.step.storages}
        for key in dict.fromkeys(grid.tensor.storage for grid in self.drawn):
            if key in states:
                over = [grid for grid in self.drawn if grid.tensor.storage == key]
                smallest = min(over, key=lambda grid: len(grid.cells))
                wanted = (cell.place[1] for cell in self.cells_of(smallest) if cell.place)
                new = key not in old
                self.storages[key] = draw_storage(self, states[key], wanted, new=new, room=room)

    def draw_all(self, between: str = "", lead: str = "→") -> None:
        self.draw_inputs(between)
        self.draw_outputs(lead)
        self.draw_storages()
        self.link()

    def cells_of(self, grid: Grid) -> list[Cell]:
        return [self.cells[number] for number in grid.cells.values()]

    def slot_of(self, cell: int) -> int | None:
        """The strip's cell for an element's cell, if it is drawn."""
        place = self.cells[cell].place
        strip = self.storages.get(place[0]) if place else None
        return strip.cells.get(place[1]) if strip and place else None

    def made(self, output: int) -> Iterator[tuple[Index, int, tuple[Source, ...]]]:
        """Each drawn element of an output: its index, its cell and its recorded sources."""
        grid = self.outputs[output]
        known = self.step.sources[output] if output < len(self.step.sources) else None
        sources = dict(zip(kept_by_count(grid.tensor.shape).values(), known or (), strict=False))
        for index, cell in grid.cells.items():
            yield index, cell, sources.get(index, ())

    def source_cell(self, source: Source) -> int | None:
        grid = self.inputs.get(source[0])
        if grid is None or not grid.cells:
            return None
        index = kept_by_count(grid.tensor.shape).get(source[1])
        return None if index is None else grid.cells.get(index)

    def source_place(self, source: Source) -> StorageSlot:
        tensor = self.step.inputs[source[0]]
        return place_of(tensor, unravel(source[1], tensor.shape), self.step.storages)

    def mark(self, number: int, time: float) -> None:
        """Outline a cell from `time` on."""
        cell = self.cells[number]
        cell.earlier = cell.earlier or Earlier(time, cell.text, cell.tone, cell.look)
        cell.look = "marked"

    def link(self) -> None:
        """Give each output cell those of its sources that are drawn."""
        for output in range(len(self.outputs)):
            for _index, cell, sources in self.made(output):
                found = map(self.source_cell, sources)
                self.cells[cell].sources = [each for each in found if each is not None]

    def reveal(self, things: Iterable[Grid | Strip], start: float) -> None:
        """Fade in the headings and indices of what the step makes."""
        window = Window(start, start + 0.4)
        for thing in things:
            for label in thing.labels:
                label.enter = window
            for line in thing.lines if isinstance(thing, Grid) else ():
                line.enter = window

    def new_strips(self) -> list[Strip]:
        old = {tensor.storage for tensor in self.step.inputs}
        return [strip for key, strip in self.storages.items() if key not in old]

    def store(self, start: float) -> None:
        """Drop the finished outputs into their new storages."""
        holders = {
            self.slot_of(cell): cell for grid in self.outputs for cell in grid.cells.values()
        }
        self.reveal(self.new_strips(), start)
        for strip in self.new_strips():
            windows = stagger(len(strip.cells), start, 0.55, 0.5)
            for slot, window in zip(strip.cells.values(), windows, strict=True):
                self.cells[slot].enter, self.cells[slot].origin = window, holders.get(slot)

    def unfold(self, start: float) -> None:
        """Raise the outputs out of their slots."""
        self.reveal(self.outputs, start)
        for grid in self.outputs:
            windows = stagger(len(grid.cells), start, 0.7, 0.7)
            for cell, window in zip(grid.cells.values(), windows, strict=True):
                self.cells[cell].enter, self.cells[cell].origin = window, self.slot_of(cell)

    def merge(self, cell: int, window: Window) -> None:
        """Fly a cell's sources into it; it appears as they land."""
        for source in dict.fromkeys(self.cells[cell].sources):
            self.fly(source, cell, window)
        self.cells[cell].enter = Window(window.end - 0.12, window.end + 0.2)
