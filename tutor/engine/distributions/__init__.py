"""`torch.distributions`: random variables that can be sampled, and can score a sample."""

from .._lazy import names_in, on_demand

_CLASSES = {
    ".bernoulli": "Bernoulli",
    ".categorical": "Categorical",
    ".distribution": "Distribution",
    ".independent": "Independent",
    ".kl": "kl_divergence",
    ".multinomial": "Multinomial",
    ".normal": "Normal",
    ".uniform": "Uniform",
}
_LATER = {**_CLASSES, ".": " ".join(home[1:] for home in _CLASSES)}

__all__ = [*names_in(_LATER)]  # noqa: PLE0604
__getattr__ = on_demand(__name__, _LATER)
