"""Building the autograd graph as operations run, through views and in-place writes too."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from .._limits import Refusal
from ..geometry.layout import Layout
from .dtypes import is_inexact
from .modes import mode
from .nodes import NOWHERE, Edge, Node, Output, Saved, edge_to, node_class
from .observer import note_sources
from .results import derive, filled
from .tensor import Tensor

Result = TypeVar("Result", bound="Tensor | Sequence[Tensor]")

Rule = tuple[Any, ...]
"""An operand, the formula for its gradient, and then the tensors that the formula reads."""


def can_have_gradient(tensor: Tensor) -> bool:
    return is_inexact(tensor.dtype)


def refuse_lost_gradient(target: Tensor, value: object) -> None:
    """For the fills after which PyTorch has a tensor of whole numbers that requires a gradient."""
    if not can_have_gradient(target) and tracking(value):
        raise Refusal("Filling whole numbers with a value that requires a gradient")


def tracking(*operands: object) -> bool:
    """Whether an operation on these operands joins the graph."""
    if not mode.grad:
        return False
    # Every call asks this, and a plain loop is three times as fast as `any`.
    for operand in operands:
        if isinstance(operand, Tensor) and operand.requires_grad:
            return not mode.inference
    return False


def _new_node(name: str, rules: Sequence[Rule]) -> Node:
    edges = [edge_to(rule[0]) for rule in rules]
    needed = [rule if edge.node else None for rule, edge in zip(rules, edges, strict=True)]
    node = node_class(name)(edges, [rule[1] if rule else None for rule in needed])
    reads = [item for rule in needed if rule for item in rule[2:]]
    node._saved = [Saved(item) for item in reads if isinstance(item, Tensor)]
    return node


def attach(tensor: Tensor, node: Node, output: int = 0) -> None:
    """Make a node the tensor's `grad_fn`."""
    tensor._grad_fn, tensor.output_nr = node, output
    if tensor._view is not None:
        tensor._view.writes = tensor._writes.count


def track(result: Result, name: str, *rules: Rule) -> Result:
    """Record how gradients flow from an operation's results back to its operands."""
    outputs: Sequence[Tensor] = (result,) if isinstance(result, Tensor) else result
    operands = [rule[0] for rule in rules if isinstance(rule[0], Tensor)]
    for output in outputs:
        if output._view is None or id(output) in map(id, operands):
            continue
        if output._storage not in [operand._storage for operand in operands]:
            # It is a view only of something that the operation made along the way.
            output._base = output._view = None
        elif not isinstance(result, Tensor) and mode.grad:
            output._view.made = "among several"
    if not tracking(*operands):
        return result
    node = _new_node(name, rules)
    node._outputs = [Output.of(output) for output in outputs]
    for place, output in enumerate(outputs):
        if can_have_gradient(output) and id(output) not in map(id, operands):
            attach(output, node, place)
    return result


def also_save(result: Tensor, *tensors: object) -> Tensor:
    """PyTorch saves these with a result's `grad_fn`, though no formula of ours reads them.

    It matters to a learner: writing to a saved tensor makes the backward pass fail.
    """
    if (node := result._grad_fn) is not None:
        node._saved += [Saved(tensor) for tensor in tensors if isinstance(tensor, Tensor)]
    return result


def refuse_gradient(name: str, operands: Sequence[Tensor]) -> list[Rule]:
    """Rules for an operation whose gradient the engine lacks."""

    def formula(*grads: Tensor) -> Tensor:
        raise Refusal(f"The gradient of {name}")

    return [(operand, formula) for operand in operands]


class ViewRecord:
    """Keeps a view's history true when it, or anything else over its base, is written to."""

    def __init__(self, source: Tensor) -> None:
        self.writes = source._writes.count
        self.made: str = source._view.made if source._view else "normally"
        if mode.inference:
            self.made = "in inference mode"
        elif not mode.grad:
            self.made = "in no_grad mode"

    def refresh(self, view: Tensor) -> None:
        """After a write, the view's values come from whatever its base now is."""
        base = view._base
        if self.writes == view._writes.count or base is None:
            return
        if view._grad_fn is None and not base.requires_grad:
            return
        self.check_rebase(view, directly=False)
        _check_same_elements(view, base)
        whole, part = base._layout, view._layout
        node = node_class("AsStridedBackward0")(
            [edge_to(base)], [lambda grad: strided_gradient(grad, part, whole)]
        )
        node._outputs = [Output.of(view)]
        attach(view, node)

    def check_rebase(self, view: Tensor, *, directly: bool) -> None:
        """Some views cannot have their history rewritten."""
        if self.made == "normally":
            return
        happened = "is being" if directly else "its base or another view of its base has been"
        if view._grad_fn is not None:
            name = view._grad_fn.forward_name()
            start = f"Output {view.output_nr} of {name} is a view and {happened} modified inplace."
        else:
            how = self.made if self.made.startswith("in ") else "in no_grad mode"
            when = "in normal mode" if how == "in inference mode" else "with grad mode enabled"
            start = f"A view was created {how} and {happened} modified inplace {when}."
        if self.made == "in a custom Function":
            raise RuntimeError(
                f"{start} This view was created inside a custom Function (or because an input was "
                "returned as-is) and the autograd logic to handle view+inplace would override the "
                "custom backward associated with the custom Function, leading to incorrect "
                "gradients. This behavior is forbidden. You can fix this by cloning the output of "
                "the custom Function."
            )
        if self.made == "among several":
            raise RuntimeError(
                f"{start} This view is the output of a function that returns multiple views. Such "
                "functions do not allow the output views to be modified inplace. You should "
                "replace the inplace operation by an out-of-place one."
            )
        block = "no_grad" if self.made == "in no_grad mode" else "inference_mode"
        raise RuntimeError(
            f"{start} Given that this use case is ambiguous and error-prone, it is forbidden. You "
            "can clarify your code by moving both the view and the inplace either both inside "
            f"the {block} block (if you don't want the inplace to be tracked) or both outside "
            "(if you want the inplace to be tracked)."
        )


def _check_same_elements(view: Tensor, base: Tensor) -> None:
    if view.dtype is not base.dtype or view._conjugated != base._conjugated:
        raise Refusal("Autograd through a write to the parts or conjugate of a complex tensor")


def as_view(result: Tensor, source: Tensor) -> Tensor:
    """Mark a tensor over the source's storage as a view of it."""
    if not source._inference:
        result._base = source if source._base is None else source._base
        result._view = ViewRecord(source)
    return result


def view_of(input: Tensor, rule: Callable[[Layout], Layout]) -> Tensor:
    """The view that a stride rule gives.

    The same rule, applied to a row-major layout, numbers the elements that the view shows.
    """
    result = as_view(input._alias(rule(input._layout)), input)
    shape = input._layout.shape
    note_sources(result, (input,), lambda at: [(0, rule(Layout.contiguous(shape)).slot(at))])
    return result


def strided_gradient(grad: Tensor, part: Layout, whole: Layout) -> Tensor:
    """Carry a gradient from one layout to another over the same storage, slot by slot.

    Elements of `part` that share a slot add up. Elements of `whole` that share one split it.
    """

    def carry() -> list[Any]:
        totals: dict[int, Any] = {}
        for slot, value in zip(part.slots(), grad._values(), strict=True):
            totals[slot] = totals.get(slot, 0) + value
        pairs = zip(whole.slots(), _shares(whole), strict=True)
        return [totals.get(slot, 0) / share for slot, share in pairs]

    def transposed(outer: Tensor) -> Tensor:
        # Splitting on the way out becomes averaging on the way back.
        shares = derive(lambda: _shares(whole), whole.shape, grad.dtype)
        counts = derive(lambda: _shares(part), part.shape, grad.dtype)
        return strided_gradient(outer / shares, whole, part) * counts

    result = derive(carry, whole.shape, grad.dtype, reads=(grad,))
    return track(result, "AsStridedBackward0", (grad, transposed))


def _shares(layout: Layout) -> list[int]:
    """For each element, how many lie in its slot."""
    slots = layout.slots()
    return list(map(Counter(slots).__getitem__, slots))


class CopySlices(Node):
    """The history of a base after an in-place operation on a view of it.

    Inside the view the gradient goes through that operation. Outside, it passes untouched.
    """

    __module__ = "builtins"

    def __init__(self, base: Tensor, view: Tensor, operation: Node) -> None:
        super().__init__([edge_to(base), *operation._edges[1:]])
        self._outputs = [Output.of(base)]
        self._operation = operation
        self._whole = base._layout._replace(offset=0)
        self._part = view._layout._replace(offset=view._layout.offset - base._layout.offset)

    def _apply(self, grads: Sequence[Tensor | None], wanted: Sequence[bool]) -> list[Tensor | None]:
        grad = grads[0]
        if grad is None:
            return [None] * len(self._edges)
        whole = filled(0, self._whole.shape, grad.dtype, self._whole.strides).copy_(grad)
        part = whole.as_strided(*self._part)
        inside, *others = self._operation._apply([part.clone()], wanted)
        if not wanted[0]:
            return [None, *others]
        if inside is None:
            part.zero_()
        else:
            part.copy_(inside)
        return [whole, *others]

    def _free(self) -> None:
        self._operation._free()


def rebase(target: Tensor, node: Node) -> None:
    """After a write, `node` is the target's history. Its first edge is the target's old value."""
    node._outputs = [Output.of(target)]
    base = target._base
    if base is None:
        attach(target, node)
        return
    _check_same_elements(target, base)
    attach(base, CopySlices(base, target, node))
    assert target._view is not None
    target._view.writes = -1
    target._view.refresh(target)


def track_write(target: Tensor, name: str, *rules: Rule) -> Tensor:
    """Like `track`, after a write in place. The first rule is for the target's old value."""
    if tracking(*(rule[0] for rule in rules)) and can_have_gradient(target):
        rebase(target, _new_node(name, rules))
    return target


def adopt_history(target: Tensor, old: Edge, result: Tensor) -> None:
    """The target now holds the result's values, so it takes the result's place in the graph."""
    edge = edge_to(result)
    node = edge.node
    if not can_have_gradient(target) or edge == old:
        return
    if (
        node is None
        or len(node._outputs) > 1
        or (target._base is not None and node._edges[:1] != (old,))
    ):
        node = node_class("CopyBackwards")([NOWHERE, edge], [None, lambda grad: grad])
    elif result.dtype is target.dtype:
        # A formula that reads the result must notice later writes to the target.
        result._storage, result._layout = target._storage, target._layout
        result._writes = target._writes
        node._saved = [Saved(result) if s.tensor is result else s for s in node._saved]
    rebase(target, node)
