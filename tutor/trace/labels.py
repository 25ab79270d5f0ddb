"""What to call a tensor: the words that the learner's own code uses for it."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from .syntax import Syntax

Node = ast.expr | ast.stmt

_MISSING = object()


def marked_node(syntax: Syntax, node: Node) -> Node:
    """What to mark as running, given the node that Python says is running."""
    if isinstance(node, ast.For):
        return node.iter
    if isinstance(node, ast.If | ast.While):
        return node.test
    parent = syntax.parent(node)
    if isinstance(parent, ast.Assign) and parent.targets == [node]:
        return parent
    return node


def result_labels(
    syntax: Syntax, node: Node, count: int, result: object, bound: bool = True
) -> list[str]:
    """Labels for the `count` tensors that `node` gave; if `bound`, by the names that take them."""
    if isinstance(node, ast.AugAssign):
        return [syntax.label(node.target)] * count
    if isinstance(node, ast.Assign):
        node = node.value
    target = _target(syntax, node) if bound else None
    several = isinstance(result, tuple | list)
    if isinstance(result, tuple | list) and any(isinstance(x, tuple | list | None) for x in result):
        labels = list(_nested_labels(syntax, target, syntax.label(node), result))
        if len(labels) == count:
            return labels
    if isinstance(target, ast.Tuple | ast.List):
        starred = any(isinstance(part, ast.Starred) for part in target.elts)
        if several and len(target.elts) == count and not starred:
            return [syntax.label(part) for part in target.elts]
        target = None
    whole = syntax.label(target or node)
    if not several:
        return [whole] * count
    fields = getattr(type(result), "_fields", None) or getattr(type(result), "__match_args__", ())
    if len(fields) == count:
        return [f"{whole}.{field}" for field in fields]
    return [f"{whole}[{place}]" for place in range(count)]


def _nested_labels(
    syntax: Syntax, target: ast.expr | None, whole: str, result: object
) -> Iterator[str]:
    """For a result such as an LSTM's `(output, (h, c))`, or attention's `(output, None)`."""
    parts: Sequence[ast.expr | None] = ()
    if isinstance(target, ast.Tuple | ast.List):
        parts = () if any(isinstance(part, ast.Starred) for part in target.elts) else target.elts
    elif target is not None:
        whole = syntax.label(target)
    if isinstance(result, tuple | list):
        parts = parts if len(parts) == len(result) else [None] * len(result)
        for place, (part, item) in enumerate(zip(parts, result, strict=True)):
            yield from _nested_labels(syntax, part, f"{whole}[{place}]", item)
    elif result is not None:
        yield whole


def item_labels(syntax: Syntax, node: Node, count: int, item: object) -> list[str] | None:
    """Labels for the tensors of an item that a `for` took from `node`."""
    loop = syntax.parent(node)
    if not isinstance(loop, ast.For) or loop.iter is not node:
        return None
    target = loop.target
    if isinstance(node, ast.Call) and syntax.text(node.func) in ("enumerate", "zip"):
        if syntax.text(node.func) == "zip" or not isinstance(target, ast.Tuple):
            return None
        target = target.elts[-1]
    if isinstance(target, ast.Tuple | ast.List):
        return [syntax.label(part) for part in target.elts] if len(target.elts) == count else None
    name = syntax.label(target)
    return [f"{name}[{n}]" for n in range(count)] if isinstance(item, list | tuple) else [name]


def _target(syntax: Syntax, node: Node) -> ast.expr | None:
    """Where the value of `node` is bound, if it is bound at once."""
    parent = syntax.parent(node)
    target: ast.expr | None = None
    if isinstance(parent, ast.Assign) and parent.value is node:
        target = parent.targets[0]
    elif isinstance(parent, ast.AnnAssign | ast.NamedExpr) and parent.value is node:
        target = parent.target
    elif isinstance(parent, ast.Tuple):
        targets = _target(syntax, parent)
        if isinstance(targets, ast.Tuple) and len(targets.elts) == len(parent.elts):
            target = next(t for t, v in zip(targets.elts, parent.elts, strict=True) if v is node)
    # `x[0] = y * 2` copies the product into `x`: it does not give the product a name.
    return None if isinstance(target, ast.Subscript | ast.Starred) else target


def mentioned(
    syntax: Syntax, node: Node, variables: Mapping[str, Any], is_tensor: Callable[[object], bool]
) -> Iterator[tuple[str, object]]:
    """The tensors that the operands of `node` name, such as `x`, `parts[0]` or `w.grad`."""
    # In `for row in x`, the marked expression is itself the operand.
    for operand in [*_operands(node), *([node] if isinstance(node, ast.Name) else [])]:
        found = _look_up(operand, variables, is_tensor)
        if is_tensor(found):
            yield syntax.label(operand), found


def _operands(node: ast.AST) -> Iterator[ast.expr]:
    children: Sequence[ast.AST] = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Assign):
        children = [*ast.iter_child_nodes(node.targets[0]), node.value]
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        children = [node.func.value, *node.args, *node.keywords]
    for child in children:
        if isinstance(child, ast.keyword | ast.Tuple | ast.List):
            yield from _operands(child)
        elif isinstance(child, ast.expr):
            yield child


def _look_up(
    node: ast.expr, variables: Mapping[str, Any], is_tensor: Callable[[object], bool]
) -> Any:
    """The value of a simple expression, found without running any of the learner's code."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return variables.get(node.id, _MISSING)
    if isinstance(node, ast.Subscript):
        holder = _look_up(node.value, variables, is_tensor)
        key = _look_up(node.slice, variables, is_tensor)
        if type(holder) in (list, tuple) and type(key) is int and -len(holder) <= key < len(holder):
            return holder[key]
        if type(holder) is dict and type(key) in (int, str):
            return holder.get(key, _MISSING)
    if isinstance(node, ast.Attribute):
        holder = _look_up(node.value, variables, is_tensor)
        if is_tensor(holder):
            # Asking a tensor that is not a leaf for its gradient makes PyTorch print a warning.
            return holder.grad if node.attr == "grad" and holder.is_leaf else _MISSING
        try:
            own = object.__getattribute__(holder, "__dict__")
        except AttributeError:
            return _MISSING
        for table in (own, *(own.get(name) for name in ("_parameters", "_buffers", "_modules"))):
            if isinstance(table, Mapping) and node.attr in table:
                return table[node.attr]
    return _MISSING
