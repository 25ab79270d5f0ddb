"""The backward pass: walking the graph from results to leaves, with no recursion."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

from ..geometry.shapes import expands_to
from .devices import working_on
from .modes import set_grad_enabled
from .nodes import AccumulateGrad, Edge, Node
from .observer import Visit, quiet, watch
from .tensor import Hooks, Tensor


def run_backward(
    roots: Sequence[Edge],
    grads: Sequence[Tensor],
    *,
    retain_graph: bool,
    create_graph: bool,
    inputs: Sequence[Edge] | None = None,
    accumulate: bool = True,
) -> list[Tensor | None]:
    """Send gradients down from the roots, and return those that reach the `inputs`.

    With inputs, only the nodes that lead to one of them run.
    """
    call = watch.call if watch.call and watch.call.family == "backward" else None
    backward = _Pass(roots, inputs, accumulate, keep_visits=call is not None)
    outer, watch.call = watch.call, None  # A gradient's elements have no sources worth keeping.
    try:
        with quiet(), set_grad_enabled(create_graph):
            backward.run(roots, grads, retain_graph)
    finally:
        watch.call = outer
    if call is not None:
        call.graph = backward.visits()
    return [backward.captured.get(edge) for edge in inputs or ()]


class _Pass:
    def __init__(
        self,
        roots: Sequence[Edge],
        inputs: Sequence[Edge] | None,
        accumulate: bool,
        keep_visits: bool,
    ) -> None:
        self.accumulate = accumulate
        self.inputs = set(inputs or ())
        self.captured: dict[Edge, Tensor | None] = {}
        self.arrived: dict[Node, list[Tensor | None]] = {}
        self.visited: dict[Node, Tensor | None] | None = {} if keep_visits else None
        self.feeders = _find_feeders(roots)
        self.needed = set(self.feeders) if inputs is None else self._leading_to(inputs)

    def _leading_to(self, inputs: Sequence[Edge]) -> set[Node]:
        found = {edge.node for edge in inputs if edge.node in self.feeders and edge.node}
        pending = list(found)
        while pending:
            for feeder in self.feeders[pending.pop()]:
                if feeder not in found:
                    found.add(feeder)
                    pending.append(feeder)
        return found

    def run(self, roots: Sequence[Edge], grads: Sequence[Tensor], retain_graph: bool) -> None:
        for edge, grad in zip(roots, grads, strict=True):
            self._deliver(edge, grad)
        # A node is ready once all that feed it have run. The most recent ready node goes first.
        waiting = {node: len(feeders) for node, feeders in self.feeders.items()}
        numbers = {node: number for number, node in enumerate(self.feeders)}
        ready: list[tuple[float, int, Node]] = []
        for node in self.feeders:
            if not waiting[node] and node in self.needed:
                heappush(ready, (-node._serial, numbers[node], node))
        while ready:
            node = heappop(ready)[-1]
            for edge, passed in zip(node._edges, self._visit(node, retain_graph), strict=True):
                if edge.node is None or edge.node not in self.needed:
                    continue
                self._deliver(edge, passed, node)
                waiting[edge.node] -= 1
                if not waiting[edge.node]:
                    heappush(ready, (-edge.node._serial, numbers[edge.node], edge.node))

    def _deliver(self, edge: Edge, grad: Tensor | None, sender: Node | None = None) -> None:
        """Gradients that reach one tensor along several paths add up."""
        if edge.node is None or grad is None:
            return
        grad = _fitted(grad, edge, sender)
        slots = self.arrived.setdefault(edge.node, [None] * len(edge.node._outputs))
        earlier = slots[edge.output]
        with working_on(grad.device):
            slots[edge.output] = grad if earlier is None else earlier + grad

    def _visit(self, node: Node, retain_graph: bool) -> Sequence[Tensor | None]:
        grads = self.arrived.pop(node, None) or [None] * len(node._outputs)
        for place, grad in enumerate(grads):
            if grad is not None:
                with working_on(grad.device):
                    grads[place] = self._show_to_tensor(node, place, grad)
            if Edge(node, place) in self.inputs:
                self.captured[Edge(node, place)] = grads[place]
        if self.visited is not None:
            self.visited[node] = next((grad for grad in grads if grad is not None), None)

        wanted = [edge.node in self.needed for edge in node._edges]
        if not (self.accumulate if isinstance(node, AccumulateGrad) else any(wanted)):
            return [None] * len(wanted)
        for hook in list(node._pre_hooks.values()):
            grads = list(hook(tuple(grads)) or grads)
        with working_on(node._outputs[0].device):
            passed = node._apply(grads, wanted)
        for hook in list(node._post_hooks.values()):
            fitted = [
                None if grad is None else _fitted(grad, edge, node)
                for grad, edge in zip(passed, node._edges, strict=True)
            ]
            passed = list(hook(tuple(fitted), tuple(grads)) or fitted)
        if not retain_graph:
            node._free()
        return passed

    def _show_to_tensor(self, node: Node, place: int, grad: Tensor) -> Tensor:
        """Run a tensor's hooks, and keep its gradient if it asked for that."""
        if isinstance(node, AccumulateGrad):
            return _run_hooks(node.variable._hooks, grad)
        grad = _run_hooks(node._tensor_hooks.get(place), grad)
        tensor = node._outputs[place].tensor()
        if tensor is not None and tensor._retains_grad and tensor._grad_fn is node:
            tensor._grad = grad.clone() if tensor._grad is None else tensor._grad + grad
        return grad

    def visits(self) -> list[Visit]:
        visited = self.visited or {}
        places = {node: place for place, node in enumerate(visited)}
        return [
            Visit(
                name=type(node).__name__,
                tensor=node._outputs[0].tensor(),
                shape=node._outputs[0].shape if grad is None else grad._layout.shape,
                next=tuple(places[e.node] for e in node._edges if e.node in places and e.node),
                gradient=grad,
                node=node,
            )
            for node, grad in visited.items()
        ]


def _find_feeders(roots: Iterable[Edge]) -> dict[Node, list[Node]]:
    """Every node below the roots, with the nodes that pass it a gradient."""
    feeders: dict[Node, list[Node]] = {edge.node: [] for edge in roots if edge.node}
    pending = list(feeders)
    while pending:
        node = pending.pop()
        for below, _output in node._edges:
            if below is None:
                continue
            if below not in feeders:
                pending.append(below)
            feeders.setdefault(below, []).append(node)
    return feeders


def _fitted(grad: Tensor, edge: Edge, sender: Node | None) -> Tensor:
    """A gradient has its tensor's shape, dtype and device: what was broadcast is summed."""
    assert edge.node is not None
    shape, dtype, _tensor, device = edge.node._outputs[edge.output]
    if grad._layout.shape != shape:
        if not expands_to(shape, grad.shape):
            assert sender is not None
            raise RuntimeError(
                f"Function {sender.name()} returned an invalid gradient at index "
                f"{sender._edges.index(edge)} - got {list(grad.shape)} but expected shape "
                f"compatible with {list(shape)}"
            )
        grad = grad.sum_to_size(shape)
    if grad.dtype.is_complex and not dtype.is_complex:
        grad = grad.real
    return grad if grad.dtype is dtype and grad.device is device else grad.to(device, dtype)


def _run_hooks(hooks: Hooks | None, grad: Tensor) -> Tensor:
    for hook in list(hooks.values()) if hooks else ():
        changed = hook(grad)
        if changed is None:
            continue
        name = getattr(hook, "__name__", "<unknown>")
        if not isinstance(changed, Tensor):
            raise TypeError(f"expected Variable, but hook returned '{type(changed).__name__}'")
        if changed.dtype is not grad.dtype:
            raise RuntimeError(
                f"hook '{name}' has changed the type of value (was torch."
                f"{grad.dtype.scalar_name}Tensor got torch.{changed.dtype.scalar_name}Tensor)"
            )
        if changed.shape != grad.shape:
            raise RuntimeError(f"hook '{name}' has changed the size of value")
        grad = changed
    return grad
