"""What every optimizer has: groups of parameters with their settings, and state to save."""

from __future__ import annotations

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import wraps
from typing import Any

from .._core import Tensor, quiet, warn
from .._core.nodes import RemovableHandle
from .._core.observer import announced
from .._lazy import PubliclyNamed
from .._missing import missing_from
from ..nn.modules._hooks import add_hook

__all__ = ["Optimizer", "required"]
__getattr__ = missing_from("torch.optim.optimizer")

Group = dict[str, Any]
"""A list of tensors under "params", and the settings for them, such as "lr"."""
Hook = Callable[..., Any]


class _Required:
    def __repr__(self) -> str:
        return "<required parameter>"


required = _Required()
"""As a default, says that each group must give that setting itself."""


class Optimizer(PubliclyNamed):
    """The base of all optimizers. A subclass gives its default settings, and a `step` method."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "step" in vars(cls):
            cls.step = _with_hooks(cls.step)  # type: ignore[method-assign]

    def __init__(self, params: Iterable[Any], defaults: dict[str, Any]) -> None:
        if isinstance(params, Tensor):
            raise TypeError(
                "params argument given to the optimizer should be an iterable of Tensors or "
                f"dicts, but got {_kind(params)}"
            )
        self.defaults = defaults
        self.state: defaultdict[Tensor, Any] = defaultdict(dict)
        self.param_groups: list[Group] = []
        self._hooks: defaultdict[str, OrderedDict[int, Hook]] = defaultdict(OrderedDict)
        given = list(params)
        if not given:
            raise ValueError("optimizer got an empty parameter list")
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Updates the parameters once."""
        raise NotImplementedError

    @announced("optimizer")
    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forgets the gradients, which `backward` would otherwise add to."""
        with quiet():
            for param in _parameters(self.param_groups):
                if set_to_none:
                    param._grad = None
                elif param._grad is not None:
                    param._grad.detach_().zero_()

    def add_param_group(self, param_group: Group) -> None:
        """Takes on more parameters. Settings that the group leaves out get their defaults."""
        if not isinstance(param_group, dict):
            raise TypeError(f"param_group must be a dict, but got {type(param_group)}")
        params, names = _split_names(param_group["params"])
        param_group["params"] = params
        if names:
            param_group["param_names"] = names
            if self.param_groups and "param_names" not in self.param_groups[0]:
                raise _mixed_groups("with")
        elif self.param_groups and "param_names" in self.param_groups[0]:
            raise _mixed_groups("without")
        for param in params:
            _check_optimizable(param)
        for name, default in self.defaults.items():
            if param_group.setdefault(name, default) is required:
                raise ValueError(
                    f"parameter group didn't specify a value of required optimization parameter "
                    f"{name}"
                )
        distinct = set(map(id, params))
        if len(distinct) < len(params):
            warn(
                "optimizer contains a parameter group with duplicate parameters; in future, this "
                "will cause an error; see github.com/pytorch/pytorch/issues/40967 for more "
                "information"
            )
        if any(id(param) in distinct for param in _parameters(self.param_groups)):
            raise ValueError("some parameters appear in more than one parameter group")
        self.param_groups.append(param_group)

    def state_dict(self) -> dict[str, Any]:
        """The settings and the state, with each parameter replaced by its number."""
        self._through_hooks("before saving")
        numbers: dict[int, int] = {}
        for number, param in enumerate(_parameters(self.param_groups)):
            numbers.setdefault(id(param), number)
        groups = [
            {name: value for name, value in group.items() if name != "params"}
            | {"params": [numbers[id(param)] for param in group["params"]]}
            for group in self.param_groups
        ]
        state = {numbers.get(id(key), key): kept for key, kept in self.state.items()}
        return self._through_hooks("after saving", {"state": state, "param_groups": groups})

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Takes over saved settings and state. Parameters are matched by their order alone."""
        state_dict = self._through_hooks("before loading", state_dict.copy())
        with quiet():
            saved = deepcopy(state_dict["param_groups"])
            _check_same_sizes(self.param_groups, saved)
            numbered = dict(zip(_parameters(saved), _parameters(self.param_groups), strict=True))
            self.state = defaultdict(dict)
            for key, kept in state_dict["state"].items():
                param = numbered.get(key)
                self.state[numbered.get(key, key)] = kept if param is None else _like(param, kept)
        for group, loaded in zip(self.param_groups, saved, strict=True):
            loaded["params"] = group["params"]
            if "param_names" in group:
                loaded.setdefault("param_names", group["param_names"])
        self.param_groups = saved
        self.defaults.setdefault("differentiable", False)
        self._through_hooks("after loading")

    def register_step_pre_hook(self, hook: Hook) -> RemovableHandle:
        return add_hook(self._hooks["before step"], hook)

    def register_step_post_hook(self, hook: Hook) -> RemovableHandle:
        return add_hook(self._hooks["after step"], hook)

    def register_state_dict_pre_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return add_hook(self._hooks["before saving"], hook, prepend)

    def register_state_dict_post_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return add_hook(self._hooks["after saving"], hook, prepend)

    def register_load_state_dict_pre_hook(
        self, hook: Hook, prepend: bool = False
    ) -> RemovableHandle:
        return add_hook(self._hooks["before loading"], hook, prepend)

    def register_load_state_dict_post_hook(
        self, hook: Hook, prepend: bool = False
    ) -> RemovableHandle:
        return add_hook(self._hooks["after loading"], hook, prepend)

    def _through_hooks(self, moment: str, saved: Any = None) -> dict[str, Any]:
        """Runs the hooks for one moment. Those that are shown a state dict may replace it."""
        for hook in list(self._hooks[moment].values()):
            if saved is None:
                hook(self)
            elif (changed := hook(self, saved)) is not None:
                saved = changed
        return saved  # type: ignore[no-any-return]

    def __getstate__(self) -> dict[str, Any]:
        return {"defaults": self.defaults, "state": self.state, "param_groups": self.param_groups}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).setdefault("_hooks", defaultdict(OrderedDict))
        vars(self).update(state)
        self.defaults.setdefault("differentiable", False)

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__} ("]
        for number, group in enumerate(self.param_groups):
            lines += [""] * (number > 0) + [f"Parameter Group {number}"]
            lines += [f"    {name}: {group[name]}" for name in sorted(group) if name != "params"]
        return "\n".join([*lines, ")"])


def _with_hooks(step: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a `step` method run the optimizer's hooks, and tell schedulers that it was called."""

    @wraps(step)
    def hooked(self: Optimizer, *args: Any, **kwargs: Any) -> Any:
        if "_opt_called" in vars(self):
            vars(self)["_opt_called"] = True
        hooks = vars(self).get("_hooks")
        if not hooks:
            return step(self, *args, **kwargs)
        given = (self, *args)
        for hook in list(hooks["before step"].values()):
            given, kwargs = hook(self, given, kwargs) or (given, kwargs)
        loss = step(*given, **kwargs)
        for hook in list(hooks["after step"].values()):
            hook(self, given, kwargs)
        return loss

    return hooked


def _parameters(groups: list[Group]) -> list[Any]:
    return [param for group in groups for param in group["params"]]


def _split_names(given: Any) -> tuple[list[Any], list[str]]:
    """The parameters and, if they came from `named_parameters`, their names."""
    if isinstance(given, set):
        raise TypeError(
            "optimizer parameters need to be organized in ordered collections, but the ordering "
            "of tensors in sets will change between runs. Please use a list instead."
        )
    items = [given] if isinstance(given, Tensor) else list(given)
    names = [item[0] for item in items if isinstance(item, tuple)]
    if 0 < len(names) < len(items):
        raise ValueError(
            "all optimizer params should be with/without names. Some param names are missing"
        )
    return [item[1] for item in items] if names else items, names


def _mixed_groups(new_group_is: str) -> ValueError:
    return ValueError(
        "all optimizer param groups should be with/without names. cannot add param group "
        f"{new_group_is} names to the optimizer"
    )


def _kind(value: object) -> str:
    if isinstance(value, Tensor):
        return str(value.type())
    named: Any = value if hasattr(value, "__qualname__") else type(value)
    home = getattr(named, "__module__", "builtins")
    return f"{home}.{named.__qualname__}".removeprefix("builtins.")


def _check_optimizable(param: object) -> None:
    if not isinstance(param, Tensor):
        raise TypeError(
            f"optimizer can only optimize Tensors, but one of the params is {_kind(param)}"
        )
    if not (param.is_leaf or param._retains_grad):
        raise ValueError("can't optimize a non-leaf Tensor")


def _check_same_sizes(groups: list[Group], saved: list[Group]) -> None:
    if len(groups) != len(saved):
        raise ValueError("loaded state dict has a different number of parameter groups")
    if [len(group["params"]) for group in groups] != [len(group["params"]) for group in saved]:
        raise ValueError(
            "loaded state dict contains a parameter group that doesn't match the size of "
            "optimizer's group"
        )


def _like(param: Tensor, kept: Any) -> Any:
    """Saved state in its parameter's dtype and on its device. The count of steps stays as it is."""
    if isinstance(kept, Tensor):
        return kept.to(param.device, param.dtype if param.is_floating_point() else kept.dtype)
    if isinstance(kept, dict):
        return {key: item if key == "step" else _like(param, item) for key, item in kept.items()}
    if isinstance(kept, list | tuple):
        return type(kept)(_like(param, item) for item in kept)
    return kept
