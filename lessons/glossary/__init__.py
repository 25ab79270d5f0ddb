"""The words that the course teaches, as terms.toml gives them."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_FILE = Path(__file__).with_name("terms.toml")


@dataclass(frozen=True)
class Term:
    name: Mapping[str, str]
    """By language, as is `meaning`, which is Markdown."""
    meaning: Mapping[str, str]
    also: Sequence[str] = ()
    """Its other English names."""


@cache
def load_terms() -> dict[str, list[Term]]:
    """By the id of the lesson that teaches them."""
    lessons = tomllib.loads(_FILE.read_text(encoding="utf-8"))
    return {id: [Term(**term) for term in terms] for id, terms in lessons.items()}
