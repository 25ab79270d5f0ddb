"""The app's own addresses, which a proxy may serve under a path such as /tutor."""

import os
import re

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import SettingError

_NAME = "TENSOR_TUTOR_PREFIX"


def prefix() -> str:
    """Empty, or a path with a slash at its start and none at its end. Raises `SettingError`."""
    chosen = os.environ.get(_NAME, "").strip().strip("/")
    if not chosen:
        return ""
    if not re.fullmatch(r"[\w-]+(/[\w-]+)*", chosen, re.ASCII):
        problem = _("{name} must be a path such as /tutor, not “{value}”.")
        raise SettingError(problem.format(name=_NAME, value=os.environ[_NAME]))
    return f"/{chosen}"


def under_prefix(path: str) -> str:
    """The address of one of our pages or routes. `path` starts with a slash."""
    return prefix() + path
