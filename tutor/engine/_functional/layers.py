"""The layers of `torch.nn.functional` that work on feature vectors."""

from __future__ import annotations

from .._core import (
    FUNCTIONS,
    Ints,
    Refusal,
    Tensor,
    also_save,
    broadcast_shapes,
    derive,
    dtypes,
    first_outside,
    no_grad,
    note_sources,
    once,
    operation,
    result_type,
    track,
)
from .._core.nodes import legacy_type
from .._ops.autograd.fusing import fused
from .._ops.indexing.gathering import INDEX_DTYPES
from .._ops.indexing.picking import FILL, Chooser, along_dim, pick, pile
from .._ops.matrices.added_products import addmm
from .._ops.reductions.norms import vector_norm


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


@operation("other", namespace="nn.functional")
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input1 @ weight[k] @ input2 + bias[k]`, for each output feature k."""
    given = {"input1": input1, "input2": input2, "weight": weight, "bias": bias}
    found = {name: tensor.dtype.c_name for name, tensor in given.items() if tensor is not None}
    if len(set(found.values())) > 1:
        listed = ", ".join(f"{name}: {dtype}" for name, dtype in found.items())
        raise RuntimeError(f"All tensors must have the same dtype, got {listed}")

    def check(what: str, got: int, word: str, wanted: int) -> None:
        if got != wanted:
            raise RuntimeError(f"bilinear(): {what}: got {got} {word} {wanted}")

    check("input dimensions do not match", input1.ndim, "and", input2.ndim)
    for dim, (one, other) in enumerate(zip(input1.shape[:-1], input2.shape[:-1], strict=True)):
        check(f"input batch dimensions do not match at dim {dim}", one, "and", other)
    for name, dim, weight_dim in (("input1", -1, 1), ("input2", -1, 2), ("bias", 0, 0)):
        if (tensor := given[name]) is not None:
            what = f"{name} size does not match weight size"
            check(what, tensor.size(dim), "but expected", weight.size(weight_dim))
    pairs = (input1.unsqueeze(-1) * input2.unsqueeze(-2)).flatten(-2)
    result = (pairs @ weight.flatten(1).t()).view(*pairs.shape[:-1], len(weight))
    if weight.requires_grad:
        also_save(result, input1, input2)
    return result if bias is None else result + bias


@operation("other", namespace="nn.functional")
def one_hot(input: Tensor, num_classes: int = -1) -> Tensor:
    """Turns each class number into a vector of zeros with a 1 at that position."""
    if input.dtype is not dtypes.int64:
        raise RuntimeError("one_hot is only applicable to index tensor of type LongTensor.")
    if not input.numel() and num_classes <= 0:
        raise RuntimeError("Can not infer total number of classes from empty tensor.")
    if first_outside(input, 0, 2**63) is not None:
        raise RuntimeError("Class values must be non-negative.")
    count = input.max().item() + 1 if num_classes == -1 else num_classes
    if count < 1 or first_outside(input, 0, count) is not None:
        raise RuntimeError("Class values must be smaller than num_classes.")

    def arithmetic() -> list[int]:
        values = [0] * (input.numel() * count)
        for row, position in enumerate(input._values()):
            values[row * count + position] = 1
        return values

    result = derive(arithmetic, (*input.shape, count), dtypes.int64, reads=[input])
    note_sources(result, (input,), lambda element: [(0, element // count)])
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
            f"Long, Int; but got {legacy_type(input)} instead "
            "(while checking arguments for embedding)"
        )
    (height, width), name = weight.shape, "EmbeddingBackward0"
    if first_outside(input, 0, height) is not None:
        raise IndexError("index out of range in self")
    elements = once(lambda: along_dim((height, width), 0, input._values()))
    chooser = Chooser(input, lambda choice: choice // width)
    result = pick(weight, elements, (*input.shape, width), name, choosers=[chooser])
    if padding_idx is None:
        return result

    def learning() -> list[int]:
        """The padding row is read like any other, but it never learns."""
        return [FILL if e // width == padding_idx % height else e for e in elements()]

    def gradient(grad: Tensor) -> Tensor:
        return pile(grad, learning, (height, width), name, reads=[input])

    return track(result, name, (weight, gradient, input))


@operation("other", namespace="nn.functional")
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


@operation("other", namespace="nn.functional")
def pairwise_distance(
    x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False
) -> Tensor:
    """The distance between each pair of vectors along the last dim."""
    result = fused(
        "NormBackward1", lambda gap: vector_norm(gap, p, (-1,), keepdim, None), x1 - x2 + eps
    )
    return also_save(result, result)
