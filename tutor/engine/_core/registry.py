"""Defining an operation once, and deriving every way to call it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any, NamedTuple, TypeVar, cast, overload

from .arguments import Signature
from .dispatch import Form, Overload, dispatch
from .forms import CheckStore
from .observer import quiet
from .tensor import Tensor
from .wrappers import wrapper_of

Body = TypeVar("Body", bound=Callable[..., Any])
Member = TypeVar("Member")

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


class _BoundMethod(partial[Any]):
    def __repr__(self) -> str:
        return f"<built-in method {self.func.__name__} of Tensor object at {id(self.args[0]):#x}>"

    def __getattr__(self, name: str) -> Any:
        if name == "__name__":
            return self.func.__name__
        raise AttributeError(f"'builtin_function_or_method' object has no attribute '{name}'")


_BoundMethod.__name__ = "builtin_function_or_method"


class _Method:
    """A method that looks built in, so that `x.size[0]` fails in PyTorch's words."""

    def __init__(self, form: Form, summary: str) -> None:
        self.entry = _entry(form, summary)
        self.__doc__ = summary

    def __get__(self, tensor: Tensor | None, owner: type | None = None) -> Callable[..., Any]:
        return self.entry if tensor is None else _BoundMethod(self.entry, tensor)


def read_only(name: str) -> Callable[[Tensor, Any], None]:
    """The setter of an attribute that cannot be set."""

    def refuse(tensor: Tensor, value: Any) -> None:
        raise AttributeError(f"attribute '{name}' of 'torch._C.TensorBase' objects is not writable")

    return refuse


def add_setter(name: str, setter: Callable[[Tensor, Any], None]) -> None:
    """Say what assigning to one of Tensor's attributes does."""
    setattr(Tensor, name, vars(Tensor)[name].setter(setter))


def operation(
    family: str | None,
    *,
    name: str | None = None,
    aliases: Sequence[str] = (),
    function: bool | None = None,
    method: bool = True,
    attribute: bool = False,
    namespace: str = "",
    inplace: bool = False,
    inplace_function: bool = False,
    out: bool = False,
    operator: str | None = None,
    reflected: Callable[..., Any] | None = None,
    differentiable: bool = True,
    check_store: CheckStore | None = None,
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
        form = partial(
            Form, overloads=overloads, differentiable=differentiable, check_store=check_store
        )

        for spelling in (own_name, *aliases):
            if namespace:
                definition.spellings.append(f"torch.{namespace}.{spelling}")
                continue
            if not attribute if function is None else function:
                wrapper = wrapper_of(spelling, namespace)
                _add_function(definition, form(spelling, takes_out=out, wrapper=wrapper))
            if attribute:
                getter = _entry(form(spelling), text)
                _add_method(definition, spelling, property(getter, read_only(spelling)))
                continue
            if inplace_function:
                _add_function(definition, form(f"{spelling}_", in_place=True))
            for wanted, writes in ((method, False), (inplace, True)):
                if wanted:
                    called = f"{spelling}_" if writes else spelling
                    wrapper = wrapper_of(called, namespace, is_method=True)
                    each = form(called, is_method=True, in_place=writes, wrapper=wrapper)
                    _add_method(definition, called, _Method(each, text))
        if operator:
            _add_operators(definition, form(own_name), operator, inplace, reflected)

        wrapper = wrapper_of(own_name, namespace) if namespace else None
        entry = _entry(form(own_name, takes_out=out, wrapper=wrapper), text)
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


def overload_of(
    defined: Callable[..., Any],
    family: str | None = None,
    *,
    first: bool = False,
    hidden: bool = False,
    is_method: bool | None = None,
) -> Callable[[Body], Body]:
    """Give an operation another signature, which is tried after its others unless `first`."""
    definition = _definitions[defined]

    def define(body: Body) -> Body:
        place = 0 if first else len(definition.overloads)
        added = Overload(Signature(body), family or definition.family, hidden, is_method)
        definition.overloads.insert(place, added)
        return body

    return define


@overload
def method(*, name: str) -> Callable[[Member], Member]: ...
@overload
def method(member: Member, *, name: str | None = None) -> Member: ...
def method(member: Any = None, *, name: str | None = None) -> Any:
    """Add a plain method or property to Tensor. Neither it nor what it calls is a step."""
    if member is None:
        return lambda later: method(later, name=name)
    if isinstance(member, property):
        assert member.fget is not None
        getter, setter = _quietly(member.fget), member.fset and _quietly(member.fset)
        name = name or member.fget.__name__
        setattr(Tensor, name, property(getter, setter or read_only(name), member.fdel))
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
