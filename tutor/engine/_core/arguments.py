"""Matching a call's arguments to an operation's parameters, as strictly as PyTorch does.

A parameter's annotation says what it accepts. `KINDS` lists the names that are checked.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from .kinds import KINDS, SizeOverflow, WrongType, to_int, type_name
from .tensor import Tensor

_NUMPY_NAMES = {"axis": "dim", "keepdims": "keepdim", "x2": "other"}
_NUMPY_NAMES["from"] = "from_"  # A word that Python keeps for itself.
_NUMPY_NAMES |= dict.fromkeys(("x", "a", "x1"), "input")
_VARARGS_FLAG = 0x04


class ArgumentError(TypeError):
    """The arguments do not fit a signature. It reaches the caller as a plain TypeError."""


class UnpackError(ArgumentError):
    """A shape starts well, which settles the signature, and then holds something else."""


class _Parameter:
    def __init__(self, name: str, annotation: str, required: bool) -> None:
        self.name = name
        self.required = required
        names = [part.strip() for part in annotation.split("|")]
        checked = all(part in KINDS for part in names)
        # The table's order puts Tensor before Number, so a 0-d tensor stays one where it may.
        self.kinds = [kind for key, kind in KINDS.items() if checked and key in names]
        self.exact = {exact for kind in self.kinds for exact in kind.exact}
        self.is_shape = "Shape" in names
        self.described = next((k.described for k in self.kinds if k.described != "None"), "object")

    def convert(self, value: Any, function: str, position: int | None) -> Any:
        if type(value) in self.exact or not self.kinds:
            return value
        if Tensor in self.exact and isinstance(value, Tensor):
            return value
        culprit: tuple[Any, ...] = ()
        for kind in self.kinds:
            try:
                return kind.convert(value)
            except WrongType as wrong:
                culprit = culprit or wrong.args
            except SizeOverflow as overflow:
                raise UnpackError(
                    f"{function}(): argument '{self.name}' failed to unpack the object at pos "
                    f'{overflow.args[0] + 1} with error "Overflow when unpacking long long"'
                ) from None
        settled = self.described == "tuple of ints" and culprit and culprit[0] > 0
        error = UnpackError if settled else ArgumentError
        raise error(self._complaint(value, culprit, function, position))

    def needs_no_check(self, value: Any) -> bool:
        """Whether its type alone makes a value right. A learner's class must not be kept alive."""
        kind = type(value)
        is_parameter = kind.__module__ == "torch.nn.parameter" and Tensor in self.exact
        return kind in self.exact or (is_parameter and isinstance(value, Tensor))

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
        self._plain_calls: set[tuple[type, ...]] = set()
        """Types of arguments that have fitted as they were, as any of those types would."""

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

    @cached_property
    def _tensor_places(self) -> list[int]:
        kinds = (self.parameters[name].kinds for name in self.positional)
        return [place for place, kind in enumerate(kinds) if kind == [KINDS["Tensor"]]]

    def lacks_a_tensor(self, args: tuple[Any, ...]) -> bool:
        """Whether a number stands where a tensor must, which is found faster than by `bind`."""
        for place in self._tensor_places:
            if place < len(args) and type(args[place]) in (int, float):
                return True
        return False

    def bind(
        self, function: str, args: tuple[Any, ...], kwargs: dict[str, Any], is_method: bool
    ) -> dict[str, Any]:
        """The converted arguments by parameter name, in the parameters' order."""
        parameters, positional = self.parameters, self.positional
        if not kwargs and tuple(map(type, args)) in self._plain_calls:
            return dict(zip(positional, args, strict=False))
        given, hidden = args, int(is_method)  # PyTorch's messages do not count `self`.
        args = self._gather_sizes(args, hidden)
        if is_method and len(parameters) == 1 and (kwargs or len(args) > 1):
            what = "keyword arguments" if kwargs else f"arguments ({len(args) - 1} given)"
            raise ArgumentError(f"TensorBase.{function}() takes no {what}")
        if len(args) > len(positional) and not self.rest:
            raise ArgumentError(self._too_many(function, len(args) - hidden, hidden))
        if args and isinstance(args[0], Tensor) and not args[0]._storage.ready:
            self._check_tensors(function, args, hidden)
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
        if not kwargs and not self.rest and args is given:
            pairs = zip(positional, args, strict=False)
            if all(parameters[name].needs_no_check(value) for name, value in pairs):
                self._plain_calls.add(tuple(map(type, args)))
        return {name: bound[name] for name in parameters if name in bound} if kwargs else bound

    def _check_tensors(self, function: str, args: tuple[Any, ...], hidden: int) -> None:
        """Rule a signature out early: `x ** 2` must not read `x` to try it as a number."""
        first = self.parameters[self.positional[0]] if self.positional else None
        if first is not None and first.kinds and Tensor not in first.exact:
            for place, (name, value) in enumerate(zip(self.positional, args, strict=False)):
                if Tensor in self.parameters[name].exact:
                    self.parameters[name].convert(value, function, place + 1 - hidden)

    def _gather_sizes(self, args: tuple[Any, ...], hidden: int) -> tuple[Any, ...]:
        """`x.view(2, 3)` means `x.view((2, 3))`, when a shape is the only positional parameter."""
        if len(self.positional) != hidden + 1 or len(args) <= hidden:
            return args
        if not self.parameters[self.positional[hidden]].is_shape:
            return args
        try:
            if type(args[hidden]) is not int:
                to_int(args[hidden])
        except WrongType:
            return args
        return (*args[:hidden], args[hidden:])

    def _bind_keywords(
        self, function: str, kwargs: dict[str, Any], bound: dict[str, Any]
    ) -> str | None:
        """Add the keyword arguments, and return the complaint about one that has no place."""
        complaint = None
        # Once a keyword is left over, PyTorch blames the first that is not its own name.
        foreign = [given for given in kwargs if given not in self.names]
        for given, value in kwargs.items():
            name = given if given in self.names else _NUMPY_NAMES.get(given, given)
            if name not in self.names:
                complaint = f"{function}() got an unexpected keyword argument '{foreign[0]}'"
            elif name in bound:
                complaint = f"{function}() got multiple values for argument '{name}'"
            else:
                bound[name] = self.parameters[name].convert(value, function, None)
        return complaint

    @cached_property
    def _fewest(self) -> int:
        return sum(self.parameters[name].required for name in self.names)

    @cached_property
    def takes_one(self) -> bool:
        return self.could_take(1)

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

    def describe(
        self, args: tuple[Any, ...], kwargs: dict[str, Any], hidden: int, takes_out: bool
    ) -> str:
        """The signature as an error lists it, with a reason if the arguments came close."""
        parts = [
            f"{self.parameters[name].described} {name}"
            + (f" = {self._defaults[name]}" if name in self._defaults else "")
            for name in self.names
        ]
        parts += ["Tensor out = None"] * takes_out
        if len(parts) > len(self.positional):
            parts.insert(len(self.positional), "*")
        text = f" * ({', '.join(parts[hidden:])})\n"
        if len(args) + len(kwargs) != max(len(self.names) + takes_out, hidden + 1):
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
    takes_out: bool,
) -> str:
    """The message for arguments that fit none of several signatures."""
    hidden = int(is_method)
    got = [*map(type_name, args[hidden:]), *(f"{k}={type_name(v)}" for k, v in kwargs.items())]
    if kwargs and len(args) == hidden:
        got.append("")  # PyTorch leaves a comma at the end.
    options = "".join(
        signature.describe(args, kwargs, hidden, takes_out) for signature in signatures
    )
    return (
        f"{function}() received an invalid combination of arguments - got ({', '.join(got)}), "
        f"but expected one of:\n{options}"
    )
