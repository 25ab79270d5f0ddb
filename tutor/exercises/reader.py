"""Reading an exercise's file, and naming the line of whatever is wrong with it."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tensor_tutor.tutor.exercises.cases import try_formulas
from tensor_tutor.tutor.exercises.keys import key_fault, priority
from tensor_tutor.tutor.exercises.model import (
    ID_PATTERN,
    Definition,
    Difficulty,
    Exercise,
    ExerciseError,
    KeyPath,
    Mistake,
    PythonDefinition,
    TensorInput,
    line_of,
)
from tensor_tutor.tutor.exercises.python_reader import PythonFile, looks_like_exercise
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.source import SourceError, decode

SUFFIXES = (".yaml", ".yml", ".py")
_LARGEST_FILE = 200_000
_MOST_VALUES = 10_000
_DEEPEST = 12
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_FENCED = re.compile(r"\A```\w*(\r?\n.*\n)```\s*\Z", re.DOTALL)
_LINE_START = re.compile(r"^[ \xa0-]*(?:\w+:[ \xa0]*)?", re.MULTILINE)
_ADVICE = N_(
    "Indent with spaces, and put text that holds a colon or starts with a backtick "
    "on its own lines, under `|`."
)
_KEYS = [
    field.alias or name
    for model in (Definition, TensorInput, Mistake)
    for name, field in model.model_fields.items()
]


def load_exercises(folder: Path | str) -> tuple[Exercise, ...]:
    """The exercises in one folder, from easy to hard."""
    paths = sorted(Path(folder).glob("[!.]*"))
    exercises = [load_exercise(path) for path in paths if is_exercise_file(path)]
    for one, other in pairwise(sorted(exercises, key=lambda exercise: exercise.id)):
        if one.id == other.id:
            raise other.fault((), _("`{key}` is given twice").format(key=one.id))
    return tuple(sorted(exercises, key=lambda one: get_args(Difficulty).index(one.difficulty)))


def is_exercise_file(path: Path) -> bool:
    """A script is one only if it has the headings of an exercise's parts."""
    if path.suffix.lower() != ".py":
        return path.suffix.lower() in SUFFIXES
    with suppress(ExerciseError):
        return looks_like_exercise(_read_text(path))
    return False


def exercise_file(folder: Path, id: str) -> Path:
    """The file of this id. If there is none, the YAML file that it would be."""
    paths = [folder / f"{id}{suffix}" for suffix in SUFFIXES]
    return next(filter(Path.is_file, paths), paths[0])


def load_exercise(path: Path | str) -> Exercise:
    """Read one exercise, whose id is its file's name. No code in the file runs."""
    path = Path(path)
    exercise = _from_python(path) if path.suffix.lower() == ".py" else _from_yaml(path)
    if not re.fullmatch(ID_PATTERN, path.stem):
        cause = _("the file's name is the exercise's id: use lower-case letters, digits and -")
        raise ExerciseError(path, 1, cause)
    _check_names(exercise)
    if exercise.python is None:
        _check_code(exercise)
        try_formulas(exercise)
    return exercise


def _from_python(path: Path) -> Exercise:
    file = PythonFile(path, _as_typed(_read_text(path)))
    if str(file.data.get("version")) != "1":
        cause = _("this program reads `VERSION = 1` only; a newer one may read the file")
        if "version" not in file.data:
            cause = _("`{key}` is missing").format(key="VERSION = 1")
        raise ExerciseError(path, line_of(file.lines, ("version",)), cause)
    python = file.parts()
    try:
        definition = PythonDefinition.model_validate(file.data)
    except ValidationError as error:
        first = error.errors()[0]
        line = line_of(file.lines, first["loc"])
        key = first["loc"][2 if first["loc"][0] == "mistakes" else 0]
        first["loc"] = (key if key == "misconception" else str(key).upper(),)
        raise ExerciseError(path, line, _describe(first)) from None
    more: dict[str, Any] = {"id": path.stem, "path": path, "lines": file.lines, "python": python}
    return Exercise.model_construct(**dict(definition) | more, inputs={}, examples=())


def _from_yaml(path: Path) -> Exercise:
    data, lines = read_mapping(path)
    try:
        definition = Definition.model_validate(data)
    except ValidationError as error:
        first = min(error.errors(), key=priority)
        raise ExerciseError(path, line_of(lines, first["loc"]), _describe(first)) from None
    return Exercise.model_construct(**dict(definition), id=path.stem, path=path, lines=lines)


def read_mapping(path: Path) -> tuple[Any, dict[KeyPath, int]]:
    """The values of a YAML file, and the line of each. Raises `ExerciseError`."""
    return _parse(path, _as_typed(_read_text(path)))


def _as_typed(text: str) -> str:
    """Without the code fence and the hard spaces that come along from a chat or a web page."""
    text = _FENCED.sub(r"\1", text)
    return _LINE_START.sub(lambda start: start[0].replace("\xa0", " "), text)


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        cause = _("the file cannot be read: {reason}").format(reason=error.strerror)
        raise ExerciseError(path, 1, cause) from None
    if len(raw) > _LARGEST_FILE:
        raise ExerciseError(path, 1, _("the file may be at most 200 KB"))
    try:
        return decode(raw)[0]
    except SourceError:
        raise ExerciseError(path, 1, _("the file is not text; save it as UTF-8")) from None


def _parse(path: Path, text: str) -> tuple[Any, dict[KeyPath, int]]:
    try:
        _check_depth(path, text)
        root = yaml.compose(text, _LOADER)
        if not isinstance(root, yaml.MappingNode):
            raise ExerciseError(path, 1, _("expected `key: value` lines, from `version: 1` on"))
        lines = _lines(path, root)
        return yaml.constructor.SafeConstructor().construct_document(root), lines
    except ExerciseError:
        raise
    except (yaml.YAMLError, ValueError) as error:
        line, problem = 1, str(error).splitlines()[0]
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            line, problem = error.problem_mark.line + 1, error.problem or problem
        elif unprintable := yaml.reader.Reader.NON_PRINTABLE.search(text):
            line = text.count("\n", 0, unprintable.start()) + 1
        cause = _("this is not valid YAML ({problem}). {advice}")
        raise ExerciseError(path, line, cause.format(problem=problem, advice=_(_ADVICE))) from None


def _check_depth(path: Path, text: str) -> None:
    """Building YAML's tree is recursive, so deep nesting has to be stopped before that."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise ExerciseError(path, line, _("the file has too many nested values"))


def _lines(path: Path, root: yaml.Node) -> dict[KeyPath, int]:
    """The line of every key and list item. It also stops an alias from unfolding for ever."""
    lines: dict[KeyPath, int] = {}
    waiting: list[tuple[KeyPath, yaml.Node]] = [((), root)]
    while waiting:
        place, node = waiting.pop()
        for key, line, child in _children(node):
            if (*place, key) in lines:
                raise ExerciseError(path, line, _("`{key}` is given twice").format(key=key))
            if len(lines) > _MOST_VALUES or len(place) > _DEEPEST:
                raise ExerciseError(path, line, _("the file has too many nested values"))
            lines[*place, key] = line
            waiting.append(((*place, key), child))
    return lines


def _children(node: yaml.Node) -> Iterator[tuple[str | int, int, yaml.Node]]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield str(key.value), key.start_mark.line + 1, value
    elif isinstance(node, yaml.SequenceNode):
        for number, item in enumerate(node.value):
            yield number, item.start_mark.line + 1, item


def _describe(error: ErrorDetails) -> str:
    key = ".".join(part for part in error["loc"] if isinstance(part, str) and part != "[key]")
    if fault := key_fault(error, key, _KEYS, newest=2):
        return fault
    if error["type"] == "extra_forbidden":
        return _("`{key}` is not a key of an exercise").format(key=key)
    problem = error["msg"].removeprefix("Value error, ")
    problem = problem.replace("valid tuple", "list").replace("Tuple", "The list")
    if error["type"] == "string_pattern_mismatch":
        problem = _("`{value}` is not a valid name here").format(value=error["input"])
        if error["loc"][-1] == "[key]" and error["loc"][0] not in ("sizes", "inputs", "examples"):
            problem = _("`{value}` is not a language, such as `en` or `zh`. {advice}")
            problem = problem.format(value=error["input"], advice=_(_ADVICE))
    return f"`{key}`: {problem}"


def _check_names(exercise: Exercise) -> None:
    for name in exercise.sizes.keys() & exercise.inputs.keys():
        cause = _("`{name}` is both a size and an input; give its range under `inputs` alone")
        raise exercise.fault(("sizes", name), cause.format(name=name))
    for name, tensor in exercise.tensors.items():
        if tensor.domain and exercise.version == "1":
            raise exercise.fault(("inputs", name, "domain"), _("`domain` needs `version: 2`"))
        if tensor.domain == "values" and tensor.values is None:
            cause = _("`domain: values` needs a range under `values`")
            raise exercise.fault(("inputs", name, "domain"), cause)
    rules = set(exercise.rules)
    memory_rules = rules & {"view", "view-if-possible", "copy"}
    if len(memory_rules) > 1 or ("in-place" in rules and rules & {"keeps-inputs", *memory_rules}):
        raise exercise.fault(("rules",), _("these rules contradict each other"))


def _check_code(exercise: Exercise) -> None:
    """Each piece of code parses, and defines the function with the inputs as its parameters."""
    pieces: dict[KeyPath, str] = {("starter",): exercise.starter, ("solution",): exercise.solution}
    for number, mistake in enumerate(exercise.mistakes):
        pieces["mistakes", number, "code"] = mistake.code
    for place, code in pieces.items():
        try:
            tree = ast.parse(code)
        except SyntaxError as error:
            cause = _("this is not valid Python: {problem}").format(problem=error.msg)
            raise exercise.fault(place, cause, lines_down=error.lineno or 0) from None
        except (ValueError, RecursionError, MemoryError):
            raise exercise.fault(place, _("Python cannot read this code")) from None
        signatures = [
            (node.name, [parameter.arg for parameter in node.args.args])
            for node in tree.body
            if isinstance(node, ast.FunctionDef)
        ]
        if (exercise.function, list(exercise.inputs)) not in signatures:
            signature = f"{exercise.function}({', '.join(exercise.inputs)})"
            cause = _("this code must define `{signature}`, as `function` and `inputs` say")
            raise exercise.fault(place, cause.format(signature=signature))
