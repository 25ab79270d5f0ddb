"""Where each box stands across the picture. Dims that must agree share a column."""

from collections.abc import Iterable, Sequence

from tensor_tutor.tutor.axes import Link, Place

from .rows import Box, Row, by_place

WIDTH = 10.2
"""What the widest row is fitted to, if its text allows."""
GAP = 0.1

_SCALES = (2.6, 2.3, 2.0, 1.7, 1.5, 1.35, 1.2, 1.1, 1.0, 0.9, 0.8, 0.7, 0.6, 0.45, 0.0)
_REGROUPS = ("split", "merged", "recut", "mixed")

Column = list[Box]
"""From the top down."""


def columns_of(rows: Sequence[Row], groups: Iterable[Sequence[Place]]) -> list[Column]:
    """Each row keeps its dims in order, so a dim that would cross another stands alone."""
    partners = {place: group for group in groups for place in group}
    columns: list[Column] = []
    homes: dict[Place, Column] = {}
    for row in rows:
        last, waiting, above = -1, [], dict(homes)
        for place, box in row.places.items():
            known = (above[other] for other in partners.get(place, ()) if other in above)
            home = next((column for column in known if columns.index(column) > last), None)
            if home is None:
                homes[place] = [box]
                waiting.append(homes[place])
                continue
            at = columns.index(home)
            columns[at:at], last, waiting = waiting, at + len(waiting), []
            home.append(box)
            homes[place] = home
        at = last + 1 if last >= 0 else len(columns)
        columns[at:at] = waiting
    return columns


def spread(
    columns: Sequence[Column], rows: Sequence[Row], links: Sequence[Link], results: Sequence[Row]
) -> None:
    """Give every box its left edge and its width. `links` are those of the first result."""
    boxes = by_place(rows)
    homes = {box: column for column in columns for box in column}
    made = results[0].boxes if links else []
    under = [[homes[boxes[p]] for p in link.sources if p in boxes] for link in links]
    loose = [row.boxes for row in rows if not row.places] + [row.boxes for row in results]
    for scale in _SCALES:
        for box in (box for row in (*rows, *results) for box in row.boxes):
            box.width = box.natural(scale)
        for column in columns:
            _widen(column, max(box.width for box in column))
        for box, link, sources in zip(made, links, under, strict=False):
            if link.change == "kept" and sources:
                _widen([box, *sources[0]], max(box.width, sources[0][0].width))
        for tops, bottoms in _regroupings(made, links, under):
            width = max(total(tops), total(bottoms))
            stretch(tops, width)
            stretch(bottoms, width)
        if max(map(total, [[column[0] for column in columns], *loose])) <= WIDTH:
            break
    line_up([column[0] for column in columns])
    for top, *lower in columns:
        for box in lower:
            box.left, box.width = top.left, top.width
    for row_boxes in loose:
        line_up(row_boxes)


def total(boxes: Sequence[Box]) -> float:
    return sum(box.width + GAP for box in boxes) - GAP


def line_up(boxes: Iterable[Box]) -> None:
    left = 0.0
    for box in boxes:
        box.left, left = left, left + box.width + GAP


def stretch(boxes: Sequence[Box], width: float) -> None:
    """Make boxes span `width`, but none narrower than its text."""
    change = width - total(boxes)
    give = [box.width if change > 0 else box.width - box.least for box in boxes]
    if sum(give) > 0:
        for box, share in zip(boxes, give, strict=True):
            box.width = max(box.least, box.width + change * share / sum(give))


def _widen(boxes: Iterable[Box], width: float) -> None:
    for box in boxes:
        box.width = width


def _regroupings(
    made: Sequence[Box], links: Sequence[Link], under: Sequence[Sequence[Column]]
) -> list[tuple[list[Box], list[Box]]]:
    """Runs of old axes, each with the run of new ones that has the same elements."""
    found: list[tuple[list[Box], list[Box]]] = []
    for box, link, sources in zip(made, links, under, strict=False):
        tops = [column[0] for column in sources]
        if link.change not in _REGROUPS or not tops:
            continue
        if not found or tops[0] not in found[-1][0]:
            found.append(([], []))
        found[-1][0].extend(top for top in tops if top not in found[-1][0])
        found[-1][1].append(box)
    return found
