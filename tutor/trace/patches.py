"""Changes to other people's modules and classes that are sure to be undone."""

from collections.abc import MutableMapping
from contextlib import ExitStack, suppress
from typing import Any


class Patches(ExitStack):
    """Leaving the block, or `close`, puts everything back, the latest change first.

    Each way back is noted before its change is made, so an interrupt cannot come between them.
    """

    def set(self, owner: object, name: str, value: object) -> None:
        """Set an attribute of a module or class. One that it only inherited is inherited again."""
        if name in vars(owner):
            self.callback(setattr, owner, name, vars(owner)[name])
        else:
            self.callback(_remove, owner, name)
        setattr(owner, name, value)

    def set_item(self, mapping: MutableMapping[str, Any], key: str, value: object) -> None:
        if key in mapping:
            self.callback(mapping.__setitem__, key, mapping[key])
        else:
            self.callback(mapping.pop, key, None)
        mapping[key] = value


def _remove(owner: object, name: str) -> None:
    with suppress(AttributeError):
        delattr(owner, name)
