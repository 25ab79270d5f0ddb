"""Errors of shape: views, broadcasting, dims, joins and matrix products."""

import ast
from collections.abc import Iterator
from itertools import combinations
from math import prod

from ..i18n import _
from ..trace.model import TensorState
from . import layouts, words
from .diagnosis import Case, Diagnosis, Rule
from .program import Edit
from .words import say


def _wanted_shape(case: Case) -> tuple[int, ...]:
    step = case.step
    if len(step.inputs) > 1:
        return step.inputs[1].shape
    shape = words.integers(words.plain_arguments(step))
    if shape is None:
        raise LookupError("no shape was given")
    return shape


def _view_strides(case: Case) -> Diagnosis | None:
    x = case.x
    shape = layouts.resolve(_wanted_shape(case), x.numel)
    blocked = layouts.blocking_break(x, shape)
    if blocked is None:
        return None
    if len(shape) == 1 and blocked.usual != blocked.odd:
        text = _("A 1-D view has one stride, but reading {x} in order jumps {usual}, then {odd}.")
    else:
        text = _(
            "Reading {x} in order breaks step after every {run} elements, with a jump of {odd}. "
            "In shape {shape} that falls inside a dim, and a dim has only one stride."
        )
    jumps = {"usual": words.jump(blocked.usual), "odd": words.jump(blocked.odd)}
    return Diagnosis(
        say(text, x=x, run=blocked.run, shape=shape, **jumps),
        case.code.rename(
            case.step.op.replace("view", "reshape"), _("Let `reshape` copy when it has to.")
        ),
        case.operand(0).append(
            ".contiguous()", _("Copy into reading order first, then view the copy.")
        ),
        misconception="view-always-works",
    )


def _element_count(case: Case) -> Diagnosis:
    x, shape = case.x, _wanted_shape(case)
    known = [size for size in shape if size != -1]
    product = " × ".join(map(str, known)) + (f" = {prod(known)}" if len(known) > 1 else "")
    if -1 in shape:
        text = _("{x} has {elements}, which does not divide by {product}, so no size fits the -1.")
    else:
        text = _(
            "{x} has {elements}, but shape {shape} has room for {product}. "
            "A new shape keeps the count."
        )
    edits = []
    written = [item for given in case.code.operands[1:] for item in given.items]
    for dim in reversed(
        range(len(shape)) if len(written) == len(shape) and -1 not in shape else ()
    ):
        rest = prod(shape[:dim] + shape[dim + 1 :])
        # A size that stands where it stood is right, and changing it would mix the axes.
        is_kept = shape[: dim + 1] == x.shape[: dim + 1]
        if rest > 0 and x.numel % rest == 0 and not is_kept:
            reason = _("Let PyTorch work that size out; it comes to {size}.")
            edits.append(written[dim].replace("-1", reason.format(size=x.numel // rest)))
    sentence = say(text, x=x, elements=words.elements(x.numel), shape=shape, product=product or 1)
    return Diagnosis(sentence, *edits)


def _two_unknowns(case: Case) -> Diagnosis:
    text = _(
        "Shape {shape} has more than one -1. From the {elements} of {x}, "
        "only one missing size can be worked out."
    )
    count = words.elements(case.x.numel)
    return Diagnosis(say(text, shape=_wanted_shape(case), elements=count, x=case.x))


def _broadcast(case: Case) -> Diagnosis | None:
    step = case.step
    if step.op == "setitem" or step.op.startswith("expand"):
        return None
    # A matrix product broadcasts only the dims in front of its matrices.
    end = -2 if step.family == "matmul" else None
    for (i, a), (j, b) in combinations(enumerate(step.inputs), 2):
        if sizes := layouts.clash(a.shape[:end], b.shape[:end]):
            text = _(
                "Lined up from the right, {a} {a_shape} and {b} {b_shape} put {first} against "
                "{second}. Two sizes must be equal, or one of them 1."
            )
            return Diagnosis(
                say(
                    text,
                    a=a,
                    a_shape=a.shape,
                    b=b,
                    b_shape=b.shape,
                    first=sizes[0],
                    second=sizes[1],
                ),
                *(_alignments(case, i, j) if end is None else ()),
                misconception="broadcast-finds-axis" if len(a.shape) != len(b.shape) else None,
            )
    return None


def _alignments(case: Case, first: int, second: int) -> Iterator[Edit | None]:
    inputs = case.step.inputs
    large, small = sorted((first, second), key=lambda place: -len(inputs[place].shape))
    whole, part = inputs[large], inputs[small]
    maker = case.program.maker(part)
    if maker and maker.family == "reduce" and maker.inputs[0].shape == whole.shape:
        reason = _("Keep the reduced dim as a 1, so that the result lines up with its input.")
        yield case.program.code(maker.span).add_argument("keepdim=True", reason)
    for extra in range(1, len(whole.shape) - len(part.shape) + 1):
        shape = part.shape + (1,) * extra
        if not layouts.clash(whole.shape, shape):
            index = ", ".join([":"] * len(part.shape) + ["None"] * extra)
            reason = _("Give {x} shape {shape}, so that its sizes line up.")
            yield case.operand(small).append(f"[{index}]", say(reason, x=part, shape=shape))
    if len(whole.shape) == len(part.shape) == 2:
        if not layouts.clash(whole.shape, part.shape[::-1]):
            yield case.operand(small).append(".T", _transposing(part))
        if case.step.op == "mul" and whole.shape[1] == part.shape[0]:
            product = f"{case.operand(large).atom} @ {case.operand(small).atom}"
            yield case.code.replace(product, _("If you meant the matrix product, that is `@`."))


def _transposing(x: TensorState) -> str:
    shape = (*x.shape[:-2], x.shape[-1], x.shape[-2])
    return say(_("Transpose {x} to {shape}."), x=x, shape=shape)


def _in_place_growth(case: Case) -> Diagnosis:
    text = _(
        "The result would have shape ({shape}), but a write in place must fit into {x}, "
        "which has shape {own}."
    )
    return Diagnosis(
        say(text, shape=case.found[1], x=case.x, own=case.x.shape), case.out_of_place()
    )


def _expand(case: Case) -> Diagnosis | None:
    if not case.step.op.startswith("expand") and case.step.op != "broadcast_to":
        return None
    x, shape = case.x, _wanted_shape(case)
    wanted, own = int(case.found[1]), int(case.found[2])
    text = _(
        "Only a size of 1 can stretch. From the right, "
        "{x} {own_shape} would have to turn its {own} into {wanted}."
    )
    edits = []
    if len(x.shape) == 1 and len(shape) == 2 and shape[0] in (-1, x.shape[0]):
        reason = say(
            _("Give {x} shape {shape}, so that its sizes line up."), x=x, shape=(*x.shape, 1)
        )
        edits.append(case.operand(0).append("[:, None]", reason))
    padded = (1,) * (len(shape) - len(x.shape)) + x.shape
    pairs = [(size if goal == -1 else goal, size) for goal, size in zip(shape, padded, strict=True)]
    if all(size and goal % size == 0 for goal, size in pairs):
        times = ", ".join(str(goal // size) for goal, size in pairs)
        repeated = f"{case.operand(0).atom}.repeat({times})"
        edits.append(case.code.replace(repeated, _("Lay real copies side by side with `repeat`.")))
    sentence = say(text, x=x, own_shape=x.shape, own=own, wanted=wanted)
    return Diagnosis(sentence, *edits, misconception="expand-copies")


def _too_few_sizes(case: Case) -> Diagnosis | None:
    # An assignment expands its value, and so has this error too, with no sizes of its own.
    if case.step.op == "setitem":
        return None
    x, sizes = case.x, _wanted_shape(case)
    text = _("{op} needs a number for every dim. {x} has {dims}, and the call gives {count}.")
    op, dims = words.code(case.step.op), words.dim_count(len(x.shape))
    sentence = say(text, op=op, x=x, dims=dims, count=len(sizes))
    if case.step.op != "repeat":
        return Diagnosis(sentence)
    return Diagnosis(
        sentence,
        case.code.rename("tile", _("Use `tile`, which takes a missing count as 1.")),
        case.code.rename("repeat_interleave", _("Repeat each element, as NumPy's `repeat` does.")),
        misconception="repeat-is-numpy",
    )


def _dim_range(case: Case) -> Diagnosis | None:
    if case.failed_step and "kernel_size" in case.step.arguments:
        return None  # The dim is one that the layer looked for, not one that the call names.
    low, high, given = map(int, case.found.groups())
    bounds = {"low": low, "high": high, "given": given}
    if case.failed_step is None:
        sentence = say(
            _("Dims count from 0, so here they go from {low} to {high}. There is no dim {given}."),
            **bounds,
        )
    else:
        text = _(
            "{x} has shape {shape}, so {op} takes a dim from {low} to {high}. "
            "There is no dim {given}."
        )
        sentence = say(text, x=case.x, shape=case.x.shape, op=words.code(case.step.op), **bounds)
    written = [case.code.keyword("dim"), *case.code.operands[1:]]
    wrong = [item for part in written for item in part.items if item.text == str(given)]
    if given != high + 1 or len(wrong) != 1:
        return Diagnosis(sentence)
    reason = _("Dims count from 0, so the last one is {high}.").format(high=high)
    return Diagnosis(sentence, wrong[0].replace(str(high), reason))


def _permutation(case: Case) -> Diagnosis:
    x, order = case.x, _wanted_shape(case)
    text = _(
        "`permute` lists each of the {dims} of {x} exactly once, in their new order; "
        "{order} does not."
    )
    sentence = say(text, dims=words.dim_count(len(x.shape)), x=x, order=order)
    if len(set(order)) != 2 or len(order) != 2:
        return Diagnosis(sentence)
    return Diagnosis(
        sentence, case.code.rename("transpose", _("To swap just two dims, use `transpose`."))
    )


def _t_rank(case: Case) -> Diagnosis:
    text = _("`t()` is for matrices, and {x} has shape {shape}. Say which two dims to swap.")
    swapped = f"{case.operand(0).atom}.transpose(-2, -1)"
    edit = case.code.replace(swapped, _("Swap the last two dims."))
    return Diagnosis(say(text, x=case.x, shape=case.x.shape), edit)


def _cat_sizes(case: Case) -> Diagnosis | None:
    parts, dim = case.step.inputs, int(case.found[1])
    # `cat` passes over `torch.tensor([])`, so that one does not set the sizes.
    first = parts[case.place_of(lambda part: part.shape != (0,))]
    other = parts[int(case.found[2])]
    differing = [d for d, size in enumerate(first.shape) if size != other.shape[d]]
    clash = next((d for d in differing if d != dim), None)
    if clash is None:
        return None
    text = _(
        "To join along dim {dim}, every other size must match. "
        "But {a} {a_shape} and {b} {b_shape} differ in dim {clash}."
    )
    sentence = say(
        text, dim=dim, a=first, a_shape=first.shape, b=other, b_shape=other.shape, clash=clash
    )
    if len(differing) > 1 or case.step.op not in ("cat", "concat", "concatenate"):
        return Diagnosis(sentence)
    return Diagnosis(sentence, _cat_along(case, clash))


def _cat_along(case: Case, dim: int) -> Edit | None:
    parts = next(iter(case.code.arguments), None)
    reason = _("Join with `cat` along dim {dim}, the only one in which they differ.").format(
        dim=dim
    )
    if parts is None:
        return None
    return case.code.replace(f"{case.program.torch}.cat({parts.text}, dim={dim})", reason)


def _cat_ranks(case: Case) -> Diagnosis:
    parts = case.step.inputs
    low = min(range(len(parts)), key=lambda place: len(parts[place].shape))
    high = max(parts, key=lambda part: len(part.shape))
    text = _(
        "`cat` adds no dim, so its tensors need the same number of them. "
        "{a} has shape {a_shape} and {b} has {b_shape}."
    )
    reason = say(_("Give {x} the missing dim, with size 1."), x=parts[low])
    return Diagnosis(
        say(text, a=high, a_shape=high.shape, b=parts[low], b_shape=parts[low].shape),
        case.operand(low).append(f".unsqueeze({case.dim})", reason),
        misconception="stack-is-cat",
    )


def _cat_scalars(case: Case) -> Diagnosis:
    text = _("`cat` makes an existing dim longer, but {x} is a single number with no dims.")
    return Diagnosis(
        say(text, x=case.step.inputs[int(case.found[1])]),
        case.code.rename("stack", _("Use `stack`, which adds a new dim.")),
        misconception="stack-is-cat",
    )


def _stack_sizes(case: Case) -> Diagnosis:
    first, other = case.x, case.step.inputs[int(case.found[1])]
    text = _(
        "`stack` adds a new dim, so all shapes must be equal. "
        "{a} has shape {a_shape} and {b} has {b_shape}."
    )
    pairs = zip(first.shape, other.shape, strict=False)
    differing = [dim for dim, (a, b) in enumerate(pairs) if a != b]
    return Diagnosis(
        say(text, a=first, a_shape=first.shape, b=other, b_shape=other.shape),
        _cat_along(case, differing[0]) if len(differing) == 1 else None,
        misconception="stack-is-cat",
    )


def _split_sizes(case: Case) -> Diagnosis:
    sizes = case.sizes(3)
    text = _(
        "The pieces must use up dim {dim} of {x} exactly: "
        "{terms} is {total}, and the dim has size {size}."
    )
    terms = " + ".join(map(str, sizes))
    size, dim = case.found[1], case.found[2]
    return Diagnosis(say(text, dim=dim, x=case.x, terms=terms, total=sum(sizes), size=size))


def _inner_sizes(case: Case) -> Diagnosis | None:
    if case.step.op not in ("matmul", "mm", "bmm", "mv", "dot"):
        return None
    a, b = case.step.inputs
    left, right = a.shape[-1], b.shape[-min(2, len(b.shape))]
    if left == right:
        return None
    text = _(
        "In {a_shape} @ {b_shape}, a row of {a} has {left} numbers and a column of {b} has "
        "{right}. These inner sizes must be equal."
    )
    edits = []
    if len(b.shape) > 1 and b.shape[-1] == left:
        edits.append(case.operand(1).append(".T" if len(b.shape) == 2 else ".mT", _transposing(b)))
    if len(a.shape) > 1 and a.shape[-2] == right:
        reason = _("Transpose the one on the left.") if a.label == b.label else _transposing(a)
        edits.append(case.operand(0).append(".T" if len(a.shape) == 2 else ".mT", reason))
    if a.shape == b.shape and isinstance(case.code.node, ast.BinOp):
        product = f"{case.operand(0).atom} * {case.operand(1).atom}"
        edits.append(case.code.replace(product, _("If you meant element by element, that is `*`.")))
    sentence = say(text, a=a, b=b, a_shape=a.shape, b_shape=b.shape, left=left, right=right)
    return Diagnosis(sentence, *edits, misconception="star-is-matmul")


def _product_ranks(case: Case) -> Diagnosis:
    a, b = case.step.inputs
    rank = {"dot": 1, "mm": 2, "bmm": 3}[case.step.op]
    text = _(
        "{op} takes two tensors of exactly {dims}, but the shapes here are {a_shape} and {b_shape}."
    )
    op, dims = words.code(case.step.op), words.dim_count(rank)
    return Diagnosis(
        say(text, op=op, dims=dims, a_shape=a.shape, b_shape=b.shape),
        case.code.rename("matmul", _("Use `matmul`, which takes vectors, matrices and batches.")),
    )


RULES = (
    Rule("view-strides", "view size is not compatible", _view_strides),
    Rule("element-count", "is invalid for input of size", _element_count),
    Rule("two-unknown-sizes", "only one dimension can be inferred", _two_unknowns),
    Rule(
        "expand-size", r"expanded size of the tensor \((\d+)\).* existing size \((\d+)\)", _expand
    ),
    Rule("broadcast", "must match the (size of tensor b|existing size)", _broadcast),
    Rule("in-place-growth", r"doesn't match the broadcast shape \[(.*)\]", _in_place_growth),
    Rule("too-few-sizes", "number of sizes provided|repeat dims can not be", _too_few_sizes),
    Rule("dim-range", r"range of \[(-?\d+), (-?\d+)\], but got (-?\d+)", _dim_range),
    Rule("permutation", r"^permute\(.*(desired ordering|duplicate dims)", _permutation),
    Rule("t-rank", r"t_?\(\) expects a tensor with <= 2", _t_rank),
    Rule("cat-sizes", r"match except in dimension (\d+).* tensor number (\d+)", _cat_sizes),
    Rule("cat-ranks", "Tensors must have same number of dimensions", _cat_ranks),
    Rule("cat-scalars", r"zero-dimensional tensor \(at position (\d+)\)", _cat_scalars),
    Rule("stack-sizes", r"stack expects each tensor to be equal size.* entry (\d+)$", _stack_sizes),
    Rule("split-sizes", r"sum exactly to (\d+) .*dimension (-?\d+).*=\[(.+)\]", _split_sizes),
    Rule(
        "inner-sizes",
        "cannot be multiplied|^size mismatch|inconsistent tensor size|of batch2 tensor",
        _inner_sizes,
    ),
    Rule("product-ranks", "must be a matrix|1D tensors expected|be a 3D tensor", _product_ranks),
)
