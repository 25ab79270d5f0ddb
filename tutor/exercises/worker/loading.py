"""Running only the part of a program that one function needs.

People leave prints, asserts and experiments around their answer. Those must not cost them the
exercise, so a top-level statement runs only if it makes or touches what the function uses.
"""

import ast
import builtins
import re
import sys
import warnings
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from types import ModuleType
from typing import Any

from tensor_tutor.tutor.runner.worker.program import FILENAME

from .readings import Names, Reading, Rival, Selection
from .statements import Statement, statements_of

HELPER_FILE = "# Helper file: {module}"
"""A line that starts a module of the learner's own, below the program that imports it."""

_HEADING = re.compile(HELPER_FILE.format(module=r"(\w+)"))
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_LOOPS_BY_NAME = ("map", "filter")
_LIBRARIES = ("torch", "numpy")

Namespace = dict[str, Any]


class AnswerCode:
    """The statements of `source` that the function called `name` depends on."""

    def __init__(self, source: str, name: str, reading: Reading = "defined") -> None:
        numbered = enumerate(re.split(r"\r\n?|\n", source), start=1)
        headings = {n: found[1] for n, line in numbered if (found := _HEADING.fullmatch(line))}
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, FILENAME)
            # Each cell of a notebook may have begun with one.
            tree.body = [one for one in tree.body if getattr(one, "module", "") != "__future__"]
            # Some syntax errors, such as a stray `return`, show only when compiling.
            compile(tree, FILENAME, "exec", dont_inherit=True)
            bodies: list[list[ast.stmt]] = [[] for _file in range(len(headings) + 1)]
            starts = list(headings)
            for node in tree.body:
                bodies[bisect(starts, node.lineno)].append(node)
            main, *helpers = map(statements_of, bodies)
        self.function_names = [
            one.node.name[:80]
            for one in main
            if isinstance(one.node, ast.FunctionDef | ast.ClassDef)
        ][:50]
        self._main = Names(main, name)
        self._selection = self._main.for_answer(reading)
        self._headings = {module: line for line, module in headings.items()}
        self._helpers = {
            module: Names(statements, "")
            for module, statements in zip(headings.values(), helpers, strict=True)
        }

    @property
    def is_defined(self) -> bool:
        """Whether the function is written here, and is not just imported or perhaps a variable."""
        return bool(self._main.sure)

    @property
    def is_bound(self) -> bool:
        """Whether a statement here that names the function may give it."""
        return any(
            not one.imports_everything for one in _chosen(self._main, self._selection.places)
        )

    @property
    def unbound(self) -> set[str]:
        """The names that the needed code uses, and that are defined nowhere."""
        names = self._main.unbound(self._selection)
        for module, selection in self._imported(self._selection.places).items():
            names |= self._helpers[module].unbound(selection)
        return names

    @property
    def rivals(self) -> list[Rival]:
        return self._main.rivals()

    @property
    def lines(self) -> list[int]:
        """The numbers of the lines that give the same verdict as the whole source."""
        places = self._main.evidence()
        lines = set(_lines(self._main, places))
        for module, selection in self._imported(places).items():
            lines.update([self._headings[module]], _lines(self._helpers[module], selection.places))
        return sorted(lines)

    def run_into(self, namespace: Namespace) -> list[BaseException]:
        """Run the needed statements, carrying on past any that raise, and return those errors."""
        # Notebooks have `display` without an import.
        vars(builtins).setdefault("display", print)
        selections = self._imported(self._selection.places)
        folder = _Folder({name: (self._helpers[name], one) for name, one in selections.items()})
        if selections:
            namespace["__builtins__"] = folder.builtins
            folder.torch = namespace["torch"]
        return _run(self._main, self._selection, namespace) + folder.errors

    def first_loop(self) -> int | None:
        """The first line with a loop inside a needed function."""
        needed = _chosen(self._main, self._selection.places)
        for module, selection in self._imported(self._selection.places).items():
            needed += _chosen(self._helpers[module], selection.places)
        nodes = (node for statement in needed for node in ast.walk(statement.node))
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]
        return min((line for node in functions for line in _loop_lines(node)), default=None)

    def _imported(self, places: Collection[int]) -> dict[str, Selection]:
        """What is needed of each helper file: whatever the needed code mentions."""
        words: set[str] = set()
        selections: dict[str, Selection] = {}
        while True:
            needed = _chosen(self._main, places)
            for module, selection in selections.items():
                needed += _chosen(self._helpers[module], selection.places)
            wanted = words.union(*(one.words for one in needed))
            if wanted == words:
                return selections
            words = wanted
            modules = words & self._helpers.keys()
            selections = {name: self._helpers[name].for_importer(words) for name in modules}


def _chosen(names: Names, places: Collection[int]) -> list[Statement]:
    return [names.statements[place] for place in sorted(places)]


def _lines(names: Names, places: Collection[int]) -> Iterator[int]:
    chosen = _chosen(names, places)
    wrappers = set().union(*(one.wrappers for one in chosen))
    chosen += [one for one in names.statements if one.kind == "import" and one.binds & wrappers]
    return (line for one in chosen for line in one.lines)


def _run(names: Names, selection: Selection, namespace: Namespace) -> list[BaseException]:
    kept = {name: namespace[name] for name in selection.values if name in namespace}
    makes: dict[int, list[str]] = {place: [] for place in selection.places}
    for name, places in selection.values.items():
        for place in places:
            makes[place].append(name)
    errors: dict[int, BaseException] = {}

    def run(place: int) -> None:
        try:
            exec(names.statements[place].code, namespace)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            errors[place] = error
        kept.update((name, namespace[name]) for name in makes[place] if name in namespace)

    for place in sorted(selection.places):
        run(place)
    # A notebook's cells need not have run from top to bottom.
    for place in [place for place, error in errors.items() if isinstance(error, NameError)]:
        del errors[place]
        run(place)
    # A statement that was run for one name may have rebound another, as `B, T, F = 2, 3, 4` does.
    for name in selection.values.keys() - kept.keys():
        namespace.pop(name, None)
    namespace.update(kept)
    return [errors[place] for place in sorted(errors)]


class _Folder:
    """The learner's helper files. It stands for any package that they were in, too."""

    def __init__(self, files: dict[str, tuple[Names, Selection]]) -> None:
        self._files = files
        self._modules: dict[str, ModuleType] = {}
        self.builtins = vars(builtins) | {"__import__": self._import}
        self.errors: list[BaseException] = []
        self.torch: Any = None

    def __getattr__(self, name: str) -> Any:
        return self._load(name) if name in self._files else self

    def _import(
        self,
        name: str,
        globals: Namespace | None = None,
        locals: Namespace | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        package, last = name.partition(".")[0], name.rpartition(".")[2]
        is_standard = package in sys.stdlib_module_names and name not in self._files
        if level or not (is_standard or package in _LIBRARIES):
            if last in self._files:
                return self._load(last) if fromlist or last == name else self
            if self._files.keys() & set(fromlist or ()):
                return self
        return __import__(name, globals, locals, fromlist, level)

    def _load(self, name: str) -> ModuleType:
        if name not in self._modules:
            # Dataclasses look their module up by name, so it borrows the program's.
            module = self._modules[name] = ModuleType("__main__")
            namespace = vars(module)
            namespace.update(__builtins__=self.builtins, torch=self.torch)
            self.errors += _run(*self._files[name], namespace)
            namespace["__all__"] = [key for key in namespace if not key.startswith("__")]
        return self._modules[name]


def _loop_lines(function: ast.AST) -> Iterator[int]:
    for node in ast.walk(function):
        match node:
            case ast.comprehension(target=target):
                yield target.lineno
            case ast.Call(func=ast.Name(id=called)) if called in _LOOPS_BY_NAME:
                yield node.lineno
            case _ if isinstance(node, _LOOPS):
                yield node.lineno
