"""Matching a call's arguments to an operation's parameters, as strictly as PyTorch does.

A parameter's annotation says what it accepts. `_KINDS` lists the names that are checked.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import index as as_int
from typing import Any, NamedTuple

from . import dtypes
from .dtypes import DType
from .strides import MemoryFormat
from .tensor import Tensor

Ints = int | Sequence[int]
"""One dim or several. The operation always receives a tuple."""

Tensors = Sequence[Tensor]

_NUMPY_NAMES = {"axis": "dim", "keepdims": "keepdim", "x2": "other"}
_NUMPY_NAMES["from"] = "from_"  # A word that Python keeps for itself.
_NUMPY_NAMES |= dict.fromkeys(("x", "a", "x1"), "input")
_VARARGS_FLAG = 0x04


class ArgumentError(TypeError):
    """The arguments do not fit a signature. It reaches the caller as a plain TypeError."""


class UnpackError(ArgumentError):
    """A shape starts well, which settles the signature, and then holds something else."""


class _WrongType(Exception):
    """A value is not of a parameter's kind. Its argument, if any, is the item at fault."""


def type_name(value: object) -> str:
    """A value's type as PyTorch's messages name it."""
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    is_qualified = package in ("numpy", "torch") and kind is not Tensor
    return f"{package}.{kind.__name__}" if is_qualified else kind.__name__


def _from_numpy(value: Any) -> Any:
    is_scalar = type(value).__module__ == "numpy" and type(value).__name__ != "ndarray"
    return value.item() if is_scalar and hasattr(value, "item") else value


def _instance_of(kind: type) -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        if not isinstance(value, kind):
            raise _WrongType
        return value

    return convert


def _number(value: Any) -> Any:
    if isinstance(value, Tensor) and value.ndim == 0 and not value.requires_grad:
        return value._values()[0]
    value = _from_numpy(value)
    if not isinstance(value, int | float | complex):
        raise _WrongType
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        raise OverflowError("int too big to convert")
    return value


def _float(value: Any) -> float:
    value = _number(value)
    if isinstance(value, complex):
        raise _WrongType
    return float(value)


def _int(value: Any) -> int:
    if isinstance(value, Tensor) and value.numel() == 1 and value.dtype.is_integer:
        value = value._values()[0]
    value = _from_numpy(value)
    if not isinstance(value, int) or isinstance(value, bool):
        raise _WrongType
    if not -(2**63) <= value < 2**63:
        raise ValueError("Overflow when unpacking long long")
    return as_int(value)


def _each(convert: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    def convert_all(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple):
            raise _WrongType
        items = []
        for place, item in enumerate(value):
            try:
                items.append(convert(item))
            except _WrongType:
                raise _WrongType(place, item) from None
        return tuple(items)

    return convert_all


_shape = _each(_int)


def _ints(value: Any) -> tuple[int, ...]:
    return _shape(value) if isinstance(value, list | tuple) else (_int(value),)


def _dtype(value: Any) -> DType:
    if isinstance(value, DType):
        return value
    python_types = {
        bool: dtypes.bool_,
        int: dtypes.int64,
        float: dtypes.float64,
        complex: dtypes.complex128,
    }
    if isinstance(value, type) and value in python_types:
        return python_types[value]
    raise _WrongType


class _Kind(NamedTuple):
    described: str
    convert: Callable[[Any], Any]
    exact: tuple[type, ...] = ()
    """Types that need no converting."""


_KINDS = {
    "Tensor": _Kind("Tensor", _instance_of(Tensor), (Tensor,)),
    "None": _Kind("None", _instance_of(type(None)), (type(None),)),
    "bool": _Kind("bool", _instance_of(bool), (bool,)),
    "str": _Kind("str", _instance_of(str), (str,)),
    "int": _Kind("int", _int),
    "Number": _Kind("Number", _number, (bool, float, complex)),
    "float": _Kind("float", _float, (float,)),
    "DType": _Kind("torch.dtype", _dtype),
    "MemoryFormat": _Kind("torch.memory_format", _instance_of(MemoryFormat)),
    "Ints": _Kind("tuple of ints", _ints),
    "Shape": _Kind("tuple of ints", _shape),
    "Tensors": _Kind("tuple of Tensors", _each(_instance_of(Tensor))),
}


class _Parameter:
    def __init__(self, name: str, annotation: str, required: bool) -> None:
        self.name = name
        self.required = required
        names = [part.strip() for part in annotation.split("|")]
        checked = all(part in _KINDS for part in names)
        # The table's order puts Tensor before Number, so a 0-d tensor stays one where it may.
        self.kinds = [kind for key, kind in _KINDS.items() if checked and key in names]
        self.exact = {exact for kind in self.kinds for exact in kind.exact}
        self.is_shape = "Shape" in names
        self.described = next((k.described for k in self.kinds if k.described != "None"), "object")

    def convert(self, value: Any, function: str, position: int | None) -> Any:
        if type(value) in self.exact or not self.kinds:
            return value
        culprit: tuple[Any, ...] = ()
        for kind in self.kinds:
            try:
                return kind.convert(value)
            except _WrongType as wrong:
                culprit = culprit or wrong.args
        settled = self.described == "tuple of ints" and culprit and culprit[0] > 0
        error = UnpackError if settled else ArgumentError
        raise error(self._complaint(value, culprit, function, position))

    def accepts(self, value: Any) -> bool:
        try:
            self.convert(value, "", None)
        except ArgumentError:
            return False
        return True

    def _complaint(
        self, value: Any, culprit: tuple[Any, ...], function: str, position: int | None
    ) -> str:
        where = f" (position {position})" if position else ""
        start = f"{function}(): argument '{self.name}'"
        if not culprit:
            return f"{start}{where} must be {self.described}, not {type_name(value)}"
        place, found = culprit[0], type_name(culprit[1])
        if self.described == "tuple of Tensors":
            return f"expected Tensor as element {place} in argument 0, but got {found}"
        if place == 0:
            return (
                f"{start}{where} must be {self.described}, "
                f"but found element of type {found} at pos 0"
            )
        return (
            f"{start} failed to unpack the object at pos {place + 1} with error "
            f'"type must be tuple of ints,but got {found}"'
        )


class Signature:
    """The parameters of one definition of an operation."""

    def __init__(self, body: Callable[..., Any]) -> None:
        self.body = body
        self._written = getattr(body, "__wrapped__", body)
        """The `def` that spells out the parameters, which a decorator may have wrapped."""
        code = self._written.__code__
        named = code.co_argcount + code.co_kwonlyargcount
        self.positional = code.co_varnames[: code.co_argcount]
        self.names = code.co_varnames[:named]
        self.rest = code.co_varnames[named] if code.co_flags & _VARARGS_FLAG else None
        """The name of the `*args` parameter, if there is one."""

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        trailing = zip(
            self.positional[::-1], (self._written.__defaults__ or ())[::-1], strict=False
        )
        return dict(trailing) | (self._written.__kwdefaults__ or {})

    def default(self, name: str) -> Any:
        return self._defaults.get(name)

    @cached_property
    def parameters(self) -> dict[str, _Parameter]:
        annotations = self.body.__annotations__
        names = (*self.positional, *filter(None, [self.rest]), *self.names[len(self.positional) :])
        return {
            name: _Parameter(name, str(annotations.get(name, "Any")), name not in self._defaults)
            for name in names
        }

    def bind(
        self, function: str, args: tuple[Any, ...], kwargs: dict[str, Any], is_method: bool
    ) -> dict[str, Any]:
        """The converted arguments by parameter name, in the parameters' order."""
        parameters, positional = self.parameters, self.positional
        hidden = int(is_method)  # PyTorch's messages do not count `self`.
        args = self._gather_sizes(args, hidden)
        if is_method and len(parameters) == 1 and (kwargs or len(args) > 1):
            what = "keyword arguments" if kwargs else f"arguments ({len(args) - 1} given)"
            raise ArgumentError(f"TensorBase.{function}() takes no {what}")
        if len(args) > len(positional) and not self.rest:
            raise ArgumentError(self._too_many(function, len(args) - hidden, hidden))
        bound = {}
        for place, value in enumerate(args[: len(positional)]):
            name = positional[place]
            bound[name] = parameters[name].convert(value, function, place + 1 - hidden)
        if self.rest:
            extra = enumerate(args[len(positional) :], len(positional) + 1 - hidden)
            convert = parameters[self.rest].convert
            bound[self.rest] = tuple(convert(value, function, place) for place, value in extra)
        unexpected = self._bind_keywords(function, kwargs, bound) if kwargs else None
        for name in self.names[min(len(args), len(positional)) :]:
            if name not in bound and parameters[name].required:
                raise ArgumentError(self._missing(function, name))
        if unexpected:
            raise ArgumentError(unexpected)
        return {name: bound[name] for name in parameters if name in bound} if kwargs else bound

    def _gather_sizes(self, args: tuple[Any, ...], hidden: int) -> tuple[Any, ...]:
        """`x.view(2, 3)` means `x.view((2, 3))`, when a shape is the only positional parameter."""
        if len(self.positional) != hidden + 1 or len(args) <= hidden:
            return args
        if not self.parameters[self.positional[hidden]].is_shape:
            return args
        try:
            _int(args[hidden])
        except _WrongType:
            return args
        return (*args[:hidden], args[hidden:])

    def _bind_keywords(
        self, function: str, kwargs: dict[str, Any], bound: dict[str, Any]
    ) -> str | None:
        """Add the keyword arguments, and return the complaint about one that has no place."""
        complaint = None
        for given, value in kwargs.items():
            name = given if given in self.names else _NUMPY_NAMES.get(given, given)
            if name not in self.names:
                complaint = f"{function}() got an unexpected keyword argument '{given}'"
            elif name in bound:
                complaint = f"{function}() got multiple values for argument '{name}'"
            else:
                bound[name] = self.parameters[name].convert(value, function, None)
        return complaint

    @property
    def _fewest(self) -> int:
        return sum(self.parameters[name].required for name in self.names)

    def could_take(self, count: int) -> bool:
        return self._fewest <= count and (count <= len(self.names) or self.rest is not None)

    def _too_many(self, function: str, given: int, hidden: int) -> str:
        fewest, most = self._fewest - hidden, len(self.positional) - hidden
        if fewest < most:
            return (
                f"{function}() takes from {fewest} to {most} positional arguments but {given} "
                "were given"
            )
        return (
            f"{function}() takes {most} positional argument{'' if most == 1 else 's'} "
            f"but {given} {'was' if given == 1 else 'were'} given"
        )

    def _missing(self, function: str, first: str) -> str:
        later = self.names[self.names.index(first) :]
        names = [f'"{name}"' for name in later if self.parameters[name].required]
        # PyTorch has the plural the wrong way round, and learners search for its exact words.
        noun = "arguments" if len(names) == 1 else "argument"
        return f"{function}() missing {len(names)} required positional {noun}: {', '.join(names)}"

    def call(self, arguments: dict[str, Any]) -> Any:
        if not self.rest:
            return self.body(**arguments)
        named = dict(arguments)
        leading = [named.pop(name) for name in self.positional if name in named]
        return self.body(*leading, *named.pop(self.rest), **named)

    def describe(self, args: tuple[Any, ...], kwargs: dict[str, Any], hidden: int) -> str:
        """The signature as an error lists it, with a reason if the arguments came close."""
        parts = [
            f"{self.parameters[name].described} {name}"
            + (f" = {self._defaults[name]}" if name in self._defaults else "")
            for name in self.names
        ]
        if len(self.names) > len(self.positional):
            parts.insert(len(self.positional), "*")
        text = f" * ({', '.join(parts[hidden:])})\n"
        if len(args) + len(kwargs) != max(len(self.names), hidden + 1):
            return text
        unknown = [name for name in kwargs if name not in self.names]
        if unknown:
            reason = f"some of the keywords were incorrect: {', '.join(unknown)}"
            return f"{text}      didn't match because {reason}\n"
        given = [*zip([*self.names, ""], args, strict=False), *kwargs.items()]
        marked = []
        for place, (name, value) in enumerate(given):
            shown = type_name(value)
            if isinstance(value, list | tuple):
                items = ", ".join(map(type_name, value))
                lone = "," if len(value) == 1 else ""
                shown += f" of [{items}]" if isinstance(value, list) else f" of ({items}{lone})"
            shown = shown if place < len(args) else f"{name}={shown}"
            marked.append(shown if name and self.parameters[name].accepts(value) else f"!{shown}!")
        listed = ", ".join(marked[hidden:]) + (", " if kwargs else "")
        reason = f"some of the arguments have invalid types: ({listed})"
        return f"{text}      didn't match because {reason}\n"


def invalid_combination(
    function: str,
    signatures: Sequence[Signature],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    is_method: bool,
) -> str:
    """The message for arguments that fit none of several signatures."""
    hidden = int(is_method)
    got = [*map(type_name, args[hidden:]), *(f"{k}={type_name(v)}" for k, v in kwargs.items())]
    if kwargs and len(args) == hidden:
        got.append("")  # PyTorch leaves a comma at the end.
    options = "".join(signature.describe(args, kwargs, hidden) for signature in signatures)
    return (
        f"{function}() received an invalid combination of arguments - got ({', '.join(got)}), "
        f"but expected one of:\n{options}"
    )
