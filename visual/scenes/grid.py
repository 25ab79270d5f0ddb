"""Draw a tensor: a cell, a row, a grid, grids side by side, or nested blocks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import StorageState, TensorState, Value
from tensor_tutor.tutor.trace.window import CELL_BUDGET, kept_indices

from .arrange import Group
from .memory import Index, place_of, values_of
from .model import Cell, GridFacts, Label, Line, Point, Run
from .sketch import Sketch
from .text import (
    BODY,
    SMALL,
    TITLE,
    by_dim,
    cell_font,
    cell_value,
    dim_ink,
    short_name,
    storage_name,
    whole_value,
    width_of,
)

_LONGEST_SIDE = 16
_EDGE = 6
_HEADING = 1.9
_SIGN = 0.5
_ELISION = 0.5
_INDEX_ROW = 0.4
_BLOCK_GAP = 0.4
_FRAME_PADDING = 0.18
_FRAME_WIDTH = 14.0
_ROW_CHUNK = 4
_SPOKEN_VALUES = 24


@dataclass
class Grid:
    """A tensor as drawn."""

    tensor: TensorState
    group: Group
    values: dict[Index, Value]
    cells: dict[Index, int] = field(default_factory=dict)
    """In reading order."""
    labels: list[Label] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)


def draw_tensor(
    sketch: Sketch,
    tensor: TensorState,
    storages: Sequence[StorageState],
    *,
    lead: str = "",
    remark: str = "",
    stretched: bool = False,
) -> Grid:
    """Add `tensor` to the top band. `lead` stands before it; `remark` replaces its dtype."""
    grid = Grid(tensor, Group(), values_of(tensor))
    first_label, first_line = len(sketch.labels), len(sketch.lines)
    grid.group.lead = _sign(sketch, Run(lead, "muted"), len(tensor.shape)) if lead else None
    grid.group.head = _heading(sketch, tensor, remark, stretched)
    sketch.grids.append(GridFacts(short_name(tensor.label), tensor.strides, tensor.offset))
    _Painter(sketch, grid, storages).paint()
    grid.labels, grid.lines = sketch.labels[first_label:], sketch.lines[first_line:]
    sketch.tensors.append(grid.group)
    sketch.sentences.append(_in_words(tensor))
    return grid


def draw_scalar(sketch: Sketch, text: str, lead: str, rank: int) -> Group:
    """A number that is no tensor, so it has no heading and no storage."""
    group = Group(sketch.piece(0.0, _HEADING), [_sign(sketch, Run(text, "strong"), rank)])
    group.lead = _sign(sketch, Run(lead, "muted"), rank) if lead else None
    return group


def _sign(sketch: Sketch, run: Run, rank: int) -> int:
    piece = sketch.piece()
    first_row = 0.5 + _INDEX_ROW * (0, 1, 1, 2)[min(rank, 3)]
    sketch.label(Point(piece, 0.0, first_row), [run], _SIGN)
    return piece


def _heading(sketch: Sketch, tensor: TensorState, remark: str, stretched: bool) -> int:
    head = sketch.piece()
    name = sketch.write(head, [Run(short_name(tensor.label), "strong")], TITLE)
    about = remark or _("{dtype} in {storage}").format(
        dtype=tensor.dtype, storage=storage_name(tensor.storage)
    )
    beside = name.at.x + width_of(name.runs[0].text, TITLE) + 0.2
    sketch.label(Point(head, beside, name.at.y + 0.04), [Run(about, "muted")], SMALL, prose=True)
    sketch.write(head, [Run("shape  ", "muted"), *by_dim(tensor.shape)])
    sketch.write(head, [Run("stride ", "muted"), *by_dim(tensor.strides)])
    order = Run(_("contiguous"), "muted") if tensor.contiguous else Run(_("not contiguous"), "warn")
    offset = _("offset {offset}").format(offset=tensor.offset)
    runs = [Run(offset, "text" if tensor.offset else "muted"), Run(" · ", "muted"), order]
    # The contiguity of a tensor as a broadcast reads it would be taken for the tensor's own.
    sketch.write(head, runs[:1] if stretched else runs, SMALL, prose=True)
    sketch.reach(head, 0.0, _HEADING)
    return head


def _in_words(tensor: TensorState) -> str:
    values = [whole_value(value) for value in tensor.values[:_SPOKEN_VALUES]]
    return _(
        "{name}: shape {shape}, strides {strides}, offset {offset}, in storage {storage}, "
        "holds [{values}]."
    ).format(
        name=tensor.label,
        shape=tensor.shape,
        strides=tensor.strides,
        offset=tensor.offset,
        storage=storage_name(tensor.storage),
        values=", ".join(values + ["…"] * (tensor.numel > len(values))),
    )


def _shown_indices(shape: Sequence[int]) -> list[tuple[int, ...]]:
    """The kept indices, less the middle of a side or of a pile of blocks too large for a screen."""
    rank = len(shape)
    if rank == 1:
        return list(kept_indices(shape))
    if rank > 2 and prod(shape) > CELL_BUDGET:
        limits = [3 if rank == 3 else 2] * (rank - 2) + [3, 4 if rank == 3 else 3]
    else:
        limits = [size if size <= _LONGEST_SIDE else 2 * _EDGE for size in shape]
    return [
        kept if len(kept) <= limit else kept[: (limit + 1) // 2] + kept[-(limit // 2) :]
        for kept, limit in zip(kept_indices(shape), limits, strict=True)
    ]


def _spread(indices: Sequence[int], pitch: float) -> tuple[list[float], list[float], float]:
    """Where each index's centre falls, where each elision's does, and the whole length."""
    centres, elisions, length = [], [], 0.0
    for count, index in enumerate(indices):
        if count and index != indices[count - 1] + 1:
            elisions.append(length + _ELISION / 2)
            length += _ELISION
        centres.append(length + pitch / 2)
        length += pitch
    return centres, elisions, length


class _Painter:
    """Lays one tensor's cells on pieces."""

    def __init__(self, sketch: Sketch, grid: Grid, storages: Sequence[StorageState]) -> None:
        self.sketch, self.grid, self.storages = sketch, grid, storages
        self.shape = grid.tensor.shape
        self.shown = _shown_indices(self.shape)
        self.font = cell_font(cell_value(value) for value in grid.values.values())
        self.seen: set[int] = set()

    def paint(self) -> None:
        rank = len(self.shape)
        if 0 in self.shape:
            self._empty()
        elif rank == 0:
            self._cell(Point(self._piece(), 0.5, 0.5), ())
        elif rank == 1:
            self._row()
        elif rank <= 3:
            self.grid.group.gap = _BLOCK_GAP
            for outer in product(*self.shown[:-2]):
                self._block(Point(self._piece(), 0.0, 0.0), outer)
        else:
            self.grid.group.gap = _BLOCK_GAP
            for outer in product(*self.shown[:-3]):
                self._frame(outer)

    def _piece(self) -> int:
        self.grid.group.body.append(self.sketch.piece())
        return self.grid.group.body[-1]

    def _cell(self, at: Point, index: Index) -> None:
        tensor, value = self.grid.tensor, self.grid.values.get(index)
        place = place_of(tensor, index, self.storages)
        known = index in self.grid.values
        cell = Cell(at, cell_value(value) if known else "", self.font, self.sketch.tones.of(place))
        cell.value = whole_value(value) if known else ""
        cell.place, cell.grid, cell.index = place, len(self.sketch.grids) - 1, index
        slot = tensor.slot(index)
        if slot in self.seen:
            cell.look = "ghost"
        self.seen.add(slot)
        self.grid.cells[index] = self.sketch.cell(cell)

    def _text(self, at: Point, text: str, ink: str) -> None:
        font = min(SMALL, SMALL * 0.95 / width_of(text, SMALL))
        self.sketch.label(at, [Run(text, ink)], font, centred=True)

    def _empty(self) -> None:
        piece = self._piece()
        label = self.sketch.label(
            Point(piece, 0.3, 0.6), [Run(_("no elements"), "muted")], BODY, prose=True
        )
        right = 0.55 + width_of(label.runs[0].text, BODY)
        self.sketch.reach(piece, right + 0.05, 1.1)
        self.sketch.lines.append(Line(Point(piece, 0.05, 0.15), Point(piece, right, 1.05), "box"))

    def _row(self) -> None:
        """A long row comes in chunks, so that it can wrap."""
        indices = self.shown[0]
        for first in range(0, len(indices), _ROW_CHUNK):
            piece, left = self._piece(), 0.0
            for count in range(first, min(first + _ROW_CHUNK, len(indices))):
                if count and indices[count] != indices[count - 1] + 1:
                    self._text(Point(piece, left + _ELISION / 2, _INDEX_ROW + 0.5), "⋯", "strong")
                    left += _ELISION
                self._text(Point(piece, left + 0.5, 0.2), str(indices[count]), dim_ink(0))
                self._cell(Point(piece, left + 0.5, _INDEX_ROW + 0.5), (indices[count],))
                left += 1.0

    def _block_size(self) -> tuple[float, float]:
        title = width_of(f"{list(self.shape[:-2])}", SMALL) + width_of("⋯ ", SMALL)
        width = self._gutter() + max(_spread(self.shown[-1], 1.0)[2], title)
        return width, 2 * _INDEX_ROW + _spread(self.shown[-2], 1.0)[2]

    def _gutter(self) -> float:
        return min(width_of(str(self.shape[-2] - 1), SMALL), 0.95) + 0.2

    def _block(self, corner: Point, outer: Index) -> None:
        """The last two dims, at `outer` in the others."""
        piece, rank = corner.piece, len(self.shape)
        left, top = corner.x + self._gutter(), corner.y + _INDEX_ROW
        if outer:
            skipped = any(i and i - 1 not in self.shown[dim] for dim, i in enumerate(outer))
            runs = [Run("⋯ ", "muted")] * skipped + by_dim(outer, "[]")
            self.sketch.label(Point(piece, left + 0.05, corner.y + 0.2), runs, SMALL)
            top += _INDEX_ROW
        xs, x_elisions, width = _spread(self.shown[-1], 1.0)
        ys, y_elisions, height = _spread(self.shown[-2], 1.0)
        for column, x in zip(self.shown[-1], xs, strict=True):
            self._text(Point(piece, left + x, top - 0.18), str(column), dim_ink(rank - 1))
        for row, y in zip(self.shown[-2], ys, strict=True):
            at = Point(piece, (corner.x + left) / 2, top + y)
            self._text(at, str(row), dim_ink(rank - 2))
            for column, x in zip(self.shown[-1], xs, strict=True):
                self._cell(Point(piece, left + x, top + y), (*outer, row, column))
        for x in x_elisions:
            self._text(Point(piece, left + x, top + ys[0]), "⋯", "strong")
        for y in y_elisions:
            self._text(Point(piece, left + xs[0], top + y), "⋮", "strong")
        self.sketch.reach(piece, left + width, top + height)

    def _frame(self, outer: Index) -> None:
        """The last three dims, boxed in the ink of the dim that tells the boxes apart."""
        piece = self._piece()
        width, height = self._block_size()
        across = max(1, int(_FRAME_WIDTH // (width + 0.1)))
        for count, index in enumerate(self.shown[-3]):
            row, column = divmod(count, across)
            x, y = _FRAME_PADDING + column * (width + 0.1), _FRAME_PADDING + row * (height + 0.1)
            self._block(Point(piece, x, y), (*outer, index))
        right, bottom = (side + _FRAME_PADDING for side in self.sketch.size(piece))
        self.sketch.reach(piece, right + 0.03, bottom + 0.03)
        corners = Point(piece, 0.03, 0.03), Point(piece, right, bottom)
        self.sketch.lines.append(Line(*corners, "box", dim_ink(len(outer) - 1)))
