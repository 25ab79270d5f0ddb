"""Errors of dtype."""

import ast
import re

from ..i18n import _
from . import words
from .diagnosis import Case, Diagnosis, Rule
from .program import Edit
from .words import say

CASTS = {
    "float64": "double",
    "float32": "float",
    "float16": "half",
    "bfloat16": "bfloat16",
    "int64": "long",
    "int32": "int",
    "bool": "bool",
}
"""The method that converts to each dtype."""

_DTYPE_NAMES = r"(b?float\d*|u?int\d*|long|double|half|bool)\b"


def cast(case: Case, place: int, dtype: str) -> Edit | None:
    if dtype not in CASTS:
        return None
    reason = say(_("Convert {x} to {dtype}."), x=case.step.inputs[place], dtype=dtype)
    return case.operand(place).append(f".{CASTS[dtype]}()", reason)


def _mixed(case: Case) -> Diagnosis | None:
    a, b = case.step.inputs[:2]
    if a.dtype == b.dtype:
        return None
    text = _(
        "Unlike `+` and `*`, {op} does not convert dtypes: {a} is {a_dtype} and {b} is {b_dtype}."
    )
    op = words.code(case.step.op)
    # Converting a float to an integer would run, and lose its fraction.
    edits = [cast(case, p, to.dtype) for p, to in ((1, a), (0, b)) if "float" in to.dtype]
    return Diagnosis(
        say(text, op=op, a=a, b=b, a_dtype=a.dtype, b_dtype=b.dtype),
        *edits,
        misconception="one-float-dtype" if len(edits) == 2 else None,
    )


def _needs_float(case: Case) -> Diagnosis | None:
    if "float" in case.x.dtype or case.step.op.startswith("bitwise"):
        return None
    text = _("{op} needs floating-point numbers, and {x} is {dtype}.")
    sentence = say(text, op=words.code(case.step.op), x=case.x, dtype=case.x.dtype)
    # In place, the converted copy would take the result away with it.
    return Diagnosis(sentence, None if case.step.op.endswith("_") else cast(case, 0, "float32"))


def _in_place_cast(case: Case) -> Diagnosis | None:
    if not case.step.op.endswith("_") and "out" not in case.step.arguments:
        return None
    text = _(
        "The result needs a wider kind of number than {dtype}, "
        "and a write in place cannot change the dtype of {x}."
    )
    target = words.tensor_argument(case.step, case.step.arguments.get("out")) or case.x
    return Diagnosis(say(text, dtype=target.dtype, x=target), case.out_of_place())


def _bool_subtraction(case: Case) -> Diagnosis:
    place = case.place_of(lambda given: given.dtype == "bool")
    mask = case.step.inputs[place]
    inverted = None
    if isinstance(case.code.node, ast.UnaryOp) or case.code.text.replace(" ", "")[:2] == "1-":
        reason = _("Turn a mask round with `~`.")
        inverted = case.code.replace(f"~{case.operand(place).atom}", reason)
    text = _("{mask} holds True and False, which PyTorch does not subtract or negate.")
    return Diagnosis(say(text, mask=mask), inverted, cast(case, place, "int64"))


def _mask_dtype(case: Case) -> Diagnosis:
    arguments = case.step.arguments
    named = words.tensor_argument(case.step, arguments.get("mask") or arguments.get("condition"))
    mask = named or case.step.inputs[1]
    text = _("A mask holds True and False, but {mask} is {dtype}. Ones and zeros are not enough.")
    edit = cast(case, case.place_of(lambda given: given is mask), "bool")
    return Diagnosis(say(text, mask=mask, dtype=mask.dtype), edit)


def _bitwise_floats(case: Case) -> Diagnosis:
    floats = [given for given in case.step.inputs if "float" in given.dtype]
    dtype = floats[0].dtype if floats else "float"
    text = _(
        "`&` and `|` do not take {dtype}. They bind tighter than `<` and `>`, "
        "so put each comparison in brackets."
    )
    edit = None
    match case.code.parent.node:
        case ast.Compare(left=a, ops=[p, q], comparators=[ast.BinOp(b, op, c), d]):
            meant = ast.BinOp(ast.Compare(a, [p], [b]), op, ast.Compare(c, [q], [d]))
            edit = case.code.parent.replace(ast.unparse(meant), _("Bracket each comparison."))
    return Diagnosis(say(text, dtype=dtype), edit)


def _caret_for_power(case: Case) -> Diagnosis | None:
    node = case.code.node
    if not isinstance(node, ast.BinOp):
        return None
    power = ast.unparse(ast.BinOp(node.left, ast.Pow(), node.right))
    return Diagnosis(
        _("`^` is exclusive or, for integers and masks. A power is written `**`."),
        case.code.replace(power, say(_("Write {right}."), right="`**`")),
    )


def _dtype_argument(case: Case) -> Diagnosis | None:
    last = case.code.arguments[-1:]
    by_position = bool(last) and re.fullmatch(rf"\w+\.{_DTYPE_NAMES}", last[0].text)
    given = last[0] if by_position else case.code.keyword("dtype")
    if not given or not (by_position or "must be torch.dtype" in case.failure.message):
        return None
    edit = None
    if named := re.search(_DTYPE_NAMES, given.text):
        dtype = f"{case.program.torch}.{named[0]}"
        written = f"dtype={dtype}" if by_position else dtype
        edit = given.replace(written, say(_("Write {right}."), right=words.code(written)))
    text = _("Give the dtype by name, and use one of PyTorch's own, as in `dtype=torch.float32`.")
    return Diagnosis(text, edit)


RULES = (
    Rule("caret-for-power", '"bitwise_xor.*" not implemented for', _caret_for_power),
    Rule(
        "dtype-argument",
        r"must be torch.dtype|got torch.dtype|^(tensor|zeros|ones|empty)\(\) takes 1 pos",
        _dtype_argument,
    ),
    Rule("mixed-dtypes", "have (the )?same dtype|expected scalar type|dtypes match", _mixed),
    Rule("bitwise-floats", '"bitwise_.*" not implemented for', _bitwise_floats),
    Rule(
        "needs-float",
        "could not infer output dtype|only support.? floating|Expected a floating point"
        "|not implemented for '(Long|Int|Short|Char|Byte|Bool)'",
        _needs_float,
    ),
    Rule("in-place-dtype", "can't be cast to the desired output type", _in_place_cast),
    Rule("bool-subtraction", "the `-` operator, (with|on)", _bool_subtraction),
    Rule("mask-dtype", "expected BoolTensor|only supports boolean|a boolean tensor", _mask_dtype),
)
