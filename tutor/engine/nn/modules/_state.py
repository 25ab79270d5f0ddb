"""A module's state as one flat dictionary, whose keys are dotted paths such as `fc.weight`."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..._core import Tensor, no_grad
from ..parameter import Parameter, is_lazy

_EXTRA = "_extra_state"


class _IncompatibleKeys(NamedTuple):
    """What `load_state_dict` could not match."""

    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not any(self):
            return "<All keys matched successfully>"
        return "_IncompatibleKeys(missing_keys={}, unexpected_keys={})".format(*self)


_IncompatibleKeys.__module__ = "torch.nn.modules.module"


def _own_tensors(module: Any) -> dict[str, Tensor]:
    members = {**module._parameters, **module._buffers}
    unsaved = module._non_persistent_buffers_set
    return {name: t for name, t in members.items() if t is not None and name not in unsaved}


def _overrides(module: Any, method: str) -> bool:
    return sum(method in vars(cls) for cls in type(module).__mro__) > 1


def collect(module: Any, state: Any, prefix: str, keep_vars: bool) -> Any:
    if state is None:
        state = OrderedDict()
        state._metadata = OrderedDict()
    metadata = {"version": module._version}
    if hasattr(state, "_metadata"):
        state._metadata[prefix[:-1]] = metadata
    for hook in module._state_dict_pre_hooks.values():
        hook(module, prefix, keep_vars)
    module._save_to_state_dict(state, prefix, keep_vars)
    for name, child in module._modules.items():
        if child is not None:
            child.state_dict(destination=state, prefix=f"{prefix}{name}.", keep_vars=keep_vars)
    for hook in module._state_dict_hooks.values():
        if hook(module, state, prefix, metadata) is not None:
            raise RuntimeError("state_dict post-hook must return None")
    return state


def save_own(module: Any, destination: Any, prefix: str, keep_vars: bool) -> None:
    """Adds what a module holds itself, leaving out its children."""
    for name, tensor in _own_tensors(module).items():
        destination[prefix + name] = tensor if keep_vars or is_lazy(tensor) else tensor.detach()
    if _overrides(module, "get_extra_state"):
        destination[prefix + _EXTRA] = module.get_extra_state()


def load(root: Any, state: Any, strict: bool, assign: bool) -> _IncompatibleKeys:
    """Loads whatever fits, and then reports all that did not in one error."""
    if not isinstance(state, Mapping):
        raise TypeError(f"Expected state_dict to be dict-like, got {type(state)}.")
    unmatched = _IncompatibleKeys([], [])
    errors: list[str] = []
    versions = getattr(state, "_metadata", {})

    def visit(module: Any, entries: dict[str, Any], prefix: str) -> None:
        metadata = dict(versions.get(prefix[:-1], {}))
        if assign:
            metadata["assign_to_params_buffers"] = True
        module._load_from_state_dict(entries, prefix, metadata, True, *unmatched, errors)
        for name, child in module._modules.items():
            if child is not None:
                path = f"{prefix}{name}."
                visit(child, {k: v for k, v in entries.items() if k.startswith(path)}, path)
        for hook in module._load_state_dict_post_hooks.values():
            if hook(module, unmatched) is not None:
                raise AssertionError(
                    "Hooks registered with ``register_load_state_dict_post_hook`` are not expected "
                    "to return new values, if incompatible_keys need to be modified, it should be "
                    "done inplace."
                )

    visit(root, OrderedDict(state), "")
    complaints = [
        f"{kind} key(s) in state_dict: " + ", ".join(f'"{key}"' for key in keys) + ". "
        for kind, keys in zip(("Missing", "Unexpected"), unmatched, strict=True)
        if keys and strict
    ]
    if complaints or errors:
        heading = f"Error(s) in loading state_dict for {type(root).__name__}:"
        raise RuntimeError("\n\t".join([heading, *complaints, *errors]))
    return unmatched


def load_own(
    module: Any,
    state_dict: dict[str, Any],
    prefix: str,
    local_metadata: dict[str, Any],
    strict: bool,
    missing_keys: list[str],
    unexpected_keys: list[str],
    error_msgs: list[str],
) -> None:
    """Loads what a module holds itself. Subclasses override it, so it has PyTorch's arguments."""
    lists = (missing_keys, unexpected_keys, error_msgs)
    for hook in module._load_state_dict_pre_hooks.values():
        hook(module, state_dict, prefix, local_metadata, strict, *lists)
    given = {key[len(prefix) :]: v for key, v in state_dict.items() if key.startswith(prefix)}
    wanted = list(_own_tensors(module))
    assign = local_metadata.get("assign_to_params_buffers", False)
    for name in wanted:
        if name in given and (error := _take(module, name, given[name], prefix + name, assign)):
            error_msgs.append(error)
    if _overrides(module, "set_extra_state"):
        wanted.append(_EXTRA)
        if _EXTRA in given:
            module.set_extra_state(given[_EXTRA])
    if strict:
        missing_keys += [prefix + name for name in wanted if name not in given]
        for name in given:
            child, dot, _rest = name.partition(".")
            if not (child in module._modules if dot else name in wanted):
                unexpected_keys.append(prefix + name)


def _take(module: Any, name: str, value: object, key: str, assign: bool) -> str | None:
    """Puts one saved value in its place, or says why it cannot."""
    own = getattr(module, name)
    if not isinstance(value, Tensor):
        return (
            f'While copying the parameter named "{key}", expected torch.Tensor or Tensor-like '
            f"object from checkpoint but received {type(value)}"
        )
    if is_lazy(own):
        return None  # It was saved before its first call too.
    if own.ndim == 0 and value.shape == (1,):
        value = value[0]
    if value.shape != own.shape:
        return (
            f"size mismatch for {key}: copying a param with shape {value.shape} from checkpoint, "
            f"the shape in current model is {own.shape}."
        )
    try:
        with no_grad():
            if not assign:
                own.copy_(value)
            elif not isinstance(own, Parameter):
                setattr(module, name, value)
            elif isinstance(value, Parameter):
                setattr(module, name, value.requires_grad_(own.requires_grad))
            else:
                setattr(module, name, Parameter(value, own.requires_grad))
    except Exception as error:
        return (
            f'While copying the parameter named "{key}", whose dimensions in the model are '
            f"{own.shape} and whose dimensions in the checkpoint are {value.shape}, an exception "
            f"occurred : {error.args}."
        )
    return None
