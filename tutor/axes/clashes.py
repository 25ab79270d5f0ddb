"""Which two sizes an error is about."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from . import computing, layers
from .model import Place
from .work import Work

_ABOUT_SIZES = ("size", "shape", "channels", "elements", "dimension", "broadcast")


def clash(work: Work) -> tuple[Place, ...]:
    """The first two dims that had to agree and do not."""
    error = work.step.error
    if error is None or not any(word in error.message.lower() for word in _ABOUT_SIZES):
        return ()
    for places, stretches in _must_agree(work):
        for pair in combinations(places, 2):
            a, b = (work.inputs[place][dim].size for place, dim in pair)
            if a != b and not (stretches and 1 in (a, b)):
                return pair
    return ()


def matched(work: Work) -> tuple[tuple[Place, ...], ...]:
    return tuple(tuple(places) for places, _stretches in _must_agree(work))


def _lined_up(work: Work, places: Iterable[int], leave: int = 0) -> list[Sequence[Place]]:
    """From the right, as PyTorch checks them."""
    return [link.sources for link in reversed(work.broadcast(places, leave))]


def _must_agree(work: Work) -> Iterator[tuple[Sequence[Place], bool]]:
    """Groups of dims, and whether a size of 1 would stretch to fit the others."""
    op, family, everyone = work.op, work.step.family, range(len(work.inputs))
    message = work.step.error.message if work.step.error else ""
    if pair := layers.wanted(work):
        # With a dim too many or too few, it is not known which one was meant for the layer.
        if "D input" not in message and "D (unbatched)" not in message:
            yield pair, False
    elif op in computing.PRODUCTS:
        inner = computing.inner_dims(work)
        yield inner, False
        for places in _lined_up(work, [place for place, _dim in inner], 2):
            yield places, op == "matmul"
    elif op == "einsum":
        yield from ((places, True) for places in computing.einsum_places(work)[0].values())
    elif op in ("cross_entropy", "nll_loss") and work.rank > 1 and work.inputs[1]:
        yield ((0, 0), (1, 0)), False
    elif family == "join" and len({len(axes) for axes in work.inputs}) == 1:
        along = work.given("dim", otherwise=0) % work.rank if "cat" in op else None
        if "cat" in op or op == "stack":
            for dim in range(work.rank):
                if dim != along:
                    yield [(place, dim) for place in everyone], False
    elif family == "elementwise" or op in ("mse_loss", "l1_loss", "expand_as", "copy"):
        yield from ((places, True) for places in _lined_up(work, everyone))
