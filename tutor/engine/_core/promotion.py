"""Which dtype comes out when several are mixed."""

from __future__ import annotations

from functools import lru_cache

from .._limits import Refusal
from . import dtypes
from .dtypes import DType, Number
from .tensor import Tensor


def promote_types(type1: DType, type2: DType) -> DType:
    """The smallest dtype that can stand for both."""
    if type1 is type2:
        return type1
    low, high = sorted((type1, type2), key=lambda dtype: (dtype.kind, dtype.itemsize))
    if high.is_complex and low is dtypes.float64:
        return dtypes.complex128
    if low.kind == high.kind and low.itemsize == high.itemsize:
        # Neither of uint8 and int8, or of float16 and bfloat16, holds the other.
        return dtypes.int16 if low.is_integer else dtypes.float32
    return high


def can_cast(from_: DType, to: DType) -> bool:
    """Whether a result may be stored in another dtype: never in a lower kind."""
    return from_.kind <= to.kind


def result_type(*operands: Tensor | Number) -> DType:
    """The dtype of an elementwise result.

    Tensors with dims outrank 0-d tensors, which outrank Python numbers. A lower rank has a say
    only if it is of a higher kind: a float among integers, say.
    """
    ranked = []
    for operand in operands:
        if isinstance(operand, Tensor):
            ranked.append((0 if operand._layout.shape else 1, operand._dtype))
        else:
            ranked.append((2, dtypes.of_number(operand)))
    return _by_rank(*ranked)


@lru_cache(maxsize=512)
def _by_rank(*ranked: tuple[int, DType]) -> DType:
    ranks: list[DType | None] = [None, None, None]
    for rank, dtype in ranked:
        so_far = ranks[rank]
        ranks[rank] = dtype if so_far is None else promote_types(so_far, dtype)
    result = _outrank(ranks[0], _outrank(ranks[1], ranks[2]))
    assert result is not None
    return result


def _outrank(higher: DType | None, lower: DType | None) -> DType | None:
    if higher is None or lower is None:
        return higher or lower
    if lower.kind <= higher.kind:
        return higher
    if lower.is_complex and higher is dtypes.float16:
        raise Refusal("torch.complex32")
    return higher.to_complex() if higher.is_floating_point else lower
