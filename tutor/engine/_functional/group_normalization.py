"""Normalising each sample by itself: by groups of channels, by channel, or by nearby channels."""

from __future__ import annotations

from .._core import Refusal, Tensor, dtypes, no_grad, operation, suggest_memory_format
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import check_floating, not_implemented
from .images import pad
from .normalization import affine, batch_norm, check_parameter_dtypes, standardized


@operation("other", namespace="nn.functional")
def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Gives each group of a sample's channels a mean of 0 and a variance of 1."""
    if input.ndim < 2:
        raise RuntimeError(
            f"Expected at least 2 dimensions for input tensor but received {input.ndim}"
        )
    batch, channels, *rest = input.shape
    as_groups = [batch * channels // num_groups, num_groups, *rest]
    if as_groups[0] * input.shape[2:].numel() == 1:
        raise ValueError(
            f"Expected more than 1 value per channel when training, got input size {as_groups}"
        )
    if num_groups < 0:
        raise RuntimeError(f"Expected num groups to be greater than 0, got {num_groups}")
    if channels % num_groups:
        raise RuntimeError(
            "Expected number of channels in input to be divisible by num_groups, but got input of "
            f"shape {list(input.shape)} and num_groups={num_groups}"
        )
    for name, parameter in (("weight", weight), ("bias", bias)):
        if parameter is not None and parameter.shape != (channels,):
            raise RuntimeError(
                f"Expected {name} to be a vector of size equal to the number of channels in input, "
                f"but got {name} of shape {list(parameter.shape)} and input of shape "
                f"{list(input.shape)}"
            )
    check_parameter_dtypes(input, weight, bias)
    check_floating("GroupNormKernelImpl", input)

    def formula(x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
        groups = x.reshape(batch, num_groups, x.shape[1:].numel() // num_groups)
        even = standardized(groups, (2,), eps).reshape(x.shape)
        return affine(even, weight, bias, (channels, *[1] * len(rest)))

    memory_format = suggest_memory_format(input._layout)
    name, saves = "NativeGroupNormBackward0", (input, weight)
    return fused(name, formula, input, weight, bias, layout=memory_format, saves=saves)


@operation("other", namespace="nn.functional")
def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Gives each channel of each sample a mean of 0 and a variance of 1."""
    if use_input_stats and input.shape[2:].numel() == 1:
        raise ValueError(
            f"Expected more than 1 spatial element when training, got input size {input.shape}"
        )
    if not use_input_stats and (running_mean is None or running_var is None):
        raise RuntimeError(
            "Expected running_mean and running_var to be defined when use_input_stats is false"
        )
    if eps <= 0:
        raise Refusal("instance_norm with an eps that is not positive")
    kept = {t.dtype for t in (running_mean, running_var) if t is not None} - {input.dtype}
    if (
        kept
        and input.dtype in (dtypes.float32, dtypes.float64)
        and (weight is None or weight.dtype is input.dtype)
    ):
        raise Refusal("instance_norm with running statistics of another dtype")
    # This is batch normalisation of one sample that has every sample's channels.
    batch, channels = input.size(0), input.size(1)
    merged = input.contiguous().view(1, batch * channels, *input.shape[2:])
    means, variances, weights, biases = (
        None if tensor is None else tensor.repeat(batch)
        for tensor in (running_mean, running_var, weight, bias)
    )
    result = batch_norm(merged, means, variances, weights, biases, use_input_stats, momentum, eps)
    for running, each in ((running_mean, means), (running_var, variances)):
        if use_input_stats and running is not None and each is not None:
            with no_grad():
                running.copy_(each.view(batch, channels).mean(0))
    return result.view(input.shape)


@operation("other", namespace="nn.functional")
def local_response_norm(
    input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0
) -> Tensor:
    """Damps each element by how strongly the `size` channels around it respond."""
    if input.ndim < 3:
        raise ValueError(
            f"Expected 3D or higher dimensionality {' ' * 25}input (got {input.ndim} dimensions)"
        )
    if input.numel() == 0:
        return input
    if size < 1 or not input.dtype.is_floating_point:
        raise Refusal("local_response_norm of integers, or with a size below 1")
    if input.ndim > 3 and input.element_size() == 2:
        raise not_implemented("avg_pool3d_out_frame", input.dtype)
    squares = input * input
    if input.ndim > 4:
        # PyTorch merges the last dims with a view, which some layouts do not allow.
        squares = squares.view(*input.shape[:3], -1)
    squares = pad(squares.flatten(2), (0, 0, size // 2, (size - 1) // 2))
    nearby = squares.unfold(1, size, 1).mean(-1).view(input.shape)
    return input / (k + alpha * nearby) ** beta
