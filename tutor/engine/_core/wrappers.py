"""The calls that PyTorch writes in Python, where wrong arguments fail as Python makes them fail.

They take none of NumPy's keywords, and some call a method of an argument before anything checks
that it is a tensor.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from .arguments import ArgumentError, Signature
from .tensor import Tensor

_METHODS = frozenset({"backward", "norm", "split", "unflatten", "unique", "unique_consecutive"})
_FUNCTIONS = frozenset({"cdist", "norm", "split", "tensordot", "unravel_index"})
_BUILT_IN_FUNCTIONAL = frozenset(
    {"avg_pool1d", "avg_pool2d", "conv1d", "conv2d", "cosine_similarity", "gelu", "hardshrink"}
    | {"linear", "logsigmoid", "one_hot", "pairwise_distance", "pixel_shuffle", "pixel_unshuffle"}
    | {"scaled_dot_product_attention", "softplus", "softshrink"}
    | {"adaptive_avg_pool1d", "bilinear", "conv_transpose1d", "conv_transpose2d", "prelu"}
    | {"avg_pool3d", "conv3d", "conv_transpose3d"}
)
_RENAMED = {name: f"_{name}" for name in ("max_pool1d", "max_pool2d", "max_pool3d")} | {
    "unique": "_return_output",
    "unique_consecutive": "_consecutive_return_output",
}
"""Functions that hand their arguments on to another, which the error then names."""

_KERNELS = {
    "cross_entropy": "cross_entropy_loss",
    "nll_loss": "nll_loss_nd",
    "fold": "col2im",
    "unique": "_unique2",
}
_COMPARE_SIZES = ("mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss", "binary_cross_entropy")
_FIRST_METHODS = {
    **dict.fromkeys((*_COMPARE_SIZES, "binary_cross_entropy_with_logits"), "size"),
    **dict.fromkeys(("glu", "interpolate"), "dim"),
    **{name: name for name in ("softmax", "log_softmax", "sigmoid", "tanh")},
    "normalize": "norm",
    "softsign": "abs",
    "tanhshrink": "tanh",
}


class Wrapper(NamedTuple):
    """One of PyTorch's Python functions."""

    name: str
    kernel: str
    """The built-in function behind it, which checks the arguments' types."""
    first_method: str | None = None
    """What it calls on `target` and `input`, unchecked."""

    def check(self, signature: Signature, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        """Raise what Python would, before PyTorch itself looks at the arguments."""
        given = dict(zip(signature.positional, args, strict=False))
        for name in kwargs:
            if name not in signature.names:
                raise ArgumentError(f"{self.name}() got an unexpected keyword argument '{name}'")
            if name in given:
                raise ArgumentError(f"{self.name}() got multiple values for argument '{name}'")
        given |= kwargs
        required = [name for name in signature.names if signature.parameters[name].required]
        missing = [repr(name) for name in required if name not in given]
        if missing:
            raise ArgumentError(self._missing(missing))
        if self.first_method is None:
            return
        guesses_dim = self.first_method.endswith("softmax") and given.get("dim") is None
        for name in ("target", "input"):
            if name in given and not isinstance(given[name], Tensor):
                getattr(given[name], "dim" if guesses_dim else self.first_method)()

    def _missing(self, names: list[str]) -> str:
        listed = " and ".join(names)
        if len(names) > 2:
            listed = f"{', '.join(names[:-1])}, and {names[-1]}"
        noun = "argument" if len(names) == 1 else "arguments"
        return f"{self.name}() missing {len(names)} required positional {noun}: {listed}"


def wrapper_of(name: str, namespace: str, *, is_method: bool = False) -> Wrapper | None:
    """How PyTorch wraps a call, or None if it is built in."""
    kernel = _KERNELS.get(name, name)
    if is_method:
        return Wrapper(f"Tensor.{name}", kernel) if name in _METHODS else None
    if namespace == "nn.functional" and name not in _BUILT_IN_FUNCTIONAL:
        return Wrapper(_RENAMED.get(name, name), kernel, _FIRST_METHODS.get(name))
    if namespace == "nn.init":
        return Wrapper(name, kernel)
    if not namespace and (name in _FUNCTIONS or name.startswith("unique")):
        return Wrapper(_RENAMED.get(name, name), kernel)
    return None
