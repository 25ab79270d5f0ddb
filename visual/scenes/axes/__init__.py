"""The axes view: a step drawn as named bars, for tensors whose numbers would say little."""

from .view import AxesView, has_axes, prefers_axes

__all__ = ["AxesView", "has_axes", "prefers_axes"]
