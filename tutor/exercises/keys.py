"""What is said alike of the keys of an exercise's file and of an assignment's."""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic_core import ErrorDetails

from tensor_tutor.tutor.i18n import _


def priority(error: ErrorDetails) -> tuple[bool, bool]:
    """A newer version explains every other error, and a misspelt key explains a missing one."""
    return error["loc"] != ("version",), error["type"] != "extra_forbidden"


def key_fault(error: ErrorDetails, key: str, known: Iterable[str], newest: int = 1) -> str | None:
    """For a key that is missing or nearly right, and for a version that is not ours."""
    if error["type"] == "missing":
        return _("`{key}` is missing").format(key=key)
    if key == "version":
        if newest == 1:
            return _("this program reads `version: 1` only; a newer one may read the file")
        cause = _("this program reads up to `version: {newest}`; a newer one may read the file")
        return cause.format(newest=newest)
    if error["type"] == "extra_forbidden":
        for close in get_close_matches(str(error["loc"][-1]).lower(), known, n=1):
            return _("`{key}` is not a key; did you mean `{close}`?").format(key=key, close=close)
    return None
