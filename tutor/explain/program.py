"""A trace beside its source: from steps to the code that made them, and edits to that code."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..trace.model import Span, Step, TensorState
from ..trace.syntax import SourceRange, Syntax

_NEEDS_NO_BRACKETS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.List)


@dataclass(frozen=True)
class Edit:
    """A change that might fix an error. Nobody sees it until it has run."""

    place: SourceRange
    text: str
    reason: str
    also: tuple["Edit", ...] = ()
    """Changes in other places that go with it."""


@dataclass(frozen=True)
class Code:
    """A piece of the source. One that was not found is empty and gives no edits."""

    program: "Program"
    node: ast.expr | ast.stmt | None

    def __bool__(self) -> bool:
        return self.node is not None

    def at(self, node: ast.AST | None) -> "Code":
        return Code(self.program, node if isinstance(node, ast.expr | ast.stmt) else None)

    @property
    def text(self) -> str:
        return self.program.syntax.text(self.node) if self.node else ""

    @property
    def atom(self) -> str:
        """The text, in brackets if a method call could not follow it otherwise."""
        return self.text if isinstance(self.node, _NEEDS_NO_BRACKETS) else f"({self.text})"

    @property
    def parent(self) -> "Code":
        return self.at(self.node and self.program.syntax.parent(self.node))

    @property
    def statement(self) -> "Code":
        around = [self.node, *self.program.syntax.ancestors(self.node)] if self.node else []
        return self.at(next((node for node in around if isinstance(node, ast.stmt)), None))

    @property
    def receiver(self) -> "Code":
        """The `x` of `x.f()`, `x.T` or `x[0]`; empty for `torch.f()`."""
        node = self.node.func if isinstance(self.node, ast.Call) else self.node
        if not isinstance(node, ast.Attribute | ast.Subscript):
            return self.at(None)
        root = node.value
        while isinstance(root, ast.Attribute):
            root = root.value
        is_module = isinstance(root, ast.Name) and root.id in self.program.imported
        return self.at(None if is_module else node.value)

    @property
    def arguments(self) -> list["Code"]:
        """The positional arguments of a call."""
        return list(map(self.at, self.node.args)) if isinstance(self.node, ast.Call) else []

    @property
    def operands(self) -> list["Code"]:
        """What an operation is given by position, starting with the tensor that it is called on."""
        match self.node:
            case ast.BinOp(left=a, right=b) | ast.Compare(left=a, comparators=[b]):
                return [self.at(a), self.at(b)]
            case ast.AugAssign(target=a, value=b) | ast.Subscript(value=a, slice=b):
                return [self.at(a), self.at(b)]
            case ast.Assign(targets=[ast.Subscript(value=a, slice=b)], value=value):
                return [self.at(a), self.at(b), self.at(value)]
            case ast.UnaryOp(operand=a):
                return [self.at(a)]
        return [*filter(None, [self.receiver]), *self.arguments]

    @property
    def items(self) -> list["Code"]:
        """The items of a list or tuple; anything else is its own one item."""
        several = isinstance(self.node, ast.List | ast.Tuple)
        return list(map(self.at, getattr(self.node, "elts", ()))) if several else [self]

    def keyword(self, name: str) -> "Code":
        keywords = self.node.keywords if isinstance(self.node, ast.Call) else []
        return self.at(next((given.value for given in keywords if given.arg == name), None))

    def replace(self, text: str, reason: str) -> Edit | None:
        return Edit(self.program.syntax.place(self.node), text, reason) if self.node else None

    def append(self, text: str, reason: str) -> Edit | None:
        return self.replace(self.atom + text, reason)

    def rename(self, name: str, reason: str) -> Edit | None:
        """Call another method or function of the same owner, with the same arguments."""
        node = self.node.func if isinstance(self.node, ast.Call) else self.node
        if not isinstance(node, ast.Attribute):
            return None
        _line, _column, line, column = self.program.syntax.place(node)
        return Edit((line, column - len(node.attr), line, column), name, reason)

    def add_argument(self, text: str, reason: str) -> Edit | None:
        if not isinstance(self.node, ast.Call):
            return None
        start = self.text[:-1].rstrip()
        comma = "" if start.endswith("(") else " " if start.endswith(",") else ", "
        return self.replace(f"{start}{comma}{text})", reason)

    def with_arguments(self, text: str, reason: str) -> Edit | None:
        """The same call with other positional arguments."""
        if not isinstance(self.node, ast.Call):
            return None
        keywords = [ast.unparse(given) for given in self.node.keywords]
        callee = self.at(self.node.func).text
        return self.replace(f"{callee}({', '.join([text, *keywords])})", reason)


class Program:
    """The steps of one run, with the source that they point into."""

    def __init__(self, source: str, steps: tuple[Step, ...]) -> None:
        self.syntax = Syntax(source)
        self.steps = steps

    @cached_property
    def imported(self) -> dict[str, str]:
        """The full name of what each import binds."""
        names = {}
        for node in ast.walk(self.syntax.tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    top = alias.name.partition(".")[0]
                    names[alias.asname or top] = package + (alias.name if alias.asname else top)
        return names

    @cached_property
    def mentions(self) -> dict[str, list[ast.Name]]:
        """Where each variable is written in the source, in order."""
        names = [node for node in ast.walk(self.syntax.tree) if isinstance(node, ast.Name)]
        found: dict[str, list[ast.Name]] = {}
        for node in sorted(names, key=lambda node: (node.lineno, node.col_offset)):
            found.setdefault(node.id, []).append(node)
        return found

    @property
    def torch(self) -> str:
        """What the program calls PyTorch."""
        return next((name for name, full in self.imported.items() if full == "torch"), "torch")

    @cached_property
    def _makers(self) -> dict[int, Step]:
        makers: dict[int, Step] = {}
        for step in self.steps:
            if step.effect not in ("write", "same"):
                for output in step.outputs:
                    makers.setdefault(output.id, step)
        return makers

    def maker(self, tensor: TensorState) -> Step | None:
        """The step that made a tensor."""
        return self._makers.get(tensor.id)

    def lineage(self, tensor: TensorState) -> Iterator[Step]:
        """The step that made a tensor, the one that made that step's first input, and so on."""
        seen = set()
        while tensor.id not in seen and (step := self.maker(tensor)) is not None:
            seen.add(tensor.id)
            yield step
            tensor = step.inputs[0] if step.inputs else tensor

    def code(self, span: Span | None) -> Code:
        place = span and (span.line, span.column, span.end_line, span.end_column)
        return Code(self, self.syntax.node_at(place) if place else None)

    def operand(self, step: Step, place: int) -> Code:
        """The expression that gave a step one of its inputs."""
        call = self.code(step.span)
        # In `self.fc(x)`, `self` is no operand.
        operands = call.arguments if step.layer else call.operands
        for position, (name, value) in enumerate(step.arguments.items()):
            given = call.keyword(name) or next(iter(operands[position:]), call.at(None))
            if value == {"tensor": place}:
                return given
            if isinstance(value, list) and {"tensor": place} in value:
                # `einsum(equation, a, b)` collects its tensors, where `cat` is handed a list.
                items = given.items if len(given.items) == len(value) else operands[position:]
                if len(items) == len(value):
                    return items[value.index({"tensor": place})]
        return call.at(None)
