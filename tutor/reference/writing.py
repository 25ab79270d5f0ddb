"""Reads entries.txt, the part of the reference that is written: sentences and examples."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from tensor_tutor.tutor.i18n import _, current_language
from tensor_tutor.tutor.reference.ports import table

_LANGUAGES = ("en", "zh")


@dataclass(frozen=True)
class Writing:
    name: str
    base: str
    """The name that it is an alias or the in-place form of; or else its own."""
    sentences: dict[str, str]
    """By language. They describe `base`."""
    setup: tuple[str, ...]
    statements: tuple[str, ...]

    @property
    def sentence(self) -> str:
        own = self.sentences.get(current_language(), self.sentences["en"])
        if self.name == self.base:
            return own
        does = own[0].lower() + own[1:]
        if self.name.endswith("_"):
            message = _("The in-place form of `{name}`, which {does}")
            return message.format(name=self.name.removesuffix("_"), does=does)
        return _("Another name for `{name}`, which {does}").format(name=self.base, does=does)

    @property
    def body(self) -> tuple[str, ...]:
        """The statements, made to print what they did."""
        if any("print(" in statement for statement in self.statements):
            return self.statements
        if self.name.endswith("_"):
            return (*self.statements, "print(x)")
        return tuple(
            line if line.startswith("#") or " = " in line else f"print({line})"
            for line in self.statements
        )

    @property
    def example(self) -> str:
        return "\n".join(("import torch", "", *self.setup, *self.body, ""))

    def renamed(self, name: str) -> "Writing":
        statements = (re.sub(rf"\.{self.name}\b", f".{name}", line) for line in self.statements)
        return replace(self, name=name, statements=tuple(statements))


@cache
def writings() -> dict[str, Writing]:
    """By name, in the order of the ports' table."""
    found = {writing.name: writing for writing in _read()}
    for name in table().keys() - found.keys():
        found[name] = found[name.removesuffix("_")].renamed(name)
    return {name: found[name] for name in table()}


def _read() -> Iterator[Writing]:
    tensors: dict[str, str] = {}
    templates: list[str] = []
    for line in Path(__file__).with_name("entries.txt").read_text(encoding="utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        head, *fields = line.split(" | ")
        if not fields:
            tensors[head.partition(" = ")[0]] = line
        elif head == "~":
            templates = fields
        else:
            name, *aliases = head.split()
            code, *texts = fields
            statements = tuple(_in_full(statement, name) for statement in code.split("; "))
            used = re.findall(r"\w+", " ".join(statements))
            setup = tuple(tensors[variable] for variable in tensors if variable in used)
            if texts[0].startswith("~"):
                pairs = zip(templates, texts, strict=True)
                texts = [template.format(text[1:]) for template, text in pairs]
            sentences = dict(zip(_LANGUAGES, texts, strict=True))
            writing = Writing(name, name, sentences, setup, statements)
            yield from (writing, *map(writing.renamed, aliases))


def _in_full(statement: str, name: str) -> str:
    if statement == ".":
        return f"x.{name}"
    return f"x.{name}{statement}" if statement.startswith("(") else statement
