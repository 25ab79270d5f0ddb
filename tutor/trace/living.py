"""Recording a stretch of a Python that was running before, and whose code is in many cells."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from types import CodeType
from typing import Any, NamedTuple

from .recorder import Recorder
from .snapshot import Data, Tensor
from .syntax import Syntax, parse

_OUTPUT_HISTORY = re.compile(r"_\d*$")
"""The names under which IPython keeps the values of cells."""


class Shelf(NamedTuple):
    """Where the learner's other cells and files are found, by the names that code gives them."""

    holds: Callable[[str], bool]
    text: Callable[[str], str]
    title: Callable[[str], str]


class Patchwork(Syntax):
    """One cell, and below it each statement of another cell or file in which a step has run.

    A cell that is yet to be compiled has no `filename`, and is known by its text.
    """

    def __init__(self, filename: str | None, source: str, shelf: Shelf) -> None:
        super().__init__(source.removesuffix("\n") + "\n")
        self.starts = [1]
        """The lines on which its parts begin."""
        self.words = set(re.findall(r"\w+", source))
        self._filename, self._cell = filename, source.rstrip()
        self._shelf = shelf
        self._files: dict[str, tuple[list[str], list[ast.stmt]]] = {}
        self._shifts: dict[ast.stmt, int] = {}

    def __contains__(self, filename: object) -> bool:
        return filename == self._filename or self._shelf.holds(filename)  # type: ignore[arg-type]

    def shift(self, code: CodeType, line: int) -> int:
        name = code.co_filename
        if name == self._filename:
            return 0
        if name not in self._files:
            text = self._shelf.text(name)
            if text.rstrip() == self._cell:
                return 0
            self._files[name] = text.split("\n"), getattr(parse(text), "body", [])
        lines, statements = self._files[name]
        statement = next((each for each in statements if line <= (each.end_lineno or 0)), None)
        if statement is None:
            raise LookupError(f"{name} has changed since it ran")
        if statement not in self._shifts:
            first = first_line(statement)
            text = "\n".join(lines[first - 1 : statement.end_lineno])
            self.starts.append(self.extend(f"\n# {self._shelf.title(name)}\n") + 1)
            self._shifts[statement] = self.extend(text + "\n") + 1 - first
            self.words.update(re.findall(r"\w+", text))
        return self._shifts[statement]


def first_line(statement: ast.stmt) -> int:
    """With its decorators."""
    return min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))


class LivingRecorder(Recorder):
    """Leaves out the many variables that the recorded code has nothing to do with."""

    def __init__(self, torch: Any, code: Patchwork, max_steps: int, *, draws: bool) -> None:
        """Unless it `draws`, it keeps no images, no sources and no values of large floats."""
        super().__init__(torch, code, code, max_steps=max_steps)
        self.code = code
        if not draws:
            self._sources_left = self._thumbnails_left = 0
            self.snapshots.reads_large_floats = False

    def _named(self, variables: Mapping[str, Any]) -> dict[str, Tensor]:
        tensor = self.snapshots.torch.Tensor
        likely = {
            name: value
            for name, value in variables.items()
            if issubclass(type(value), (tensor, list, tuple))
            and not _OUTPUT_HISTORY.match(str(name))
        }
        return super()._named(likely)

    def _aliases(self, tensors: Sequence[Tensor], named: Mapping[str, Tensor]) -> dict[str, Tensor]:
        # Comparing ids would spend a letter on the storage of every variable.
        shares = self.snapshots.shares_storage
        near = {name: x for name, x in named.items() if any(shares(x, own) for own in tensors)}
        return super()._aliases(tensors, near)

    def _bindings(self, named: Mapping[str, Tensor]) -> list[Data]:
        words = self.code.words
        return super()._bindings({n: x for n, x in named.items() if n.partition("[")[0] in words})
