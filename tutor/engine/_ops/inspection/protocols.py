"""How a tensor answers Python's own `len`, `iter`, `bool`, `int`, `copy` and `pickle`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._core import DType, Layout, Storage, Tensor, dtypes, method
from .queries import is_nonzero


@method(name="__len__")
def _length(self: Tensor) -> int:
    if self.ndim == 0:
        raise TypeError("len() of a 0-d tensor")
    return self._layout.shape[0]


def _rows(self: Tensor) -> Iterator[Tensor]:
    if self.ndim == 0:
        raise TypeError("iteration over a 0-d tensor")
    return iter(self.unbind(0))


def _reversed(self: Tensor) -> Tensor:
    return self.flip(0) if self.ndim else self


def _delete(self: Tensor, index: object) -> None:
    raise TypeError("Tensor does not support deleting items")


# Set directly, so that the `unbind` and `flip` inside them are steps.
for _name, _member in {
    "__iter__": _rows,
    "__reversed__": _reversed,
    "__delitem__": _delete,
}.items():
    setattr(Tensor, _name, _member)

method(is_nonzero, name="__bool__")


def _only_element(tensor: Tensor) -> Any:
    if tensor.numel() != 1:
        raise ValueError("only one element tensors can be converted to Python scalars")
    return tensor._values()[0]


@method(name="__float__")
def _as_float(self: Tensor) -> float:
    return float(dtypes.float64.checked(_only_element(self)))


@method(name="__int__")
def _as_int(self: Tensor) -> int:
    return int(_as_float(self) if self.dtype.kind > dtypes.INTEGER else _only_element(self))


@method(name="__complex__")
def _as_complex(self: Tensor) -> complex:
    return complex(_only_element(self))


@method(name="__index__")
def _as_index(self: Tensor) -> int:
    if self.dtype.kind > dtypes.INTEGER or self.numel() != 1:
        raise TypeError("only integer tensors of a single element can be converted to an index")
    return int(self._values()[0])


def _rebuild(
    storage: Storage, layout: Layout, dtype: DType, requires_grad: bool, conjugated: bool
) -> Tensor:
    tensor = Tensor._make(storage, layout, dtype)
    tensor._requires_grad, tensor._conjugated = requires_grad, conjugated
    return tensor


def own_attributes(tensor: Tensor) -> dict[str, Any]:
    """What the learner has set on a tensor, as in `x.note = "mine"`."""
    return {
        name: v
        for name, v in vars(tensor).items()
        if name not in Tensor.__annotations__ and not hasattr(Tensor, name)
    }


@method(name="__reduce_ex__")
def _reduce(self: Tensor, protocol: int) -> tuple[Any, ...]:
    """`copy.copy` shares the storage, and `pickle` writes all of it."""
    parts = (self._storage, self._layout, self.dtype, self.requires_grad, self._conjugated)
    return _rebuild, parts, own_attributes(self)


@method(name="__deepcopy__")
def _deepcopy(self: Tensor, memo: dict[int, Any]) -> Tensor:
    """The whole storage is copied, once, so views that are copied together still share."""
    from copy import deepcopy  # Whoever calls this has imported it already.

    if not self.is_leaf:
        raise RuntimeError(
            "Only Tensors created explicitly by the user (graph leaves) support the deepcopy "
            "protocol at the moment.  If you were attempting to deepcopy a module, this may be "
            "because of a torch.nn.utils.weight_norm usage, see "
            "https://github.com/pytorch/pytorch/pull/103001"
        )
    storage = deepcopy(self._storage, memo)
    result = _rebuild(storage, self._layout, self.dtype, self.requires_grad, self._conjugated)
    result.__class__ = type(self)
    result._grad = deepcopy(self._grad, memo)
    vars(result).update(deepcopy(own_attributes(self), memo))
    return result
