"""The in-place and `out=` forms of an operation, derived from its plain form."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

from .. import _limits as limits
from .._limits import check_work
from ..geometry.layout import Layout
from ..geometry.shapes import Shape
from ..geometry.strides import broadcast_strides, memory_order, preserved_strides
from .graph import adopt_history, tracking
from .nodes import edge_to
from .observer import note_broadcast_sources, note_write
from .postponing import has_values, too_large
from .promotion import can_cast
from .results import NamedResult, copy_of, named_result
from .storage import Storage, gather, scatter
from .tensor import Tensor, tensors_in
from .writes import (
    check_no_internal_overlap,
    check_no_overlap,
    check_no_partial_overlap,
    check_writable,
    overwrite,
)

Compute = Callable[[dict[str, Any]], Any]

CheckStore = Callable[[Tensor, Tensor, bool], None]
"""An operation's own rule for storing a result in a target, told whether that is in place."""


def run_in_place(
    compute: Compute, arguments: dict[str, Any], family: str | None, check: CheckStore | None = None
) -> Tensor:
    """Compute as usual, then store the result in the first argument."""
    first = next(iter(arguments))
    target: Tensor = arguments[first]
    others = tensors_in(list(arguments.values())[1:])
    check_writable(target, *others)
    check_no_internal_overlap(target)
    for other in others:
        check_no_partial_overlap(target, other)

    tracked = tracking(target, *others)
    result: Tensor = compute({**arguments, first: _old_self(target)} if tracked else arguments)
    if result._layout.shape != target._layout.shape:
        if family == "matmul":
            raise RuntimeError(
                f"Bad in-place call: input tensor size {list(target.shape)} and output tensor "
                f"size {list(result.shape)} should match"
            )
        raise RuntimeError(
            f"output with shape {list(target.shape)} doesn't match the broadcast shape "
            f"{list(result.shape)}"
        )
    if check:
        check(result, target, True)
    _check_cast(result, target)
    if family == "elementwise" and order_matters(target, others):
        old = edge_to(target)
        run_element_by_element(compute, arguments, target)
        note_broadcast_sources(target, (result,))
        if tracked:
            adopt_history(target, old, result)
        return target
    return overwrite(target, result)


def _old_self(target: Tensor) -> Tensor:
    """A copy that stands in the target's place in the graph, for formulas to read later."""
    old = copy_of(target, target.dtype, preserved_strides(target._layout))
    old._grad_fn, old.output_nr = edge_to(target)
    return old


def _check_cast(result: Tensor, target: Tensor) -> None:
    if not can_cast(result.dtype, target.dtype):
        raise RuntimeError(
            f"result type {result.dtype.scalar_name} can't be cast to the desired output type "
            f"{target.dtype.scalar_name}"
        )


def order_matters(target: Tensor, operands: list[Tensor]) -> bool:
    """Whether a write could change an element that has yet to be read."""
    layout = target._layout
    sharing = [operand for operand in operands if operand._storage is target._storage]
    if target._storage.absence or (sharing and not has_values(*operands)):
        return False
    if not layout.is_contiguous() and layout.may_overlap():
        return has_values(*operands)
    for operand in sharing:
        if operand.dtype is not target.dtype:
            continue
        read = operand._layout.expand(layout.shape)
        if read == layout or read.offset >= layout.extent or layout.offset >= read.extent:
            continue
        if _share_a_slot(layout, operand._layout) and read.slots() != layout.slots():
            return True
    return False


def _share_a_slot(first: Layout, second: Layout) -> bool:
    """Paint the slots of one layout, and look for paint under the other."""
    canvas = memoryview(bytearray(max(first.extent, second.extent)))
    scatter(canvas, first, 1, b"\1" * first.numel)
    return 1 in bytes(gather(canvas, second, 1))


def run_element_by_element(compute: Compute, arguments: dict[str, Any], target: Tensor) -> None:
    """Walk in memory order as PyTorch's loop does, so later elements see earlier writes."""
    check_work(target.numel() * 300, "A write to memory that overlaps its own input")
    shape = target._layout.shape
    tensors = {name: value for name, value in arguments.items() if isinstance(value, Tensor)}
    strides = {name: broadcast_strides(t._layout, shape) for name, t in tensors.items()}
    slowest_first = memory_order(shape, [target._layout.strides, *strides.values()])[::-1]
    slots = {
        name: Layout(shape, strides[name], tensor._layout.offset).permute(slowest_first).slots()
        for name, tensor in tensors.items()
    }
    for place, slot in enumerate(target._layout.permute(slowest_first).slots()):
        # Each element keeps its tensor's dims, which type promotion depends on.
        elements = {
            name: tensor._alias(Layout((1,) * tensor.ndim, (1,) * tensor.ndim, slots[name][place]))
            for name, tensor in tensors.items()
        }
        value = compute({**arguments, **elements})._values()
        target._storage.write_slots(
            [slot], target.dtype, target.dtype.encode(target._signed(value))
        )
    note_write(target, target._layout)


def set_layout(tensor: Tensor, layout: Layout) -> None:
    """Give a tensor another layout, and let its storage grow if that needs more room."""
    storage, needed = tensor._storage, layout.extent * tensor.dtype.itemsize
    if needed > storage.nbytes():
        grow(storage, layout.shape, layout.extent, needed)
    tensor._layout = layout


def grow(storage: Storage, shape: Shape, slots: int, nbytes: int) -> None:
    """Resize a storage, which loses its values if it gets too many slots."""
    if slots > limits.MAX_ELEMENTS and storage.resizable and storage.absence is None:
        storage.replace(Storage.waiting(nbytes, None, too_large(shape)))
    storage.resize(nbytes)


def run_with_out(
    name: str,
    compute: Compute,
    arguments: dict[str, Any],
    family: str | None,
    has_dtype: bool,
    check: CheckStore | None = None,
) -> Any:
    """Compute as usual, then store the results in the tensors given as `out`."""
    arguments = dict(arguments)
    out = arguments.pop("out")
    targets, inputs = tensors_in(out), tensors_in(list(arguments.values()))
    # A norm's `dtype` is that of its input, which may be complex though the result is real.
    if has_dtype and isinstance(out, Tensor) and not name.endswith("norm"):
        if arguments.get("dtype") not in (None, out.dtype):
            if family == "create":
                raise RuntimeError(
                    f"dtype {arguments['dtype'].scalar_name} does not match dtype of out parameter "
                    f"({out.dtype.scalar_name})"
                )
            raise RuntimeError(_wrong_dtype(arguments["dtype"].c_name, out))
        arguments["dtype"] = out.dtype
    computed = compute(arguments)
    results = tensors_in(computed)
    if isinstance(out, Tensor) != isinstance(computed, Tensor) or len(targets) != len(results):
        wanted = "Tensor" if isinstance(computed, Tensor) else f"tuple of {len(results)} Tensors"
        raise TypeError(f"{name}(): argument 'out' must be {wanted}, not {type(out).__name__}")
    if tracking(*targets) or (tracking(*inputs) and tracking(*results)):
        raise RuntimeError(
            f"{name}(): functions with out=... arguments don't support automatic "
            "differentiation, but one of the arguments requires grad."
        )
    for target, result in zip(targets, results, strict=True):
        if check:
            check(result, target, False)
        if family in ("elementwise", "join"):
            _check_cast(result, target)
        elif result.dtype is not target.dtype:
            raise RuntimeError(_wrong_dtype(result.dtype.c_name, target))
        check_writable(target)
        check_no_internal_overlap(target)
        for input in inputs if family == "elementwise" else ():
            check_no_partial_overlap(target, input)
        _resize_output(target, result)
        for input in inputs if family in ("gather", "join") else ():
            check_no_overlap(target, input)
        overwrite(target, result._alias() if result._requires_grad else result)
        target._requires_grad = target._requires_grad or result._requires_grad
    if isinstance(computed, NamedResult):
        return named_result(f"{type(computed).__name__}_out", *computed.__match_args__)(targets)
    return out if isinstance(out, Tensor) else tuple(targets)


def _wrong_dtype(expected: str, out: Tensor) -> str:
    return f"Expected out tensor to have dtype {expected}, but got {out.dtype.c_name} instead"


def _resize_output(target: Tensor, result: Tensor) -> None:
    if target.shape == result.shape:
        return
    if target.numel():
        warnings.warn(
            "An output with one or more elements was resized since it had shape "
            f"{list(target.shape)}, which does not match the required output shape "
            f"{list(result.shape)}. This behavior is deprecated, and in a future PyTorch release "
            "outputs will not be resized unless they have zero elements. You can explicitly reuse "
            "an out tensor t by resizing it, inplace, to zero elements with t.resize_(0).",
            stacklevel=2,
        )
    strides = preserved_strides(result._layout)
    set_layout(target, Layout(result._layout.shape, strides, target._layout.offset))
