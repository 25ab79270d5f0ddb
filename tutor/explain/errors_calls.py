"""Calls that do not exist or are written wrongly, often because a tutorial or NumPy has them so."""

import ast
import re

from ..i18n import _
from ..runner import simulates_gpu
from . import words
from .diagnosis import Case, Diagnosis, Rule
from .program import Code
from .words import code, say

_METHOD_NAMES = {
    "copy": "clone",
    "astype": "to",
    "expand_dims": "unsqueeze",
    "to_numpy": "numpy",
    "to_list": "tolist",
    "strides": "stride",
}
_FUNCTION_NAMES = {
    "array": "tensor",
    "copy": "clone",
    "expand_dims": "unsqueeze",
    "identity": "eye",
    "power": "pow",
    "array_equal": "equal",
    "array_split": "tensor_split",
    **{f"new_{name}": name for name in ("zeros", "ones", "full", "empty", "tensor")},
}
_METHODS_ONLY = frozenset(
    {"view", "view_as", "expand", "expand_as", "repeat", "contiguous", "is_contiguous", "unfold"}
    | {"size", "stride", "dim", "item", "tolist", "reshape_as"}
)
_PAIRS = "max|min|median|mode|sort|topk|kthvalue|cummax|cummin"


def _call(case: Case) -> Code:
    """The call of the attribute that was not found."""
    parent = case.code.parent
    is_callee = isinstance(parent.node, ast.Call) and parent.node.func is case.code.node
    return parent if is_callee else parent.at(None)


def _no_such_method(case: Case) -> Diagnosis:
    name = case.found[1]
    right = _METHOD_NAMES[name]
    text = _("A tensor has no {name}; PyTorch calls that {right}.")
    reason = say(_("Write {right}."), right=code(right))
    edit = case.code.rename(right if _call(case) else f"{right}()", reason)
    return Diagnosis(say(text, name=code(name), right=code(right)), edit)


def _no_such_function(case: Case) -> Diagnosis:
    name = case.found[1]
    call = _call(case)
    if name in _METHODS_ONLY:
        text = _("{name} is a method only: call it on the tensor, as in {example}.")
        sentence = say(text, name=code(name), example=code(f"x.{name}(...)"))
        if not call.arguments:
            return Diagnosis(sentence)
        tensor, *rest = call.arguments
        method = f"{tensor.atom}.{name}({', '.join(part.text for part in rest)})"
        return Diagnosis(sentence, call.replace(method, _("Call it on the tensor.")))
    right = _FUNCTION_NAMES[name]
    if name.startswith("new_"):
        text = _(
            "{name} is a method that takes its dtype from an existing tensor; "
            "the function is {right}."
        )
    else:
        text = _("PyTorch has no function {name}; it calls that {right}.")
    edit = case.code.rename(right, say(_("Write {right}."), right=code(right)))
    return Diagnosis(say(text, name=code(name), right=code(f"torch.{right}")), edit)


def _missing_steps(case: Case) -> Diagnosis | None:
    if case.code.keyword("steps") or len(case.code.arguments) > 2:
        return None
    text = _("{op} needs `steps`, the number of points. Old versions of PyTorch assumed 100.")
    edit = case.code.add_argument("steps=100", _("Ask for 100 points, as old versions did."))
    return Diagnosis(say(text, op=code(case.found[1])), edit)


def _eye_shape(case: Case) -> Diagnosis:
    sizes = ", ".join(item.text for given in case.code.arguments for item in given.items)
    return Diagnosis(
        _("`eye` takes its rows and columns as separate numbers, not as one shape."),
        case.code.with_arguments(sizes, _("Leave out the inner brackets.")),
    )


def _loose_tensors(case: Case) -> Diagnosis:
    text = _("{op} takes its tensors as one list, in square brackets.")
    parts = case.code.arguments
    tensors = [part.text for part in parts if not re.fullmatch(r"-?\d+", part.text)]
    rest = [part.text for part in parts[len(tensors) :]]
    arguments = ", ".join([f"[{', '.join(tensors)}]", *rest])
    edit = case.code.with_arguments(arguments, _("Put the tensors in a list."))
    return Diagnosis(say(text, op=code(case.found[1])), edit if len(tensors) > 1 else None)


def _loose_numbers(case: Case) -> Diagnosis:
    arguments = ", ".join(part.text for part in case.code.arguments)
    return Diagnosis(
        _("`tensor` takes its values as one list. For a tensor of a given shape, use `zeros`."),
        case.code.with_arguments(f"[{arguments}]", _("Put the values in a list.")),
        misconception="tensor-constructor",
    )


def _bare_size(case: Case) -> Diagnosis:
    text = _("{op} takes its shape as a tuple, even for one dim: `(3,)` rather than `3`.")
    parts = case.code.arguments
    sizes = parts[:1] if case.found[1] == "full" else parts[-1:]
    edits = [size.replace(f"({size.text},)", _("Write the shape as a tuple.")) for size in sizes]
    return Diagnosis(say(text, op=code(case.found[1])), *edits)


def _float_size(case: Case) -> Diagnosis:
    text = _(
        "Sizes and indices are integers, and one here is a float. "
        "`/` always gives a float; `//` gives an integer."
    )
    nodes = ast.walk(case.code.node) if case.code.node else ()
    edits = [
        case.code.at(node).replace(
            ast.unparse(ast.BinOp(node.left, ast.FloorDiv(), node.right)), _("Divide with `//`.")
        )
        for node in nodes
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
    ]
    return Diagnosis(text, *edits)


def _ragged(case: Case) -> Diagnosis:
    text = _(
        "A tensor is rectangular, but along dim {dim} one list has {first} items and another has "
        "{other}."
    )
    return Diagnosis(say(text, first=case.found[1], dim=case.found[2], other=case.found[3]))


def _tensor_of_tensors(case: Case) -> Diagnosis | None:
    called = case.code.text.partition("(")[0]
    if not called.endswith("ensor") and not (case.failed_step and case.step.family == "create"):
        return None
    return Diagnosis(
        _("`tensor` builds from numbers, and these items are whole tensors."),
        case.code.rename("stack", _("Use `stack`, which adds a new dim.")),
    )


def _many_elements(case: Case) -> Diagnosis:
    text = _(
        "One Python number cannot stand for a tensor with several elements. "
        "Pick one, reduce them, or take them all with `tolist()`."
    )
    is_item = case.code.text.endswith(".item()")
    edit = case.code.rename("tolist", _("Take all the elements, as a list.")) if is_item else None
    return Diagnosis(text, edit)


def _ambiguous_truth(case: Case) -> Diagnosis:
    text = _(
        "`if`, `and`, `or` and `not` need one True or False, "
        "but comparing tensors gives one for each element."
    )
    node = case.code.node
    if isinstance(node, ast.BoolOp):
        joiner = " & " if isinstance(node.op, ast.And) else " | "
        combined = joiner.join(case.code.at(part).atom for part in node.values)
        return Diagnosis(text, case.code.replace(combined, _("Combine masks with `&` and `|`.")))
    test = case.code.at(getattr(node, "test", node))
    return Diagnosis(
        text,
        test.append(".all()", _("Ask whether it holds for every element.")),
        test.append(".any()", _("Ask whether it holds for at least one element.")),
    )


def _called_attribute(case: Case) -> Diagnosis | None:
    node = case.code.node
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Attribute):
        return None
    if node.func.attr not in ("shape", "dtype", "device", "ndim", "T", "mT", "grad", "data"):
        return None
    attribute = case.code.at(node.func).text + "".join(f"[{a.text}]" for a in case.code.arguments)
    text = _("{name} is an attribute, not a method, so it takes no round brackets.")
    edit = case.code.replace(attribute, _("Leave out the round brackets."))
    return Diagnosis(say(text, name=code(node.func.attr)), edit)


def _indexed_method(case: Case) -> Diagnosis | None:
    match case.code.node:
        case ast.Subscript(value=ast.Attribute(attr="size" | "stride" as name) as method):
            text = _("{name} is a method, so it has to be called before it can be indexed.")
            edit = case.code.at(method).append("()", _("Add the round brackets."))
            return Diagnosis(say(text, name=code(name)), edit)
    return None


def _values_and_indices(case: Case) -> Diagnosis | None:
    pairs = [s for s in case.program.steps if re.fullmatch(_PAIRS, s.op) and len(s.outputs) == 2]
    named = re.search(rf"\b({_PAIRS})\b", case.failure.message)
    if not pairs or not (named or pairs[-1].span.line == case.failure.line):
        return None
    text = _(
        "Along a dim, {op} returns two tensors, `values` and `indices`, "
        "and here the pair is used as one."
    )
    return Diagnosis(
        say(text, op=code(pairs[-1].op)),
        case.program.code(pairs[-1].span).append(".values", _("Take the values.")),
        misconception="max-returns-one",
    )


def _missing_dim(case: Case) -> Diagnosis | None:
    if len(case.code.operands) > 1 or case.code.keyword("dim"):
        return None
    text = _("{op} has no default dim: say along which one it works.")
    edit = case.code.add_argument("dim=-1", _("Work along the last dim."))
    return Diagnosis(say(text, op=code(case.found[1])), edit)


def _numpy_transpose(case: Case) -> Diagnosis:
    text = _(
        "`transpose` swaps exactly two dims, which you name. To reorder them all, use `permute`."
    )
    operands = case.code.operands
    if len(operands) == 1:
        return Diagnosis(
            text, case.code.replace(f"{operands[0].atom}.mT", _("Swap the last two dims."))
        )
    return Diagnosis(text, case.code.rename("permute", say(_("Write {right}."), right="`permute`")))


def _not_a_tensor(case: Case) -> Diagnosis | None:
    kind = case.found["kind"] or case.found["owner"]
    if "return_types" in kind or kind == "NoneType":
        return None
    if case.found["owner"] and not case.failed_step:
        return None
    op = case.step.op if case.failed_step else case.found["op"]
    operands = case.code.operands
    if case.found["owner"]:
        suspects = operands[:2]
    else:
        place = int(case.found["place"] or 0)
        suspects = [case.code.keyword(case.found["name"]), *case.code.arguments[place - 1 : place]]
    return _needs_a_tensor(case, op, kind, suspects)


def _not_a_tensor_for_a_convolution(case: Case) -> Diagnosis:
    return _needs_a_tensor(case, case.found["op"], case.found["kind"], case.code.arguments[:1])


def _needs_a_tensor(case: Case, op: str, kind: str, suspects: list[Code]) -> Diagnosis:
    tensors = [tensor.label for tensor in case.step.inputs] if case.failed_step else []
    text = _("{op} works on tensors, and was given a value of type {kind}.")
    edits = [
        given.replace(f"{case.program.torch}.as_tensor({given.text})", _("Make it a tensor first."))
        for given in suspects
        if given.text not in tensors
    ]
    if kind in ("list", "tuple") and suspects:
        stacked = f"{case.program.torch}.stack({suspects[-1].text})"
        edits.insert(0, suspects[-1].replace(stacked, _("Make it a tensor first.")))
    return Diagnosis(say(text, op=words.code(op), kind=code(kind)), *edits)


def _no_gpu(case: Case) -> Diagnosis:
    text = _(
        "This run has no CUDA device. Code that should work anywhere asks "
        "`torch.cuda.is_available()` first. To pretend that there is one, add the line "
        "`# simulate: cuda`."
    )
    if simulates_gpu(case.program.syntax.source):
        text = _("This run has no CUDA device. Only the built-in engine can simulate one.")
    device = f'"cuda" if {case.program.torch}.cuda.is_available() else "cpu"'
    reason = _("Use the GPU only where there is one.")
    if case.code.text.endswith(".cuda()"):
        return Diagnosis(text, case.code.replace(f"{case.code.receiver.atom}.to({device})", reason))
    names = [
        case.code.at(node)
        for node in ast.walk(case.program.syntax.tree)
        if isinstance(node, ast.Constant) and node.value in ("cuda", "cuda:0")
    ]
    return Diagnosis(text, *(name.replace(device, reason) for name in names[:1]))


RULES = (
    Rule("no-such-method", r"'Tensor' object has no attribute '(\w+)'", _no_such_method),
    Rule("no-such-function", r"module 'torch' has no attribute '(\w+)'", _no_such_function),
    Rule(
        "missing-steps", r"^(linspace|logspace)\(\) (received an invalid|missing)", _missing_steps
    ),
    Rule("eye-shape", r"^eye\(\).*(not |got \()(tuple|list|torch.Size)", _eye_shape),
    Rule(
        "loose-tensors",
        r"^(cat|concat\w*|\w*stack)\(\).*(not Tensor|got \(Tensor|takes \d)",
        _loose_tensors,
    ),
    Rule("loose-numbers", r"^tensor\(\) takes 1 positional", _loose_numbers),
    Rule("bare-size", r"^(full|randint)\(\).*(ints, not int|got \(int(, \w+)+\))", _bare_size),
    Rule(
        "float-size",
        r"tuple of ints.*(got|of type|not) float|valid indices \(got float|slice indices must be",
        _float_size,
    ),
    Rule("ragged-lists", r"expected sequence of length (\d+) at dim (\d+) \(got (\d+)", _ragged),
    Rule("tensor-of-tensors", "only one element tensors can be converted", _tensor_of_tensors),
    Rule("many-elements", "converted to (Python scalars|Scalar)", _many_elements),
    Rule("ambiguous-truth", "Boolean value of Tensor with more than one", _ambiguous_truth),
    Rule("called-attribute", "object is not callable", _called_attribute),
    Rule("indexed-method", "object is not subscriptable", _indexed_method),
    Rule("values-and-indices", rf"return_types|tuple|'({_PAIRS})'", _values_and_indices),
    Rule(
        "missing-dim",
        r"^(softmax|log_softmax|cumsum|cumprod|unsqueeze)\(\) (missing|received)",
        _missing_dim,
    ),
    Rule("numpy-transpose", r"^transpose\(\)(:| missing| takes| received)", _numpy_transpose),
    Rule(
        "not-a-tensor",
        r"^(?P<op>\w+)\(\): argument '(?P<name>\w+)' (\(position (?P<place>\d+)\) )?"
        r"must be Tensor, not (?P<kind>\S+)"
        r"|^'(?P<owner>int|float|list|tuple|numpy.ndarray)' object has no attribute",
        _not_a_tensor,
    ),
    Rule(
        "not-a-tensor",
        r"^(?P<op>conv\w+)\(\) received an invalid combination of arguments - "
        r"got \((?P<kind>list|tuple|numpy.ndarray),",
        _not_a_tensor_for_a_convolution,
    ),
    Rule("no-gpu", "not compiled with CUDA|no NVIDIA driver|No CUDA GPUs", _no_gpu),
)
