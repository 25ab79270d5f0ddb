"""Finds the modules of a person's own that a program imports, without running any of them."""

import ast
from collections.abc import Iterator, Sequence
from importlib.util import decode_source
from pathlib import Path

from ..trace.syntax import parsable, parse

_MOST_BYTES = 1024 * 1024
"""Modules past this much, in all, run as a library does."""


def modules_imported_by(
    source: str, cells: Sequence[int], roots: Sequence[Path], *, beside: Path | None
) -> Iterator[tuple[Path, str]]:
    """Each file under `roots` that its imports lead to, other than `beside`, with its text."""
    seen = {beside.resolve()} if beside else set()
    room = _MOST_BYTES
    pending = [(parse(parsable(source, cells)), roots[0])]
    for tree, package in pending:
        for path in _files(tree, package, roots) if tree else ():
            if path in seen:
                continue
            seen.add(path)
            try:
                if (size := path.stat().st_size) > room:
                    continue
                text = decode_source(path.read_bytes())
            except (OSError, SyntaxError, ValueError):
                # The import meets the same fault, and reports it.
                continue
            if (its_tree := parse(text)) is not None:
                room -= size
                pending.append((its_tree, path.parent))
                yield path, text


def _files(tree: ast.Module, package: Path, roots: Sequence[Path]) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            above, level = getattr(node, "module", None) or "", getattr(node, "level", 0)
            starts = [package, *package.parents][level - 1 : level] if level else roots
            for alias in node.names:
                names = [name for name in f"{above}.{alias.name}".split(".") if name != "*"]
                for start in starts:
                    yield from _along(start, list(filter(None, names)))


def _along(folder: Path, names: list[str]) -> Iterator[Path]:
    """The packages on the way to a dotted name, and the module that holds it."""
    for name in names:
        for path in (folder / name / "__init__.py", folder / f"{name}.py"):
            if path.is_file():
                yield path.resolve()
                break
        folder /= name
