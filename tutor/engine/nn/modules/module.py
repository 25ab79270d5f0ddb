"""`nn.Module`: a function with a memory, made of parameters, buffers and other modules."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

from ..._core import DType, Tensor, dtypes, no_grad, quiet
from ..._core.nodes import RemovableHandle
from ..._core.observer import announced
from ..._lazy import ENGINE, public_name
from ..._missing import refuse_the_rest
from ..parameter import Buffer, Parameter, is_lazy
from . import _hooks, _members, _state
from ._hooks import Hook, add_hook
from ._members import BUFFERS, MODULES, PARAMETERS, dotted
from ._moving import conversion
from ._state import _IncompatibleKeys

__all__ = ["Module", "_IncompatibleKeys"]

_NEVER_CALLED = (
    "Reached a code path in Module.{}_extra_state() that should never be called. Please file an "
    "issue at https://github.com/pytorch/pytorch/issues/new?template=bug-report.yml to report "
    "this bug."
)


class Module:
    """The base of every layer and model. A subclass makes its parts, and defines `forward`."""

    __module__ = "torch.nn.modules.module"

    training: bool
    _parameters: dict[str, Any]
    _buffers: dict[str, Any]
    _modules: dict[str, Any]
    _non_persistent_buffers_set: set[str]
    _version = 1
    """Of the layout of its `state_dict`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__module__.startswith(f"{ENGINE}."):
            cls.__module__ = public_name(cls.__module__)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        start = f"{type(self).__name__}.__init__()"
        if kwargs:
            raise TypeError(f"{start} got an unexpected keyword argument '{next(iter(kwargs))}'")
        if args:
            raise TypeError(f"{start} takes 1 positional argument but {len(args) + 1} were given")
        vars(self).update(
            {table: OrderedDict() for table in _hooks.TABLES},
            training=True,
            _parameters={},
            _buffers={},
            _modules={},
            _non_persistent_buffers_set=set(),
        )

    # Calling

    def forward(self, *input: Any) -> Any:
        raise NotImplementedError(
            f'Module [{type(self).__name__}] is missing the required "forward" function'
        )

    @announced("module")
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if _hooks.any_around_forward(self):
            return _hooks.call_with_hooks(self, args, kwargs)
        return self.forward(*args, **kwargs)

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        return add_hook(self._forward_pre_hooks, Hook(hook, with_kwargs), prepend)

    def register_forward_hook(
        self,
        hook: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        return add_hook(self._forward_hooks, Hook(hook, with_kwargs, always_call), prepend)

    def register_full_backward_pre_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> RemovableHandle:
        return add_hook(self._backward_pre_hooks, hook, prepend)

    def register_full_backward_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> RemovableHandle:
        return add_hook(self._backward_hooks, hook, prepend)

    # Members. They are kept in three tables, which ordinary attribute syntax reaches.

    def __getattr__(self, name: str) -> Any:
        kind = _members.kind_holding(self, name)
        if kind is None:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return kind.table(self)[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, Parameter):
            PARAMETERS.make_room(self, name)
            self.register_parameter(name, value)
        elif (kind := _members.kind_holding(self, name)) is PARAMETERS:
            PARAMETERS.check_replacement(name, value, Parameter)
            self.register_parameter(name, value)
        elif isinstance(value, Module):
            MODULES.make_room(self, name)
            self._modules[name] = value
        elif kind is MODULES:
            MODULES.check_replacement(name, value, Module)
            self._modules[name] = value
        elif isinstance(value, Buffer):
            self.register_buffer(name, value, vars(value)["persistent"])  # type: ignore[arg-type]
        elif kind is BUFFERS:
            BUFFERS.check_replacement(name, value, Tensor)
            self._buffers[name] = value
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        kind = _members.kind_holding(self, name)
        if kind is None:
            super().__delattr__(name)
        else:
            del kind.table(self)[name]
            self._non_persistent_buffers_set.discard(name)

    def __dir__(self) -> list[str]:
        names = {*super().__dir__(), *self._parameters, *self._buffers, *self._modules}
        return sorted(name for name in names if not name[0].isdigit())

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        PARAMETERS.check_new(self, name, param, Parameter)
        if param is not None and param.grad_fn is not None:
            raise ValueError(
                f"Cannot assign non-leaf Tensor to parameter '{name}'. Model parameters must be "
                f"created explicitly. To express '{name}' as a function of another Tensor, "
                "compute the value in the forward() method."
            )
        self._parameters[name] = param

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Keeps a tensor that is moved and saved with the parameters, but is not learned."""
        BUFFERS.check_new(self, name, tensor, Tensor)
        self._buffers[name] = tensor
        self._non_persistent_buffers_set.discard(name)
        if not persistent:
            self._non_persistent_buffers_set.add(name)

    def add_module(self, name: str, module: Module | None) -> None:
        MODULES.check_new(self, name, module, Module)
        self._modules[name] = module

    def register_module(self, name: str, module: Module | None) -> None:
        self.add_module(name, module)

    def get_submodule(self, target: str) -> Module:
        found = self
        for name in target.split(".") if target else ():
            found = found._member(name)
            if not isinstance(found, Module):
                raise AttributeError(f"`{name}` is not an nn.Module")
        return found

    def set_submodule(self, target: str, module: Module, strict: bool = False) -> None:
        if not target:
            raise ValueError("Cannot set the submodule without a target name!")
        if not isinstance(module, Module):
            raise ValueError(f"`module` is not an nn.Module, found {type(module)}")
        owner, name = self._owner_of(target)
        if strict or hasattr(owner, name):
            owner.get_submodule(name)
        setattr(owner, name, module)

    def get_parameter(self, target: str) -> Parameter:
        owner, name = self._owner_of(target)
        found = owner._member(name)
        if not isinstance(found, Parameter):
            raise AttributeError(f"`{name}` is not an nn.Parameter")
        return found

    def get_buffer(self, target: str) -> Any:
        owner, name = self._owner_of(target)
        found = owner._member(name)
        if name not in owner._buffers:
            raise AttributeError(f"`{name}` is not a buffer")
        return found

    def _owner_of(self, target: str) -> tuple[Module, str]:
        path, _, name = target.rpartition(".")
        return self.get_submodule(path), name

    def _member(self, name: str) -> Any:
        if not hasattr(self, name):
            raise AttributeError(f"{self._get_name()} has no attribute `{name}`")
        return getattr(self, name)

    # Walking the tree. Whatever is shared is met once, under its first name.

    def named_children(self) -> Iterator[tuple[str, Module]]:
        yield from _members.distinct(self._modules.items())

    def named_modules(
        self, memo: set[Module] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        seen = set() if memo is None else memo
        if self in seen:
            return
        if remove_duplicate:
            seen.add(self)
        yield prefix, self
        for name, child in self._modules.items():
            if child is not None:
                yield from child.named_modules(seen, dotted(prefix, name), remove_duplicate)

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        yield from PARAMETERS.below(self, prefix, recurse, remove_duplicate)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        yield from BUFFERS.below(self, prefix, recurse, remove_duplicate)

    def children(self) -> Iterator[Module]:
        yield from (child for _name, child in self.named_children())

    def modules(self, remove_duplicate: bool = True) -> Iterator[Module]:
        yield from (each for _name, each in self.named_modules(remove_duplicate=remove_duplicate))

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        yield from (parameter for _name, parameter in self.named_parameters(recurse=recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        yield from (buffer for _name, buffer in self.named_buffers(recurse=recurse))

    def apply(self, fn: Callable[[Module], object]) -> Self:
        """Calls `fn` with every module, children before their parents."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    # Training

    def train(self, mode: bool = True) -> Self:
        if not isinstance(mode, bool):
            raise ValueError("training mode is expected to be boolean")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    @announced("optimizer")
    def zero_grad(self, set_to_none: bool = True) -> None:
        for parameter in self.parameters():
            if set_to_none:
                parameter._grad = None
            elif parameter._grad is not None:
                with quiet():
                    parameter._grad.detach_()
                parameter._grad.zero_()

    # Changing dtype and device. Unlike a tensor, a module is changed in place.

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        for child in self.children() if recurse else ():
            child._apply(fn)
        with no_grad():
            # Each parameter stays the same object, so an optimizer that holds it still works.
            for parameter in filter(_members.is_set, self._parameters.values()):
                for tensor in filter(_members.is_set, (parameter, parameter._grad)):
                    tensor.data = fn(tensor)
        for name, buffer in self._buffers.items():
            if is_lazy(buffer):
                buffer.data = fn(buffer)
            elif buffer is not None:
                self._buffers[name] = fn(buffer)
        return self

    def to(self, *args: Any, **kwargs: Any) -> Self:
        return self._apply(conversion(*args, **kwargs))

    def to_empty(self, *, device: Any, recurse: bool = True) -> Self:
        return self._apply(lambda tensor: tensor.new_empty(tensor.shape, device=device), recurse)

    def cpu(self) -> Self:
        return self._apply(lambda tensor: tensor.cpu())

    def cuda(self, device: Any = None) -> Self:
        return self._apply(lambda tensor: tensor.cuda(device))

    def type(self, dst_type: Any) -> Self:
        return self._apply(lambda tensor: tensor.type(dst_type))

    def _with_floats_as(self, dtype: DType) -> Self:
        return self._apply(lambda t: t.to(dtype) if t.dtype.is_floating_point else t)

    def float(self) -> Self:
        return self._with_floats_as(dtypes.float32)

    def double(self) -> Self:
        return self._with_floats_as(dtypes.float64)

    def half(self) -> Self:
        return self._with_floats_as(dtypes.float16)

    def bfloat16(self) -> Self:
        return self._with_floats_as(dtypes.bfloat16)

    # Saving and loading

    @announced("state")
    def state_dict(
        self, *, destination: Any = None, prefix: str = "", keep_vars: bool = False
    ) -> Any:
        """Every parameter and persistent buffer by its dotted name. None is a copy."""
        return _state.collect(self, destination, prefix, keep_vars)

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> _IncompatibleKeys:
        return _state.load(self, state_dict, strict, assign)

    def get_extra_state(self) -> Any:
        raise RuntimeError(_NEVER_CALLED.format("get"))

    def set_extra_state(self, state: Any) -> None:
        raise RuntimeError(_NEVER_CALLED.format("set"))

    def register_state_dict_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        return add_hook(self._state_dict_pre_hooks, hook)

    def register_state_dict_post_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        return add_hook(self._state_dict_hooks, hook)

    def register_load_state_dict_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        return add_hook(self._load_state_dict_pre_hooks, hook)

    def register_load_state_dict_post_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        return add_hook(self._load_state_dict_post_hooks, hook)

    _save_to_state_dict = _state.save_own
    _load_from_state_dict = _state.load_own

    # Printing

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> str:
        """The settings that are printed after the module's name."""
        return ""

    def _child_lines(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._modules.items()]

    def __repr__(self) -> str:
        settings, children = self.extra_repr(), self._child_lines()
        inside = "\n".join([settings, *children] if settings else children)
        if children or "\n" in inside:
            inside = f"\n{inside}".replace("\n", "\n  ") + "\n"
        return f"{self._get_name()}({inside})"


refuse_the_rest(Module, "torch.nn.Module")
