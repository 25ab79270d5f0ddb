"""Two sizes that had to agree and do not, each led back to the line that made it."""

from collections.abc import Sequence
from itertools import pairwise

from tensor_tutor.tutor.axes import Axis, StepAxes
from tensor_tutor.tutor.i18n import _

from ..model import Line, Point, TextRun, Window
from ..text import width_of
from .columns import WIDTH, Column
from .flow import whole
from .rows import NAME_FONT, SIZE_FONT, Box, Row
from .sheet import TALL, Stack

_CARD = 1.14
_LEADER = 0.4
_INSET = 0.22
_LEADING = Window(0.9, 1.3)
_TELLING = Window(1.2, 1.6)


def draw(
    stack: Stack,
    axes: StepAxes,
    rows: Sequence[Row],
    columns: Sequence[Column],
    code: Sequence[str],
) -> None:
    """`code` is the program's lines."""
    clashing = [box for row in rows for place, box in row.places.items() if place in axes.clash]
    upper, lower = clashing
    upper.look = lower.look = "clash"
    card = _card(stack, upper, code)
    stack.space(_LEADER, spare=0.3)
    first = last = stack.row(rows[0])
    for row in rows[1:]:
        gap = stack.space(0.75)
        last = stack.row(row)
        at = Point(gap, round((upper.middle + lower.middle) / 2, 3), 0.38)
        stack.label(at, [TextRun("≠", "bad")], 0.54, centred=True).enter = Window(0.5, 0.8)
    for column in columns:
        for top, bottom in pairwise(column):
            if top not in clashing:
                stack.ribbon(top, whole(top), bottom, whole(bottom)).enter = Window(0.0, 0.5)
    _lead(stack, Point(first, upper.middle, 0.0), Point(card, upper.middle, _CARD))
    stack.space(_LEADER)
    card = _card(stack, lower, code)
    _lead(stack, Point(last, lower.middle, TALL), Point(card, lower.middle, 0.0))


def _lead(stack: Stack, start: Point, end: Point) -> None:
    stack.lines.append(Line(start, end, ink="bad", enter=_LEADING))


def _card(stack: Stack, box: Box, code: Sequence[str]) -> int:
    piece, axis = stack.space(_CARD), box.axis
    width = max(WIDTH, box.left + box.width)
    stack.reach(piece, width, _CARD)
    stack.lines.append(
        Line(Point(piece, 0.0, 0.0), Point(piece, width, _CARD), "card", enter=_TELLING)
    )
    line = axis.line if axis and axis.line and axis.line <= len(code) else None
    runs = [TextRun(box.size, "bad")]
    if axis and (arithmetic := _arithmetic(axis)):
        runs.append(TextRun(_fitted(f" = {arithmetic}", width / 2, SIZE_FONT), "strong"))
    whence = _("from line {line}").format(line=line) if line else ""
    text = _fitted(code[line - 1].strip(), width - 2 * _INSET, NAME_FONT) if line else ""
    text = text or _fitted(box.about.split(" · ")[1].replace("`", ""), width - 1, NAME_FONT)
    after = _INSET + sum(width_of(run.text, SIZE_FONT) for run in runs) + 0.25
    labels = [
        stack.label(Point(piece, _INSET, 0.35), runs, SIZE_FONT),
        stack.label(Point(piece, after, 0.37), [TextRun(whence, "muted")], NAME_FONT, prose=True),
        stack.label(Point(piece, _INSET, 0.82), [TextRun(text)], NAME_FONT),
    ]
    for label in labels:
        label.enter = _TELLING
    stack.sentences.append(f"{''.join(run.text for run in runs)} {whence}: {text}.")
    return piece


def _arithmetic(axis: Axis) -> str:
    """How a merged or a joined axis came by its size."""
    parts = [parent.size for parent in axis.parents]
    is_joined = len(parts) > 1 and sum(parts) == axis.size
    return axis.product or (" + ".join(map(str, parts)) if is_joined else "")


def _fitted(text: str, width: float, font: float) -> str:
    text = text[:120]
    while width_of(text, font) > width:
        text = text[:-2] + "…"
    return text
