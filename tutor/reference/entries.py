"""The rows of the reference, and a search over them.

`python -m tests.support.reference_facts` makes facts.json from the engine's definitions and from
runs of the examples. A test holds it against PyTorch.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.reference.writing import Writing, writings

FACTS = Path(__file__).with_name("facts.json")

MEMORY = {
    "view": (N_("View"), N_("The result shares the tensor's memory, so a write shows in both.")),
    "copy": (N_("Copy"), N_("The result has memory of its own.")),
    "either": (
        N_("View / copy"),
        N_("It depends on the input: the result shares the tensor's memory, or has its own."),
    ),
    "in-place": (N_("In place"), N_("It changes the tensor itself.")),
    "none": (N_("No new tensor"), N_("It makes no tensor, and leaves the values as they are.")),
    "unmeasured": (N_("Needs a GPU"), N_("It needs a GPU, so we have not measured what it does.")),
}
"""A label and a sentence for each answer to "view or copy?"."""

ENGINE = {
    "built-in": N_("Built in"),
    "simulated": N_("On the pretend GPU"),
    "refused": N_("Needs PyTorch"),
}

_DOCS = "https://docs.pytorch.org/docs/stable"
_LONGEST_QUERY = 200


@dataclass(frozen=True)
class Entry:
    writing: Writing
    memory: str
    engine: str
    dtypes: tuple[str, ...]
    """Those of the tensor with which the example's call works on the CPU."""
    refused_dtypes: tuple[str, ...]
    """Those of them that the engine leaves to PyTorch."""
    forms: tuple[str, ...]
    """Its other spellings, such as `torch.add` and `+`."""

    @property
    def name(self) -> str:
        return self.writing.name

    @property
    def engine_label(self) -> str:
        if self.refused_dtypes:
            return _("Built in, except for {dtypes}").format(dtypes=", ".join(self.refused_dtypes))
        return _(ENGINE[self.engine])

    @property
    def docs(self) -> str:
        if self.name == "T":
            return f"{_DOCS}/tensors.html#torch.Tensor.T"
        return f"{_DOCS}/generated/torch.Tensor.{self.name}.html"


@cache
def entries() -> dict[str, Entry]:
    facts = json.loads(FACTS.read_text(encoding="utf-8"))["names"]
    found = {}
    for name, writing in writings().items():
        memory, engine, *lists = facts[name]
        found[name] = Entry(writing, memory, engine, *(tuple(words.split()) for words in lists))
    return found


def is_example(source: str) -> bool:
    return source in _examples()


@cache
def _examples() -> frozenset[str]:
    return frozenset(writing.example for writing in writings().values())


def bare_name(typed: str) -> str:
    """`view`, from `torch.Tensor.view`, `x.view(2, 3)` or `.view()`."""
    typed = typed[:_LONGEST_QUERY].strip(" \t\r\n`")
    match = re.fullmatch(r"(?:\w*\.)*(\w+)\s*(?:[(（].*)?", typed)
    return match[1] if match else typed


def named(typed: str) -> Entry | None:
    """The entry for a name or an operator. Case matters only between `t` and `T`."""
    name, known = bare_name(typed), entries()
    operators = (entry for entry in known.values() if name in entry.forms)
    return known.get(name) or known.get(name.lower()) or next(operators, None)


def search(typed: str, among: Iterable[Entry]) -> list[Entry]:
    """Those whose name or sentence has each word, with the best names first."""
    query, exact = bare_name(typed).lower(), named(typed)
    if is_other_function(typed):
        return []
    # A word may be unfinished, but never starts inside another: "cat" is not in "scatter".
    words = [re.compile(f"(?<![a-z]){re.escape(word)}") for word in query.split()]

    def matches(entry: Entry) -> bool:
        text = f"{entry.name} {entry.writing.sentence}".lower()
        # `cumsum` is a kind of `sum`, and `argmax` of `max`.
        is_kin = (
            exact is not None and len(query) > 2 and entry.name.rstrip("_").endswith(exact.name)
        )
        return entry is exact or is_kin or all(word.search(text) for word in words)

    def rank(entry: Entry) -> tuple[bool, ...]:
        return entry is not exact, not entry.name.startswith(query), query not in entry.name

    found = list(filter(matches, among))
    return sorted(found, key=rank) if query else found


def is_other_function(typed: str) -> bool:
    """Whether it names a library's function that is no method too, as `torch.cat` does."""
    module = re.match(r"[\s`]*(torch|nn|F|np|numpy)\.(?!Tensor\.)\w", typed)
    return module is not None and named(typed) is None


def lookalikes(typed: str) -> list[str]:
    return get_close_matches(bare_name(typed).lower(), entries(), n=3)
