"""Defining an operation once, and deriving every way to call it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple, TypeVar, cast

from .arguments import Signature
from .dispatch import Form, Overload, dispatch
from .observer import quiet
from .tensor import Tensor

Body = TypeVar("Body", bound=Callable[..., Any])

# Python reflects a comparison by itself, and a unary operator has nothing to reflect.
_NEVER_REFLECTED = ("lt", "le", "gt", "ge", "eq", "ne", "neg", "pos", "abs", "invert")


class Operation(NamedTuple):
    """One definition: a row of the reference."""

    name: str
    summary: str
    namespace: str
    overloads: list[Overload]
    spellings: list[str]
    """Every name that reaches it, such as `torch.add`, `Tensor.add_` and `Tensor.__add__`."""
    takes_out: bool
    differentiable: bool

    @property
    def family(self) -> str | None:
        return self.overloads[0].family


OPERATIONS: list[Operation] = []

FUNCTIONS: dict[str, Callable[..., Any]] = {}
"""What `torch.NAME` gives."""

_definitions: dict[Callable[..., Any], Operation] = {}


def _entry(form: Form, summary: str, *, swapped: bool = False) -> Callable[..., Any]:
    def entry(*args: Any, **kwargs: Any) -> Any:
        return dispatch(form, args[::-1] if swapped else args, kwargs)

    entry.__name__ = entry.__qualname__ = form.name
    entry.__doc__ = summary
    return entry


def operation(
    family: str | None,
    *,
    name: str | None = None,
    aliases: Sequence[str] = (),
    function: bool = True,
    method: bool = True,
    attribute: bool = False,
    namespace: str = "",
    inplace: bool = False,
    inplace_function: bool = False,
    out: bool = False,
    operator: str | None = None,
    reflected: Callable[..., Any] | None = None,
    differentiable: bool = True,
    summary: str | None = None,
) -> Callable[[Body], Body]:
    """Make a function into an operation.

    `family` chooses its picture; with None, calling it is not a step. `function`, `method`,
    `attribute`, `inplace`, `inplace_function`, `out` and `operator` say which forms it has. One
    in a `namespace` has only the function that is returned. If it is `differentiable` and gives
    no gradient, a backward pass through it is refused.
    """

    def define(body: Body) -> Body:
        own_name = name or body.__name__
        text = summary or (body.__doc__ or "").strip().partition("\n")[0]
        overloads = [Overload(Signature(body), family)]
        definition = Operation(own_name, text, namespace, overloads, [], out, differentiable)
        plain = Form(own_name, overloads, differentiable)

        for spelling in (own_name, *aliases):
            form = plain._replace(name=spelling)
            writing = form._replace(name=f"{spelling}_", in_place=True)
            if namespace:
                definition.spellings.append(f"torch.{namespace}.{spelling}")
                continue
            if attribute:
                _add_method(definition, spelling, property(_entry(form, text)))
                continue
            if function:
                _add_function(definition, form._replace(takes_out=out))
            if inplace_function:
                _add_function(definition, writing)
            for wanted, each in ((method, form), (inplace, writing)):
                if wanted:
                    _add_method(definition, each.name, _entry(each._replace(is_method=True), text))
        if operator:
            _add_operators(definition, plain, operator, inplace, reflected)

        entry = _entry(plain._replace(takes_out=out), text)
        OPERATIONS.append(definition)
        _definitions[entry] = definition
        return cast(Body, entry)

    return define


def _add_function(definition: Operation, form: Form) -> None:
    assert form.name not in FUNCTIONS, f"torch.{form.name} is defined twice"
    FUNCTIONS[form.name] = _entry(form, definition.summary)
    definition.spellings.append(f"torch.{form.name}")


def _add_method(definition: Operation, name: str, member: object) -> None:
    setattr(Tensor, name, member)
    definition.spellings.append(f"Tensor.{name}")


def _add_operators(
    definition: Operation,
    plain: Form,
    operator: str,
    inplace: bool,
    reflected: Callable[..., Any] | None,
) -> None:
    form, text = plain._replace(is_operator=True), definition.summary
    _add_method(definition, f"__{operator}__", _entry(form, text))
    if operator in (*_NEVER_REFLECTED, "getitem", "setitem"):
        return
    swapped = _entry(form._replace(instead=reflected), text, swapped=True)
    _add_method(definition, f"__r{operator}__", swapped)
    if inplace:
        writing = form._replace(name=f"{form.name}_", in_place=True)
        _add_method(definition, f"__i{operator}__", _entry(writing, text))


def overload_of(defined: Callable[..., Any], family: str | None = None) -> Callable[[Body], Body]:
    """Give an operation another signature, which is tried after its earlier ones."""
    definition = _definitions[defined]

    def define(body: Body) -> Body:
        definition.overloads.append(Overload(Signature(body), family or definition.family))
        return body

    return define


def method(member: Any = None, *, name: str | None = None) -> Any:
    """Add a plain method or property to Tensor. Neither it nor what it calls is a step."""
    if member is None:
        return lambda later: method(later, name=name)
    if isinstance(member, property):
        assert member.fget is not None
        getter, setter = _quietly(member.fget), member.fset and _quietly(member.fset)
        setattr(Tensor, name or member.fget.__name__, property(getter, setter, member.fdel))
    elif isinstance(member, staticmethod | classmethod):
        setattr(Tensor, name or member.__name__, member)
    else:
        setattr(Tensor, name or member.__name__, _quietly(member))
    return member


def _quietly(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        with quiet():
            return function(*args, **kwargs)

    return call
