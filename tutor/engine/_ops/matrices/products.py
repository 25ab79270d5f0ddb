"""Matrix products: each element is one row times one column, summed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from operator import mul
from typing import Any

from ..._core import (
    Refusal,
    Tensor,
    broadcast_shapes,
    derive,
    dtypes,
    note_same_order,
    note_sources,
    operation,
    track,
)
from ..elementwise.mapping import not_implemented

_SHALLOW, _TALL = 6, 32
"""Starting a sum costs as much as several of its terms, which shows in many short sums."""
_SMALL_PRODUCT = 400
_BLAS_DTYPES = (dtypes.float32, dtypes.float64, dtypes.complex64, dtypes.complex128)


def _by_whole_columns(left: list[list[Any]], right: list[list[Any]]) -> list[Any]:
    """The other way to see a product: each column of it is a weighted sum of `left`'s columns."""
    height, width = len(left[0]), len(right)
    product = [0] * (height * width)
    for place, (first, *weights) in enumerate(right):
        totals = [0 + value * first for value in left[0]]  # Adding to 0 turns -0.0 into 0.0.
        for column, weight in zip(left[1:], weights, strict=True):
            totals = [total + value * weight for total, value in zip(totals, column, strict=True)]
        product[place::width] = totals
    return product


def _runs(values: list[Any], length: int, count: int) -> list[list[Any]]:
    if count == 1:
        return [values]
    return [values[n * length : (n + 1) * length] for n in range(count)]


def multiply(left: Tensor, right: Tensor, shape: tuple[int, ...], kernel: str) -> Tensor:
    """Rows of `left` times columns of `right`, batch by batch. A vector is one row or column."""
    if left.dtype is dtypes.bool_:
        raise not_implemented(kernel, dtypes.bool_)
    batches, depth = prod(left.shape[:-2]), left.shape[-1]
    height = left.shape[-2] if left.ndim > 1 else 1
    width = right.shape[-1] if right.ndim > 1 else 1
    by_column = (
        right._layout
        if right.ndim == 1
        else right._layout.transpose(right.ndim - 2, right.ndim - 1)
    )

    def arithmetic() -> list[Any]:
        if 0 < depth <= _SHALLOW and batches == 1 and height >= _TALL:
            values, weights = left._values(), _runs(right._values(by_column), depth, width)
            return _by_whole_columns([values[k::depth] for k in range(depth)], weights)
        rows = _runs(left._values(), depth, batches * height)
        columns = _runs(_runs(right._values(by_column), depth, batches * width), width, batches)
        return [
            sum(map(mul, row, column))
            for number, row in enumerate(rows)
            for column in columns[number // height]
        ]

    work = batches * height * width * depth
    result = derive(arithmetic, shape, left.dtype, reads=(left, right), work=work)

    def sources(element: int) -> Iterable[tuple[int, int]]:
        row, column = divmod(element, width)
        top = row // height * depth
        pairs = (((0, row * depth + k), (1, (top + k) * width + column)) for k in range(depth))
        return (source for pair in pairs for source in pair)

    note_sources(result, (left, right), sources)
    return result


def _edges(left: Tensor, right: Tensor) -> list[Any]:
    return [
        (left, lambda grad: _product_like(left, grad, right.mT.conj()), right),
        (right, lambda grad: _product_like(right, left.mT.conj(), grad), left),
    ]


def _product_like(operand: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """`first @ second`, stored column by column if the matrix that it is the gradient of is."""
    if operand.ndim == 2 and operand._layout.strides == (1, operand.shape[0]):
        return (second.t() @ first.t()).t()
    return first @ second


def _check_inner_sizes(left: Tensor, right: Tensor) -> None:
    if left.shape[1] != right.shape[0]:
        sizes = " and ".join("x".join(map(str, matrix.shape)) for matrix in (left, right))
        raise RuntimeError(f"mat1 and mat2 shapes cannot be multiplied ({sizes})")


def check_scalar_type(expected: Tensor, found: Tensor) -> None:
    if expected.dtype is not found.dtype:
        raise RuntimeError(
            f"expected scalar type {expected.dtype.scalar_name} but found {found.dtype.scalar_name}"
        )


def _check_same_dtype(left: Tensor, right: Tensor) -> None:
    if left.dtype is not right.dtype:
        raise RuntimeError(
            "expected m1 and m2 to have the same dtype, but got: "
            f"{left.dtype.c_name} != {right.dtype.c_name}"
        )


def _reject_mixed_batches(left: Tensor, right: Tensor) -> None:
    """PyTorch has three loops for a batch of products, and each objects in its own words."""
    if not left.numel() or not right.numel():
        raise Refusal("A product of empty batches of two dtypes")
    if prod(left.shape[1:]) * right.shape[2] < _SMALL_PRODUCT:
        if left.dtype is dtypes.bool_:
            raise not_implemented("bmm", left.dtype)
        check_scalar_type(left, right)
    if right.dtype in _BLAS_DTYPES and all(1 in each.stride()[1:] for each in (left, right)):
        check_scalar_type(right, left)
    _check_same_dtype(left, right)


@operation("matmul", out=True)
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    """The product of two matrices, with no broadcasting."""
    for name, matrix in (("self", input), ("mat2", mat2)):
        if matrix.ndim != 2:
            raise RuntimeError(f"{name} must be a matrix")
    _check_inner_sizes(input, mat2)
    _check_same_dtype(input, mat2)
    result = multiply(input, mat2, (input.shape[0], mat2.shape[1]), "addmm_impl_cpu_")
    return track(result, "MmBackward0", *_edges(input, mat2))


@operation("matmul", out=True)
def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    """The products of two equally long batches of matrices, with no broadcasting."""
    for name, batch in (("batch1", input), ("batch2", mat2)):
        if batch.ndim != 3:
            raise RuntimeError(f"{name} must be a 3D tensor")
    batches, height, depth = input.shape
    if mat2.shape[:2] != (batches, depth):
        raise RuntimeError(
            "Expected size for first two dimensions of batch2 tensor to be: "
            f"{[batches, depth]} but got: {list(mat2.shape[:2])}."
        )
    if input.dtype is not mat2.dtype:
        _reject_mixed_batches(input, mat2)
    result = multiply(input, mat2, (batches, height, mat2.shape[2]), "bmm")
    return track(result, "BmmBackward0", *_edges(input, mat2))


def check_mv(added: Tensor | None, mat: Tensor, vec: Tensor) -> None:
    shape = (mat.size(0),) if added is None else added.shape
    dtype = vec.dtype if added is None else added.dtype
    if mat.ndim != 2 or vec.ndim != 1 or len(shape) > 1:
        raise RuntimeError(
            f"vector + matrix @ vector expected, got {len(shape)}, {mat.ndim}, {vec.ndim}"
        )
    rows, columns = mat.shape
    if columns != vec.shape[0] or prod(shape) not in (1, rows):
        raise RuntimeError(
            f"size mismatch, got input ({prod(shape)}), mat ({rows}x{columns}), "
            f"vec ({vec.shape[0]})"
        )
    if not dtype is mat.dtype is vec.dtype:
        raise RuntimeError(
            f"addmv input tensors must have the same dtype, but got {dtype.scalar_name}, "
            f"{mat.dtype.scalar_name}, and {vec.dtype.scalar_name}"
        )


@operation("matmul", out=True)
def mv(input: Tensor, vec: Tensor) -> Tensor:
    """A matrix times a vector."""
    check_mv(None, input, vec)
    return track(
        multiply(input, vec, (input.shape[0],), "addmv_impl_cpu"),
        "MvBackward0",
        (input, lambda grad: outer(grad, vec.conj()), vec),
        (vec, lambda grad: mv(input.t().conj(), grad), input),
    )


def _dot(left: Tensor, right: Tensor) -> Tensor:
    if left.ndim != 1 or right.ndim != 1:
        raise RuntimeError(f"1D tensors expected, but got {left.ndim}D and {right.ndim}D tensors")
    if left.dtype is not right.dtype:
        raise RuntimeError(
            "dot : expected both vectors to have same dtype, but found "
            f"{left.dtype.scalar_name} and {right.dtype.scalar_name}"
        )
    ours, theirs = left.numel(), right.numel()
    if ours != theirs:
        raise RuntimeError(
            f"inconsistent tensor size, expected tensor [{ours}] and src [{theirs}] to have the "
            f"same number of elements, but got {ours} and {theirs} elements respectively"
        )
    return multiply(left, right, (), "dot")


@operation("matmul", out=True)
def dot(input: Tensor, tensor: Tensor) -> Tensor:
    """The sum of the products of two vectors' elements."""
    return track(
        _dot(input, tensor),
        "DotBackward0",
        (input, lambda grad: grad * tensor.conj(), tensor),
        (tensor, lambda grad: grad * input.conj(), input),
    )


@operation("matmul", out=True)
def vdot(input: Tensor, other: Tensor) -> Tensor:
    """Like `dot`, with the first vector conjugated."""
    return track(
        _dot(input.conj(), other),
        "VdotBackward0",
        (input, lambda grad: grad.conj() * other, other),
        (other, lambda grad: grad * input, input),
    )


def check_vectors(operation_name: str, **vectors: Tensor) -> None:
    for name, vector in vectors.items():
        if vector.ndim != 1:
            raise RuntimeError(
                f"{operation_name}: Expected 1-D argument {name}, but got {vector.ndim}-D"
            )


@operation("matmul", aliases=("ger",), out=True)
def outer(input: Tensor, vec2: Tensor) -> Tensor:
    """The table of every element of one vector times every element of another."""
    check_vectors("outer", self=input, vec2=vec2)
    return input.reshape(input.numel(), 1) * vec2


def unsafe_view(fresh: Tensor, shape: Sequence[int], name: str = "UnsafeViewBackward0") -> Tensor:
    """Reshape a result that nobody else holds, so that it does not count as a view."""
    result = Tensor._make(fresh._storage, fresh.view(tuple(shape))._layout, fresh.dtype)
    note_same_order(result, fresh)
    old_shape = fresh.shape
    return track(result, name, (fresh, lambda grad: grad.reshape(old_shape)))


@operation("matmul", operator="matmul", out=True)
def matmul(input: Tensor, other: Tensor) -> Tensor:
    """The matrix product `@`: the last two dims multiply, and those before them broadcast."""
    if input.ndim == 0 or other.ndim == 0:
        raise RuntimeError(
            "both arguments to matmul need to be at least 1D, "
            f"but they are {input.ndim}D and {other.ndim}D"
        )
    if other.ndim == 1 and input.ndim <= 2:
        return dot(input, other) if input.ndim == 1 else mv(input, other)
    if other.ndim == 2 and input.ndim == 2:
        return mm(input, other)
    if other.ndim == 2 and input.ndim == 1:
        row = mm(input.unsqueeze(0), other)
        return unsafe_view(row, row.shape[1:], "SqueezeBackward4")
    return _folded(input, other) if _folds(input, other) else _batched(input, other)


def _folds(left: Tensor, right: Tensor) -> bool:
    """Whether PyTorch treats a batch as one tall matrix. This shows in grad_fn and in errors."""
    batch, single = (left, right) if left.ndim >= right.ndim else (right.mT, left)
    if single.ndim > 2:
        return False
    if single.requires_grad:
        return True
    if left.ndim == 2:
        return False
    shape, strides = batch.shape, batch._layout.strides
    merges = all(strides[d] == strides[d + 1] * shape[d + 1] for d in range(batch.ndim - 2))
    return merges or batch.numel() == 0


def _folded(left: Tensor, right: Tensor) -> Tensor:
    swapped = right.ndim > left.ndim
    batch, single = (right.mT, left.t() if left.ndim == 2 else left) if swapped else (left, right)
    tall = batch.reshape(prod(batch.shape[:-1]), batch.shape[-1])
    product = mv(tall, single) if single.ndim == 1 else mm(tall, single)
    result = unsafe_view(product, (*batch.shape[:-1], *single.shape[1:]))
    return result.mT.contiguous() if swapped and single.ndim == 2 else result


def _batched(left: Tensor, right: Tensor) -> Tensor:
    if left.ndim == right.ndim == 3 and left.shape[0] != right.shape[0]:
        if left.shape[0] == 1 and left.requires_grad:
            return matmul(left.squeeze(0), right)
        if right.shape[0] == 1 and right.requires_grad:
            return matmul(left, right.squeeze(0))
    batch = broadcast_shapes(left.shape[:-2], right.shape[:-2])

    def as_batch(operand: Tensor) -> Tensor:
        matrix = operand.shape[-2:] if operand.ndim > 1 else (1, *operand.shape)
        return operand.expand((*batch, *matrix)).reshape(prod(batch), *matrix)

    if right.ndim == 1:
        product = bmm(as_batch(left), as_batch(right).mT).squeeze(-1)
        return unsafe_view(product, (*batch, left.shape[-2]))
    product = bmm(as_batch(left), as_batch(right))
    return unsafe_view(product, (*batch, *left.shape[-2:-1], right.shape[-1]))
