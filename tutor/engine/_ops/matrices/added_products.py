"""A product added to a tensor in one call: addmm and its kin."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..._core import (
    Number,
    Refusal,
    Tensor,
    check_no_internal_overlap,
    check_writable,
    contiguous_format,
    dtypes,
    elementwise_strides,
    is_inexact,
    operation,
    overload_of,
    overwrite,
    promote_types,
    tracking,
)
from ..autograd.fusing import fused
from ..elementwise.arithmetic import warn_old_overload
from .products import bmm, check_mv, check_scalar_type, check_vectors, mm, mv, outer


def _add_product(
    name: str,
    input: Tensor,
    product: Callable[[Tensor, Tensor], Tensor],
    factors: tuple[Tensor, Tensor],
    beta: Number,
    alpha: Number,
    strides: Sequence[int] | None = None,
) -> Tensor:
    """`beta * input + alpha * product(*factors)`. With a beta of 0, even nan in `input` is lost."""

    def formula(added: Tensor, left: Tensor, right: Tensor) -> Tensor:
        total = product(left, right)
        added = added.expand(total.shape)
        dtype = promote_types(total.dtype, added.dtype)
        total = total if alpha == 1 else total * dtype.checked(alpha)
        if beta == 0:
            return total.to(dtype)
        return total + (added if beta == 1 else added * dtype.checked(beta))

    # Each factor is in the other's gradient.
    saves = [one for one, other in (factors, factors[::-1]) if other.requires_grad]
    return fused(name, formula, input, *factors, layout=strides or contiguous_format, saves=saves)


@operation("matmul", inplace=True, out=True)
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * (mat1 @ mat2)`: a linear layer in one call."""
    for name, matrix in (("self", input), ("mat1", mat1)):
        if matrix.dtype is not mat2.dtype:
            raise RuntimeError(
                f"{name} and mat2 must have the same dtype, but got {matrix.dtype.scalar_name} "
                f"and {mat2.dtype.scalar_name}"
            )
    for name, matrix in (("mat1", mat1), ("mat2", mat2)):
        if matrix.ndim != 2:
            raise RuntimeError(f"{name} must be a matrix, got {matrix.ndim}-D tensor")
    return _add_product("AddmmBackward0", input, mm, (mat1, mat2), beta, alpha)


@operation("matmul", inplace=True, inplace_function=True, out=True)
def addmv(
    input: Tensor, mat: Tensor, vec: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * (mat @ vec)`."""
    check_mv(input, mat, vec)
    return _add_product("AddmvBackward0", input, mv, (mat, vec), beta, alpha)


@operation("matmul", inplace=True, out=True)
def addr(
    input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * outer(vec1, vec2)`."""
    check_vectors("addr", vec1=vec1, vec2=vec2)
    dtype = promote_types(input.dtype, promote_types(vec1.dtype, vec2.dtype))
    for name, factor in (("beta", beta), ("alpha", alpha)):
        if isinstance(factor, bool) and dtype is not dtypes.bool_:
            raise RuntimeError(f"Boolean {name} only supported for Boolean results.")
        if isinstance(factor, float) and not is_inexact(dtype):
            raise RuntimeError(
                f"For integral input tensors, argument {name} must not be a floating point number."
            )
    if len({input.dtype, vec1.dtype, vec2.dtype}) > 1 and tracking(input, vec1, vec2):
        raise Refusal("The gradient of addr with mixed dtypes")
    table = input.expand(vec1.numel(), vec2.numel())
    operands = (table, vec1.reshape(-1, 1), vec2)
    strides = elementwise_strides(table.shape, [t.to(dtype)._layout for t in operands])
    return _add_product("AddrBackward0", input, outer, (vec1, vec2), beta, alpha, strides)


@operation("matmul", inplace=True, out=True)
def baddbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`."""
    if input.dtype is not batch1.dtype:
        raise RuntimeError(
            f"Input dtypes must be the same, got: input {input.dtype.c_name}, "
            f"batch1: {batch1.dtype.c_name}, batch2: {batch2.dtype.c_name}"
        )
    return _add_product("BaddbmmBackward0", input, bmm, (batch1, batch2), beta, alpha)


@operation("matmul", out=True)
def addbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2).sum(0)`."""
    height, width = batch1.size(1), batch2.size(2)
    if batch1.shape[0] != batch2.shape[0]:
        raise RuntimeError(
            "batch1 and batch2 must have same number of batches, "
            f"got {batch1.shape[0]} and {batch2.shape[0]}"
        )
    if batch1.size(2) != batch2.size(1):
        raise RuntimeError(
            f"Incompatible matrix sizes for bmm ({height}x{batch1.shape[2]} "
            f"and {batch2.shape[1]}x{width})"
        )
    check_scalar_type(input, batch1)

    def summed(left: Tensor, right: Tensor) -> Tensor:
        return bmm(left, right).sum(0, dtype=left.dtype)

    return _add_product("AddbmmBackward0", input, summed, (batch1, batch2), beta, alpha)


@operation("matmul", function=False)
def addbmm_(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`addbmm`, in place."""
    check_writable(input, batch1, batch2)
    result = addbmm(input.clone(), batch1, batch2, beta=beta, alpha=alpha)
    if result.shape != input.shape:
        raise Refusal("An addbmm_ that resizes its tensor")
    check_no_internal_overlap(input)
    return overwrite(input, result)


def _accept_old_orders(current: Callable[..., Tensor], first: str, second: str) -> None:
    """Early PyTorch put each factor before what it multiplies."""
    pair = f"Tensor {first}, Tensor {second}"

    def run(old: str, *tensors: Tensor, beta: Number, alpha: Number = 1) -> Tensor:
        new = f"{pair}, *, Number beta = 1, Number alpha = 1"
        given = f"{old}, {pair}"
        if "input" in old:
            given, new = f"{given}, *, Tensor out = None", f"Tensor input, {new}, Tensor out = None"
        warn_old_overload(current.__name__, given, new)
        return current(*tensors, beta=beta, alpha=alpha)

    @overload_of(current, hidden=True, is_method=True)
    def method(input: Tensor, beta: Number, alpha: Number, left: Tensor, right: Tensor) -> Tensor:
        return run("Number beta, Number alpha", input, left, right, beta=beta, alpha=alpha)

    @overload_of(current, hidden=True, is_method=True)
    def short_method(input: Tensor, beta: Number, left: Tensor, right: Tensor) -> Tensor:
        return run("Number beta", input, left, right, beta=beta)

    @overload_of(current, hidden=True, is_method=False)
    def function(beta: Number, input: Tensor, alpha: Number, left: Tensor, right: Tensor) -> Tensor:
        old = "Number beta, Tensor input, Number alpha"
        return run(old, input, left, right, beta=beta, alpha=alpha)

    @overload_of(current, hidden=True, is_method=False)
    def short_function(beta: Number, input: Tensor, left: Tensor, right: Tensor) -> Tensor:
        return run("Number beta, Tensor input", input, left, right, beta=beta)


_accept_old_orders(addmm, "mat1", "mat2")
_accept_old_orders(addmv, "mat", "vec")
_accept_old_orders(addr, "vec1", "vec2")
_accept_old_orders(addbmm, "batch1", "batch2")
_accept_old_orders(addbmm_, "batch1", "batch2")
_accept_old_orders(baddbmm, "batch1", "batch2")
