"""Watches a backward pass go through PyTorch's autograd graph."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import torch

from tensor_tutor.tutor.trace.backward import Gradient, Visit
from tensor_tutor.tutor.trace.snapshot import Snapshots

_MOST_GRADIENTS = 64


class GraphWatch:
    """Hooks every node that a pass from `roots` could reach, until `close`."""

    def __init__(self, roots: Iterable[torch.Tensor], snapshots: Snapshots) -> None:
        self._snapshots = snapshots
        self._reached: dict[Any, Gradient | None] = {}
        pending = [
            torch.autograd.graph.get_gradient_edge(root).node
            for root in roots
            if root.requires_grad
        ]
        # PyTorch keeps a node's Python object only while someone else holds it.
        self._nodes = set(pending)
        while pending:
            node = pending.pop()
            following = set(_following(node)) - self._nodes
            self._nodes |= following
            pending += following
        with ExitStack() as hooks:
            for node in self._nodes:
                hooks.enter_context(node.register_prehook(partial(self._reach, node)))
            self._hooks = hooks.pop_all()

    def _reach(self, node: Any, gradients: Sequence[torch.Tensor | None]) -> None:
        gradient = gradients[0] if gradients and len(self._reached) < _MOST_GRADIENTS else None
        # Read now, because a leaf may take the gradient itself as its `.grad`.
        self._reached[node] = None
        if gradient is not None and self._snapshots.has_strides(gradient):
            self._reached[node] = Gradient(tuple(gradient.shape), self._snapshots.values(gradient))

    def close(self) -> None:
        self._hooks.close()

    def visits(self, known: Iterable[torch.Tensor]) -> list[Visit]:
        """The nodes in the order that they ran. `known` holds tensors that they may have made."""
        made = {tensor.grad_fn: tensor for tensor in known if tensor.output_nr == 0}
        places = {node: place for place, node in enumerate(self._reached)}
        return [
            Visit(
                name=type(node).__name__,
                tensor=getattr(node, "variable", made.get(node)),
                shape=tuple(node._input_metadata[0].shape),
                next=tuple(places[after] for after in _following(node) if after in places),
                gradient=gradient,
                node=node,
            )
            for node, gradient in self._reached.items()
        ]


def _following(node: Any) -> list[Any]:
    return [after for after, _input in node.next_functions if after is not None]
