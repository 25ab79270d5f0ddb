"""Make a formula of several operations one node of the autograd graph, as it is in PyTorch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ..._core import (
    MemoryFormat,
    Tensor,
    also_save,
    copy_of,
    dtypes,
    format_strides,
    is_grad_enabled,
    note_broadcast_sources,
    tensors_in,
    track,
    without_values,
)
from .gradients import gradients_of

Result = TypeVar("Result", Tensor, tuple[Tensor, ...])


def _stand_in(operand: Tensor, widen: bool) -> Tensor:
    """The operand under another name, so that its gradient counts this one use alone."""
    alias = operand._alias()
    note_broadcast_sources(alias, (operand,))
    track(alias, "AliasBackward0", (operand, lambda grad: grad))
    return alias.float() if widen and operand.dtype.is_floating_point else alias


def fused(
    grad_fn: str,
    formula: Callable[..., Result],
    *operands: Tensor | None,
    layout: MemoryFormat | Sequence[int] | None = None,
    saves: Sequence[Tensor | None] | None = None,
) -> Result:
    """`formula(*operands)`, under one `grad_fn`. The formula's own graph gives the gradients.

    `layout` is the memory format or the strides of the result, if not those that the formula gives.
    `saves` is what PyTorch keeps for the backward pass, in its order, if not all the operands.
    """
    floats = {t.dtype for t in tensors_in(operands) if t.dtype.is_floating_point}
    # Half-precision kernels work in float32, and round once at the end.
    half = floats.pop() if floats in ({dtypes.float16}, {dtypes.bfloat16}) else None
    inputs = [None if operand is None else _stand_in(operand, bool(half)) for operand in operands]
    computed = formula(*inputs)
    inner = tensors_in(computed)
    results = tuple(
        copy_of(
            output,
            half if half and output.dtype is dtypes.float32 else output.dtype,
            layout if isinstance(layout, Sequence) else format_strides(output._layout, layout),
        )
        for output in inner
    )

    def gradient_of(input: Tensor | None) -> Callable[..., Any]:
        def gradient(*grads: Tensor) -> Any:
            used = [
                (out, g.to(out.dtype))
                for out, g in zip(inner, grads, strict=True)
                if out.requires_grad
            ]
            if input is None or not used:
                return None
            outputs, seeds = zip(*used, strict=True)
            if all(seed._storage.absence for seed in seeds) and not is_grad_enabled():
                # Only the shape can come of it, and that is known.
                return without_values(input.shape, input.dtype, reads=seeds)
            found = gradients_of(
                outputs, input, seeds, True, is_grad_enabled(), materialize_grads=True
            )
            return found[0]

        return gradient

    pairs = zip(operands, inputs, strict=True)
    track(results, grad_fn, *((operand, gradient_of(input)) for operand, input in pairs))
    also_save(results[0], *(operands if saves is None else saves))
    return results[0] if isinstance(computed, Tensor) else results
