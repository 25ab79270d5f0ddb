"""Lazy layers, which take their input size from their first input, and then become plain ones."""

from __future__ import annotations

from typing import Any, ClassVar

from ..._core import no_grad, quiet
from ..parameter import is_lazy
from .module import Module

__all__ = ["LazyModuleMixin"]


class LazyModuleMixin(Module):
    """Goes before the plain layer among the bases. `initialize_parameters` fills in the sizes."""

    cls_to_become: ClassVar[type[Module] | None] = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._load_hook = self.register_load_state_dict_pre_hook(_take_saved_shapes)
        self._initialize_hook = self.register_forward_pre_hook(_become_plain, with_kwargs=True)

    def initialize_parameters(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError(
            f"initialize_parameters is not implemented for {type(self).__name__}"
        )

    def has_uninitialized_params(self) -> bool:
        return any(map(is_lazy, (*self._parameters.values(), *self._buffers.values())))


def _become_plain(layer: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    with quiet(), no_grad():
        layer.initialize_parameters(*args, **kwargs)
    if layer.has_uninitialized_params():
        raise RuntimeError(f"module {layer._get_name()} has not been fully initialized")
    for handle in ("_initialize_hook", "_load_hook"):
        vars(layer).pop(handle).remove()
    layer.__class__ = layer.cls_to_become or type(layer)


def _take_saved_shapes(layer: Any, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
    for name, tensor in {**layer._parameters, **layer._buffers}.items():
        saved = state_dict.get(prefix + name, tensor)
        if is_lazy(tensor) and not is_lazy(saved):
            tensor.materialize(saved.shape)
