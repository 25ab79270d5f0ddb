"""The old constructors, `Tensor(...)` and `FloatTensor(...)`: bare integers are a shape."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..._core import (
    DType,
    Refusal,
    Size,
    Tensor,
    allocate,
    dtypes,
    operation,
    resolve_device,
    type_name,
)
from ..._core.devices import CPU, CUDA, gpu
from ...geometry.naming import TorchType, known_as
from ..memory.storages import TypedStorage, UntypedStorage
from .data import as_tensor, is_sequence
from .exchange import is_numpy


def _construct(dtype: DType, given: tuple[Any, ...], device: Any) -> Tensor:
    if resolve_device(device) is CUDA or gpu.working_on is CUDA:
        raise Refusal(f"An old tensor constructor on {gpu.name}")
    if len(given) == 1 and isinstance(given[0], Tensor):
        if given[0].dtype is not dtype:
            raise TypeError(f"expected {_options(dtype)} (got {_options(given[0].dtype)})")
        return given[0][...]
    if len(given) == 1 and isinstance(given[0], Size):
        return allocate(given[0], dtype)
    if all(map(_is_size, given)):
        return allocate(Size(given or (0,)), dtype)
    if len(given) > 1:
        raise TypeError(_invalid([type_name(value) for value in given]))
    if isinstance(given[0], TypedStorage | UntypedStorage):
        return _over_storage(given[0], dtype)
    if not is_sequence(given[0]) and not is_numpy(given[0]):
        raise TypeError(f"new(): data must be a sequence (got {type_name(given[0])})")
    return as_tensor(given[0], dtype)


def _over_storage(storage: TypedStorage | UntypedStorage, dtype: DType) -> Tensor:
    if isinstance(storage, TypedStorage) and storage.dtype is not dtype:
        raise RuntimeError(
            f"Expected a Storage of type {dtype.scalar_name} or an UntypedStorage, but got type "
            f"{storage.dtype.scalar_name} for argument 1 'storage'"
        )
    return allocate((0,), dtype).set_(storage)


def _is_size(value: object) -> bool:
    return hasattr(value, "__index__") and not isinstance(value, bool) and not is_sequence(value)


def _options(dtype: DType) -> str:
    return (
        f"TensorOptions(dtype={dtype.c_name}, device=cpu, layout=Strided, requires_grad=false "
        "(default), pinned_memory=false (default), memory_format=(nullopt))"
    )


def _invalid(got: list[str]) -> str:
    return (
        f"new() received an invalid combination of arguments - got ({', '.join(got)}), but "
        "expected one of:\n * (*, torch.device device = None)\n * (torch.Storage storage)\n"
        " * (Tensor other)\n * (tuple of ints size, *, torch.device device = None)\n"
        " * (object data, *, torch.device device = None)\n"
    )


def _constructor(name: str, dtype: DType | None) -> Callable[..., Tensor]:
    """`Tensor` itself has no dtype of its own, so it accepts a tensor of any."""

    def construct(*data: Any, device: Any = None) -> Tensor:
        """Copies a sequence, or leaves memory unwritten when it is given sizes."""
        inherited = data[0].dtype if data and isinstance(data[0], Tensor) else None
        return _construct(dtype or inherited or dtypes.get_default_dtype(), data, device)

    step = operation("create", name=name, function=False, method=False)(construct)

    def call(*args: Any, **kwargs: Any) -> Tensor:
        if len(kwargs) == 1 and not args and "data" in kwargs:
            return step(kwargs["data"])
        if len(kwargs) == 1 and not args and "size" in kwargs:
            return step(Size(kwargs["size"]))
        if kwargs.keys() - {"device"}:
            named = [f"{key}={type_name(value)}" for key, value in kwargs.items()]
            raise TypeError(_invalid([*map(type_name, args), *named]))
        return step(*args, **kwargs)

    return call


@operation("create", function=False)
def new(input: Tensor, *data: Any, device: Any = None) -> Tensor:
    """The old constructor of this tensor's dtype."""
    return _construct(input.dtype, data, device)


_default_constructor = _constructor("Tensor", None)


def _new_tensor(cls: type[Tensor], *args: Any, **kwargs: Any) -> Tensor:
    return _default_constructor(*args, **kwargs)


def _refuse_subclass(cls: type[Tensor], /, **options: Any) -> None:
    """In PyTorch, results keep a subclass's type. The engine's own Parameter does not ask that."""
    if not cls.__module__.startswith("torch.nn"):
        raise Refusal("A subclass of torch.Tensor")


Tensor.__new__ = staticmethod(_new_tensor)  # type: ignore[assignment,method-assign]
Tensor.__init_subclass__ = classmethod(_refuse_subclass)  # type: ignore[assignment,method-assign]


@known_as("tensortype")
class TensorType(type, metaclass=TorchType):
    """A class such as `torch.FloatTensor`, whose instances are the tensors of one dtype."""

    dtype: DType
    is_cuda: bool
    _construct: Callable[..., Tensor]

    def __call__(cls, *args: Any, **kwargs: Any) -> Tensor:
        if cls.is_cuda and gpu.present:
            raise Refusal(f"An old tensor constructor on {gpu.name}")
        if cls.is_cuda:
            raise TypeError(
                f"type torch.cuda.{cls.__name__} not available. Torch not compiled with CUDA "
                "enabled."
            )
        return cls._construct(*args, **kwargs)

    def __instancecheck__(cls, value: object) -> bool:
        if not isinstance(value, Tensor):
            return False
        return value.dtype is cls.dtype and value.device is (CUDA if cls.is_cuda else CPU)


def _tensor_types(module: str) -> dict[str, TensorType]:
    is_cuda = module == "torch.cuda"
    types = {}
    for dtype in (dtypes.bool_, *dtypes.INTEGERS, *dtypes.FLOATS):
        name = f"{dtype.scalar_name}Tensor"
        members = {"__module__": module, "dtype": dtype, "is_cuda": is_cuda}
        types[name] = TensorType(name, (), members)
        if not is_cuda:
            types[name]._construct = _constructor(name, dtype)
    return types


CPU_TYPES = _tensor_types("torch")
CUDA_TYPES = _tensor_types("torch.cuda")


def set_default_tensor_type(t: TensorType | str, /) -> None:
    """The old way to choose the default dtype."""
    chosen = CPU_TYPES.get(t.removeprefix("torch.")) if isinstance(t, str) else t
    if not isinstance(chosen, TensorType):
        raise TypeError("invalid type object")
    if chosen.is_cuda:
        chosen()
    dtypes.set_default_dtype(chosen.dtype)
