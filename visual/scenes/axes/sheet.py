"""Rows of bars stacked down a page, with their titles beside them or, on a phone, above them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log2
from typing import NamedTuple

from tensor_tutor.tutor.axes import Axis

from ..model import Arrangement, Bar, BarText, Patch, Point, Ribbon, Scene, TextRun, Window
from ..sheet import Sheet
from ..text import SMALL, width_of
from .columns import WIDTH
from .palette import GREY, Palette
from .rows import NAME_FONT, SIZE_FONT, Box, Row

TALL = 1.04
THIN = 0.52
"""The heights of a tensor's bars, and of those in memory order."""

_TITLE_FONT = 0.35
_GUTTER = 3.75
_MARGIN = 0.2
_TITLE_LINE = 0.5


class Edge(NamedTuple):
    """A level stretch that a ribbon leaves from or arrives at."""

    left: float
    width: float


@dataclass
class _Level:
    """One piece in the stack, and the pieces of text that go with it."""

    piece: int
    height: float
    aside: list[int] = field(default_factory=list)
    spare: float = 0.0
    """How much of its height it can give up to a title that stands under it."""


class Stack(Sheet):
    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self.palette = palette
        self.bars: list[Bar] = []
        self.ribbons: list[Ribbon] = []
        self.sentences: list[str] = []
        self.numbers: dict[Box, int] = {}
        """Each box's place in `bars`."""
        self._levels: list[_Level] = []
        self._operation: int | None = None
        self._identities: dict[Axis, int] = {}

    def space(self, height: float, spare: float = 0.0) -> int:
        self._levels.append(_Level(self.piece(0.0, height), height, spare=spare))
        return self._levels[-1].piece

    def name_space(self, runs: Sequence[TextRun]) -> None:
        """Say what happens in the latest space. On a phone, that ends the first title's line."""
        self._operation = self.piece()
        self.write(self._operation, runs, SMALL)
        self._levels[-1].aside.append(self._operation)

    def row(self, row: Row, height: float = TALL, enter: Window | None = None) -> int:
        level = _Level(self.piece(0.0, height), height, [self.piece()])
        prose = row.tensor is None and not row.places
        title = [TextRun(row.title, "muted" if prose else "strong")]
        font = NAME_FONT if prose else _TITLE_FONT
        self.write(level.aside[0], title, font, prose=prose).enter = enter
        for runs in row.facts:
            level.aside.append(self.piece())
            self.write(level.aside[-1], runs, SMALL, prose=True).enter = enter
        self._levels.append(level)
        for box in row.boxes:
            self.numbers[box] = len(self.bars)
            self.bars.append(self._bar(box, level.piece, height))
            self.reach(level.piece, box.left + box.width, height)
        if row.spoken:
            self.sentences.append(row.spoken)
        return level.piece

    def remark(self, text: str, ink: str, enter: Window | None = None) -> None:
        """A sentence under the bars, on as many lines as it needs."""
        lines = [""]
        for word in re.findall(r" ?(?:[!-~]+|.)", text):
            if (
                width_of(lines[-1] + word, NAME_FONT, ink != "bad") > WIDTH
                and word.strip().isalnum()
            ):
                lines.append("")
            lines[-1] += word
        for line in lines:
            at = Point(self.space(0.46), 0.0, 0.25)
            self.label(at, [TextRun(line.strip(), ink)], NAME_FONT, prose=True).enter = enter
        self.sentences.append(text)

    def ribbon(self, source: Box, top: Edge, target: Box | int, bottom: Edge) -> Ribbon:
        """From under a box to the top of another, or to the top of a piece where it closes."""
        first = self.bars[self.numbers[source]]
        last = self.numbers[target] if isinstance(target, Box) else None
        piece = self.bars[self.numbers[target]].at.piece if isinstance(target, Box) else target
        start = Point(first.at.piece, round(top.left, 3), first.height)
        end = Point(piece, round(bottom.left, 3), 0.0)
        widths = round(top.width, 3), round(bottom.width, 3)
        self.ribbons.append(Ribbon(start, end, widths, self.numbers[source], last))
        return self.ribbons[-1]

    def finish(self) -> Scene:
        times = [mark.enter.end for mark in self.bars if mark.enter]
        times += [mark.enter.end + 0.25 for mark in self.ribbons if mark.enter]
        times += [mark.enter.end for mark in self.labels if mark.enter]
        times += [mark.enter.end for mark in self.lines if mark.enter]
        return Scene(
            kind="axes",
            cells=[],
            labels=self.labels,
            lines=self.lines,
            flights=[],
            grids=[],
            storages={},
            arrangements=[self._titles_above(), self._titles_beside()],
            duration=max(times, default=0.0),
            description=" ".join(self.sentences),
            bars=self.bars,
            ribbons=self.ribbons,
        )

    def _bar(self, box: Box, piece: int, height: float) -> Bar:
        name = BarText(box.name.text, box.name.ink, NAME_FONT, height / 2)
        texts, axis = [name], box.axis
        if box.size:
            ink = "bad" if box.look == "clash" else "muted" if box.grows else "strong"
            upper, lower = (0.26, 0.62) if axis and axis.factors else (0.3, 0.68)
            texts = [name._replace(drop=upper), BarText(box.size, ink, SIZE_FONT, lower)]
        return Bar(
            at=Point(piece, round(box.left, 3), 0.0),
            width=round(box.width, 3),
            height=height,
            tone=self.palette.of(axis) if axis and not box.holds else GREY,
            texts=texts,
            look=box.look,
            patches=self._patches(box, height),
            axis=self._identities.setdefault(axis, len(self._identities)) if axis else None,
            about=box.about,
            step=axis.step if axis else None,
            enter=box.enter,
            grows=box.grows,
        )

    def _patches(self, box: Box, height: float) -> list[Patch]:
        """A mixed axis has the colours of what it holds. A merged one is underlined in them."""
        parts, inset, top, down = box.holds, 0.05, 0.05, height - 0.1
        if not parts and box.axis and box.size and not box.grows:
            parts = [(factor, log2(max(factor.size, 1.3))) for factor in box.axis.factors]
            inset, top, down = 0.14, height - 0.135, 0.07
        whole, left, found = sum(share for _axis, share in parts), inset, []
        for axis, share in parts:
            width = (box.width - 2 * inset + 0.04) * share / whole
            ink = f"{'tone' if box.holds else 'edge'}{self.palette.of(axis)}"
            found.append(Patch(ink, round(left, 3), top, round(max(width - 0.04, 0.01), 3), down))
            left += width
        return found

    def _titles_beside(self) -> Arrangement:
        asides = [self.size(piece)[0] + 0.2 for level in self._levels for piece in level.aside]
        gutter, top = max(_GUTTER, *asides), _MARGIN
        origins = [(0.0, 0.0)] * len(self.sizes)
        bottom = free = 0.0
        for level in self._levels:
            origins[level.piece] = (_MARGIN + gutter, top)
            # Small print is set closer than its line's height.
            heights = [self.size(piece)[1] - 0.04 for piece in level.aside]
            y = max(top + (level.height - sum(heights)) / 2 - 0.02, free)
            for piece, height in zip(level.aside, heights, strict=True):
                origins[piece] = (_MARGIN, y)
                free = y = y + height
            top += level.height
            bottom = max(top, free)
        return _rounded(gutter + self._widest(), bottom, origins)

    def _titles_above(self) -> Arrangement:
        origins = [(0.0, 0.0)] * len(self.sizes)
        top, width = _MARGIN, self._widest()
        for level in self._levels:
            x, pieces = 0.0, [piece for piece in level.aside if piece != self._operation]
            if level is self._levels[0] and self._operation is not None:
                pieces.append(self._operation)
            for piece in pieces:
                across, down = self.size(piece)
                if x and x + across > width:
                    x, top = 0.0, top + _TITLE_LINE
                x = width - across if piece == self._operation else x
                origins[piece] = (_MARGIN + x, top + (_TITLE_LINE - down) / 2)
                # Some faces are wider than the estimate for prose.
                x += 1.08 * across + 0.15
            top += _TITLE_LINE * bool(pieces)
            origins[level.piece] = (_MARGIN, top)
            top += level.height - level.spare
        return _rounded(width, top, origins)

    def _widest(self) -> float:
        return max(WIDTH, *(across for across, _down in self.sizes.values()))


def _rounded(width: float, bottom: float, origins: Sequence[tuple[float, float]]) -> Arrangement:
    corners = [(round(x, 3), round(y, 3)) for x, y in origins]
    return Arrangement(round(width + 2 * _MARGIN, 3), round(bottom + _MARGIN, 3), corners)
