"""The axes of reductions and products."""

from collections.abc import Callable

from .model import Authority, Place
from .patterns import einops_pattern, einsum_labels
from .work import Links, Work


def reduced(work: Work) -> Links:
    dims, links = work.step.dims, work.kept()
    if len(work.shape) < work.rank:
        return [link for dim, link in enumerate(links) if dim not in dims and work.shape]
    return [
        work.changed(link, 1, None, "reduced") if dim in dims else link
        for dim, link in enumerate(links)
    ]


def sorted_along(work: Work) -> Links:
    links = work.kept()
    if work.op == "topk":
        [dim] = work.step.dims
        links[dim] = work.changed(links[dim], work.shape[dim], work.written_size("k"))
    return links


def inner_dims(work: Work) -> tuple[Place, Place]:
    """The two dims that a matrix product sums over. `addmm` has what it adds before them."""
    a = 1 if work.op in ("addmm", "baddbmm", "addmv") else 0
    return (a, len(work.inputs[a]) - 1), (a + 1, max(len(work.inputs[a + 1]) - 2, 0))


def _multiplied(work: Work) -> Links:
    inner = inner_dims(work)
    work.contracted.append(inner)
    (a, _), (b, _) = inner
    rows = work.kept(a, [-2]) if len(work.inputs[a]) > 1 else []
    columns = work.kept(b, [-1]) if len(work.inputs[b]) > 1 else []
    return [*work.broadcast((a, b), leave=2), *rows, *columns]


def einsum_places(work: Work) -> tuple[dict[str, list[Place]], list[str]]:
    """Where each label of the equation stands, and the labels of the result."""
    equation = work.given("equation") or work.given("args")[0]
    operands, result = einsum_labels(equation, [len(axes) for axes in work.inputs])
    places: dict[str, list[Place]] = {}
    for place, labels in enumerate(operands):
        for dim, label in enumerate(labels):
            places.setdefault(label, []).append((place, dim))
    # The letters that einops hands on are its own, and not the learner's.
    if not einops_pattern(work.node) and equation in work.source.text:
        for label in filter(str.isalpha, places):
            for place, dim in places[label]:
                work.inputs[place][dim].call(label, Authority.PATTERN)
    return places, result


def _einsum(work: Work) -> Links:
    places, result = einsum_places(work)
    work.contracted += [tuple(p) for label, p in places.items() if label not in result and p[1:]]
    return [work.joined(places[label]) for label in result]


def _attended(work: Work) -> Links:
    query, key, value = ((place, len(work.inputs[place])) for place in range(3))
    work.contracted += [((0, query[1] - 1), (1, key[1] - 1)), ((1, key[1] - 2), (2, value[1] - 2))]
    return [*work.broadcast(range(3), leave=2), *work.kept(0, [-2]), *work.kept(2, [-1])]


def _compared(work: Work) -> Links:
    links = work.broadcast((0, 1))
    work.contracted.append(links.pop(work.given("dim", otherwise=1)).sources)
    return links


def _distances(work: Work) -> Links:
    work.contracted.append(((0, work.rank - 1), (1, len(work.inputs[1]) - 1)))
    return [*work.broadcast((0, 1), leave=2), *work.kept(0, [-2]), *work.kept(1, [-2])]


RULES: dict[str, Callable[[Work], Links | None]] = {
    **dict.fromkeys(("matmul", "mm", "bmm", "mv", "dot", "vdot"), _multiplied),
    **dict.fromkeys(("addmm", "baddbmm", "addmv"), _multiplied),
    **dict.fromkeys(("outer", "ger"), lambda work: [*work.kept(0), *work.kept(1)]),
    "einsum": _einsum,
    "scaled_dot_product_attention": _attended,
    "cosine_similarity": _compared,
    "cdist": _distances,
}
PRODUCTS = frozenset(op for op, rule in RULES.items() if rule is _multiplied)
