"""Layers that standardise their input: layer, RMS and batch normalisation."""

from __future__ import annotations

from .._core import (
    Refusal,
    Shape,
    Tensor,
    contiguous_format,
    dtypes,
    no_grad,
    operation,
    suggest_memory_format,
)
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import check_floating
from .._type_info import finfo


def _check_normalized(
    input: Tensor, shape: Shape, comma: str, **parameters: Tensor | None
) -> tuple[int, ...]:
    """The dims that `normalized_shape` stands for."""
    if not shape:
        raise RuntimeError(
            "Expected normalized_shape to be at least 1-dimensional, i.e., containing at least "
            "one element, but got normalized_shape = []"
        )
    for name, parameter in parameters.items():
        if parameter is not None and parameter.shape != shape:
            raise RuntimeError(
                f"Expected {name} to be of same shape as normalized_shape, but got {name} of "
                f"shape {list(parameter.shape)} and normalized_shape = {list(shape)}"
            )
    if input.shape[-len(shape) :] != shape:
        raise RuntimeError(
            f"Given normalized_shape={list(shape)}, expected input with shape "
            f"[*{comma}{', '.join(map(str, shape))}], but got input of size{list(input.shape)}"
        )
    return tuple(range(-len(shape), 0))


def check_parameter_dtypes(input: Tensor, *parameters: Tensor | None) -> None:
    """Half-precision input may come with float32 parameters; no other mixture may."""
    for parameter in parameters:
        if parameter is None or parameter.dtype is input.dtype:
            continue
        if parameter.dtype is not dtypes.float32:
            raise RuntimeError("mixed dtype (CPU): expect parameter to have scalar type of Float")
        if input.dtype not in (dtypes.float16, dtypes.bfloat16):
            raise RuntimeError("mixed dtype (CPU): all inputs must share same datatype.")


def standardized(input: Tensor, dims: tuple[int, ...], eps: float) -> Tensor:
    centred = input - input.mean(dims, keepdim=True)
    return centred * ((centred * centred).mean(dims, keepdim=True) + eps).rsqrt()


def affine(input: Tensor, weight: Tensor | None, bias: Tensor | None, shape: Shape) -> Tensor:
    scaled = input if weight is None else input * weight.reshape(shape)
    return (scaled if bias is None else scaled + bias.reshape(shape)).to(input.dtype)


@operation("other", namespace="nn.functional")
def layer_norm(
    input: Tensor,
    normalized_shape: Shape,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Gives the last dims a mean of 0 and a variance of 1, then scales and shifts them."""
    check_parameter_dtypes(input, weight, bias)
    dims = _check_normalized(input, normalized_shape, ", ", weight=weight, bias=bias)
    check_floating("LayerNormKernelImpl", input)

    def formula(x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
        return affine(standardized(x, dims, eps), weight, bias, normalized_shape)

    name, saves = "NativeLayerNormBackward0", (bias, input, weight)
    return fused(name, formula, input, weight, bias, layout=contiguous_format, saves=saves)


@operation("other", namespace="nn.functional")
def rms_norm(
    input: Tensor, normalized_shape: Shape, weight: Tensor | None = None, eps: float | None = None
) -> Tensor:
    """Divides the last dims by their root mean square, then scales them."""
    dims = _check_normalized(input, normalized_shape, "", weight=weight)
    if input.dtype not in (dtypes.float32, dtypes.float64):
        raise Refusal(f"rms_norm of a {input.dtype.name} tensor")
    square = input.pow(2).mean(dims, keepdim=True)
    scaled = input * (square + (finfo(input.dtype).eps if eps is None else eps)).rsqrt()
    return (scaled if weight is None else scaled * weight).to(input.dtype).contiguous()


@operation("other", namespace="nn.functional")
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Gives each channel (dim 1) a mean of 0 and a variance of 1 across the batch."""
    if input.numel() == 0:
        raise Refusal("batch_norm of an empty tensor")
    channels = input.size(1)
    dims, shape = (0, *range(2, input.ndim)), (channels, *[1] * (input.ndim - 2))
    if training and input.shape[0] * input.shape[2:].numel() == 1:
        raise ValueError(
            f"Expected more than 1 value per channel when training, got input size {input.shape}"
        )
    if eps < 0 or (training and eps == 0):
        rule = "positive during training" if training else "non-negative"
        raise ValueError(f"batch_norm eps must be {rule}, but got {eps}")
    given = {
        "running_mean": running_mean,
        "running_var": running_var,
        "weight": weight,
        "bias": bias,
    }
    for name, tensor in given.items():
        if tensor is not None and tensor.numel() != channels:
            raise RuntimeError(f"{name} should contain {channels} elements not {tensor.numel()}")
        if tensor is None and name.startswith("running") and not training:
            raise RuntimeError(f"{name} must be defined in evaluation mode")
    if (running_mean is None) != (running_var is None):
        raise ValueError("running_mean and running_var must either both be None or neither be None")
    check_floating("batch_norm", input)
    check_parameter_dtypes(input, *given.values())

    def formula(x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
        if training or running_mean is None or running_var is None:
            return affine(standardized(x, dims, eps), weight, bias, shape)
        spread = (running_var.reshape(shape).to(x.dtype) + eps).sqrt()
        return affine((x - running_mean.reshape(shape).to(x.dtype)) / spread, weight, bias, shape)

    if training and running_mean is not None and running_var is not None:
        with no_grad():
            for running, now in ((running_mean, input.mean(dims)), (running_var, input.var(dims))):
                # This write is not counted, so a second forward pass does not spoil the first.
                running.data.copy_(running * (1 - momentum) + now * momentum)
    memory_format = (
        contiguous_format if input.is_contiguous() else suggest_memory_format(input._layout)
    )
    name, saves = "NativeBatchNormBackward0", (input, running_mean, running_var, weight)
    return fused(name, formula, input, weight, bias, layout=memory_format, saves=saves)
