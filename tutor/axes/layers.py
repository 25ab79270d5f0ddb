"""The axes of layers: what each means by its dims, and the sizes that it was made with."""

import ast
import re
from collections.abc import Sequence

from ..trace.model import ModuleCall
from .model import Authority, Axis, Link, Place
from .sizes import written_name
from .source import argument, callee
from .work import Links, Work

_WINDOWS = re.compile(r"(conv|conv_transpose|(adaptive_)?(max|avg|lp)_pool)([123])d")
_SPACE = {1: ("length",), 2: ("height", "width"), 3: ("depth", "height", "width")}
_RECURRENT = ("rnn", "lstm", "gru")
_CELLS = ("rnn_cell", "lstm_cell", "gru_cell")
_CLASS_LOSSES = ("cross_entropy", "nll_loss")


def _weights(work: Work) -> list[tuple[str, int, int, str, str]]:
    """A parameter and a dim; the position and keyword of the size it has; what that dim means."""
    op = work.op
    if op == "linear":
        return [
            ("weight", 0, 1, "out_features", "features"),
            ("weight", 1, 0, "in_features", "features"),
        ]
    if op == "embedding":
        return [
            ("weight", 0, 0, "num_embeddings", "vocabulary"),
            ("weight", 1, 1, "embedding_dim", "features"),
        ]
    if op.startswith("conv") and _WINDOWS.fullmatch(op):
        made, taken = (1, 0) if "transpose" in op else (0, 1)
        whole = ("weight", made, 1, "out_channels", "channels")
        shared = ("weight", taken, 0, "in_channels", "channels")
        return [whole, shared] if work.given("groups", otherwise=1) == 1 else []
    if op in _RECURRENT + _CELLS and not work.given("proj_size"):
        layer = "_l0" if op in _RECURRENT else ""
        return [
            (f"weight_ih{layer}", 1, 0, "input_size", "features"),
            (f"weight_hh{layer}", 1, 1, "hidden_size", "hidden"),
        ]
    return []


def name_parameters(work: Work, calls: Sequence[ModuleCall]) -> None:
    """Name a layer's parameters by the code that made it, whether or not this call succeeds."""
    made = _constructor(work, calls) if work.step.layer else None
    for name, dim, position, keyword, meaning in _weights(work):
        if (place := work.place(name)) is not None:
            axis = work.inputs[place][dim]
            axis.call(meaning, Authority.GENERIC if meaning == "features" else Authority.LAYER)
            if made:
                axis.call(written_name(argument(made, position, keyword)), Authority.SETTING)
    if made:
        for tensor, axes in zip(work.step.inputs[1:], work.inputs[1:], strict=True):
            if tensor.label.startswith(f"{work.step.layer.name}." if work.step.layer else ""):
                for axis in axes:
                    axis.line = axis.line or made.lineno


def _constructor(work: Work, calls: Sequence[ModuleCall]) -> ast.Call | None:
    """The `nn.Linear(a, b)` that made the step's layer, where the source leaves no doubt."""
    made: ast.expr | None = work.node.func if isinstance(work.node, ast.Call) else None
    match made:
        case ast.Name(name):
            made = work.source.value(name, made)
        case ast.Attribute(ast.Name("self"), name):
            made = work.source.attribute(name, made)
    chain = [calls[n].layer for n in work.step.modules if calls[n].span == work.step.span]
    for layer in chain[1:]:
        if not isinstance(made, ast.Call) or callee(made) != "Sequential":
            return None
        index = layer.path.rpartition(".")[2]
        made = argument(made, int(index), "") if index.isdigit() else None
    return made if isinstance(made, ast.Call) and chain and callee(made) == chain[-1].type else None


def wanted(work: Work) -> tuple[Place, Place] | None:
    """The dim of a layer's input that must match one of its parameters, and that one."""
    op, last = work.op, work.rank - 1
    windows = _WINDOWS.fullmatch(op)
    if op == "linear":
        dim, name, other = last, "weight", 1
    elif windows and op.startswith("conv") and work.given("groups", otherwise=1) == 1:
        dim, name, other = last - int(windows[4]), "weight", int("transpose" not in op)
    elif op in _RECURRENT + _CELLS:
        dim, name, other = last, "weight_ih_l0" if op in _RECURRENT else "weight_ih", 1
    elif op in ("batch_norm", "group_norm"):
        dim, name, other = 1, "weight", 0
    elif op in ("layer_norm", "rms_norm"):
        dim, name, other = last, "weight", -1
    elif op == "multi_head_attention_forward":
        dim, name, other = last, "in_proj_weight", 1
    elif op.startswith("transformer_") and op.endswith("_layer"):
        dim, name, other = last, "self_attn.in_proj_weight", 1
    else:
        return None
    place = work.place(name)
    if place is None or not 0 <= dim <= last:
        return None
    return (0, dim), (place, other % len(work.inputs[place]))


def layer_links(work: Work) -> list[Links] | None:
    """One list for each output, or None if the step is no layer that changes or names axes."""
    op = work.op
    if windows := _WINDOWS.fullmatch(op):
        return [_windowed(work, int(windows[4]))] * len(work.step.outputs)
    if op == "linear":
        _contract(work)
        return [[*work.kept()[:-1], *work.kept(1)[:-1]]]
    if op == "embedding":
        weight = work.place("weight") or 0
        return [[*work.kept(1 - weight), *work.kept(weight, [1])]]
    if op == "one_hot":
        classes = work.new(work.shape[-1], work.written_size("num_classes"))
        classes.axis.call("classes", Authority.LAYER)
        return [[*work.kept(), classes]]
    if op in _RECURRENT and work.place("input") is not None:
        return _recurrent(work)
    if op in _CELLS:
        _contract(work)
        _mean(work.kept()[:-1], "batch")
        return [[*work.kept()[:-1], *work.kept(work.place("weight_hh") or 0, [1])]] * len(
            work.step.outputs
        )
    if op == "multi_head_attention_forward":
        return _attention(work)
    if op.startswith("transformer"):
        work.inputs[0][-1].call("features", Authority.GENERIC)
        return [work.kept(int(op == "transformer"))]
    if op in ("batch_norm", "group_norm"):
        _mean(work.kept(), "batch", "channels" if work.rank > 2 else None)
        return [work.kept()]
    if op in _CLASS_LOSSES:
        _mean(work.kept(), *(("batch", "classes") if work.rank > 1 else ("classes",)))
        if work.rank > 1:
            _mean(work.kept(1), "batch")
        return [[link for dim, link in enumerate(work.kept()) if dim != 1 and work.shape]]
    return None


def _mean(links: Links, *meanings: str | None) -> None:
    for link, meaning in zip(links, meanings, strict=False):
        link.axis.call(meaning, Authority.LAYER)


def _contract(work: Work) -> None:
    """The input's dim meets the parameter's, and so has its name."""
    if pair := wanted(work):
        work.contracted.append(pair)
        given, own = (work.inputs[place][dim] for place, dim in pair)
        given.call(own.name, min(own.authority, Authority.SETTING))


def _windowed(work: Work, count: int) -> Links:
    links, space = work.kept(), _SPACE[count]
    _mean(links[::-1], *space[::-1], "channels", "batch")
    adaptive = work.op.startswith("adaptive")
    for dim, meaning in zip(range(-count, 0), space, strict=True):
        if adaptive or links[dim].axis.size != work.shape[dim]:
            links[dim] = work.changed(links[dim], work.shape[dim])
            links[dim].axis.call(meaning, Authority.LAYER)
    if work.op.startswith("conv"):
        _contract(work)
        [made] = work.kept(1, [int("transpose" in work.op)])
        size = work.shape[-count - 1]
        links[-count - 1] = made if made.axis.size == size else work.new(size)
        _mean([links[-count - 1]], "channels")
    return links


def _sequence(work: Work, place: int = 0) -> tuple[Links, Links]:
    """An input's sequence dim and its batch dim, if it has one, as the layer reads them."""
    links = work.kept(place)[:-1]
    if work.given("batch_first"):
        links.reverse()
    _mean(links, "seq", "batch")
    return links[:1], links[1:]


def _recurrent(work: Work) -> list[Links]:
    _contract(work)
    _seq, batch = _sequence(work)
    [hidden] = work.kept(work.place("weight_hh_l0") or 0, [1])

    def last(size: int) -> Link:
        if size == hidden.axis.size:
            return hidden
        link = work.changed(hidden, size)
        if work.given("bidirectional") and size == 2 * hidden.axis.size:
            link.axis.factors = (work.axis(2).call("directions", Authority.LAYER), hidden.axis)
            link.axis.call(f"2*{hidden.axis.name}", Authority.SETTING)
        return link

    states = [output.shape for output in work.step.outputs[1:]]
    layers = work.new(states[0][0])
    _mean([layers], "layers*directions" if work.given("bidirectional") else "layers")
    output = [*work.kept()[:-1], last(work.shape[-1])]
    return [output, *([layers, *batch, last(shape[-1])] for shape in states)]


def _attention(work: Work) -> list[Links]:
    (queries, batch), (keys, _batch) = _sequence(work), _sequence(work, 1)
    work.inputs[0][-1].call("features", Authority.GENERIC)
    found = [work.kept()]
    for weights in work.step.outputs[1:]:
        heads = [work.new(weights.shape[-3])] if len(weights.shape) > work.rank else []
        _mean(heads, "heads")
        found.append([*batch, *heads, *queries, *keys])
    return found


def batched(work: Work) -> list[Links]:
    """A data loader stacks its samples along a new first dim, which its tensors share."""
    batch = work.axis(work.shape[0]).call("batch", Authority.LAYER)

    def link(dim: int, size: int) -> Link:
        return Link(batch, (), "new") if (dim, size) == (0, batch.size) else work.new(size)

    return [[link(*each) for each in enumerate(out.shape)] for out in work.step.outputs]


def inside_transformer(path: str, main: Sequence[Axis], shape: Sequence[int]) -> list[Axis | None]:
    """A tensor between a transformer's parts has the axes of its input, but for the widening."""
    if len(main) != len(shape):
        return [None] * len(shape)
    found = [axis if axis.size == size else None for axis, size in zip(main, shape, strict=True)]
    return [*found[:-1], None] if path.rpartition(".")[2] in ("linear1", "dropout") else found
