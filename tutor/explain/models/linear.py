"""What a linear layer is given: flatten sizes, missing flattens, and features on another dim."""

import ast
from math import prod

from ...i18n import _
from ...trace.model import Step, TensorState
from ..diagnosis import Case, Diagnosis, Rule, together
from ..errors_dtypes import CASTS
from ..program import Edit
from ..words import code, integers, plain_arguments, say
from . import history
from .building import Written, calls_of, constructor
from .history import RESHAPES, name_of, on_input, product, shaper, spatial_dims

_MISMATCH = "cannot be multiplied|^size mismatch|must have same reduction dim"


def _wanted(case: Case) -> int:
    if case.step.op != "linear":
        raise LookupError("this is no linear layer")
    return case.step.inputs[1].shape[-1]


def _rule(case: Case) -> str:
    text = _("{layer} expects size {wanted} in the last dim, the features, but gets shape {shape}.")
    return say(text, layer=name_of(case.step), wanted=_wanted(case), shape=case.shape(case.x))


def _flattening(case: Case) -> Step:
    """The reshape that merged dims into the last one of the failing layer's input."""
    step = shaper(case, case.x)
    if step is None or step.op not in RESHAPES or len(step.inputs[0].shape) <= len(case.x.shape):
        raise LookupError("the input was not flattened")
    return step


def _missing_batch(case: Case) -> Diagnosis | None:
    maps = _flattening(case).inputs[0]
    return history.unbatched(case, maps, _rule(case)) if maps.numel == _wanted(case) else None


def _keep_batch(case: Case, step: Step) -> Edit | None:
    reason = _("Flatten each sample by itself, and keep the batch dim.")
    call, given = case.program.code(step.span), case.program.operand(step, 0)
    if step.layer:
        return constructor(case, step).code.with_arguments("1", reason)
    return call.replace(f"{given.atom}.flatten(1)", reason) if given else None


def _flattened_batch(case: Case) -> Diagnosis | None:
    rule, step = _rule(case), _flattening(case)
    maps = step.inputs[0]
    if prod(maps.shape[1:]) != _wanted(case):
        return None
    if case.x.shape[-1] != maps.numel:
        return Diagnosis(
            [rule, _other_batch(case, step, prod(case.x.shape[:-1]))], _keep_batch(case, step)
        )
    text = _(
        "{op} on {line} merged the batch dim too: {all}. One sample has {one}, "
        "which is what {layer} was made for."
    )
    sizes = {"all": product(maps.shape), "one": product(maps.shape[1:])}
    cause = say(text, op=name_of(step), line=case.where(step), layer=name_of(case.step), **sizes)
    return Diagnosis([rule, cause], _keep_batch(case, step))


def _other_batch(case: Case, step: Step, rows: int) -> str:
    text = _("{op} on {line} makes {rows} rows, but the batch in {shape} has size {batch}.")
    facts = {"shape": case.shape(step.inputs[0]), "batch": step.inputs[0].shape[0], "rows": rows}
    return say(text, op=name_of(step), line=case.where(step), **facts)


def _fixed_batch(case: Case) -> Diagnosis | None:
    rows, size = integers(plain_arguments(case.step)) or ()
    if case.step.op not in RESHAPES or not history.windows_behind(case, case.x):
        return None
    if rows in (-1, case.x.shape[0]) or size not in (-1, prod(case.x.shape[1:])):
        return None
    return Diagnosis(_other_batch(case, case.step, rows), _keep_batch(case, case.step))


def _written_product(sizes: tuple[int, ...]) -> str:
    return " * ".join(str(size) for size in sizes if size != 1) or "1"


def _flatten_size(case: Case) -> Diagnosis | None:
    weight, step = case.step.inputs[1], _flattening(case)
    is_by_hand = case.step.op in ("matmul", "mm") and len(weight.shape) == len(case.x.shape) == 2
    wanted = weight.shape[0] if is_by_hand else _wanted(case)
    maps, kept = step.inputs[0], len(case.x.shape) - 1
    sample = maps.shape[kept:]
    if not kept or maps.shape[:kept] != case.x.shape[:kept]:
        return None
    text = _("Flattening {shape} gives {product} features, but {layer} expects {wanted}.")
    layer = code(weight.label) if is_by_hand else name_of(case.step)
    rule = say(text, shape=case.shape(maps), product=product(sample), layer=layer, wanted=wanted)
    given = constructor(case, case.step).argument("in_features")
    return Diagnosis(
        [rule, history.stages(case, maps), history.made_on(case, case.step)],
        given.replace(_written_product(sample), history.resizing(case.step, prod(sample))),
    )


def rows_of_another_size(case: Case, step: Step, size: int) -> tuple[str, list[Edit | None]]:
    """A `view(-1, size)` of samples that have another size, and the layer that was made for it."""
    maps = step.inputs[0]
    sample = maps.shape[1:]
    text = _(
        "In {shape} one sample has {product} values, but {op} on {line} asks for rows of {size}."
    )
    facts = {"shape": case.shape(maps), "product": product(sample), "size": size}
    sentence = say(text, op=name_of(step), line=case.where(step), **facts)
    made = [Written(case.code.at(node)) for node in calls_of(case.program, "Linear")]
    sizes = [each.argument("in_features") for each in made]
    takers = [each for each in sizes if each.number() == size]
    flattened = _keep_batch(case, step)
    reason = say(
        _("Flatten each sample by itself, and make the next layer for {size}."), size=prod(sample)
    )
    resized = [each.replace(_written_product(sample), reason) for each in takers[:2]]
    return sentence, [*(together(each, flattened) for each in resized), flattened]


def _view_size(case: Case) -> Diagnosis | None:
    asked, maps = integers(plain_arguments(case.step)), case.x
    if case.step.op not in RESHAPES or not asked or len(asked) != 2 or len(maps.shape) < 3:
        return None
    is_data = len(maps.shape) == 4 and not any(
        s.family == "matmul" for s in case.program.lineage(maps)
    )
    is_of_images = history.windows_behind(case, maps) or (is_data and case.calls(case.step))
    if not is_of_images or asked[0] not in (-1, maps.shape[0]) or asked[1] == -1:
        return None
    sentence, edits = rows_of_another_size(case, case.step, asked[1])
    return Diagnosis([sentence, history.stages(case, maps)], *edits)


def _from_window(case: Case) -> int:
    """How many dims follow the channels, if the input is straight from a convolution or pooling."""
    step = shaper(case, case.x)
    return spatial_dims(step) if step else 0


def _missing_flatten(case: Case) -> Diagnosis | None:
    wanted, shape = _wanted(case), case.x.shape
    sample = shape[1:]
    fits = prod(sample) == wanted
    if len(shape) < 3 or not (fits or (_from_window(case) and wanted not in shape[1:])):
        return None
    text = _(
        "A linear layer reads the last dim alone, and nothing has flattened each sample "
        "into its {product} values."
    )
    reason = _("Flatten each sample first.")
    edits = on_input(case, ".flatten(1)", reason, "Flatten()")
    if not fits:
        reason = say(
            _("Flatten each sample by itself, and make the next layer for {size}."),
            size=prod(sample),
        )
        made = constructor(case, case.step)
        given, size = made.argument("in_features"), _written_product(sample)
        edits = [_merged(made, given, size, edit, reason) for edit in edits]
    sentences = [_rule(case), say(text, product=product(sample))]
    return Diagnosis([*sentences, history.made_on(case, case.step)], *edits)


def _merged(
    made: Written, given: Written, size: str, edit: Edit | None, reason: str
) -> Edit | None:
    """`edit`, with a new size for the layer. It may rewrite the layer's constructor itself."""
    if (
        edit
        and given
        and made.code.node
        and edit.place == made.code.program.syntax.place(made.code.node)
    ):
        start, opening, rest = edit.text.rpartition(made.code.text.partition("(")[0] + "(")
        return Edit(edit.place, start + opening + rest.replace(given.code.text, size, 1), reason)
    return together(given.code.replace(size, reason), edit)


def _feature_axis(case: Case) -> Diagnosis | None:
    rule, wanted, shape = _rule(case), _wanted(case), case.x.shape
    source = history.origin(case, case.x, -1)
    if len(shape) == 1 and wanted == 1:
        text = _("A vector counts as one sample. {count} samples of one feature are a column.")
        edits = on_input(case, ".unsqueeze(1)", _("Make it a column."))
        return Diagnosis([rule, say(text, count=shape[0])], *edits)
    if case.step.layer is None and case.step.inputs[1].shape[0] == shape[-1]:
        text = _("The weight of `linear` is (out, in), the other way round from `x @ w`.")
        edit = case.operand(1).append(".T", _("Transpose the weight."))
        return Diagnosis([rule, text], edit)
    # Where a layer has just made the last dim, that is the features, whatever else has their size.
    is_features = source is not None and source.op in ("linear", "embedding", *history.RECURRENT)
    dim = 1 if len(shape) > 2 else 0
    is_batch = dim == 0 and (source is None or case.axes(case.x)[0].name in ("batch", "B", "N"))
    if shape[dim] != wanted or is_features or is_batch:
        return None
    cause = say(_("The {size} is in dim {dim}."), size=wanted, dim=dim)
    edits = on_input(
        case, ".T" if dim == 0 else ".movedim(1, -1)", _("Move the features to the last dim.")
    )
    if count := _from_window(case):
        cause = _("A convolution leaves its channels in dim 1, in front of the positions.")
        reason = _("Average over the positions, which leaves one number a channel.")
        edits = [
            *on_input(case, f".mean({(2, 3, 4)[:count] if count > 1 else 2})", reason)[:1],
            *edits[:1],
        ]
    return Diagnosis([rule, cause], *edits)


def _in_features(case: Case) -> Diagnosis:
    return history.wrong_size(case, _rule(case), "in_features", -1)


def _weight_of(step: Step) -> TensorState:
    names = [name for name in step.arguments if name.rpartition(".")[2].count("weight")]
    return history.member(step, names[0])


def _layer_dtype(case: Case) -> Diagnosis | None:
    step, x = case.step, case.x
    if step.op.endswith(("loss", "entropy", "logits", "embedding", "embedding_bag")):
        return None
    wanted = _weight_of(step).dtype
    if x.dtype == wanted or wanted not in CASTS:
        return None
    text = _(
        "The weights of {layer} are {wanted}, but its input is {dtype}. A layer converts nothing."
    )
    sentences = [say(text, layer=name_of(step), wanted=wanted, dtype=x.dtype)]
    alike = [s for s in case.program.lineage(x) if s.outputs[0].dtype == x.dtype]
    reason = say(_("Convert the input to {dtype}."), dtype=wanted)
    edits = on_input(case, f".{CASTS[wanted]}()", reason)
    if alike:
        first = alike[-1]
        text = _("It has been {dtype} since {op} on {line}.")
        sentences.append(say(text, dtype=x.dtype, op=code(first.op), line=case.where(first)))
        made = case.program.code(first.span)
        if first.op != "DataLoader" and isinstance(made.parent.node, ast.Assign):
            edits.insert(0, made.append(f".{CASTS[wanted]}()", reason))
        if x.dtype == "float64" and "numpy" in case.program.imported.values():
            sentences.append(_("NumPy's floats are float64."))
    return Diagnosis(
        sentences, *edits, misconception="one-float-dtype" if "float" in x.dtype else None
    )


RULES = (
    Rule("missing-batch", _MISMATCH, _missing_batch),
    Rule("flattened-batch", _MISMATCH, _flattened_batch),
    Rule("flattened-batch", "is invalid for input of size", _fixed_batch),
    Rule("flatten-size", _MISMATCH, _flatten_size),
    Rule("flatten-size", "is invalid for input of size", _view_size),
    Rule("missing-flatten", _MISMATCH, _missing_flatten),
    Rule("feature-axis", _MISMATCH, _feature_axis),
    Rule("in-features", _MISMATCH, _in_features),
    Rule("layer-dtype", r"(?i)dtype|scalar type|Input type|not implemented for '", _layer_dtype),
)
