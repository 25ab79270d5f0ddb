"""The tensor: a layout and a dtype over a storage. Operations add its other methods."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod
from typing import TYPE_CHECKING, Any, Protocol
from weakref import ref

from ..geometry.layout import Layout
from ..geometry.shapes import Size
from .devices import Device
from .dtypes import DType, Number, is_inexact
from .modes import mode
from .storage import Storage

Hooks = dict[int, Callable[..., Any]]

GradFn = Any
"""A node of the autograd graph. Nodes are built on tensors, so a tensor only carries one."""


class ViewHistory(Protocol):
    """What a view needs from autograd, to follow writes to the memory that it shares."""

    writes: int
    made: str

    def refresh(self, view: Tensor) -> None: ...
    def check_rebase(self, view: Tensor, *, directly: bool) -> None: ...


class Version:
    """Counts the writes to a tensor. Its views share the count, so autograd sees theirs too."""

    count = 0


class Tensor:
    """A multi-dimensional array of numbers of one dtype."""

    __module__ = "torch"

    _storage: Storage
    _layout: Layout
    _dtype: DType
    _writes: Version

    _base: Tensor | None = None
    """For a view, the tensor that first held the storage."""
    _view: ViewHistory | None = None
    _conjugated = False
    """Whether the elements are the conjugates of what is stored; for its `.imag`, the negatives."""
    _inference = False

    _requires_grad = False
    _grad: Tensor | None = None
    _grad_fn: GradFn | None = None
    output_nr = 0
    """Which of its `grad_fn`'s results this is."""
    _accumulator: ref[GradFn] | None = None
    _retains_grad = False
    _hooks: Hooks | None = None
    _post_accumulate_hooks: Hooks | None = None

    @staticmethod
    def _make(storage: Storage, layout: Layout, dtype: DType) -> Tensor:
        tensor = object.__new__(Tensor)
        tensor._storage = storage
        tensor._layout = layout
        tensor._dtype = dtype
        tensor._writes = Version()
        if mode.inference:
            tensor._inference = True
        return tensor

    def _alias(self, layout: Layout | None = None) -> Tensor:
        """Another tensor over the same memory, of which autograd knows nothing."""
        alias = Tensor._make(self._storage, layout or self._layout, self._dtype)
        alias._writes = self._writes
        alias._conjugated = self._conjugated
        alias._inference = self._inference
        return alias

    def _values(self, layout: Layout | None = None) -> list[Any]:
        """The elements as Python numbers, in reading order."""
        return self._signed(self._storage.read(layout or self._layout, self._dtype))

    def _signed(self, values: list[Any]) -> list[Any]:
        """From stored values to elements, or back again."""
        if not self._conjugated:
            return values
        return [value.conjugate() if self._dtype.is_complex else -value for value in values]

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def device(self) -> Device:
        return self._storage.device

    @property
    def shape(self) -> Size:
        return tuple.__new__(Size, self._layout.shape)

    @property
    def ndim(self) -> int:
        return len(self._layout.shape)

    def dim(self) -> int:
        return len(self._layout.shape)

    def numel(self) -> int:
        return prod(self._layout.shape)

    @property
    def requires_grad(self) -> bool:
        if self._requires_grad or self._grad_fn is not None:
            return True
        return self._base is not None and self._base.requires_grad

    @requires_grad.setter
    def requires_grad(self, wanted: bool) -> None:
        if not isinstance(wanted, bool):
            raise RuntimeError("requires_grad must be a bool")
        if not self.is_leaf:
            advice = (
                " If you want to use a computed variable in a subgraph that doesn't require "
                "differentiation use var_no_grad = var.detach()."
            )
            raise RuntimeError(
                "you can only change requires_grad flags of leaf variables."
                + ("" if wanted else advice)
            )
        if wanted and not is_inexact(self._dtype):
            raise RuntimeError(
                "only Tensors of floating point and complex dtype can require gradients"
            )
        if wanted and self._inference and not mode.inference:
            raise RuntimeError(
                "Setting requires_grad=True on inference tensor outside InferenceMode is not "
                "allowed."
            )
        self._requires_grad = wanted

    @property
    def grad_fn(self) -> GradFn | None:
        if self._view is not None:
            self._view.refresh(self)
        return self._grad_fn

    @property
    def is_leaf(self) -> bool:
        return self.grad_fn is None

    def __hash__(self) -> int:
        return id(self)

    if TYPE_CHECKING:
        # Methods come from the operations' definitions. Most of them return a tensor.
        def __getattr__(self, name: str) -> Callable[..., Tensor]: ...
        def item(self) -> Any: ...
        def tolist(self) -> Any: ...
        def size(self, dim: int | None = None) -> Any: ...
        def stride(self, dim: int | None = None) -> Any: ...
        def is_contiguous(self, **options: Any) -> bool: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[Tensor]: ...
        def __getitem__(self, index: Any) -> Tensor: ...
        def __setitem__(self, index: Any, value: Any) -> None: ...
        def __eq__(self, other: Tensor | Number) -> Tensor: ...  # type: ignore[override]
        def __ne__(self, other: Tensor | Number) -> Tensor: ...  # type: ignore[override]
        def __neg__(self) -> Tensor: ...
        def __add__(self, other: Tensor | Number) -> Tensor: ...

        __invert__ = __abs__ = __neg__
        __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = __rpow__ = __add__
        __truediv__ = __rtruediv__ = __floordiv__ = __mod__ = __matmul__ = __add__
        __lt__ = __le__ = __gt__ = __ge__ = __and__ = __or__ = __xor__ = __add__
        data: Tensor
        T: Tensor
        mT: Tensor
        mH: Tensor
        real: Tensor
        imag: Tensor


_SEQUENCES = (list, tuple)
_NUMBERS = (int, float)


def tensors_in(value: object) -> list[Tensor]:
    """The tensors in a value, looking inside lists and tuples."""
    if isinstance(value, Tensor):
        return [value]
    if not isinstance(value, _SEQUENCES):
        return []
    found: list[Tensor] = []
    for item in value:
        if isinstance(item, Tensor):
            found.append(item)
        elif isinstance(item, _SEQUENCES) and item and not isinstance(item[0], _NUMBERS):
            found += tensors_in(item)
    return found
