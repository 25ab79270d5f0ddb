"""The graph that a backward pass went through, and the gradients that it left."""

from collections.abc import Sequence
from typing import NamedTuple

from .snapshot import Data, Snapshots, Tensor, Value

_MOST_NODES = 64


class Gradient(NamedTuple):
    """As much of a gradient as is drawn."""

    shape: tuple[int, ...]
    values: list[Value]


class Visit(NamedTuple):
    """A node that a backward pass went through."""

    name: str
    tensor: Tensor | None
    """The leaf, or the tensor that the node made, if it is still alive."""
    shape: tuple[int, ...]
    next: tuple[int, ...]
    gradient: Tensor | Gradient | None
    node: object
    """The `grad_fn` itself, which finds the label of a tensor that has died."""


def stored_gradient(visit: Visit) -> Tensor | None:
    tensor = visit.tensor
    # Asking any other tensor for its `.grad` prints a warning.
    if tensor is None or not (tensor.is_leaf or tensor.retains_grad):
        return None
    return tensor.grad


def graph_nodes(snapshots: Snapshots, graph: Sequence[Visit], labels: Sequence[str]) -> list[Data]:
    """A `GraphNode` for each of the visits nearest the root."""
    nodes = []
    for visit, label in zip(graph[:_MOST_NODES], labels, strict=False):
        stored, gradient = stored_gradient(visit), visit.gradient
        fits = gradient is not None and tuple(gradient.shape) == tuple(visit.shape)
        if fits and not isinstance(gradient, Gradient):
            gradient = Gradient(visit.shape, snapshots.values(gradient))
        nodes.append(
            {
                "name": visit.name,
                "label": label,
                "shape": list(visit.shape),
                "next": [place for place in visit.next if place < _MOST_NODES],
                "gradient": gradient.values if gradient is not None and fits else None,
                "stored": None if stored is None else snapshots.values(stored),
            }
        )
    return nodes
