"""Building a call's inputs, and describing its result and what became of the inputs."""

import io
import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, repeat
from typing import Any

from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.trace.snapshot import plain
from tensor_tutor.tutor.trace.tolerance import are_close
from tensor_tutor.tutor.trace.window import CELL_BUDGET

LARGEST_RESULT = 4096
"""A tensor with more elements is reported without its values."""
LONGEST_SEQUENCE = 64
DEEPEST_NESTING = 3
LONGEST_TEXT = 2000
ANY_VALUES = math.inf
"""The leeway with which only kinds, shapes and dtypes are compared."""
GRADIENT_LEEWAY = 100
"""A backward pass subtracts nearly equal numbers, so right answers round further apart."""

Data = dict[str, Any]


class Sink(io.TextIOBase):
    """Swallows what is printed, so that debugging output cannot pass the output limit."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


class Inputs:
    """Fresh arguments for one call. Storage n is the n-th tensor input's; later ones are new."""

    def __init__(self, torch: Any, arguments: list[Any], names: Sequence[str] = ()) -> None:
        self._torch = torch
        self._memories: list[Any] = []
        self.tensors: list[Any] = []
        self._new_storages: dict[int, int] = {}
        self._named: dict[str, Any] = {}
        self.layers: dict[str, Any] = {}
        self.arguments = list(map(self._build, arguments, names or repeat("")))

    def leaves(self) -> dict[str, Any]:
        """The tensors among the inputs and the parameters of their layers, by name."""
        return self._named | {
            f"{name}.{key}": parameter
            for name, layer in self.layers.items()
            for key, parameter in layer.named_parameters()
        }

    def _build(self, argument: Any, name: str) -> Any:
        """See `spelling` for the form of an argument."""
        match argument:
            case {"memory": _}:
                self._named[name] = self._input(argument)
                return self._named[name]
            case list() | {"list": _}:
                items = enumerate(argument["list"] if isinstance(argument, dict) else argument)
                built = [self._build(item, f"{name}[{place}]") for place, item in items]
                return built if isinstance(argument, dict) else tuple(built)
            case {"dict": pairs}:
                keyed = ((self._build(key, name), item) for key, item in pairs)
                return {key: self._build(item, f"{name}[{key!r}]") for key, item in keyed}
            case {"spelt": code}:
                return eval(code, {"torch": self._torch})
            case {"layer": code, "state": state}:
                layer = self.layers[name] = eval(code, {"torch": self._torch})
                tensors = Inputs(self._torch, list(state.values())).arguments
                layer.load_state_dict(dict(zip(state, tensors, strict=True)))
                for key, parameter in layer.named_parameters():
                    parameter.requires_grad_(state[key]["requires_grad"])
                return layer
        return argument

    def _input(self, argument: Data) -> Any:
        dtype = getattr(self._torch, argument["dtype"])
        shape, strides, offset = argument["layout"]
        layout = Layout(tuple(shape), tuple(strides), offset)
        values = argument["memory"]
        if str in map(type, values):
            values = list(map(complex if dtype.is_complex else float, values))
        memory, tensor = self._lay_out(values, dtype, layout)
        if argument.get("requires_grad"):
            tensor = tensor.detach().requires_grad_()
        self._memories.append(memory)
        self.tensors.append(tensor)
        return tensor

    def _lay_out(self, values: list[Any], dtype: Any, layout: Layout) -> tuple[Any, Any]:
        """A flat tensor of the values, and a view of it."""
        memory = self._torch.tensor(values, dtype=dtype)
        return memory, memory.as_strided(*layout)

    def describe_again(self) -> list[Data]:
        """Each tensor input as it is now, and the memory that it began with."""
        return [
            {"layout": self._layout(tensor), "memory": self.values(memory)}
            for tensor, memory in zip(self.tensors, self._memories, strict=True)
        ]

    def describe_result(self, result: Any, depth: int = 0) -> Data:
        if result is None:
            return {"kind": "none"}
        if isinstance(result, self._torch.Tensor):
            return self._tensor(result)
        if "numpy" in sys.modules and isinstance(result, sys.modules["numpy"].generic):
            result = result.item()
        if isinstance(result, bool | float) or (isinstance(result, int) and abs(result) < 2**63):
            return {"kind": "number", "value": plain(result)}
        is_sequence = isinstance(result, tuple | list)
        if is_sequence and len(result) <= LONGEST_SEQUENCE and depth < DEEPEST_NESTING:
            items = [self.describe_result(item, depth + 1) for item in result]
            return {"kind": "sequence", "items": items}
        if isinstance(result, dict) and len(result) <= LONGEST_SEQUENCE and depth < DEEPEST_NESTING:
            keys = sorted(result, key=repr)
            items = [self.describe_result(result[key], depth + 1) for key in keys]
            return {"kind": "mapping", "keys": [repr(key)[:80] for key in keys], "items": items}
        name = type(result).__name__[:80]
        if isinstance(result, str | bytes | set | complex | slice | range | self._torch.dtype):
            code = repr(result)
            if isinstance(result, set) and result:
                code = f"{{{', '.join(sorted(map(repr, result)))}}}"
            if len(code) <= LONGEST_TEXT:
                return {"kind": "literal", "type": name, "code": code}
        return {"kind": "other", "type": name}

    def _tensor(self, tensor: Any) -> Data:
        try:
            layout = self._layout(tensor)
            size = tensor.untyped_storage().nbytes() // tensor.element_size()
            values = self.values(tensor) if tensor.numel() <= LARGEST_RESULT else None
            is_new = layout["storage"] >= len(self._memories)
            # A result that fills its storage has already said what is in it.
            memory = []
            if is_new and size != tensor.numel():
                memory = self.values(tensor.detach().as_strided((min(size, CELL_BUDGET),), (1,), 0))
        except (RuntimeError, NotImplementedError):
            # Sparse, nested and meta tensors have no plain strided memory to read.
            return {"kind": "other", "type": "Tensor"}
        return {
            "kind": "tensor",
            "layout": layout,
            "values": values,
            "size": size,
            "memory": memory,
            "requires_grad": tensor.requires_grad,
        }

    def _layout(self, tensor: Any) -> Data:
        storage, start = self._storage_of(tensor)
        return {
            "storage": storage,
            "dtype": str(tensor.dtype).removeprefix("torch."),
            "shape": list(tensor.shape),
            "strides": list(tensor.stride()),
            "offset": tensor.storage_offset() + start // tensor.element_size(),
        }

    def _storage_of(self, tensor: Any) -> tuple[int, int]:
        """Its number, and how many bytes in the tensor's own storage begins.

        Addresses decide, since memory that went through NumPy comes back in a new storage object.
        """
        own = tensor.untyped_storage()
        address = own.data_ptr()
        for number, memory in enumerate(self._memories):
            storage = memory.untyped_storage()
            starts = [storage.data_ptr()]
            if "numpy" in sys.modules and not own.resizable():
                # The engine makes up its own addresses, but keeps the real ones of NumPy's memory.
                starts.append(memory.detach().numpy().__array_interface__["data"][0])
            for start in starts:
                if 0 <= address - start < storage.nbytes():
                    return number, address - start
        count = len(self._memories) + len(self._new_storages)
        return self._new_storages.setdefault(address, count), 0

    def values(self, tensor: Any) -> list[Any]:
        values = [tensor.tolist()]
        for _dim in tensor.shape:
            values = list(chain.from_iterable(values))
        # A report's whole numbers fit in int64.
        return list(map(float if str(tensor.dtype) == "torch.uint64" else _reported, values))


class EngineInputs(Inputs):
    """The same, from the engine's own parts: through its front door this is half of a check."""

    def _lay_out(self, values: list[Any], dtype: Any, layout: Layout) -> tuple[Any, Any]:
        # Here, so that a PyTorch worker never loads the engine.
        from tensor_tutor.tutor.engine import _core

        memory = _core.build(values, (len(values),), dtype)
        return memory, _core.as_view(memory._alias(layout), memory)

    def _layout(self, tensor: Any) -> Data:
        storages = [memory._storage for memory in self._memories]
        if tensor._storage not in storages:
            return super()._layout(tensor)
        number = storages.index(tensor._storage)
        return {"storage": number, "dtype": tensor.dtype.name, **tensor._layout._asdict()}

    def values(self, tensor: Any) -> list[Any]:
        return list(map(_reported, tensor._values()))


def _reported(number: Any) -> Any:
    """A complex number keeps all its digits, which a picture does not need."""
    return f"{number.real}{number.imag:+}j" if isinstance(number, complex) else plain(number)


def are_near(got: object, wanted: object, dtype: str, leeway: float = 1) -> bool:
    """Compares two values as they are reported, where NaN and the infinities are words."""
    if got == wanted or leeway == ANY_VALUES:
        return True
    if dtype.startswith("complex"):
        with suppress(ValueError):
            return are_close(complex(str(got)), complex(str(wanted)), dtype, leeway)
    if not isinstance(got, int | float) or not isinstance(wanted, int | float):
        return False
    return are_close(got, wanted, dtype, leeway)
