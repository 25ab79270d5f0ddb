"""`torch.nn.parameter`: the kind of tensor that a model learns."""

from __future__ import annotations

from typing import Any, NoReturn, Self, cast

from .._core import FUNCTIONS, Tensor, allocate, dtypes, is_inexact, operation, quiet, tensors_in
from .._core.observer import watch
from .._missing import missing_from

__all__ = ["Buffer", "Parameter", "UninitializedBuffer", "UninitializedParameter", "is_lazy"]
__getattr__ = missing_from("torch.nn.parameter")


@operation("view", name="Parameter", function=False, method=False, differentiable=False)
def _leaf_over(data: Tensor, requires_grad: bool) -> Tensor:
    """A new leaf over a tensor's memory."""
    leaf = data.detach()
    if requires_grad and not is_inexact(leaf.dtype):
        raise RuntimeError("Only Tensors of floating point and complex dtype can require gradients")
    return leaf.requires_grad_(requires_grad)


class Parameter(Tensor):
    """A leaf over another tensor's memory that requires gradients unless told not to."""

    __module__ = "torch.nn.parameter"

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Parameter:
        if data is None:
            data = allocate((0,), dtypes.get_default_dtype())
        if not isinstance(data, Tensor):
            raise AttributeError(f"'{type(data).__name__}' object has no attribute 'detach'")
        parameter = _leaf_over(data, requires_grad)
        parameter.__class__ = cls
        return cast(Parameter, parameter)

    def __deepcopy__(self, memo: dict[int, Any]) -> Parameter:
        with quiet():
            return type(self)(self.detach().clone(), self.requires_grad)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _rebuild, (self._alias(), self.requires_grad)

    def __repr__(self) -> str:
        return "Parameter containing:\n" + super().__repr__()


def _rebuild(data: Tensor, requires_grad: bool) -> Parameter:
    with quiet():
        return Parameter(data, requires_grad)


class _MarkedTensors(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and "_is_buffer" in vars(instance)

    def __call__(cls, data: Tensor | None = None, *, persistent: bool = True) -> Tensor:
        if data is None:
            data = allocate((0,), dtypes.get_default_dtype())
        buffer = data.detach().requires_grad_(data.requires_grad)
        vars(buffer).update(_is_buffer=True, persistent=persistent)
        return buffer


class Buffer(metaclass=_MarkedTensors):
    """Marks a tensor, so that a module which is given it keeps it as a buffer."""

    __module__ = "torch.nn.parameter"


class _Uninitialized(Tensor):
    """Keeps a lazy layer's place for a tensor whose shape is not known yet."""

    __module__ = "torch.nn.parameter"
    cls_to_become: type[Tensor]

    def __new__(cls, requires_grad: bool, device: Any, dtype: Any) -> Self:
        with quiet():
            tensor = FUNCTIONS["empty"](0, device=device, dtype=dtype, requires_grad=requires_grad)
        tensor.__class__, watch.guard = cls, _reject_uninitialized
        return cast(Self, tensor)

    def materialize(self, shape: Any, device: Any = None, dtype: Any = None) -> None:
        """Gives it memory. It stays the same object, so an optimizer may hold it already."""
        with quiet():
            data = FUNCTIONS["empty"](
                shape, device=device or self.device, dtype=dtype or self.dtype
            )
            self.data, self.__class__ = data, self.cls_to_become  # type: ignore[assignment]

    @property
    def shape(self) -> NoReturn:
        raise RuntimeError(
            "Can't access the shape of an uninitialized parameter or buffer. This error usually "
            "happens in `load_state_dict` when trying to load an uninitialized parameter into an "
            "initialized one. Call `forward` to initialize the parameters before accessing their "
            "attributes."
        )

    def numel(self) -> NoReturn:
        raise _too_early(self, "numel", is_method=True)

    def dim(self) -> NoReturn:
        raise _too_early(self, "dim", is_method=True)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return type(self), (self.requires_grad,)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class UninitializedParameter(_Uninitialized, Parameter):
    __module__ = "torch.nn.parameter"
    cls_to_become = Parameter

    def __new__(cls, requires_grad: bool = True, device: Any = None, dtype: Any = None) -> Self:
        return super().__new__(cls, requires_grad, device, dtype)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return type(self)(self.requires_grad, self.device, self.dtype)


class UninitializedBuffer(_Uninitialized):
    __module__ = "torch.nn.parameter"
    cls_to_become = Tensor

    def __new__(cls, requires_grad: bool = False, device: Any = None, dtype: Any = None) -> Self:
        return super().__new__(cls, requires_grad, device, dtype)

    def __deepcopy__(self, memo: dict[int, Any]) -> NoReturn:
        raise _too_early(self, f"Tensor.__deepcopy__ at {id(self):#x}", is_method=False)


def is_lazy(param: object) -> bool:
    return isinstance(param, _Uninitialized)


_NEED_NO_SHAPE = frozenset(
    {"cpu", "cuda", "to", "double", "float", "half", "char", "short", "int", "long"}
    | {"data", "get_device", "is_complex", "is_floating_point", "size"}
)


def _reject_uninitialized(form: Any, arguments: dict[str, Any]) -> None:
    for tensor in filter(is_lazy, tensors_in(list(arguments.values()))):
        if form.name in _NEED_NO_SHAPE or isinstance(getattr(Tensor, form.name, None), property):
            # The call sees it as the empty tensor that it is underneath.
            arguments.update({k: tensor._alias() for k, v in arguments.items() if v is tensor})
        else:
            raise _too_early(tensor, form.name, is_method=form.is_method)


def _too_early(tensor: Tensor, name: str, *, is_method: bool) -> ValueError:
    call = f"<function {name}>"
    if is_method:
        call = f"<method '{name}' of 'torch._C.TensorBase' objects>"
    return ValueError(
        f"Attempted to use an uninitialized parameter in {call}. This error happens when you are "
        "using a `LazyModule` or explicitly manipulating "
        f"`torch.nn.parameter.{type(tensor).__name__}` objects. When using LazyModules Call "
        "`forward` with a dummy batch to initialize the parameters before calling torch functions"
    )
