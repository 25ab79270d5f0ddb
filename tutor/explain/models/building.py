"""Finds the code that made a layer, and the numbers in it. Making a layer is no step."""

import ast
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...trace.model import Layer, Step
from ..diagnosis import Case
from ..program import Code, Edit, Program

_DEEPEST = 24
_LARGEST = 2**40
_ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}
_SAME_MODULE = ("to", "cuda", "cpu", "eval", "train", "float", "double", "half")
_WINDOW = ("in_channels", "out_channels", "kernel_size", "stride", "padding")
_PARAMETERS = {
    "Linear": ("in_features", "out_features"),
    "Conv": _WINDOW,
    "BatchNorm": ("num_features",),
    "InstanceNorm": ("num_features",),
    "LayerNorm": ("normalized_shape",),
    "RMSNorm": ("normalized_shape",),
    "GroupNorm": ("num_groups", "num_channels"),
    "Embedding": ("num_embeddings", "embedding_dim"),
    "MultiheadAttention": ("embed_dim", "num_heads"),
    "Transformer": ("d_model", "nhead"),
    **dict.fromkeys(("RNN", "GRU", "LSTM"), ("input_size", "hidden_size")),
    **dict.fromkeys(("ReLU", "SiLU", "Mish", "SELU"), ("inplace",)),
    **dict.fromkeys(("LeakyReLU", "ELU", "Dropout"), ("", "inplace")),
}
"""The leading parameters of each family of classes, by how its names start."""


def callee(node: ast.AST | None) -> str:
    """The last word of what a call calls: `Linear` for `nn.Linear(2, 3)`."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def enclosing(code: Code, kind: Any) -> Code:
    around = code.program.syntax.ancestors(code.node) if code.node else ()
    return code.at(next((node for node in around if isinstance(node, kind)), None))


def calls_of(program: Program, name: str) -> list[ast.Call]:
    nodes = ast.walk(program.syntax.tree)
    return [node for node in nodes if isinstance(node, ast.Call) and callee(node) == name]


def definition(program: Program, name: str) -> ast.ClassDef | ast.FunctionDef | None:
    """The learner's one class or function of that name."""
    kinds = (ast.ClassDef, ast.FunctionDef)
    found = [n for n in ast.walk(program.syntax.tree) if isinstance(n, kinds) and n.name == name]
    return found[0] if len(found) == 1 else None


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(scope):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.ClassDef | ast.Lambda):
            yield from _own_nodes(child)


@dataclass(frozen=True)
class Written:
    """An expression, with the call that gave its function's parameters their values."""

    code: Code
    caller: "Written | None" = None

    def __bool__(self) -> bool:
        return bool(self.code)

    def at(self, node: ast.AST | None) -> "Written":
        return Written(self.code.at(node), self.caller)

    def argument(self, name: str) -> "Written":
        """Of a built-in layer's constructor."""
        kind = callee(self.code.node)
        names = next((each for start, each in _PARAMETERS.items() if kind.startswith(start)), ())
        return self._given(name, names)

    def _given(self, name: str, names: Sequence[str]) -> "Written":
        leading = self.code.arguments[: names.index(name) + 1] if name in names else []
        if self.code.keyword(name) or name not in names or len(leading) <= names.index(name):
            return self.at(self.code.keyword(name).node)
        is_plain = not any(isinstance(each.node, ast.Starred) for each in leading)
        return self.at(leading[-1].node if is_plain else None)

    def given_to(self, function: ast.FunctionDef, name: str) -> "Written":
        """What this call passes for a parameter of the learner's function; empty for a default."""
        names = [each.arg for each in function.args.args if each.arg != "self"]
        return self._given(name, names)

    def _caller_of(self, function: ast.FunctionDef) -> "Written | None":
        owner = self.code.at(function).parent.node
        is_init = function.name == "__init__" and isinstance(owner, ast.ClassDef)
        name = getattr(owner, "name", "") if is_init else function.name
        if self.caller and callee(self.caller.code.node) == name:
            return self.caller
        calls = calls_of(self.code.program, name)
        return Written(self.code.at(calls[0])) if len(calls) == 1 else None

    def passed(self) -> "Written":
        """For a parameter's name: the argument, or the default, that it stands for."""
        function, name = enclosing(self.code, ast.FunctionDef).node, self.code.text
        if isinstance(function, ast.FunctionDef) and (caller := self._caller_of(function)):
            given = function.args
            pairs = [
                *zip(given.args[::-1], given.defaults[::-1], strict=False),
                *zip(given.kwonlyargs, given.kw_defaults, strict=True),
            ]
            default = next((value for each, value in pairs if each.arg == name), None)
            call = caller.code.node
            is_plain = isinstance(call, ast.Call) and all(each.arg for each in call.keywords)
            if is_plain and any(each.arg == name for each in (*given.args, *given.kwonlyargs)):
                return caller.given_to(function, name) or Written(self.code.at(default))
        return self.at(None)

    def _assigned(self, scope: ast.AST, target: str) -> list[ast.expr | None]:
        """What each assignment gives to `x` or `self.x`, in order; None where that is not plain."""
        found: list[ast.expr | None] = []
        nodes = ast.walk(scope) if "." in target else _own_nodes(scope)
        for node in nodes:
            is_store = isinstance(getattr(node, "ctx", None), ast.Store)
            if not is_store or self.code.at(node).text != target:
                continue
            around = self.code.at(node).parent
            match around.node, around.parent.node:
                case (ast.Assign(value=value) | ast.AnnAssign(value=value), _):
                    # `model = model.to(device)` is the same model.
                    if not (callee(value) in ("to", "cuda") and target in around.at(value).text):
                        found.append(value)
                case ast.Tuple(elts=names), ast.Assign(value=ast.Tuple(elts=values)):
                    pairs = zip(names, values, strict=False)
                    found.append(next((each for name, each in pairs if name is node), None))
                case _:
                    found.append(None)
        return found

    def _lookup(self) -> "Written":
        function = enclosing(self.code, ast.FunctionDef).node
        if isinstance(function, ast.FunctionDef):
            values = self._assigned(function, self.code.text)
            if any(getattr(n, "arg", None) == self.code.text for n in ast.walk(function.args)):
                return self.at(None) if values else self.passed()
            if values:
                return self.at(values[0] if len(values) == 1 else None)
        values = self._assigned(self.code.program.syntax.tree, self.code.text)
        return Written(self.code.at(values[0] if len(values) == 1 else None))

    def value(self, depth: int = 0) -> "Written":
        """Through variables, attributes and helper functions, to what they were given."""
        node, following = self.code.node, None
        if depth > _DEEPEST:
            return self.at(None)
        match node:
            case ast.Name():
                following = self._lookup()
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                owner = enclosing(self.code, ast.ClassDef).node
                values = self._assigned(owner, f"self.{name}") if owner else []
                following = self.at(values[0] if len(values) == 1 else None)
            case (
                ast.Attribute(value=holder, attr=name)
                | ast.Subscript(value=holder, slice=ast.Constant(value=int() | str() as name))
            ):
                following = self.at(holder).value(depth + 1).part(str(name))
            case ast.Call(func=ast.Attribute(value=holder, attr=name)) if name in _SAME_MODULE:
                following = self.at(holder)
            case ast.Call():
                helper = definition(self.code.program, callee(node))
                if isinstance(helper, ast.FunctionDef):
                    ends = [n.value for n in _own_nodes(helper) if isinstance(n, ast.Return)]
                    following = Written(self.code.at(ends[0] if len(ends) == 1 else None), self)
        return self if following is None else following.value(depth + 1)

    def part(self, name: str) -> "Written":
        """An item of a container, or an attribute of an instance of the learner's class."""
        node = self.code.node
        own = definition(self.code.program, callee(node) or self.code.text)
        if isinstance(own, ast.ClassDef):
            stores = (n for n in ast.walk(self.code.program.syntax.tree) if _sets(n, name))
            if any(self.code.at(store).receiver.text != "self" for store in stores):
                return self.at(None)
            if values := self._assigned(own, f"self.{name}"):
                return Written(self.code.at(values[0] if len(values) == 1 else None), self)
            fields = [self.code.at(n.target).text for n in own.body if isinstance(n, ast.AnnAssign)]
            values = self._assigned(own, name)
            return self._given(name, fields) or Written(self.code.at(next(iter(values), None)))
        items: Sequence[ast.expr] = getattr(node, "args" if callee(node) else "elts", ())
        if len(items) == 1 and callee(node):
            only = self.at(items[0].value if isinstance(items[0], ast.Starred) else items[0])
            holds = callee(node) != "Sequential" or callee(items[0]) == "OrderedDict"
            if holds or isinstance(items[0], ast.Starred):
                return only.value(_DEEPEST - 4).part(name)
        match node:
            case ast.ListComp(elt=item) | ast.GeneratorExp(elt=item):
                return self.at(item)
            case ast.Dict(keys=keys, values=entries):
                labels = [getattr(key, "value", None) for key in keys]
                return self.at(entries[labels.index(name)] if name in labels else None)
        if name.isdigit() and int(name) < len(items):
            is_plain = not any(isinstance(n, ast.Starred) for n in items[: int(name) + 1])
            return self.at(items[int(name)] if is_plain else None)
        for item in items:
            match item:
                case ast.Tuple(elts=[ast.Constant(value=key), entry]) if key == name:
                    return self.at(entry)
        return self.at(self.code.keyword(name).node)

    def below(self, path: str) -> "Written":
        """The part at a path such as `features.0`."""
        found = self.value()
        for name in filter(None, path.split(".")):
            found = found.part(name).value()
        return found

    def number(self, depth: int = 0) -> int | None:
        """Its value, if the source leaves no doubt."""
        found = self.value(depth)
        match found.code.node:
            case ast.Constant(value=int() as number):
                return number
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                a, b = (found.at(side).number(depth + 4) for side in (left, right))
                if a is not None and b and max(abs(a), abs(b)) < _LARGEST:
                    return _ARITHMETIC[type(op)](a, b)
        return None

    def replace(self, text: str, reason: str) -> Edit | None:
        """Where a function makes several layers, only this one's call of it is changed."""
        function, passed = enclosing(self.code, ast.FunctionDef).node, self.passed()
        if function and passed and self.shared_by and not any(map(str.isalpha, text)):
            uses = [n for n in ast.walk(function) if getattr(n, "id", None) == self.code.text]
            if len(uses) == 1 and isinstance(passed.code.parent.node, ast.Call | ast.keyword):
                return passed.replace(text, reason)
        return self.code.replace(text, reason)

    @property
    def shared_by(self) -> Code:
        """The call that led here, if the program has others of the same function or class."""
        call = self.caller.code if self.caller else self.code.at(None)
        return (
            call if call and len(calls_of(call.program, callee(call.node))) > 1 else call.at(None)
        )

    def set(self, name: str, text: str, reason: str) -> Edit | None:
        """Give a built-in layer's constructor this argument."""
        given = self.argument(name)
        return given.replace(text, reason) or self.code.add_argument(f"{name}={text}", reason)


def _sets(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == name and isinstance(node.ctx, ast.Store)


def constructor(case: Case, step: Step) -> Written:
    """The `nn.Linear(a, b)` that made a step's layer. Empty unless the source leaves no doubt."""
    layer, program = step.layer, case.program
    nothing = Written(program.code(None))
    if layer is None:
        return nothing
    for call in case.calls(step):
        called = program.code(call.span)
        path = layer.path.removeprefix(call.layer.path)
        roots = [called.at(getattr(called.node, "func", None))]
        if not call.layer.built_in and len(made := calls_of(program, call.layer.type)) == 1:
            roots.append(called.at(made[0]))
        for root in roots:
            if _fits(found := Written(root).below(path), layer):
                return found
    fitting = [each for n in calls_of(program, layer.type) if _fits(each := nothing.at(n), layer)]
    return fitting[0] if len(fitting) == 1 else nothing


def _fits(made: Written, layer: Layer) -> bool:
    sizes = {name: value for name, value in layer.settings.items() if type(value) is int}
    return callee(made.code.node) == layer.type and all(
        made.argument(name).number() in (None, size) for name, size in sizes.items()
    )
