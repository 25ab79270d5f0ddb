"""How any elementwise operation runs: promote, broadcast, apply a kernel, attach a gradient."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import Any, NamedTuple

from ..._core import (
    DType,
    Layout,
    Number,
    Refusal,
    Tensor,
    also_save,
    broadcast_shapes,
    build,
    derive,
    dtypes,
    elementwise_strides,
    filled,
    is_inexact,
    known_values,
    note_broadcast_sources,
    preserved_strides,
    result_type,
    stream_values,
    track,
    tracking,
)
from ..._scalars import integers
from ...geometry.layout import SCALAR, remembered

Scalar = Callable[..., Any]
"""A function from one element of each operand to one element of the result."""

Formula = Callable[..., Tensor]
"""A gradient, worked out from `grad` alone unless it is a `Saving`."""

X, Y, Z, RESULT = 0, 1, 2, -1
"""What a formula can ask autograd to save: the first, second or third operand, or the result."""


class Saving:
    """A formula that reads saved tensors. It is given `grad`, and then those, in this order."""

    def __init__(self, saved: Sequence[int], formula: Formula) -> None:
        self.saved = saved
        self.formula = formula

    def __call__(self, grad: Tensor, *saved: Tensor | None) -> Tensor:
        return self.formula(grad, *saved)


def saves(*saved: int) -> Callable[[Formula], Saving]:
    """`Saving`, as a decorator."""
    return lambda formula: Saving(saved, formula)


class Rejected(NamedTuple):
    """Stands in a kernel for a kind of dtype that PyTorch turns down with a message of its own."""

    message: str
    error: type[Exception] = RuntimeError


class Kernel(NamedTuple):
    """What an operation does to one element, for each kind of dtype that it takes."""

    label: str
    """How PyTorch names the kernel when it meets a dtype that is missing here."""
    floats: Scalar | Rejected | None = None
    complexes: Scalar | Rejected | None = None
    integers: Scalar | Rejected | None = None
    bools: Scalar | Rejected | None = None
    in_bulk: Callable[..., list[Any]] | None = None
    """The same for all the elements at once, which spares a Python call for each."""

    def scalar_for(self, dtype: DType) -> Scalar:
        if dtype.is_floating_point:
            scalar = self.floats
        elif dtype.is_complex:
            scalar = self.complexes
        else:
            scalar = self.integers if dtype.is_integer else self.bools
        if scalar is None:
            raise not_implemented(self.label, dtype)
        if isinstance(scalar, Rejected):
            raise scalar.error(scalar.message)
        return scalar


def on_all(scalar: Scalar) -> Kernel:
    """A kernel that is the same for every dtype."""
    return Kernel("", scalar, scalar, scalar, scalar)


def on_reals(label: str, scalar: Scalar, complexes: Scalar | Rejected | None = None) -> Kernel:
    """A kernel that is the same for floats, integers and bools."""
    return Kernel(label, scalar, complexes, scalar, scalar)


def not_implemented(label: str, dtype: DType) -> NotImplementedError:
    """PyTorch's error for a dtype that one of its loops was not built for."""
    return NotImplementedError(f"\"{label}\" not implemented for '{dtype.scalar_name}'")


def check_floating(label: str, input: Tensor) -> None:
    if not input.dtype.is_floating_point:
        raise not_implemented(label, input.dtype)


def check_inexact(name: str, tensor: Tensor, *, allow_half: bool = False) -> None:
    dtype = tensor.dtype
    if not is_inexact(dtype):
        raise RuntimeError(
            f"{name}: Expected a floating point or complex tensor as input. Got {dtype.scalar_name}"
        )
    if not allow_half and dtype in (dtypes.float16, dtypes.bfloat16):
        raise RuntimeError(f"{name}: Low precision dtypes not supported. Got {dtype.scalar_name}")


def float_type(*operands: Tensor | Number) -> DType:
    """The dtype of a result that need not be whole: integers and bools give the default float."""
    dtype = result_type(*operands)
    return dtype if is_inexact(dtype) else dtypes.get_default_dtype()


def working_type(dtype: DType) -> DType:
    """The dtype that PyTorch calculates in: the 16-bit floats borrow float32."""
    return dtypes.float32 if dtype in (dtypes.float16, dtypes.bfloat16) else dtype


def compute(
    kernel: Kernel,
    operands: Sequence[Tensor | Number],
    dtype: DType,
    result_dtype: DType | None = None,
    strides: Sequence[int] | None = None,
) -> Tensor:
    """Apply a kernel to the operands, broadcast together and read as `dtype`.

    Unless `strides` are given, the result's dims lie in memory in the order of the operands'.
    """
    shape, usual_strides = _result_layout(*[layout_as(operand, dtype) for operand in operands])
    scalar = kernel.scalar_for(dtype)
    strides = usual_strides if strides is None else strides

    def arithmetic() -> Iterable[Any]:
        columns = [stream_values(operand, shape, dtype) for operand in operands]
        if kernel.in_bulk and prod(shape) <= dtypes.BATCH:
            return kernel.in_bulk(*columns)
        return map(scalar, *columns)

    if dtype.is_integer and scalar in integers.DIVISIONS and 0 not in shape:
        # The error belongs to this call, however long the arithmetic is put off.
        divisor = operands[1]
        if 0 in dtype.cast_all(known_values(divisor) if isinstance(divisor, Tensor) else [divisor]):
            scalar(1, 0)
    result = derive(arithmetic, shape, result_dtype or dtype, strides, reads=operands)
    note_broadcast_sources(result, operands)
    return result


@remembered
def _result_layout(*layouts: Layout) -> tuple[tuple[int, ...], tuple[int, ...]]:
    shape = broadcast_shapes(*[layout.shape for layout in layouts])
    return shape, elementwise_strides(shape, layouts)


def layout_as(operand: Tensor | Number, dtype: DType) -> Layout:
    """The layout that an operand has once it is cast to `dtype`, which closes its gaps."""
    if not isinstance(operand, Tensor):
        return SCALAR
    layout = operand._layout
    return layout if operand._dtype is dtype else Layout(layout.shape, preserved_strides(layout))


def strides_like(input: Tensor) -> tuple[int, ...]:
    """A few operations start from `empty_like`, which also keeps the strides of size-1 dims."""
    return preserved_strides(input._layout)


def as_tensor(operand: Tensor | Number, dtype: DType) -> Tensor:
    """An operand as a tensor of `dtype`. A number becomes a 0-d tensor."""
    return operand.to(dtype) if isinstance(operand, Tensor) else build([operand], (), dtype)


def differentiate(
    result: Tensor,
    node: str,
    operands: Sequence[Tensor | Number | None],
    formulas: Sequence[Formula],
) -> Tensor:
    """Give `result` the grad_fn `node`, with one formula for each operand."""
    if not tracking(*operands) or not is_inexact(result.dtype):
        return result
    known = (*operands, result)
    dtype = result.dtype
    if node in _UNCONVERTED:
        formulas = _unless_unconverted(node, operands, formulas)

    def edge(operand: Tensor | Number | None, formula: Formula) -> Any:
        if not isinstance(operand, Tensor) or not isinstance(formula, Saving):
            return (operand, formula)
        needed = [known[place] for place in formula.saved]

        def gradient(grad: Tensor) -> Tensor:
            return formula.formula(grad, *(_in_formula(value, dtype) for value in needed))

        return (operand, gradient, *(value for value in needed if isinstance(value, Tensor)))

    result = track(result, node, *map(edge, operands, formulas))
    # An input is saved only if a gradient that reads it is wanted, but the result always is.
    for operand, formula in zip(operands, formulas, strict=False):
        if isinstance(operand, Tensor) and RESULT in getattr(formula, "saved", ()):
            also_save(result, None if operand.requires_grad else result)
    if node in ("MulBackward0", "DivBackward0") and result._grad_fn is not None:
        result._grad_fn._saves_always = True
    return result


_WHOLE = tuple(dtype for dtype in dtypes.ALL if not is_inexact(dtype))
_UNCONVERTED = {
    "Atan2Backward0": (None, (dtypes.bool_, dtypes.uint8)),
    "LogaddexpBackward0": (None, (dtypes.bool_,)),
    "Logaddexp2Backward0": (None, (dtypes.bool_,)),
    "PowBackward1": (1, (dtypes.bool_,)),
    "LdexpBackward0": (1, _WHOLE),
    "AddcdivBackward0": (2, _WHOLE),
}
"""Gradients that PyTorch works out in an operand's own dtype: which operand, if not any, and the
dtypes in which they then fail or wrap round."""


def _unless_unconverted(
    node: str, operands: Sequence[Tensor | Number | None], formulas: Sequence[Formula]
) -> Sequence[Formula]:
    place, unfit = _UNCONVERTED[node]
    for operand in operands if place is None else [operands[place]]:
        if isinstance(operand, Tensor) and operand.dtype in unfit:
            return [missing(f"{node} with an operand of {operand.dtype}", Refusal)] * len(formulas)
    return formulas


def _in_formula(value: Tensor | Number | None, dtype: DType) -> Tensor | None:
    """Formulas see tensors only, and none narrower than the result."""
    if isinstance(value, Tensor):
        return value if value.dtype is dtype or value.dtype.is_complex else value.to(dtype)
    return None if value is None else as_tensor(value, working_type(dtype))


def conj(tensor: Tensor) -> Tensor:
    """A complex gradient is multiplied by the conjugate of the derivative."""
    return tensor.conj_physical() if tensor.dtype.is_complex else tensor


def unchanged(grad: Tensor) -> Tensor:
    """The formula of an operand that is simply added."""
    return grad


def flat(grad: Tensor) -> Tensor:
    """The formula of an operand that is overwritten, or of a staircase such as `floor`."""
    return filled(0, grad.shape, grad.dtype)


def missing(message: str, error: type[BaseException] = NotImplementedError) -> Formula:
    """The formula of an operand that PyTorch cannot differentiate by."""

    def formula(grad: Tensor) -> Tensor:
        raise error(message)

    return formula


def refuse_tracked_store(result: Tensor, target: Tensor, in_place: bool) -> None:
    """For the few rare operations whose in-place form has an autograd rule of its own."""
    if in_place and tracking(target):
        raise Refusal("Autograd through the in-place form of this operation")


def no_derivative(name: str) -> Formula:
    """The formula under the grad_fn that PyTorch calls `NotImplemented`."""
    return missing(f"derivative for aten::{name} is not implemented", RuntimeError)
