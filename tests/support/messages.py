"""The messages that the product marks for translation, and those that a catalogue holds."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from babel.messages import Message, pofile

ROOT = Path(__file__).parents[2]
# How many of each function's first arguments are messages.
_MARKERS = {"_": 1, "N_": 1, "ngettext": 2}

Id = str | tuple[str, str]


def product_files() -> list[Path]:
    names = ("tutor", "visual", "lessons", "hosts")
    packages = (sorted((ROOT / name).rglob("*.py")) for name in names)
    return [ROOT / "app.py", ROOT / "cli.py", *(path for paths in packages for path in paths)]


def marked_arguments(source: str) -> Iterator[list[ast.expr]]:
    """Babel's extractor would miss a call inside an f-string on Python 3.11."""
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        if name in _MARKERS:
            yield call.args[: _MARKERS[name]]


@cache
def marked_calls() -> list[tuple[str, list[ast.expr]]]:
    sources = {path: path.read_text(encoding="utf-8") for path in product_files()}
    return [
        (path.relative_to(ROOT).as_posix(), arguments)
        for path, source in sources.items()
        if "i18n" in source
        for arguments in marked_arguments(source)
    ]


def marked_messages() -> dict[Id, list[str]]:
    """Each message, with the files that use it."""
    found: dict[Id, list[str]] = {}
    for file, arguments in marked_calls():
        if all(isinstance(argument, ast.Constant) for argument in arguments):
            texts = tuple(argument.value for argument in arguments)
            found.setdefault(texts if len(texts) == 2 else texts[0], []).append(file)
    return found


def entries(path: Path) -> list[Message]:
    with path.open("rb") as file:
        return [entry for entry in pofile.read_po(file, abort_invalid=True) if entry.id]
