"""Warnings, which PyTorch gives against the caller's line."""

import sys
import warnings


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Give one of PyTorch's warnings, against the line that called the engine."""
    engine = __name__.rsplit(".", 2)[0]
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(engine):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
