"""What all distributions share. A sample's shape is `sample_shape + batch_shape + event_shape`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from .._core import FUNCTIONS, Refusal, Size, Tensor, dtypes
from .._core.state import on_reset
from .._lazy import PubliclyNamed
from .._missing import refuse_the_rest
from .._type_info import finfo
from ._constraints import Constraint

__all__ = ["Distribution"]


class Distribution(PubliclyNamed):
    """A batch of independent random variables, each of which gives a tensor of `event_shape`."""

    has_rsample = False
    _validate_args = True
    _constraints: Mapping[str, Constraint] = {}
    _support: Constraint

    def __init__(
        self,
        batch_shape: Iterable[int] = (),
        event_shape: Iterable[int] = (),
        validate_args: bool | None = None,
    ) -> None:
        self.batch_shape, self.event_shape = Size(batch_shape), Size(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args
        for name, value in self._given().items() if self._validate_args else ():
            if self._constraints[name].is_broken_by(value):
                raise ValueError(
                    f"Expected parameter {name} ({_described(value)}) of distribution {self!r} to "
                    f"satisfy the constraint {self._constraints[name]!r}, but found invalid "
                    f"values:\n{value}"
                )

    def __init_subclass__(cls, **options: Any) -> None:
        if not cls.__module__.startswith(__name__.rpartition(".")[0]):
            raise Refusal("A subclass of a distribution")
        super().__init_subclass__(**options)

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        Distribution._validate_args = value

    @property
    def variance(self) -> Tensor:
        raise NotImplementedError

    @property
    def stddev(self) -> Tensor:
        return self.variance.sqrt()

    def rsample(self, sample_shape: Iterable[int] = ()) -> Tensor:
        """A sample that gradients pass through, to the parameters."""
        raise NotImplementedError

    def _given(self) -> dict[str, Tensor]:
        return {name: vars(self)[name] for name in self._constraints if name in vars(self)}

    def _extended_shape(self, sample_shape: Iterable[int] = ()) -> Size:
        return Size((*Size(sample_shape), *self.batch_shape, *self.event_shape))

    def _check_sample(self, value: object) -> None:
        if not self._validate_args:
            return
        if not isinstance(value, Tensor):
            raise ValueError("The value argument to log_prob must be a Tensor")
        if value.shape[value.ndim - len(self.event_shape) :] != self.event_shape:
            raise ValueError(
                "The right-most size of value must match event_shape: "
                f"{value.shape} vs {self.event_shape}."
            )
        expected = self._extended_shape()
        pairs = zip(reversed(value.shape), reversed(expected), strict=False)
        if any(1 not in (one, other) and one != other for one, other in pairs):
            raise ValueError(
                "Value is not broadcastable with batch_shape+event_shape: "
                f"{value.shape} vs {expected}."
            )
        if self._support.is_broken_by(value):
            raise ValueError(
                f"Expected value argument ({_described(value)}) to be within the support "
                f"({self._support!r}) of the distribution {self!r}, but found invalid "
                f"values:\n{value}"
            )

    def __repr__(self) -> str:
        given = (f"{name}: {t if t.numel() == 1 else t.shape}" for name, t in self._given().items())
        return f"{type(self).__name__}({', '.join(given)})"


refuse_the_rest(Distribution, "torch.distributions.Distribution")


@on_reset
def _restore() -> None:
    Distribution.set_default_validate_args(True)


def _described(value: Tensor) -> str:
    return f"{type(value).__name__} of shape {tuple(value.shape)}"


def broadcast_all(*values: Any) -> tuple[Tensor, ...]:
    """Numbers become tensors like the first tensor among them."""
    if not all(isinstance(value, Tensor | int | float) for value in values):
        raise ValueError(
            "Input arguments must all be instances of Number, torch.Tensor or objects implementing "
            "__torch_function__."
        )
    like = ({"dtype": v.dtype, "device": v.device} for v in values if isinstance(v, Tensor))
    options = next(like, {"dtype": dtypes.get_default_dtype()})
    tensors = (v if isinstance(v, Tensor) else FUNCTIONS["tensor"](v, **options) for v in values)
    return tuple(FUNCTIONS["broadcast_tensors"](*tensors))


def one_given(probs: Any, logits: Any) -> tuple[str, Any]:
    if (probs is None) == (logits is None):
        raise ValueError("Either `probs` or `logits` must be specified, but not both.")
    return ("logits", logits) if probs is None else ("probs", probs)


def short_of_certain(probs: Tensor) -> Tensor:
    """Keeps probabilities off 0 and 1, whose logits are infinite."""
    eps = finfo(probs.dtype).eps
    return probs.clamp(eps, 1 - eps)
