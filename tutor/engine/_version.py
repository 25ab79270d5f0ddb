"""The PyTorch release that the engine follows."""

import operator
import re
from collections.abc import Callable


def _release(version: object) -> list[int]:
    """(2, 13) and "2.13.0+cpu" both give [2, 13]."""
    text = ".".join(map(str, version)) if isinstance(version, tuple | list) else str(version)
    numbers = re.match(r"[\d.]*", text)
    parts = [int(part) for part in numbers[0].split(".") if part] if numbers else []
    while parts and parts[-1] == 0:
        parts.pop()
    return parts


def _by_release(compare: Callable[..., bool]) -> Callable[[str, object], bool]:
    # The suffix "+cpu" puts this build just after the bare release.
    return lambda ours, other: compare(
        (_release(ours), "+" in ours), (_release(other), "+" in str(other))
    )


class TorchVersion(str):
    """Text that is ordered as a version is: it comes after "2.9"."""

    __lt__ = _by_release(operator.lt)
    __le__ = _by_release(operator.le)
    __gt__ = _by_release(operator.gt)
    __ge__ = _by_release(operator.ge)


VERSION = TorchVersion("2.13.0+cpu")
