"""Pictures of small layers, cell by cell.

A layer is many operations in one step, so the trace's sources say little about it. Each picture
here does the layer's arithmetic again from the recorded values, and draws its links only if that
gives the recorded result. Storage is left out, to make room for the weights.
"""

from tensor_tutor.tutor.explain.layer_rules import NORMS, sliding_of
from tensor_tutor.tutor.trace.model import Step

from ...body import is_shown_whole
from . import attention, embedding, linear, normalise, window

PICTURES = {
    "linear": linear.draw,
    "window": window.draw,
    "embedding": embedding.draw,
    "normalise": normalise.draw,
    "attention": attention.draw,
}

_BY_OP = {
    "linear": "linear",
    "embedding": "embedding",
    "scaled_dot_product_attention": "attention",
    "multi_head_attention_forward": "attention",
    **dict.fromkeys(NORMS, "normalise"),
}


def kind_of(step: Step) -> str | None:
    """None for any other step, and for a layer too large to be drawn whole."""
    kind = _BY_OP.get(step.op)
    if kind is None and (sliding := sliding_of(step)) and len(sliding.sizes) < 3:
        kind = "window"
    tensors = (*step.inputs, *step.outputs)
    return kind if kind and all(t.computed and is_shown_whole(t.shape) for t in tensors) else None
