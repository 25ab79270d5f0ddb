"""The layers of `torch.nn.functional` that work on feature vectors, attention among them."""

from __future__ import annotations

from math import inf, sqrt

from .._core import (
    FUNCTIONS,
    Ints,
    Refusal,
    Shape,
    Tensor,
    broadcast_shapes,
    build,
    check_elements,
    contiguous_format,
    dtypes,
    filled,
    no_grad,
    note_sources,
    operation,
    preserved_strides,
    result_type,
    suggest_memory_format,
    track,
)
from .._ops.fusing import fused
from .._ops.gathering import INDEX_DTYPES, first_outside
from .._ops.norms import vector_norm
from .._ops.picking import FILL, Chooser, along_dim, pick, pile
from .._ops.products import addmm
from .activations import check_floating, dropout

layer = operation("other", namespace="nn.functional")


@operation("matmul", namespace="nn.functional")
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`."""
    if input.ndim == 0 or weight.ndim == 0:
        raise RuntimeError(
            "both arguments to linear need to be at least 1D, "
            f"but they are {input.ndim}D and {weight.ndim}D"
        )
    if bias is None:
        return input @ weight.t()
    if input.ndim == 2:
        return addmm(bias, input, weight.t())
    if weight.ndim == 2 and input.is_contiguous() and (input.ndim == 3 or bias.ndim == 1):
        rows = input.reshape(input.shape[:-1].numel(), input.shape[-1])
        return addmm(bias, rows, weight.t()).view(*input.shape[:-1], weight.shape[0])
    return (input @ weight.t()).add_(bias)


@layer
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """Turns each class number into a vector of zeros with a 1 at that position."""
    if tensor.dtype is not dtypes.int64:
        raise RuntimeError("one_hot is only applicable to index tensor of type LongTensor.")
    classes = tensor._values()
    if not classes and num_classes <= 0:
        raise RuntimeError("Can not infer total number of classes from empty tensor.")
    if min(classes, default=0) < 0:
        raise RuntimeError("Class values must be non-negative.")
    count = max(classes) + 1 if num_classes == -1 else num_classes
    if max(classes, default=0) >= count:
        raise RuntimeError("Class values must be smaller than num_classes.")
    check_elements(len(classes) * count)
    values = [0] * (len(classes) * count)
    for row, position in enumerate(classes):
        values[row * count + position] = 1
    result = build(values, (*tensor.shape, count), dtypes.int64)
    note_sources(result, (tensor,), lambda element: [(0, element // count)])
    return result


@operation("gather", namespace="nn.functional")
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """Looks up a row of `weight` for each index."""
    if max_norm is not None or scale_grad_by_freq or sparse:
        raise Refusal("embedding with max_norm, scale_grad_by_freq or sparse")
    if padding_idx and not -weight.size(0) <= padding_idx < weight.size(0):
        raise AssertionError("Padding_idx must be within num_embeddings")
    if weight.ndim != 2:
        raise RuntimeError("'weight' must be 2-D")
    if input.dtype not in INDEX_DTYPES:
        raise RuntimeError(
            "Expected tensor for argument #1 'indices' to have one of the following scalar types: "
            f"Long, Int; but got torch.{input.dtype.scalar_name}Tensor instead "
            "(while checking arguments for embedding)"
        )
    rows, (height, width) = input._values(), weight.shape
    if first_outside(rows, 0, height) is not None:
        raise IndexError("index out of range in self")
    elements, name = along_dim(weight.shape, 0, rows), "EmbeddingBackward0"
    chooser = Chooser(input, lambda choice: choice // width)
    result = pick(weight, elements, (*input.shape, width), name, choosers=[chooser])
    if padding_idx is None:
        return result
    # The padding row is read like any other, but it never learns.
    learning = [FILL if e // width == padding_idx % height else e for e in elements]
    return track(result, name, (weight, lambda g: pile(g, learning, (height, width), name), input))


@layer
def normalize(
    input: Tensor, p: float = 2.0, dim: Ints = 1, eps: float = 1e-12, out: Tensor | None = None
) -> Tensor:
    """Divides each vector along `dim` by its length."""
    lengths = input.norm(p, dim, keepdim=True).clamp(min=eps).expand_as(input)
    return input / lengths if out is None else FUNCTIONS["div"](input, lengths, out=out)


@operation("reduce", namespace="nn.functional")
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between each pair of vectors along `dim`."""
    dtype, shape = result_type(x1, x2), broadcast_shapes(x1.shape, x2.shape)
    if not dtype.is_floating_point:
        raise RuntimeError(
            f"expected common dtype to be floating point, yet common dtype is {dtype.scalar_name}"
        )
    if eps < 0:
        raise RuntimeError(f"eps must be non-negative, got: {eps:g}")

    def direction(vectors: Tensor) -> Tensor:
        vectors = (vectors if vectors.dtype.is_floating_point else vectors.to(dtype)).expand(shape)
        lengths = vector_norm(vectors, 2, (dim,), True, None).clone()
        with no_grad():
            lengths.clamp_(min=eps)
        return vectors / lengths

    return (direction(x1) * direction(x2)).sum(dim)


@layer
def pairwise_distance(
    x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False
) -> Tensor:
    """The distance between each pair of vectors along the last dim."""
    return fused(
        "NormBackward1", lambda gap: vector_norm(gap, p, (-1,), keepdim, None), x1 - x2 + eps
    )


def _check_normalized(input: Tensor, shape: Shape, **parameters: Tensor | None) -> tuple[int, ...]:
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
            f"[*, {', '.join(map(str, shape))}], but got input of size{list(input.shape)}"
        )
    return tuple(range(-len(shape), 0))


def _check_parameter_dtypes(input: Tensor, *parameters: Tensor | None) -> None:
    """Half-precision input may come with float32 parameters; no other mixture may."""
    for parameter in parameters:
        if parameter is None or parameter.dtype is input.dtype:
            continue
        if parameter.dtype is not dtypes.float32:
            raise RuntimeError("mixed dtype (CPU): expect parameter to have scalar type of Float")
        if input.dtype not in (dtypes.float16, dtypes.bfloat16):
            raise RuntimeError("mixed dtype (CPU): all inputs must share same datatype.")


def _standardized(input: Tensor, dims: tuple[int, ...], eps: float) -> Tensor:
    centred = input - input.mean(dims, keepdim=True)
    return centred * ((centred * centred).mean(dims, keepdim=True) + eps).rsqrt()


def _affine(input: Tensor, weight: Tensor | None, bias: Tensor | None, shape: Shape) -> Tensor:
    scaled = input if weight is None else input * weight.reshape(shape)
    return (scaled if bias is None else scaled + bias.reshape(shape)).to(input.dtype)


@layer
def layer_norm(
    input: Tensor,
    normalized_shape: Shape,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Gives the last dims a mean of 0 and a variance of 1, then scales and shifts them."""
    _check_parameter_dtypes(input, weight, bias)
    dims = _check_normalized(input, normalized_shape, weight=weight, bias=bias)
    check_floating("LayerNormKernelImpl", input)

    def formula(x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
        return _affine(_standardized(x, dims, eps), weight, bias, normalized_shape)

    return fused(
        "NativeLayerNormBackward0", formula, input, weight, bias, memory_format=contiguous_format
    )


@layer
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
    channels = input.size(1)
    dims, shape = (0, *range(2, input.ndim)), (channels, *[1] * (input.ndim - 2))
    if training and input.shape[0] * input.shape[2:].numel() == 1:
        raise ValueError(
            f"Expected more than 1 value per channel when training, got input size {input.shape}"
        )
    if eps < 0 or (training and eps == 0):
        raise Refusal("batch_norm with an eps that is not positive")
    if input.numel() == 0:
        raise Refusal("batch_norm of an empty tensor")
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
    _check_parameter_dtypes(input, *given.values())

    def formula(x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
        if training or running_mean is None or running_var is None:
            return _affine(_standardized(x, dims, eps), weight, bias, shape)
        spread = (running_var.reshape(shape).to(x.dtype) + eps).sqrt()
        return _affine((x - running_mean.reshape(shape).to(x.dtype)) / spread, weight, bias, shape)

    if training and running_mean is not None and running_var is not None:
        with no_grad():
            running_mean.copy_(running_mean * (1 - momentum) + input.mean(dims) * momentum)
            running_var.copy_(running_var * (1 - momentum) + input.var(dims) * momentum)
    memory_format = (
        contiguous_format if input.is_contiguous() else suggest_memory_format(input._layout)
    )
    return fused(
        "NativeBatchNormBackward0", formula, input, weight, bias, memory_format=memory_format
    )


def _check_attention(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> None:
    if not query.dtype is key.dtype is value.dtype:
        raise RuntimeError(
            "Expected query, key, and value to have the same dtype, but got query.dtype: "
            f"{query.dtype.c_name} key.dtype: {key.dtype.c_name} and value.dtype: "
            f"{value.dtype.c_name} instead."
        )
    if min(query.ndim, key.ndim, value.ndim) < 2:
        raise RuntimeError(
            "Expected query, key, and value to all be  at least 2 dimensional, but got query.dim: "
            f"{query.ndim} key.dim: {key.ndim} and value.dim: {value.ndim} instead."
        )
    if mask is not None and mask.dtype not in (dtypes.bool_, dtypes.float32, query.dtype):
        raise RuntimeError(
            "Expected attn_mask dtype to be bool or float or to match query dtype, but got "
            f"attn_mask.dtype: {mask.dtype.c_name} and  query.dtype: {query.dtype.c_name} instead."
        )


def _shared_heads(query: Tensor, tensor: Tensor) -> Tensor:
    """In grouped-query attention, neighbouring query heads share one key and one value head."""
    group, spare = divmod(query.size(-3), tensor.size(-3))
    if spare:
        raise RuntimeError("Number of heads in key and value must divide the number of heads in ")
    return tensor.repeat_interleave(group, -3)


def _is_one_kernel(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> bool:
    """Whether PyTorch takes its fused kernel, whose result is laid out like the query."""
    alike = all(
        t.ndim == 4 and t.numel() and t.stride(-1) == 1 and t.shape[::3] == query.shape[::3]
        for t in (query, key, value)
    )
    return alike and (mask is None or (mask.ndim in (2, 4) and not mask.requires_grad))


@layer
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """`softmax(query @ key.mT / sqrt(d)) @ value`: a weighted mean of the values for each query."""
    _check_attention(query, key, value, attn_mask)
    one_kernel = dropout_p == 0 and _is_one_kernel(query, key, value, attn_mask)
    one_kernel = (
        one_kernel
        and key.shape[1] == value.shape[1]
        and (enable_gqa or key.shape[1] == query.shape[1])
    )
    if is_causal and attn_mask is not None and not one_kernel:
        raise RuntimeError(
            "_scaled_dot_product_attention: Explicit attn_mask should not be set when is_causal=True"
        )
    factor = 1 / sqrt(query.shape[-1] or 1) if scale is None else scale

    def attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        if enable_gqa:
            key, value = _shared_heads(query, key), _shared_heads(query, value)
        scores = query @ key.mT * factor
        if is_causal:
            scores = scores.masked_fill(filled(True, scores.shape[-2:], dtypes.bool_).triu(1), -inf)
        if attn_mask is not None and attn_mask.dtype is dtypes.bool_:
            scores = scores.add_(scores.new_zeros(attn_mask.shape).masked_fill(~attn_mask, -inf))
        elif attn_mask is not None:
            scores = scores.add_(attn_mask)
        # A query that may see no key gives zeros, where a plain softmax would give nan.
        blind = (scores == -inf).all(-1, keepdim=True)
        weights = scores.masked_fill(blind, 0).softmax(-1).masked_fill(blind, 0)
        return dropout(weights, dropout_p) @ value

    if not one_kernel:
        if query.dtype in (dtypes.float16, dtypes.bfloat16):
            return attend(query.float(), key.float(), value.float()).to(query.dtype)
        return attend(query, key, value)

    def like_query(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        strides = preserved_strides(query._layout)
        return filled(0, query.shape, query.dtype, strides).copy_(attend(query, key, value))

    return fused("ScaledDotProductFlashAttentionForCpuBackward0", like_query, query, key, value)
