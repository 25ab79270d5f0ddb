"""The three kinds of member that a module keeps track of, and the rules for adding one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..._core import Tensor


class Kind(NamedTuple):
    """Parameters, buffers or child modules."""

    noun: str
    attribute: str
    """Where a module keeps its table of them."""
    role: str
    expected: str

    def table(self, module: Any) -> dict[str, Any]:
        table: dict[str, Any] = vars(module)[self.attribute]
        return table

    def check_new(self, module: Any, name: object, value: object, cls: type) -> None:
        fits = value is None or isinstance(value, cls)
        if self is not MODULES:
            self._check_initialised(module, self.noun)
        elif not fits:
            raise TypeError(f"{typename(value)} is not a Module subclass")
        if not isinstance(name, str):
            raise TypeError(f"{self.noun} name should be a string. Got {typename(name)}")
        if "." in name:
            given = f", got: {name}" if self is MODULES else ""
            raise KeyError(f'{self.noun} name can\'t contain "."{given}')
        if not name:
            raise KeyError(f'{self.noun} name can\'t be empty string ""')
        if hasattr(module, name) and name not in getattr(module, self.attribute):
            raise KeyError(f"attribute '{name}' already exists")
        if not fits:
            required = "torch Tensor" if self is BUFFERS else self.expected
            raise TypeError(
                f"cannot assign '{typename(value)}' object to {self.noun} '{name}' "
                f"({required} or None required)"
            )

    def check_replacement(self, name: str, value: object, cls: type) -> None:
        if value is not None and not isinstance(value, cls):
            raise TypeError(
                f"cannot assign '{typename(value)}' as {self.role} '{name}' "
                f"({self.expected} or None expected)"
            )

    def make_room(self, module: Any, name: str) -> None:
        """A name means one thing, so whatever else has it gives way."""
        self._check_initialised(module, "parameters" if self is PARAMETERS else self.noun)
        vars(module).pop(name, None)
        if kind_holding(module, name) not in (None, self):
            delattr(module, name)

    def _check_initialised(self, module: Any, what: str) -> None:
        if self.attribute not in vars(module):
            raise AttributeError(f"cannot assign {what} before Module.__init__() call")

    def below(self, root: Any, prefix: str, recurse: bool, once: bool) -> Iterator[tuple[str, Any]]:
        """The members of this kind in a tree of modules, by their dotted names."""
        owners = [(prefix, root)]
        if recurse:
            owners = root.named_modules(prefix=prefix, remove_duplicate=once)
        members = (
            (dotted(path, name), member)
            for path, owner in owners
            for name, member in getattr(owner, self.attribute).items()
            if member is not None
        )
        return distinct(members) if once else members


PARAMETERS = Kind("parameter", "_parameters", "parameter", "torch.nn.Parameter")
BUFFERS = Kind("buffer", "_buffers", "buffer", "torch.nn.Buffer, torch.Tensor")
MODULES = Kind("module", "_modules", "child module", "torch.nn.Module")


def kind_holding(module: Any, name: str) -> Kind | None:
    tables = vars(module)
    for kind in (PARAMETERS, MODULES, BUFFERS):
        if name in tables.get(kind.attribute, ()):
            return kind
    return None


def distinct(members: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    seen = set()
    for name, member in members:
        if member is not None and id(member) not in seen:
            seen.add(id(member))
            yield name, member


def is_set(member: object) -> bool:
    """A slot such as `bias` may hold None."""
    return member is not None


def dotted(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def typename(value: Any) -> str:
    """How PyTorch's messages name a value's type. A class or a function is named itself."""
    if isinstance(value, Tensor):
        return str(value.type())
    named = value if hasattr(value, "__qualname__") else type(value)
    home = getattr(named, "__module__", None)
    return dotted("" if home in (None, "builtins") else str(home), named.__qualname__)
