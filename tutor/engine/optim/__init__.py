"""`torch.optim`: rules that move parameters along their gradients."""

from .._lazy import names_in, on_demand

_LATER = {
    ".": "lr_scheduler optimizer",
    ".adadelta": "Adadelta",
    ".adagrad": "Adagrad",
    ".adam": "Adam AdamW",
    "._adam_variants": "Adamax NAdam RAdam",
    ".optimizer": "Optimizer",
    ".rmsprop": "RMSprop",
    ".sgd": "SGD",
}

__all__ = [*names_in(_LATER)]  # noqa: PLE0604
__getattr__ = on_demand(__name__, _LATER)
