"""Views of complex tensors: their two parts, and the conjugate, which only sets a flag."""

from __future__ import annotations

from typing import Any

from ..._core import (
    Layout,
    Refusal,
    Tensor,
    as_view,
    dtypes,
    note_sources,
    operation,
    track,
    view_of,
)
from ..._core.registry import add_setter
from .copies import clone
from .views import select, transpose_matrices


def _pairs(input: Tensor) -> Tensor:
    """The stored real and imaginary parts, along a new last dim."""
    shape, strides, offset = input._layout
    result = input._alias(Layout((*shape, 2), (*(2 * step for step in strides), 1), 2 * offset))
    result._dtype = input.dtype.to_real()
    note_sources(as_view(result, input), (input,), lambda element: [(0, element // 2)])
    return track(result, "ViewAsRealBackward0", (input, _from_pairs))


def _from_pairs(grad: Tensor) -> Tensor:
    return view_as_complex(grad.contiguous().clone())


@operation("view", method=False)
def view_as_real(input: Tensor) -> Tensor:
    """Shows each complex number as a pair of floats."""
    if not input.dtype.is_complex:
        raise RuntimeError("view_as_real is only supported for complex tensors")
    if input._conjugated:
        raise RuntimeError(
            "view_as_real doesn't work on unresolved conjugated tensors.  To resolve the conjugate "
            "tensor so you can view it as real, use self.resolve_conj(); however, be warned that "
            "the resulting tensor will NOT alias the original."
        )
    return _pairs(input)


@operation("view", method=False)
def view_as_complex(input: Tensor) -> Tensor:
    """Shows each pair of floats along the last dim as a complex number."""
    if input.dtype is dtypes.float16:
        raise Refusal("torch.complex32")
    if input.dtype not in (dtypes.float32, dtypes.float64):
        raise RuntimeError(
            "view_as_complex is only supported for half, float and double tensors, but got a "
            f"tensor of scalar type: {input.dtype.scalar_name}"
        )
    if input._conjugated:
        raise Refusal("view_as_complex of a negated view")
    shape, strides, offset = input._layout
    if not shape:
        raise RuntimeError("Input tensor must have one or more dimensions")
    if shape[-1] != 2:
        raise RuntimeError("Tensor must have a last dimension of size 2")
    if strides[-1] != 1:
        raise RuntimeError("Tensor must have a last dimension with stride 1")
    if any(step % 2 and size != 1 for size, step in input._layout.steps()[:-1]):
        raise RuntimeError("Tensor must have a stride divisible by 2 for all but last dimension")
    if offset % 2:
        raise RuntimeError("Tensor must have a storage_offset divisible by 2")
    result = input._alias(Layout(shape[:-1], tuple(s // 2 for s in strides[:-1]), offset // 2))
    result._dtype = input.dtype.to_complex()
    note_sources(as_view(result, input), (input,), lambda at: [(0, 2 * at), (0, 2 * at + 1)])
    return track(result, "ViewAsComplexBackward0", (input, lambda g: _pairs(resolve_conj(g))))


def _flag_flipped(input: Tensor, node: str) -> Tensor:
    result = view_of(input, lambda layout: layout)
    result._conjugated = not input._conjugated
    return track(result, node, (input, conj if input.dtype.is_complex else lambda grad: -grad))


@operation("view")
def conj(input: Tensor) -> Tensor:
    """The complex conjugate, as a view that flips the sign whenever it is read."""
    return _flag_flipped(input, "ConjBackward0") if input.dtype.is_complex else input


@operation("view", attribute=True, function=True)
def real(input: Tensor) -> Tensor:
    """The real parts."""
    if not input.dtype.is_complex:
        return input
    return select(_pairs(conj(input) if input._conjugated else input), -1, 0)


@operation("view", attribute=True, function=True)
def imag(input: Tensor) -> Tensor:
    """The imaginary parts."""
    if not input.dtype.is_complex:
        raise RuntimeError("imag is not implemented for tensors with non-complex dtypes.")
    if input._conjugated:
        return select(_flag_flipped(_pairs(conj(input)), "NegViewBackward0"), -1, 1)
    return select(_pairs(input), -1, 1)


def _set_real(self: Tensor, value: Any) -> None:
    real(self).copy_(value)


def _set_imag(self: Tensor, value: Any) -> None:
    imag(self).copy_(value)


add_setter("real", _set_real)
add_setter("imag", _set_imag)


@operation(None)
def is_conj(input: Tensor) -> bool:
    """Whether this is a view that conjugates what it reads."""
    return input._conjugated and input.dtype.is_complex


@operation(None)
def is_neg(input: Tensor) -> bool:
    """Whether this is a view that negates what it reads."""
    return input._conjugated and not input.dtype.is_complex


@operation("copy")
def resolve_conj(input: Tensor) -> Tensor:
    """Copies a conjugate view, so that the values are really stored; else the tensor itself."""
    return clone(input) if is_conj(input) else input


@operation("copy")
def resolve_neg(input: Tensor) -> Tensor:
    """Copies a negated view, so that the values are really stored; else the tensor itself."""
    return clone(input) if is_neg(input) else input


@operation("view")
def adjoint(input: Tensor) -> Tensor:
    """Swaps the last two dims, and conjugates."""
    return conj(transpose_matrices(input, "adjoint()"))


@operation("view", name="mH", attribute=True)
def matrix_adjoint(input: Tensor) -> Tensor:
    """Swaps the last two dims, and conjugates."""
    return conj(transpose_matrices(input, "mH"))


@operation("view", name="H", attribute=True)
def hermitian(input: Tensor) -> Tensor:
    """Transposes and conjugates a matrix."""
    if input.ndim not in (0, 2):
        advice = " For batches of matrices, consider using tensor.mH" if input.ndim > 2 else ""
        raise RuntimeError(
            f"tensor.H is only supported on matrices (2-D tensors). Got {input.ndim}-D tensor."
            + advice
        )
    return conj(transpose_matrices(input, "H"))
