"""Where a shape's elements go: a cell, a row, a grid, grids side by side, or nested blocks."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.window import CELL_BUDGET, kept_indices

from .memory import Index
from .model import Line, Point, TextRun
from .sheet import Sheet, stencil
from .text import BODY, SMALL, by_dim, dim_ink, width_of

INDEX_ROW = 0.4

_LONGEST_SIDE = 16
_EDGE = 6
_ELISION = 0.5
_BLOCK_GAP = 0.4
_FRAME_PADDING = 0.18
_FRAME_WIDTH = 14.0
_ROW_CHUNK = 4

Padding = tuple[tuple[int, int], ...]
"""How many cells come before and after the elements, along each of the last one or two dims."""


class Body(NamedTuple):
    pieces: tuple[int, ...]
    gap: float
    """Between the pieces."""
    spots: tuple[tuple[Index, Point], ...]
    """The centre of each element that is shown, in reading order. Padding has spots too, whose
    indices are outside the shape."""


def is_shown_whole(shape: Index) -> bool:
    return 0 < prod(shape) == prod(map(len, _shown_indices(shape)))


@stencil
def draw_body(sheet: Sheet, shape: Index, padding: Padding = ()) -> Body:
    """Draw the indices and frames, and leave room for the cells."""
    painter = _Painter(sheet, shape, padding)
    painter.paint()
    return Body(tuple(painter.pieces), _BLOCK_GAP if len(shape) > 1 else 0.0, tuple(painter.spots))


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
    """Lays one shape out on pieces."""

    def __init__(self, sheet: Sheet, shape: Index, padding: Padding) -> None:
        self.sheet, self.shape = sheet, shape
        self.shown = _shown_indices(shape)
        for dim, (before, after) in enumerate(padding, len(shape) - len(padding)):
            self.shown[dim] = tuple(range(-before, shape[dim] + after))
        self.pieces: list[int] = []
        self.spots: list[tuple[Index, Point]] = []

    def paint(self) -> None:
        rank = len(self.shape)
        if 0 in self.shape:
            self._empty()
        elif rank == 0:
            self._cell(Point(self._piece(), 0.5, 0.5), ())
        elif rank == 1:
            self._row()
        elif rank <= 3:
            for outer in product(*self.shown[:-2]):
                self._block(Point(self._piece(), 0.0, 0.0), outer)
        else:
            for outer in product(*self.shown[:-3]):
                self._frame(outer)

    def _piece(self) -> int:
        self.pieces.append(self.sheet.piece())
        return self.pieces[-1]

    def _cell(self, at: Point, index: Index) -> None:
        self.sheet.reach(at.piece, at.x + 0.5, at.y + 0.5)
        self.spots.append((index, at))

    def _text(self, at: Point, text: str, ink: str) -> None:
        font = min(SMALL, SMALL * 0.95 / width_of(text, SMALL))
        self.sheet.label(at, [TextRun(text, ink)], font, centred=True)

    def _empty(self) -> None:
        piece = self._piece()
        label = self.sheet.label(
            Point(piece, 0.3, 0.6), [TextRun(_("no elements"), "muted")], BODY, prose=True
        )
        right = 0.55 + width_of(label.runs[0].text, BODY)
        self.sheet.reach(piece, right + 0.05, 1.1)
        self.sheet.lines.append(Line(Point(piece, 0.05, 0.15), Point(piece, right, 1.05), "box"))

    def _row(self) -> None:
        """A long row comes in chunks, so that it can wrap."""
        indices = self.shown[0]
        for first in range(0, len(indices), _ROW_CHUNK):
            piece, left = self._piece(), 0.0
            for count in range(first, min(first + _ROW_CHUNK, len(indices))):
                if count and indices[count] != indices[count - 1] + 1:
                    self._text(Point(piece, left + _ELISION / 2, INDEX_ROW + 0.5), "⋯", "strong")
                    left += _ELISION
                self._text(Point(piece, left + 0.5, 0.2), str(indices[count]), dim_ink(0))
                self._cell(Point(piece, left + 0.5, INDEX_ROW + 0.5), (indices[count],))
                left += 1.0

    def _block_size(self) -> tuple[float, float]:
        title = width_of(f"{list(self.shape[:-2])}", SMALL) + width_of("⋯ ", SMALL)
        width = self._gutter() + max(_spread(self.shown[-1], 1.0)[2], title)
        return width, 2 * INDEX_ROW + _spread(self.shown[-2], 1.0)[2]

    def _gutter(self) -> float:
        return min(width_of(str(self.shape[-2] - 1), SMALL), 0.95) + 0.2

    def _block(self, corner: Point, outer: Index) -> None:
        """The last two dims, at `outer` in the others."""
        piece, rank = corner.piece, len(self.shape)
        left, top = corner.x + self._gutter(), corner.y + INDEX_ROW
        if outer:
            skipped = any(i and i - 1 not in self.shown[dim] for dim, i in enumerate(outer))
            runs = [TextRun("⋯ ", "muted")] * skipped + by_dim(outer, "[]")
            self.sheet.label(Point(piece, left + 0.05, corner.y + 0.2), runs, SMALL)
            top += INDEX_ROW
        xs, x_elisions, width = _spread(self.shown[-1], 1.0)
        ys, y_elisions, height = _spread(self.shown[-2], 1.0)
        for column, x in zip(self.shown[-1], xs, strict=True):
            if 0 <= column < self.shape[-1]:
                self._text(Point(piece, left + x, top - 0.18), str(column), dim_ink(rank - 1))
        for row, y in zip(self.shown[-2], ys, strict=True):
            at = Point(piece, (corner.x + left) / 2, top + y)
            if 0 <= row < self.shape[-2]:
                self._text(at, str(row), dim_ink(rank - 2))
            for column, x in zip(self.shown[-1], xs, strict=True):
                self._cell(Point(piece, left + x, top + y), (*outer, row, column))
        for x in x_elisions:
            self._text(Point(piece, left + x, top + ys[0]), "⋯", "strong")
        for y in y_elisions:
            self._text(Point(piece, left + xs[0], top + y), "⋮", "strong")
        self.sheet.reach(piece, left + width, top + height)

    def _frame(self, outer: Index) -> None:
        """The last three dims, boxed in the ink of the dim that tells the boxes apart."""
        piece = self._piece()
        width, height = self._block_size()
        across = max(1, int(_FRAME_WIDTH // (width + 0.1)))
        for count, index in enumerate(self.shown[-3]):
            row, column = divmod(count, across)
            x, y = _FRAME_PADDING + column * (width + 0.1), _FRAME_PADDING + row * (height + 0.1)
            self._block(Point(piece, x, y), (*outer, index))
        right, bottom = (side + _FRAME_PADDING for side in self.sheet.size(piece))
        self.sheet.reach(piece, right + 0.03, bottom + 0.03)
        corners = Point(piece, 0.03, 0.03), Point(piece, right, bottom)
        self.sheet.lines.append(Line(*corners, "box", dim_ink(len(outer) - 1)))
