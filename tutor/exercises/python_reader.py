"""Reading an exercise that is written in Python. Its code is parsed and cut up, and never run."""

import ast
import inspect
import re
import warnings
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from tensor_tutor.tutor.exercises.model import ExerciseError, Form, KeyPath, PythonParts
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source.pieces import COMPILING, TOO_DEEP

SETTINGS = (
    *("VERSION", "DIFFICULTY", "PUZZLE", "TITLE", "PROMPT", "HINTS", "EXPLANATION"),
    *("RULES", "FORBIDDEN", "ALLOWED", "COMPARE", "TOLERANCE"),
)
_OF_A_WRONG_ANSWER = ("FEEDBACK", "REPLACE")
_SECTIONS = ("solution", "starter", "inputs", "checks", "mistake")
_HEADING = re.compile(r"#\s*%%\s*(\w*)\s*[:：]?\s*(.*?)\s*")
_MARKS = re.compile(rf"(?:^|[\r\n])(?:#\s*%%\s*({'|'.join(_SECTIONS)})|VERSION)\b", re.IGNORECASE)
_MODEL_TOLERANCE = 10


def looks_like_exercise(text: str) -> bool:
    """A lesson's folder may hold other scripts, and one mark may be there by chance."""
    return len(set(_MARKS.findall(text))) > 1


@dataclass
class _Section:
    name: str
    label: str
    line: int
    """Of its heading."""
    end: int = 0
    nodes: list[ast.stmt] = field(default_factory=list)


class PythonFile:
    """Gives the keys that a YAML file would have, the line of each, and the `PythonParts`."""

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = re.split(r"\r\n?|\n", text)
        self.lines: dict[KeyPath, int] = {}
        self._starts: dict[KeyPath, int] = {}
        self._head, *self._sections = self._cut(self._parse("\n".join(self._text)))
        self._imports = [
            ast.unparse(node)
            for node in self._head.nodes
            if isinstance(node, ast.Import | ast.ImportFrom)
        ]
        self.data = self._settings()

    def parts(self) -> PythonParts:
        """Also completes `data`, so it is called once the version is known to be ours."""
        solution, inputs = self._only("solution"), self._only("inputs")
        self.lines["inputs",] = inputs.line
        self.data["solution"] = self._code(solution, ("solution",))
        self._wrong_answers()
        target = self._target(solution)
        form, built_with, called_with = self._signature(target)
        self.data["function"] = target.name
        if "inputs" not in _functions(inputs):
            cause = _("this part must define `{signature}`").format(signature="inputs(rng)")
            raise ExerciseError(self._path, inputs.line, cause)
        checks = self._checks({*built_with, *called_with})
        compare = self.data.pop("compare", True)
        if not isinstance(compare, bool) or not (compare or checks):
            cause = _("`COMPARE` is `True`, or else `False` in a file that has checks")
            raise ExerciseError(self._path, self.lines["compare",], cause)
        tolerance = self.data.pop("tolerance", _MODEL_TOLERANCE if form == "module" else 1)
        if type(tolerance) not in (int, float) or not 0 < tolerance < 1e9:
            cause = _("`TOLERANCE` is a number above 0: how many times the usual tolerance")
            raise ExerciseError(self._path, self.lines["tolerance",], cause)
        return PythonParts(
            form=form,
            built_with=built_with,
            called_with=called_with,
            source=self._teachers_source(),
            checks=checks,
            compare=compare,
            tolerance=tolerance,
            einops="einops" in self.data["starter"] + self.data["solution"],
            starts=self._starts,
        )

    def _parse(self, code: str, line: int | None = None) -> ast.Module:
        try:
            with COMPILING, warnings.catch_warnings(action="ignore"):
                return ast.parse(code)
        except SyntaxError as error:
            cause = _("this is not valid Python: {problem}").format(problem=error.msg)
            raise ExerciseError(self._path, line or error.lineno or 1, cause) from None
        except TOO_DEEP:
            raise ExerciseError(self._path, 1, _("Python cannot read this code")) from None

    def _cut(self, tree: ast.Module) -> list[_Section]:
        inside = {line for node in tree.body for line in _lines_of(node)}
        sections = [_Section("", "", 0)]
        for line, text in enumerate(self._text, start=1):
            # A bare `# %%` is an editor's cell, and no part.
            if line not in inside and (found := _HEADING.fullmatch(text.strip())) and found[1]:
                name = found[1].lower()
                if name not in _SECTIONS:
                    cause = _("`{name}` is not a part of an exercise; the parts are {parts}")
                    cause = cause.format(name=found[1], parts=", ".join(_SECTIONS))
                    raise ExerciseError(self._path, line, cause)
                sections[-1].end = line
                sections.append(_Section(name, found[2], line))
        sections[-1].end = len(self._text) + 1
        for section in sections:
            section.nodes = [one for one in tree.body if section.line < one.lineno < section.end]
        return sections

    def _only(self, name: str) -> _Section:
        found = [section for section in self._sections if section.name == name]
        heading = f"# %% {name}"
        if not found:
            raise ExerciseError(self._path, 1, _("`{key}` is missing").format(key=heading))
        if len(found) > 1:
            cause = _("`{key}` is given twice").format(key=heading)
            raise ExerciseError(self._path, found[1].line, cause)
        return found[0]

    def _settings(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for node in self._head.nodes:
            is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if is_text or isinstance(node, ast.Import | ast.ImportFrom):
                continue
            name = _assigned(node)
            if name not in SETTINGS and data.get("version", 1) == 1:
                cause = _("only imports and settings such as `TITLE` go above the first `# %%`")
                for close in get_close_matches((name or "").upper(), SETTINGS, n=1):
                    cause = _("`{key}` is not a key; did you mean `{close}`?")
                    cause = cause.format(key=name, close=close)
                raise ExerciseError(self._path, node.lineno, cause)
            if name in SETTINGS:
                if name.lower() in data:
                    cause = _("`{key}` is given twice").format(key=name)
                    raise ExerciseError(self._path, node.lineno, cause)
                data[name.lower()] = self._value(node, (name.lower(),))
        return data

    def _value(self, node: ast.stmt, place: KeyPath) -> Any:
        assert isinstance(node, ast.Assign)
        self.lines[place] = node.lineno
        for number, item in enumerate(getattr(node.value, "elts", ())):
            self.lines[*place, number] = item.lineno
        try:
            return _dedented(ast.literal_eval(node.value), "replace" not in place)
        except (TypeError, *TOO_DEEP):
            cause = _("`{key}` is read without running the file, so write out its value")
            raise ExerciseError(
                self._path, node.lineno, cause.format(key=_assigned(node))
            ) from None

    def _code(self, section: _Section, place: KeyPath) -> str:
        """The file's imports, and then the section without its settings."""
        settings = (node for node in section.nodes if _assigned(node) in _OF_A_WRONG_ANSWER)
        left_out = {line for node in settings for line in _lines_of(node)}
        kept = [line for line in range(section.line + 1, section.end) if line not in left_out]
        first = next((line for line in kept if self._text[line - 1].strip()), section.line)
        body = "\n".join(self._text[line - 1] for line in kept if line >= first).rstrip()
        head = "".join(f"{line}\n" for line in self._imports) + "\n" * bool(self._imports)
        self.lines[place] = section.line
        self._starts[place] = first - head.count("\n") - 1
        return f"{head}{body}\n"

    def _wrong_answers(self) -> None:
        starter = self._only("starter")
        mistakes: list[dict[str, Any]] = []
        for section in (starter, *(one for one in self._sections if one.name == "mistake")):
            place: KeyPath = ("mistakes", len(mistakes))
            given = {
                name: self._value(node, (*place, name.lower()))
                for node in section.nodes
                if (name := _assigned(node)) in _OF_A_WRONG_ANSWER
            }
            code = self._code(section, ("starter",) if section is starter else place)
            if "REPLACE" in given:
                has_code = len(section.nodes) > len(given)
                code = self._replaced(given["REPLACE"], self.lines[*place, "replace"], has_code)
            if section is starter:
                self.data["starter"] = code
                self.data["kind"] = "fix" if given else "function"
            if section is not starter or section.label or "FEEDBACK" in given:
                if not (section.label and "FEEDBACK" in given):
                    cause = _("a mistake needs an id, as in `{heading}`, and a `FEEDBACK`")
                    cause = cause.format(heading=f"# %% {section.name}: wrong-dim")
                    raise ExerciseError(self._path, section.line, cause)
                self.lines[place] = section.line
                feedback = given["FEEDBACK"]
                mistakes.append(
                    {"misconception": section.label, "code": code, "feedback": feedback}
                )
        self.data["mistakes"] = mistakes

    def _replaced(self, changes: Any, line: int, has_code: bool) -> str:
        code: str = self.data["solution"]
        pairs = list(changes.items()) if isinstance(changes, dict) else []
        if has_code or not pairs or not all(isinstance(one, str) for p in pairs for one in p):
            cause = _("`REPLACE` stands in place of code, and reads `{example}`")
            cause = cause.format(example='{"old": "new"}')
            raise ExerciseError(self._path, line, cause)
        for old, new in pairs:
            if code.count(old) != 1:
                cause = _("`{text}` must be in the solution once, but its count is {count}")
                raise ExerciseError(self._path, line, cause.format(text=old, count=code.count(old)))
            code = code.replace(old, new)
        self._parse(code, line)
        return code

    def _target(self, solution: _Section) -> ast.FunctionDef | ast.ClassDef:
        """The last function or class that the solution and the starter both define."""
        starter = self._parse(self.data["starter"]).body
        names = {node.name for node in starter if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        for node in reversed(solution.nodes):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in names:
                return node
        cause = _("the starter and the solution must define a function or a class of the same name")
        raise ExerciseError(self._path, self.lines["starter",], cause)

    def _signature(
        self, target: ast.FunctionDef | ast.ClassDef
    ) -> tuple[Form, tuple[str, ...], tuple[str, ...]]:
        if isinstance(target, ast.FunctionDef):
            return "function", (), self._parameters(target)
        methods = {one.name: one for one in target.body if isinstance(one, ast.FunctionDef)}
        if "forward" not in methods or not target.bases:
            cause = _("a class must be an `nn.Module` or an `autograd.Function`, with a `forward`")
            raise ExerciseError(self._path, target.lineno, cause)
        forward = self._parameters(methods["forward"])
        if any(ast.unparse(base).endswith("Function") for base in target.bases):
            return "autograd", (), forward if "setup_context" in methods else forward[1:]
        built_with = self._parameters(methods["__init__"])[1:] if "__init__" in methods else ()
        return "module", built_with, forward[1:]

    def _parameters(self, function: ast.FunctionDef) -> tuple[str, ...]:
        given = function.args
        if given.vararg or given.kwarg or given.kwonlyargs:
            cause = _("inputs are passed by position, so `{name}` can have no `*` or `**`")
            raise ExerciseError(self._path, function.lineno, cause.format(name=function.name))
        return tuple(one.arg for one in (*given.posonlyargs, *given.args))

    def _checks(self, inputs: set[str]) -> tuple[str, ...]:
        if all(section.name != "checks" for section in self._sections):
            return ()
        section = self._only("checks")
        self.lines["checks",] = section.line
        checks = {name: one for name, one in _functions(section).items() if name[0] != "_"}
        for check in checks.values():
            names = self._parameters(check)
            if not names or names[0] in inputs or not inputs.issuperset(names[1:]):
                cause = _("a check takes `result`, and then any of the inputs by name")
                raise ExerciseError(self._path, check.lineno, cause)
            if not any(isinstance(node, ast.Assert | ast.Raise) for node in ast.walk(check)):
                cause = _("a check needs an `assert`; begin a helper's name with `_`")
                raise ExerciseError(self._path, check.lineno, cause)
        return tuple(checks)

    def _teachers_source(self) -> str:
        """The imports, the solution, the inputs and the checks, each on its own lines."""
        nodes: list[ast.stmt] = [
            one for one in self._head.nodes if isinstance(one, ast.Import | ast.ImportFrom)
        ]
        for section in self._sections:
            nodes += section.nodes if section.name in ("solution", "inputs", "checks") else ()
        kept = {line for node in nodes for line in _lines_of(node)}
        lines = [text if line in kept else "" for line, text in enumerate(self._text, start=1)]
        # `VERSION`, at least, has left a line free above the parts.
        lines[lines.index("")] = "import torch"
        return "\n".join(lines)


def _lines_of(node: ast.stmt) -> range:
    first = min(one.lineno for one in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or first) + 1)


def _assigned(node: ast.stmt) -> str | None:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return None


def _functions(section: _Section) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in section.nodes if isinstance(node, ast.FunctionDef)}


def _dedented(value: Any, is_prose: bool) -> Any:
    """Text in triple quotes is indented to suit the file, which Markdown would take for code."""
    if isinstance(value, dict) and is_prose:
        return {key: _dedented(one, is_prose) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [_dedented(one, is_prose) for one in value]
    return inspect.cleandoc(value) if isinstance(value, str) and is_prose else value
