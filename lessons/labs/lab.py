"""What every lab has, and how its setting is written in a link and read back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields
from typing import ClassVar, Self
from urllib.parse import urlencode

from tensor_tutor.lessons.links import LinkError
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Trace

Numbers = tuple[int, ...]
Run = Callable[[str], Trace]

_VERSION = "1"
_LONGEST_VALUE = 40
_NO_NUMBERS = "none"


class Link:
    """The fields of an address. Only checked numbers and known words get from here into code."""

    def __init__(self, query: Mapping[str, str]) -> None:
        self._query = query

    def numbers(self, name: str, allowed: range, counts: range) -> Numbers:
        text = self._text(name)
        parts = [] if text == _NO_NUMBERS else [part.strip() for part in text.split(",")]
        if not all(part.isdecimal() and int(part) in allowed for part in parts):
            message = _("In this link, `{name}` must hold whole numbers from {low} to {high}.")
            raise LinkError(message.format(name=name, low=allowed[0], high=allowed[-1]))
        if len(parts) not in counts:
            message = _("In this link, `{name}` has too few or too many numbers: {count}.")
            raise LinkError(message.format(name=name, count=len(parts)))
        return tuple(map(int, parts))

    def number(self, name: str, allowed: range) -> int:
        return self.numbers(name, allowed, range(1, 2))[0]

    def word(self, name: str, allowed: Collection[str]) -> str:
        word = self._text(name)
        if word not in allowed:
            message = _("In this link, `{name}` must be one of these: {words}.")
            raise LinkError(message.format(name=name, words=", ".join(allowed)))
        return word

    def _text(self, name: str) -> str:
        if name not in self._query:
            message = _("This link has no `{name}`, so it may be cut short. Copy it again.")
            raise LinkError(message.format(name=name))
        if len(self._query[name]) > _LONGEST_VALUE:
            message = _("In this link, `{name}` is over the limit of {most} characters.")
            raise LinkError(message.format(name=name, most=_LONGEST_VALUE))
        return self._query[name].strip()


@dataclass(frozen=True)
class Lab(ABC):
    """One setting of a lab. Its fields are the fields of its link, and their defaults its start."""

    id: ClassVar[str]
    """Its address."""
    title: ClassVar[str]
    lede: ClassVar[str]

    @classmethod
    def open(cls, query: Mapping[str, str]) -> Self:
        """The setting that an address holds. Raises `LinkError`."""
        if query.get("v", _VERSION) != _VERSION:
            raise LinkError(_("This link is damaged, or comes from a newer Tensor Tutor."))
        if not any(field.name in query for field in fields(cls)):
            return cls()
        return cls.read(Link(query))

    @property
    def link(self) -> str:
        """The query of an address that opens this setting."""
        written = {field.name: _written(getattr(self, field.name)) for field in fields(self)}
        return urlencode({"v": _VERSION, **written}, safe=",")

    @classmethod
    @abstractmethod
    def read(cls, link: Link) -> Self: ...

    @property
    @abstractmethod
    def source(self) -> str:
        """The equivalent code. Its last step is the one that the lab is about."""

    @abstractmethod
    def controls(self, run: Run) -> str:
        """HTML from `visual.controls`, in which each control links to another setting."""


def _written(value: Numbers | int | str) -> str:
    if isinstance(value, tuple):
        return listed(value, ",") or _NO_NUMBERS
    return value if isinstance(value, str) else str(int(value))


def listed(numbers: Numbers, separator: str = ", ") -> str:
    return separator.join(map(str, numbers))


def with_item(numbers: Numbers, place: int, number: int) -> Numbers:
    return (*numbers[:place], number, *numbers[place + 1 :])
