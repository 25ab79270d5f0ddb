"""For layers that mix so much that each result's element comes from nearly every input's."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from .._core.observer import watch

Body = TypeVar("Body", bound=Callable[..., Any])


def without_sources(body: Body) -> Body:
    """Following the elements through such a layer would be slow, and would show nothing."""

    @wraps(body)
    def run(*args: Any, **kwargs: Any) -> Any:
        call, watch.call = watch.call, None
        try:
            return body(*args, **kwargs)
        finally:
            watch.call = call

    return cast(Body, run)
