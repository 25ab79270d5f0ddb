"""Pieces with text and lines on them, and stencils that draw such pieces only once."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from msgspec.structs import replace

from tensor_tutor.tutor.i18n import current_language

from .arrange import Size
from .model import Label, Line, Point, TextRun
from .text import BODY, width_of

_LINE_HEIGHT = 1.38
_REMEMBERED = 512

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result", bound=Hashable)


class Sheet:
    """A piece grows to hold what is put on it."""

    def __init__(self, first_piece: int = 0) -> None:
        self.labels: list[Label] = []
        self.lines: list[Line] = []
        self.sizes: dict[int, Size] = {}
        self._first_piece = first_piece

    @property
    def next_piece(self) -> int:
        return self._first_piece + len(self.sizes)

    def piece(self, width: float = 0.0, height: float = 0.0) -> int:
        piece = self.next_piece
        self.sizes[piece] = (width, height)
        return piece

    def size(self, piece: int) -> Size:
        return self.sizes[piece]

    def reach(self, piece: int, x: float, y: float) -> None:
        """Grow `piece` to hold the point."""
        width, height = self.sizes[piece]
        if x > width or y > height:
            self.sizes[piece] = (max(width, x), max(height, y))

    def label(
        self,
        at: Point,
        runs: Sequence[TextRun],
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
        self, piece: int, runs: Sequence[TextRun], font: float = BODY, *, prose: bool = False
    ) -> Label:
        """Add a line of text at the foot of `piece`."""
        y = self.size(piece)[1] + font * _LINE_HEIGHT / 2
        return self.label(Point(piece, 0.05, y), runs, font, prose=prose)

    def pad(self, piece: int, height: float) -> None:
        self.reach(piece, 0.0, self.size(piece)[1] + height)


def stencil(
    draw: Callable[Concatenate[Sheet, _Arguments], _Result],
) -> Callable[Concatenate[Sheet, _Arguments], _Result]:
    """Remember what `draw` adds to a sheet, which must be new pieces and follow from its arguments.

    Headings, indices and slot numbers do not depend on a tensor's values, so the next step, the
    next run and the next learner mostly need the same ones.
    """

    def cut(first_piece: int, _language: str, *args: Any, **named: Any) -> tuple[Sheet, _Result]:
        sheet = Sheet(first_piece)
        return sheet, draw(sheet, *args, **named)

    drawn: Callable[..., tuple[Sheet, _Result]] = lru_cache(maxsize=_REMEMBERED)(cut)

    @wraps(draw)
    def stamp(sheet: Sheet, /, *args: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        original, result = drawn(sheet.next_piece, current_language(), *args, **named)
        sheet.sizes |= original.sizes
        # Copies, because each picture sets when its own marks enter.
        sheet.labels += map(replace, original.labels)
        sheet.lines += map(replace, original.lines)
        return result

    return stamp
