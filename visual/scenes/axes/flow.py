"""The ribbons that join each axis of a result to those that it came from, and their verbs."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import log2
from typing import NamedTuple

from tensor_tutor.tutor.axes import Link, StepAxes
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Step

from ..model import Point, TextRun, Window
from ..text import SMALL, short_name, width_of
from .columns import GAP, Column
from .rows import Box, Row, by_place
from .sheet import TALL, Edge, Stack

FALL = Window(0.45, 1.55)
"""When the axes travel from the inputs to the result."""
ARRIVAL = Window(FALL.end - 0.05, FALL.end + 0.2)

_CUTS = ("recut", "mixed")


class Join(NamedTuple):
    source: Box
    target: Box
    link: Link
    weight: float
    """Its share, among the joins at the same box."""


def joins_of(
    columns: Sequence[Column], rows: Sequence[Row], result: Row, links: Sequence[Link]
) -> list[Join]:
    """A column reaches the result from its lowest box."""
    lowest = {box: column[-1] for column in columns for box in column}
    boxes = by_place(rows)
    stretches = _bits(rows[0].boxes) | _bits(result.boxes) if rows else {}
    found = []
    for target, link in zip(result.boxes, links, strict=False):
        sources = dict.fromkeys(lowest[boxes[place]] for place in link.sources if place in boxes)
        for source in sources:
            weight = (source if len(sources) > 1 else target).width
            if link.change in _CUTS and source in stretches:
                (a, b), (c, d) = stretches[source], stretches[target]
                weight = max(min(b, d) - max(a, c), 0.01)
            found.append(Join(source, target, link, weight))
            if link.change == "mixed" and source.axis:
                target.holds.append((source.axis, weight))
    return found


def _bits(boxes: Sequence[Box]) -> dict[Box, tuple[float, float]]:
    """The stretch of the element count that each dim covers, on a scale of logarithms."""
    sizes = (log2(max(box.axis.size, 1)) if box.axis else 0.0 for box in boxes)
    return dict(zip(boxes, pairwise(accumulate(sizes, initial=0.0)), strict=True))


def draw_joins(stack: Stack, joins: Sequence[Join], when: Window, bend: int | None = None) -> None:
    """`bend` is the piece under which ribbons begin to curve."""
    for join in joins:
        top = _share(join.source, join, [each for each in joins if each.source is join.source])
        bottom = _share(join.target, join, [each for each in joins if each.target is join.target])
        ribbon = stack.ribbon(join.source, top, join.target, bottom)
        ribbon.enter, ribbon.carries = when, True
        ribbon.bend = None if bend is None else Point(bend, 0.0, TALL)


def _share(box: Box, join: Join, among: Sequence[Join]) -> Edge:
    unit = (box.width + GAP / 2) / sum(each.weight for each in among)
    before = sum(each.weight for each in among[: among.index(join)])
    return Edge(box.left + before * unit, max(join.weight * unit - GAP / 2, 0.02))


def whole(box: Box) -> Edge:
    return Edge(box.left, box.width)


def draw_columns(stack: Stack, columns: Sequence[Column]) -> None:
    for column in columns:
        for upper, lower in pairwise(column):
            stack.ribbon(upper, whole(upper), lower, whole(lower)).enter = Window(0.0, FALL.start)


def close_up(
    stack: Stack,
    columns: Sequence[Column],
    joins: Sequence[Join],
    bend: int,
    piece: int,
    result: Row,
) -> list[Column]:
    """Narrow each axis that the result lacks to the seam where it would have stood."""
    gone, seam = [], 0.0 if joins else result.boxes[0].middle
    for column in columns:
        if targets := [join.target for join in joins if join.source is column[-1]]:
            seam = targets[-1].left + targets[-1].width + GAP / 2
            continue
        ribbon = stack.ribbon(column[-1], whole(column[-1]), piece, Edge(seam, 0.0))
        ribbon.enter, ribbon.carries, ribbon.bend = FALL, True, Point(bend, 0.0, TALL)
        gone.append(column)
    return gone


def write_verbs(stack: Stack, gap: int, verbs: Sequence[tuple[float, float, TextRun]]) -> None:
    """Each has its place across and its share of the way down. One with no room is left out."""
    taken: list[tuple[float, float, float]] = []
    height = stack.size(gap)[1]
    for middle, down, run in verbs:
        half = width_of(run.text, SMALL) / 2 + 0.05
        x, y = max(middle, half), down * height
        if all(abs(x - a) > half + reach or abs(y - b) > SMALL for a, b, reach in taken):
            taken.append((x, y, half))
            at = Point(gap, round(x, 3), round(y, 3))
            stack.label(at, [run], SMALL, centred=True, prose=True).enter = ARRIVAL


def verbs_of(
    step: Step,
    axes: StepAxes,
    rows: Sequence[Row],
    joins: Sequence[Join],
    gone: Sequence[Column],
) -> Iterator[tuple[float, float, TextRun]]:
    boxes = by_place(rows)
    summed = {boxes.get(place) for group in axes.contracted for place in group}
    op = short_name(step.op, 12)
    for column in gone:
        box = column[-1]
        if box in summed:
            yield box.middle, 0.17, TextRun(_("consumed") if step.layer else _("summed"), "strong")
        elif step.family == "reduce":
            yield box.middle, 0.17, TextRun(op, "strong")
        elif step.op in ("getitem", "select", "unbind") and box.size != "1":
            yield box.middle, 0.17, TextRun(_("one index"), "strong")
    words = {
        "split": TextRun(_("split"), "strong"),
        "merged": TextRun(_("merge"), "strong"),
        "recut": TextRun(_("recut"), "strong"),
        "mixed": TextRun(_("mixed"), "bad"),
        "stretched": TextRun(_("stretch"), "strong"),
        "reduced": TextRun(op, "strong"),
    }
    told: set[Box] = set()
    for source, target, link, _weight in joins:
        if source in told or target in told:
            told |= {source, target}
            continue
        told |= {source, target}
        middle = (source.middle + target.middle) / 2
        if link.change == "resized" and link.axis.size != (source.axis and source.axis.size):
            text = _("join") if step.family == "join" else f"{source.size} → {target.size}"
            yield middle, 0.5, TextRun(text, "strong")
        elif link.change in words:
            x = {"split": source, "merged": target, "mixed": source}.get(link.change)
            yield x.middle if x else middle, 0.5, words[link.change]
        elif step.family in ("scan", "sort") and target.dim in step.dims:
            yield middle, 0.5, TextRun(op, "strong")
    kept = [join for join in joins if join.link.change == "kept"]
    moved = [
        a
        for a in kept
        if any((a.source.left - b.source.left) * (a.target.left - b.target.left) < 0 for b in kept)
    ]
    if moved and len(rows) == 1:
        middles = [box.middle for join in moved for box in (join.source, join.target)]
        verb = _("swap") if len(moved) == 2 else _("reorder")
        yield sum(middles) / len(middles), 0.5, TextRun(verb, "strong")
