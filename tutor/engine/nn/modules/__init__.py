"""`torch.nn.modules`: the layers. Each file has PyTorch's name, which `type(layer)` shows."""

from ..._lazy import names_in, on_demand

CLASSES = {
    ".container": "ModuleDict ModuleList ParameterDict ParameterList Sequential",
    ".linear": "Identity Linear",
    ".module": "Module",
}
_LATER = {**CLASSES, ".": " ".join(home[1:] for home in CLASSES)}

__all__ = [*names_in(_LATER)]  # noqa: PLE0604
__getattr__ = on_demand(__name__, _LATER)
