"""What a reshape does to axes.

Read in order, a dim covers a stretch of the element count: in (2, 3, 4) the dims cover 1 to 2,
2 to 6 and 6 to 24. A reshape keeps that order. So a new dim is an old one exactly when it covers
the same stretch, a piece of one when it lies inside it, and a merger when it covers several.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from .model import Authority, Axes, Axis, Change, Link, terms
from .sizes import Size
from .work import Links, Work

_DEEPEST = 8


class _Stretch(NamedTuple):
    start: int
    stop: int

    def overlaps(self, other: "_Stretch") -> bool:
        return max(self.start, other.start) < min(self.stop, other.stop)

    def holds(self, other: "_Stretch") -> bool:
        return other.start % self.start == 0 and self.stop % other.stop == 0


_Placed = tuple[_Stretch, Axis]


def _stretches(sizes: Sequence[int], start: int = 1) -> list[_Stretch]:
    ends = list(accumulate(sizes, mul, initial=start))
    return list(map(_Stretch, ends, ends[1:]))


def _placed(axes: Axes, start: int = 1, depth: int = 0) -> Iterator[_Placed]:
    """Each axis, followed by those that were merged into it."""
    for stretch, axis in zip(_stretches([a.size for a in axes], start), axes, strict=True):
        if axis.size != 1:
            yield stretch, axis
            if depth < _DEEPEST:
                yield from _placed(axis.factors, stretch.start, depth + 1)


def regrouped(work: Work, old: Links, shape: Sequence[int], said: Sequence[Size]) -> Links:
    """The axes of `shape`, when the elements of `old` are dealt into it in order."""
    if 0 in shape:
        return [work.new(size, word) for size, word in zip(shape, said, strict=True)]
    axes = tuple(link.axis for link in old)
    before, after = _stretches([axis.size for axis in axes]), _stretches(shape)
    placed = list(_placed(axes))
    muddle = _muddle(placed, after, said)
    ones = [(at.start, link) for at, link in zip(before, old, strict=True) if link.axis.size == 1]
    found = []
    for stretch, size, word in zip(after, shape, said, strict=True):
        under = [link for at, link in zip(before, old, strict=True) if at.overlaps(stretch)]
        sources = tuple(place for link in under for place in link.sources)
        parents = [link.axis for link in under]
        if size == 1:
            found.append(_single(work, ones, stretch.start, word))
        elif any(stretch.overlaps(each) for each in muddle):
            name = word.name or (word.axis.name if word.axis else None)
            found.append(Link(work.axis(size, Size(name), parents), sources, "mixed"))
        elif same := next((axis for at, axis in placed if at == stretch), None):
            same.call(word.name, _authority(word))
            found.append(Link(same, sources, "kept" if same in parents else "split"))
        elif factors := _tiling(placed, stretch):
            change: Change = "merged" if list(factors) == parents else "recut"
            found.append(Link(merged(work, factors, word), sources, change))
        elif whole := [axis for at, axis in placed if at.holds(stretch)]:
            found.append(Link(work.axis(size, word, whole[-1:]), sources, "split"))
        else:
            found.append(Link(work.axis(size, word, parents), sources, "recut"))
    _relate_pieces(work, found)
    return found


def merged(work: Work, factors: Axes, said: Size | None = None) -> Axis:
    """Pieces that are put together again take the name of what they were split from."""
    size = _stretches([factor.size for factor in factors])[-1].stop
    axis = Axis(size, work.number, work.step.span.line, factors)
    last = factors[-1]
    if len(last.siblings) == len(factors) and last.parents[0].size == size:
        pairs = zip(last.siblings, factors, strict=True)
        if all(a is b or (a.name and a.name == b.name) for a, b in pairs):
            axis.call(last.parents[0].name, last.parents[0].authority)
    if said and said.axis:
        axis.call(said.axis.name, said.axis.authority)
    return axis.call(said.name, _authority(said)) if said else axis


def _authority(said: Size) -> Authority:
    """A formula gives way to any plain name of the learner's."""
    return Authority.VARIABLE if (said.name or "").isidentifier() else Authority.SETTING


def _tiling(placed: Sequence[_Placed], stretch: _Stretch) -> Axes:
    """The fewest axes that cover a stretch exactly, if any do."""
    found, start = [], stretch.start
    while start < stretch.stop:
        fits = (each for each in placed if each[0].start == start and stretch.holds(each[0]))
        if (first := next(fits, None)) is None:
            return ()
        found.append(first[1])
        start = first[0].stop
    return tuple(found)


def _is(axis: Axis, said: Size) -> bool:
    return axis is said.axis or said.name in axis.aliases


def _single(work: Work, ones: list[tuple[int, Link]], start: int, said: Size) -> Link:
    """A dim of size 1 covers no stretch, so it goes by its name, or else by its position."""
    named = [each for each in ones if _is(each[1].axis, said)]
    level = [each for each in ones if each[0] == start and not (said.name and each[1].axis.aliases)]
    for each in (*named, *level):
        ones.remove(each)
        each[1].axis.call(said.name, _authority(said))
        return each[1]
    return work.new(1, said)


def _muddle(
    placed: Sequence[_Placed], after: Sequence[_Stretch], said: Sequence[Size]
) -> list[_Stretch]:
    """Where the learner names an old axis at a place that its elements do not go to."""
    found = []
    for at, axis in placed:
        claims = [
            stretch
            for stretch, word in zip(after, said, strict=True)
            if (_is(axis, word) and stretch.stop == stretch.start * axis.size)
            or (len(terms(word.name)) > 1 and not set(terms(word.name)).isdisjoint(axis.aliases))
        ]
        stays = at in after and said[after.index(at)] == Size()
        if not claims or stays or any(claim.holds(at) for claim in claims):
            continue
        for claim in claims:
            # Another axis of that name may be there, as in a square matrix.
            there = [
                other for where, other in placed if where.overlaps(claim) and other is not axis
            ]
            words = {word for other in there for n in other.aliases for word in terms(n)}
            if words.isdisjoint(axis.aliases) and (claim, axis) not in placed:
                found.append(_Stretch(min(at.start, claim.start), max(at.stop, claim.stop)))
    return found


def _relate_pieces(work: Work, links: Links) -> None:
    """Tell the pieces of a split of one another. Of `heads*d`, the piece beside `heads` is `d`."""
    pieces: dict[Axis, list[Axis]] = {}
    for axis, _sources, change in links:
        if change == "split" and axis.step == work.number:
            pieces.setdefault(axis.parents[0], []).append(axis)
    for whole, parts in pieces.items():
        if _stretches([part.size for part in parts])[-1].stop != whole.size:
            continue
        left = terms(whole.name)
        unnamed = []
        for part in parts:
            part.siblings = tuple(parts)
            if (word := part.name or str(part.size)) in left:
                left.remove(word)
            else:
                unnamed.append(part)
        if len(unnamed) == 1 and not all(map(str.isdigit, left)):
            unnamed[0].call("*".join(left), whole.authority)
