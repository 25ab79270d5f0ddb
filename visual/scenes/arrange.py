"""Flow pieces into lines, as words flow into a paragraph."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import inf

from msgspec import Struct, field, msgpack

from .model import Arrangement

WIDTHS = (9.5, 12.5, 15.0, 17.5, 20.0, 24.5, 30.0, 36.5)
"""The widths tried, from a phone's to a projector's."""

_MARGIN = 0.2
_GROUP_GAP = 0.8
_LEAD_GAP = 0.3
_LINE_GAP = 0.45

Size = tuple[float, float]
_Corners = dict[int, tuple[float, float]]


class Group(Struct, array_like=True):
    """A heading over pieces that wrap, such as a tensor's blocks or a stretch of slots."""

    head: int | None = None
    body: list[int] = field(default_factory=list)
    gap: float = 0.0
    """Between the body's pieces."""
    lead: int | None = None
    """A sign that stands before the body, such as `+`."""
    foot: int | None = None
    starts_line: bool = False
    overhang: float = 0.0
    """How far marks may reach beyond the last piece of a line."""


Band = list[Group]
"""Groups that sit side by side where there is room."""


@dataclass
class _Block:
    width: float
    height: float
    corners: _Corners
    gap_before: float = 0.0


def arrangements(bands: Sequence[Band], sizes: Iterable[Size]) -> list[Arrangement]:
    """Each different way in which the bands fall at the widths tried."""
    return list(_arrangements(msgpack.encode(bands), tuple(sizes)))


@lru_cache(maxsize=1024)
def _arrangements(packed: bytes, sizes: tuple[Size, ...]) -> list[Arrangement]:
    """The bands come packed, which makes them a key for the cache."""
    bands = msgpack.decode(packed, type=list[Band])
    found: list[Arrangement] = []
    for limit in reversed(WIDTHS):
        # Lines that are short enough already would break in the same places.
        if found and found[-1].width - _MARGIN < limit:
            continue
        arrangement = _arrange(bands, sizes, limit)
        if arrangement not in found:
            found.append(arrangement)
    return found[::-1]


def _arrange(bands: Sequence[Band], sizes: Sequence[Size], limit: float) -> Arrangement:
    """Each band is centred, and the lines within it start level."""
    set_bands = [
        list(_lines([_set_group(group, sizes, limit) for group in band], limit))
        for band in bands
        if band
    ]
    widths = [max(line.width for line in lines) for lines in set_bands]
    width = max(widths, default=0.0)
    origins = [(0.0, 0.0)] * len(sizes)
    top = _MARGIN
    for lines, band_width in zip(set_bands, widths, strict=True):
        left = _MARGIN + (width - band_width) / 2
        for line in lines:
            for piece, (x, y) in line.corners.items():
                origins[piece] = (round(left + x, 3), round(top + y, 3))
            top += line.height + _LINE_GAP
    height = max(top - _LINE_GAP, 0.0) + _MARGIN
    return Arrangement(round(width + 2 * _MARGIN, 3), round(height, 3), origins)


def _set_group(group: Group, sizes: Sequence[Size], limit: float) -> _Block:
    left = 0.0 if group.lead is None else sizes[group.lead][0] + _LEAD_GAP
    block = _Block(left, 0.0, {}, _GROUP_GAP if group.lead is None else _LEAD_GAP)
    if group.starts_line:
        block.gap_before = inf
    if group.head is not None:
        block.corners[group.head] = (left, 0.0)
        block.width += sizes[group.head][0]
        block.height = sizes[group.head][1]
    body_top = block.height
    pieces = [_Block(*sizes[piece], {piece: (0.0, 0.0)}, group.gap) for piece in group.body]
    for number, line in enumerate(_lines(pieces, limit - left - group.overhang)):
        top = block.height + (group.gap / 2 if number else 0.0)
        block.corners |= {piece: (left + x, top + y) for piece, (x, y) in line.corners.items()}
        block.width = max(block.width, left + line.width + group.overhang)
        block.height = top + line.height
    if group.foot is not None:
        block.corners[group.foot] = (left, block.height)
        block.width = max(block.width, left + sizes[group.foot][0])
        block.height += sizes[group.foot][1]
    if group.lead is not None:
        block.corners[group.lead] = (0.0, body_top)
        block.height = max(block.height, body_top + sizes[group.lead][1])
    return block


def _lines(blocks: Sequence[_Block], limit: float) -> Iterator[_Block]:
    """Set blocks left to right, tops level, starting a line when the next would not fit."""
    line = _Block(0.0, 0.0, {})
    for block in blocks:
        if line.corners and line.width + block.gap_before + block.width > limit:
            yield line
            line = _Block(0.0, 0.0, {})
        left = line.width + block.gap_before if line.corners else 0.0
        line.corners |= {piece: (left + x, y) for piece, (x, y) in block.corners.items()}
        line.width = left + block.width
        line.height = max(line.height, block.height)
    if line.corners:
        yield line
