"""The activation functions of `torch.nn.functional`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from .._core import (
    DType,
    Number,
    Refusal,
    Tensor,
    also_save,
    check_no_internal_overlap,
    check_writable,
    contiguous_format,
    derive,
    dtypes,
    elementwise_strides,
    note_broadcast_sources,
    note_dims,
    operation,
    overwrite,
    preserved_strides,
    track,
    tracking,
    warn,
    wrap_dim,
)
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import check_floating, not_implemented
from .._scalars import floats
from .._type_info import finfo

SELU_ALPHA = 1.6732632423543772
SELU_SCALE = 1.0507009873554805
_GELU_CUBIC = 0.044715
_GELU_SCALE = math.sqrt(2 / math.pi)


def _apply(
    input: Tensor,
    grad_fn: str,
    function: Callable[[Any], Any],
    slope: Callable[[Tensor], Tensor],
    inplace: bool = False,
    strides: Sequence[int] | None = None,
) -> Tensor:
    """`function` of each element. `slope` gives its derivative, for a whole tensor."""
    if inplace:
        check_writable(input)
        check_no_internal_overlap(input)
    strides = strides or elementwise_strides(input.shape, [input._layout])
    result = derive(
        lambda: map(function, input._values()), input.shape, input.dtype, strides, reads=[input]
    )
    note_broadcast_sources(result, (input,))
    saved = input.clone() if inplace and tracking(input) else input
    track(result, grad_fn, (input, lambda grad: grad * slope(saved), saved))
    if grad_fn in ("LeakyReluBackward1", "EluBackward1", "CeluBackward1"):
        # In place, PyTorch keeps no copy for these, and goes back from the result.
        also_save(result, result)
    return overwrite(input, result) if inplace else result


def _softplus(x: float) -> float:
    return max(x, 0) + math.log1p(math.exp(-abs(x)))


def _clamp(x: float, low: float, high: float) -> float:
    return low if x < low else high if x > high else x


@operation("elementwise", namespace="nn.functional")
def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """Sets what is negative to 0."""
    return input.relu_() if inplace else input.relu()


@operation("elementwise", namespace="nn.functional")
def sigmoid(input: Tensor) -> Tensor:
    """Squeezes each element into (0, 1)."""
    return input.sigmoid()


@operation("elementwise", namespace="nn.functional")
def tanh(input: Tensor) -> Tensor:
    """Squeezes each element into (-1, 1)."""
    return input.tanh()


@operation("elementwise", namespace="nn.functional")
def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Tensor:
    """Clamps each element between two bounds."""
    if min_val > max_val:
        raise ValueError("min_val cannot be greater than max_val")
    if input.dtype is dtypes.bool_:
        raise RuntimeError("Bool inputs not supported for hardtanh")
    if not input.dtype.is_signed and int(min_val) < 0:
        raise RuntimeError("cannot do hardtanh on an unsigned type with negative limits")
    return _apply(
        input,
        "HardtanhBackward0",
        lambda x: _clamp(x, min_val, max_val),
        lambda x: (x > min_val) & (x < max_val),
        inplace,
        preserved_strides(input._layout),
    )


@operation("elementwise", namespace="nn.functional")
def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    """Clamps each element between 0 and 6."""
    return hardtanh(input, 0, 6, inplace)


@operation("elementwise", namespace="nn.functional")
def threshold(input: Tensor, threshold: Number, value: Number, inplace: bool = False) -> Tensor:
    """Replaces by `value` whatever is not above `threshold`."""
    if input.dtype is dtypes.bool_:
        raise not_implemented("threshold_cpu", input.dtype)
    limit = input.dtype.checked(threshold)
    return _apply(
        input,
        f"ThresholdBackward{int(inplace)}",
        lambda x: value if x <= limit else x,
        lambda x: ~(x <= limit),
        inplace,
    )


@operation("elementwise", namespace="nn.functional")
def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    """Like `relu`, but what is negative shrinks instead of vanishing."""
    check_floating("leaky_relu_cpu", input)
    return _apply(
        input,
        f"LeakyReluBackward{int(inplace)}",
        lambda x: x if x > 0 else x * negative_slope,
        lambda x: x.new_ones(()).where(x > 0, negative_slope),
        inplace,
    )


@operation("elementwise", namespace="nn.functional")
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """`leaky_relu` with a learned slope: one for all, or one for each channel."""
    if input.dtype is not weight.dtype:
        raise RuntimeError(
            f"prelu: Type promoting not supported. Got {input.dtype.scalar_name} and "
            f"{weight.dtype.scalar_name}"
        )
    slopes, channels = weight.numel(), input.shape[1] if input.ndim > 1 else 1
    if slopes != 1 and input.ndim == 0:
        raise RuntimeError("Not allow zero-dim input tensor.")
    if slopes not in (1, channels):
        raise RuntimeError(
            "Mismatch of parameter numbers and input channel size. Found parameter numbers = "
            f"{slopes} and channel size = {channels}."
        )
    if weight.ndim > 1:
        raise RuntimeError(
            f"prelu: Expected `weight` to be a scalar or 1D tensor, but got: ndim = {weight.ndim}"
        )
    check_floating("prelu_cpu", input)
    slope = weight.reshape([slopes if dim == 1 else 1 for dim in range(input.ndim)])
    strides = elementwise_strides(input.shape, [input._layout, slope._layout])
    if input.numel() == 0:
        strides = input._layout.strides

    def formula(x: Tensor, a: Tensor) -> Tensor:
        return x.where(x > 0, a * x)

    return fused("PreluKernelBackward0", formula, input, slope, layout=strides)


def _exponential_unit(
    input: Tensor, name: str, alpha: float, scale: float, rate: float, inplace: bool
) -> Tensor:
    check_floating("elu_cpu", input)
    return _apply(
        input,
        f"{name}Backward{int(inplace)}",
        lambda x: scale * (x if x > 0 else alpha * floats.expm1(x * rate)),
        lambda x: scale * (alpha * rate * (x.clamp(max=0) * rate).exp()).where(x <= 0, 1),
        inplace,
    )


@operation("elementwise", namespace="nn.functional")
def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """Like `relu`, but what is negative curves towards `-alpha`."""
    return _exponential_unit(input, "Elu", alpha, 1, 1, inplace)


@operation("elementwise", namespace="nn.functional")
def selu(input: Tensor, inplace: bool = False) -> Tensor:
    """`elu`, with constants that keep a mean of 0 and a variance of 1."""
    return _exponential_unit(input, "Elu", SELU_ALPHA, SELU_SCALE, 1, inplace)


@operation("elementwise", namespace="nn.functional")
def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """Like `elu`, with a slope that is continuous at 0 for every `alpha`."""
    if alpha == 0:
        raise RuntimeError("ZeroDivisionError: alpha cannot be 0 for CELU")
    return _exponential_unit(input, "Celu", alpha, 1, 1 / alpha, inplace)


@operation("elementwise", namespace="nn.functional")
def gelu(input: Tensor, *, approximate: str = "none") -> Tensor:
    """Each element times the chance that a normal variable lies below it."""
    if approximate not in ("none", "tanh"):
        raise RuntimeError("approximate argument must be either none or tanh.")
    check_floating("GeluKernelImpl", input)
    if approximate == "none":
        return _apply(
            input,
            "GeluBackward0",
            lambda x: x * math.erfc(-x / math.sqrt(2)) / 2,
            lambda x: (1 + (x / math.sqrt(2)).erf() + x * _GELU_SCALE * (-x * x / 2).exp()) / 2,
        )

    def slope(x: Tensor) -> Tensor:
        curve = (_GELU_SCALE * (x + _GELU_CUBIC * x * x * x)).tanh()
        return (
            1 + curve + x * (1 - curve * curve) * _GELU_SCALE * (1 + 3 * _GELU_CUBIC * x * x)
        ) / 2

    return _apply(
        input,
        "GeluBackward0",
        lambda x: x * (1 + math.tanh(_GELU_SCALE * (x + _GELU_CUBIC * x * x * x))) / 2,
        slope,
    )


@operation("elementwise", namespace="nn.functional")
def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """Each element times its sigmoid."""
    if input.dtype.is_complex:
        raise Refusal("silu of a complex tensor")
    check_floating("silu_cpu", input)
    return _apply(
        input,
        "SiluBackward0",
        lambda x: x * floats.sigmoid(x),
        lambda x: x.sigmoid() * (1 + x * (-x).sigmoid()),
        inplace,
    )


@operation("elementwise", namespace="nn.functional")
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """`log(1 + exp(x))`: a smooth `relu`."""
    check_floating("softplus_cpu", input)
    return _apply(
        input,
        "SoftplusBackward0",
        lambda x: x if x * beta > threshold else floats.divide(_softplus(x * beta), beta),
        lambda x: (x * beta).sigmoid().masked_fill(x * beta > threshold, 1),
    )


@operation("elementwise", namespace="nn.functional")
def mish(input: Tensor, inplace: bool = False) -> Tensor:
    """Each element times the tanh of its softplus."""
    check_floating("mish_cpu", input)

    def slope(x: Tensor) -> Tensor:
        gate = softplus(x).tanh()
        return gate + x * x.sigmoid() * (1 - gate * gate)

    return _apply(input, "MishBackward0", lambda x: x * math.tanh(_softplus(x)), slope, inplace)


@operation("elementwise", namespace="nn.functional")
def logsigmoid(input: Tensor) -> Tensor:
    """The log of the sigmoid, which stays finite for very negative elements."""
    check_floating("log_sigmoid_cpu", input)
    return fused("LogSigmoidBackward0", lambda x: -softplus(-x), input, layout=contiguous_format)


@operation("elementwise", namespace="nn.functional")
def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    """A straight ramp from 0 at -3 to 1 at 3."""
    check_floating("hardsigmoid_cpu", input)
    return _apply(
        input,
        "HardsigmoidBackward0",
        lambda x: _clamp(x + 3, 0, 6) / 6,
        lambda x: (x.abs() < 3).to(x.dtype) / 6,
        inplace,
    )


@operation("elementwise", namespace="nn.functional")
def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    """Each element times its `hardsigmoid`."""
    check_floating("hardswish_cpu", input)
    return _apply(
        input,
        "HardswishBackward0",
        lambda x: x * _clamp(x + 3, 0, 6) / 6,
        lambda x: (x / 3 + 0.5).where(x.abs() < 3, x >= 3),
        inplace,
    )


@operation("elementwise", namespace="nn.functional")
def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    """Sets to 0 whatever lies within `lambd` of it."""
    return input.hardshrink(lambd)


@operation("elementwise", namespace="nn.functional")
def softshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    """Moves each element `lambd` towards 0, and no further than 0."""
    check_floating("softshrink_check", input)
    if lambd < 0:
        raise RuntimeError(
            f"lambda must be in range [0, {finfo(input.dtype).max:g}] for input dtype "
            f"{input.dtype.scalar_name}, but found {lambd:g}"
        )
    return _apply(
        input,
        "SoftshrinkBackward0",
        lambda x: x - _clamp(x, -lambd, lambd),
        lambda x: x.abs() > lambd,
    )


@operation("elementwise", namespace="nn.functional")
def softsign(input: Tensor) -> Tensor:
    """`x / (1 + |x|)`."""
    return input / (input.abs() + 1)


@operation("elementwise", namespace="nn.functional")
def tanhshrink(input: Tensor) -> Tensor:
    """`x - tanh(x)`."""
    return input - input.tanh()


@operation("other", namespace="nn.functional")
def glu(input: Tensor, dim: int = -1) -> Tensor:
    """The first half along `dim`, gated by the sigmoid of the second half."""
    if input.ndim == 0:
        raise RuntimeError("glu does not support scalars because halving size must be even")
    dim = wrap_dim(dim, input.ndim)
    half, odd = divmod(input.shape[dim], 2)
    if odd:
        raise RuntimeError(
            f"Halving dimension must be even, but dimension {dim} is size {input.shape[dim]}"
        )
    check_floating("glu_cpu", input)

    def gated(x: Tensor) -> Tensor:
        return x.narrow(dim, 0, half) * x.narrow(dim, half, half).sigmoid()

    return fused("GluBackward0", gated, input)


def _softmax_dim(name: str, input: Tensor, dim: int | None) -> int:
    if dim is None:
        warn(
            f"Implicit dimension choice for {name} has been deprecated. "
            "Change the call to include dim=X as an argument."
        )
        dim = 0 if input.ndim in (0, 1, 3) else 1
    note_dims((wrap_dim(dim, input.ndim),) if input.ndim else ())
    return dim


@operation("scan", namespace="nn.functional")
def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None
) -> Tensor:
    """Turns each run along `dim` into positive numbers that sum to 1."""
    return input.softmax(_softmax_dim("softmax", input, dim), dtype=dtype)


@operation("scan", namespace="nn.functional")
def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None
) -> Tensor:
    """The log of `softmax`, computed without overflow."""
    return input.log_softmax(_softmax_dim("log_softmax", input, dim), dtype=dtype)


@operation("scan", namespace="nn.functional")
def softmin(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None
) -> Tensor:
    """`softmax` of the negated input."""
    return (-input).softmax(_softmax_dim("softmin", input, dim), dtype=dtype)


@operation("other", namespace="nn.functional")
def gumbel_softmax(
    logits: Tensor, tau: Tensor | float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1
) -> Tensor:
    """Draws a class from `logits` in a way that has a gradient. `hard` makes it one-hot."""
    if eps != 1e-10:
        warn("`eps` parameter is deprecated and has no effect.")
    noise = -logits.new_empty(logits.shape).exponential_().log()
    soft = ((logits + noise) / tau).softmax(dim)
    if not hard:
        return soft
    winner = logits.new_zeros(logits.shape).scatter_(dim, soft.argmax(dim, keepdim=True), 1.0)
    # The value is the winner's, and the gradient is the soft choice's.
    return winner - soft.detach() + soft
