"""The axes of operations that make tensors, or move their elements about."""

import ast
from collections.abc import Callable
from math import prod
from typing import Any

from .model import Link, terms
from .reshaping import merged, regrouped
from .sizes import Size
from .work import Links, Work

_SIZE_POSITION = {"full": 0, "new_full": 0, "randint": -1, "normal": 2}
"""For functions whose size is one argument among others."""
_COUNTS = {"arange": ("end", 0), "randperm": ("n", 0), "linspace": ("steps", 2)}


def created(work: Work) -> Links | None:
    op, shape = work.op, work.shape
    if op.endswith("_like") or (work.inputs and op in ("tensor", "as_tensor")):
        return work.kept()
    said = [Size()] * len(shape)
    if op == "eye":
        rows = work.written_size("n")
        said = [rows, work.written_size("m", 1) if work.given("m") else rows]
    elif op in _COUNTS:
        keyword, position = _COUNTS[op]
        if work.given(keyword) == shape[0]:
            said = [
                work.written_size(
                    keyword, position + ("start" in work.step.arguments and op == "arange")
                )
            ]
    elif work.given("size") == list(shape):
        nodes = work.written("size")
        if op in _SIZE_POSITION and len(nodes) > 1:
            nodes = nodes[_SIZE_POSITION[op] :][:1]
        said = work.sizes.of(nodes, len(shape), work.lookup)
    return list(map(work.new, shape, said))


def _said(work: Work, keywords: tuple[str, ...], skip: int = 0) -> list[Size]:
    """A size for each number in an argument. A variable that holds -1 names nothing."""
    keyword = next((word for word in keywords if word in work.step.arguments), keywords[0])
    numbers = work.given(*keywords)
    said = work.sizes.of(work.written(keyword, skip), len(numbers), work.lookup)
    return [Size() if number == -1 else word for number, word in zip(numbers, said, strict=True)]


def _reshaped(work: Work) -> Links:
    if work.step.inputs[0].numel != work.step.outputs[0].numel:  # a view as another dtype
        return _resized(work)
    said = [Size()] * len(work.shape)
    if work.op.endswith("_as"):
        said = [Size(None, axis) for axis in work.inputs[1]]
    elif isinstance(work.given("size", "shape"), list):
        said = _said(work, ("size", "shape"))
    return regrouped(work, work.kept(), work.shape, said)


def asked_for(work: Work) -> Links:
    """The axes that a failed reshape would have had. If its count is wrong, all are new."""
    sizes = work.given("size", "shape")
    if work.op not in ("view", "reshape") or not all(type(size) is int for size in sizes):
        return []
    said, count = _said(work, ("size", "shape")), work.step.inputs[0].numel
    shape = [count // -prod(sizes) if size == -1 else size for size in sizes]
    if prod(shape) == count and min(shape) > 0:
        return regrouped(work, work.kept(), shape, said)
    return list(map(work.new, sizes, said))


def _flattened(work: Work) -> Links:
    links = work.kept()
    if not links:
        return [work.new(1)]
    start = work.given("start_dim", otherwise=0) % work.rank
    stop = work.given("end_dim", otherwise=-1) % work.rank + 1
    if stop - start > 1:
        axis = merged(work, work.inputs[0][start:stop])
        links[start:stop] = [Link(axis, tuple((0, dim) for dim in range(start, stop)), "merged")]
    return links


def _unflattened(work: Work) -> Links:
    links, dim = work.kept(), work.given("dim") % work.rank
    said = _said(work, ("sizes", "unflattened_size"), 1)
    links[dim : dim + 1] = regrouped(work, [links[dim]], work.shape[dim : dim + len(said)], said)
    return links


def _listed(value: Any) -> list[int]:
    return value if isinstance(value, list) else [value]


def _swapped(work: Work) -> Links:
    order = list(range(work.rank))
    if work.rank > 1:
        a = work.given("dim0", "axis0", otherwise=-2)
        b = work.given("dim1", "axis1", otherwise=-1)
        order[a], order[b] = order[b], order[a]
    return work.kept(0, order)


def _moved(work: Work) -> Links:
    ends = ([dim % work.rank for dim in _listed(work.given(n))] for n in ("destination", "source"))
    taken = dict(zip(*ends, strict=True))
    rest = (dim for dim in range(work.rank) if dim not in taken.values())
    return work.kept(0, [taken[dim] if dim in taken else next(rest) for dim in range(work.rank)])


def _squeezed(work: Work) -> Links:
    dims = {
        d % max(work.rank, 1) for d in _listed(work.given("dim", otherwise=[*range(work.rank)]))
    }
    return [link for dim, link in enumerate(work.kept()) if dim not in dims or link.axis.size != 1]


def _unsqueezed(work: Work) -> Links:
    links = work.kept()
    links.insert(work.given("dim") % (work.rank + 1), work.new(1))
    return links


def _expanded(work: Work) -> Links:
    """`expand`, `repeat` and their kin, which line the tensor up with the right of a new shape."""
    shape = work.shape
    if work.op == "expand_as":
        said = [Size(None, axis) for axis in work.inputs[1]]
    else:
        said = _said(work, ("size", "repeats", "dims"))
        said = [Size()] * (len(shape) - len(said)) + said
    added = len(shape) - work.rank
    links = list(map(work.new, shape[:added], said))
    for link, size, word in zip(work.kept(), shape[added:], said[added:], strict=True):
        if link.axis.size == size:
            links.append(link)
        elif link.axis.size == 1:
            links.append(work.changed(link, size, word, "stretched"))
        else:
            links.append(work.changed(link, size))
    return links


def _resized(work: Work) -> Links:
    """For an operation that keeps its dims in their places, and may change their sizes."""
    pairs = zip(work.kept(), work.shape, strict=True)
    return [link if link.axis.size == size else work.changed(link, size) for link, size in pairs]


def _narrowed(work: Work) -> Links:
    links, dim = work.kept(), work.given("dim")
    links[dim] = work.changed(links[dim], work.shape[dim], work.written_size("length", 2))
    return links


def _selected(work: Work) -> Links:
    links = work.kept()
    del links[work.given("dim")]
    return links


def _unfolded(work: Work) -> Links:
    links, dim = work.kept(), work.given("dimension")
    window = work.changed(links[dim], work.shape[-1], work.written_size("size", 1), "split")
    links[dim] = work.changed(links[dim], work.shape[dim % work.rank], None, "split")
    return [*links, window]


def _indexed(work: Work) -> Links:
    """Slices keep their dims. Tensors and lists are broadcast together, and replace theirs."""
    index = work.step.arguments["index"]
    code = work.node.slice if isinstance(work.node, ast.Subscript) else None
    is_one_list = isinstance(index, list) and not isinstance(code, ast.Tuple)
    if is_one_list and not isinstance(code, ast.List):
        is_one_list = work.step.family == "gather" and all(type(i) in (int, bool) for i in index)
    items = index if isinstance(index, list) and not is_one_list else [index]
    codes: list[ast.expr | None] = [*code.elts] if isinstance(code, ast.Tuple) else [code]
    codes = codes if len(codes) == len(items) else [None] * len(items)

    def width(item: Any) -> int:
        if isinstance(item, dict) and "tensor" in item:
            tensor = work.step.inputs[item["tensor"]]
            return len(tensor.shape) if tensor.dtype == "bool" else 1
        return 0 if item in (None, {"text": "..."}) or type(item) is bool else 1

    rest = work.kept()
    hidden = work.rank - sum(map(width, items))
    plain: list[tuple[Link | None, Any, ast.expr | None]] = []
    picks: list[tuple[int, Any, Links]] = []
    for item, written in zip(items, codes, strict=True):
        count = hidden if item == {"text": "..."} else width(item)
        taken, rest = rest[:count], rest[count:]
        if item is None:
            plain.append((None, None, None))
        elif item == {"text": "..."}:
            plain += [(link, None, None) for link in taken]
        elif isinstance(item, dict) and "slice" in item:
            plain.append((taken[0], item["slice"], written))
        elif type(item) is not int and not _is_number(work, item):
            picks.append((len(plain), item, taken))
    plain += [(link, None, None) for link in rest]

    extra = len(work.shape) - len(plain)
    at = picks[0][0] if len({place for place, _item, _taken in picks}) == 1 else 0
    sizes = work.shape[:at] + work.shape[at + extra :]
    links = [_sliced(work, *each, size) for each, size in zip(plain, sizes, strict=True)]
    links[at:at] = _picked(work, picks, work.shape[at : at + extra])
    return links


def _is_number(work: Work, item: Any) -> bool:
    tensor = (
        work.step.inputs[item["tensor"]] if isinstance(item, dict) and "tensor" in item else None
    )
    return tensor is not None and not tensor.shape and tensor.dtype != "bool"


def _sliced(work: Work, link: Link | None, bounds: Any, code: ast.expr | None, size: int) -> Link:
    if link is None:
        return work.new(1)
    stop = bounds and bounds[1]
    said = Size()
    match code:
        case ast.Slice(None | ast.Constant(0), upper, None) if stop == size:
            said = work.sizes.one(upper, work.lookup)
    if link.axis.size == size and (said == Size() or said.axis is link.axis):
        return link
    return work.changed(link, size, said)


def _picked(work: Work, picks: list[tuple[int, Any, Links]], shape: tuple[int, ...]) -> Links:
    places = [item["tensor"] for _, item, _ in picks if isinstance(item, dict) and "tensor" in item]
    links = work.broadcast(place for place in places if work.step.inputs[place].dtype != "bool")
    if tuple(link.axis.size for link in links) == shape:
        return links
    taken = [link for _at, _item, each in picks for link in each]
    sources = tuple(place for link in taken for place in link.sources)
    parents = [link.axis for link in taken]
    return [Link(work.axis(size, None, parents), sources, "resized") for size in shape]


def _index_selected(work: Work) -> Links:
    links = work.kept()
    links[work.step.dims[0]] = (work.kept(1) or [work.new(1)])[0]
    return links


def _gathered(work: Work) -> Links:
    """The result has the index's shape. Off the chosen dim, its places are the tensor's own."""
    return [
        work.joined([(0, dim), (1, dim)])
        if dim not in work.step.dims and work.inputs[0][dim].size == link.axis.size
        else link
        for dim, link in enumerate(work.kept(1))
    ]


def joined(work: Work) -> Links | None:
    places = [n for n, axes in enumerate(work.inputs) if len(axes) == work.rank]
    lined_up = [work.joined([(place, dim) for place in places]) for dim in range(work.rank)]
    [dim] = work.step.dims
    if len(work.shape) == work.rank + 1:
        lined_up.insert(dim, work.new(work.shape[dim]))
    elif len(places) > 1:
        parts = [work.inputs[place][dim] for place in places]
        link = work.changed(lined_up[dim], work.shape[dim])
        link.axis.parents = tuple(parts)
        lined_up[dim] = link
    return lined_up


def parted(work: Work) -> list[Links]:
    """One list for each output."""
    [dim] = work.step.dims
    found = []
    for number, output in enumerate(work.step.outputs):
        links = work.kept()
        if len(output.shape) < work.rank:
            del links[dim]
        elif output.shape[dim] != links[dim].axis.size:
            size = output.shape[dim]
            links[dim] = work.changed(links[dim], size, _part(work, links[dim], number, size))
        found.append(links)
    return found


def _part(work: Work, whole: Link, number: int, size: int) -> Size:
    given = work.given("split_size", "split_size_or_sections")
    if isinstance(given, list):
        return work.sizes.of(work.written("split_size")[:1], len(given), work.lookup)[number]
    if given == size:
        return work.written_size("split_size")
    # A third of `3*d` is `d`.
    left, count = terms(whole.axis.name), str(work.given("chunks"))
    if count in left and size * int(count) == whole.axis.size:
        left.remove(count)
        return Size("*".join(left))
    return Size()


RULES: dict[str, Callable[[Work], Links | None]] = {
    **dict.fromkeys(("view", "reshape", "view_as", "reshape_as"), _reshaped),
    **dict.fromkeys(("atleast_1d", "atleast_2d", "atleast_3d"), _reshaped),
    **dict.fromkeys(("flatten", "ravel"), _flattened),
    **dict.fromkeys(("transpose", "swapaxes", "swapdims", "t", "mT", "mH", "adjoint"), _swapped),
    **dict.fromkeys(("T", "H"), lambda work: work.kept()[::-1]),
    **dict.fromkeys(("movedim", "moveaxis"), _moved),
    **dict.fromkeys(("expand", "expand_as", "broadcast_to", "repeat", "tile"), _expanded),
    **dict.fromkeys(("pad", "repeat_interleave", "diff", "interpolate", "upsample"), _resized),
    **dict.fromkeys(("pixel_shuffle", "pixel_unshuffle", "glu", "multinomial"), _resized),
    **dict.fromkeys(("gather", "take_along_dim"), _gathered),
    "permute": lambda work: work.kept(0, work.given("dims")),
    "unflatten": _unflattened,
    "squeeze": _squeezed,
    "unsqueeze": _unsqueezed,
    "narrow": _narrowed,
    "select": _selected,
    "unfold": _unfolded,
    "getitem": _indexed,
    "index_select": _index_selected,
    "take": lambda work: work.kept(1),
}
