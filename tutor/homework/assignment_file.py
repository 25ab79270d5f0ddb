"""Reading an assignment's file, and naming the line of whatever is wrong with it."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, tzinfo
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from tensor_tutor.tutor.exercises import Exercise, ExerciseError, load_exercise
from tensor_tutor.tutor.exercises.keys import key_fault, priority
from tensor_tutor.tutor.exercises.model import KeyPath, line_of
from tensor_tutor.tutor.exercises.reader import SUFFIXES, read_mapping
from tensor_tutor.tutor.homework.assignment import Assignment, Item, LatePolicy, Problem, Quiz
from tensor_tutor.tutor.homework.errors import HomeworkError, fault_at
from tensor_tutor.tutor.homework.grades import COLUMNS
from tensor_tutor.tutor.homework.questions import TYPED_TOPICS
from tensor_tutor.tutor.homework.times import parse_deadline
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice

_USUAL_PARTIAL_CREDIT = 0.5


def _text(value: Any) -> Any:
    """YAML reads `title: 2027` as a number, and a due date as a date."""
    return value if isinstance(value, dict | list | None) else str(value).strip()


def _share(value: Any) -> float:
    try:
        text = str(value).strip()
        share = float(text[:-1]) / 100 if text.endswith(("%", "％")) else float(text)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise ValueError(_("write a percentage, such as 10%"))
    return share


def _credit(value: Any) -> float:
    return value * _USUAL_PARTIAL_CREDIT if isinstance(value, bool) else _share(value)


def _entry(value: Any) -> Any:
    return {"id": value} if isinstance(value, str) else value


def _topic(value: Any) -> Any:
    return {"topic": value} if isinstance(value, str) else value


_Line = Annotated[str, BeforeValidator(_text), Field(min_length=1, max_length=200)]
_Credit = Annotated[float, BeforeValidator(_credit)]
_Points = Annotated[float, Field(ge=0, le=10_000, allow_inf_nan=False)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class _ExerciseEntry(_Part):
    id: _Line | None = None
    file: _Line | None = None
    points: _Points = 1
    partial_credit: _Credit | None = None


class _QuestionEntry(_Part):
    topic: _Line
    points: _Points = 1


class _Late(_Part):
    per_day: Annotated[float, BeforeValidator(_share)] = 0
    days: Annotated[int, Field(ge=0, le=365)] | None = None
    grace_minutes: Annotated[float, Field(ge=0, le=1440)] = 0


class _File(_Part):
    version: Annotated[Literal["1"], BeforeValidator(str)] = "1"
    id: _Line | None = None
    title: _Line
    instructions: Annotated[str, BeforeValidator(_text)] = ""
    secret: Annotated[_Line, Field(min_length=8)] | None = None
    exercises: list[Annotated[_ExerciseEntry, BeforeValidator(_entry)]] = []
    questions: list[Annotated[_QuestionEntry, BeforeValidator(_topic)]] = []
    due: _Line | None = None
    timezone: _Line | None = None
    late: _Late | None = None
    attempts: Annotated[int, Field(ge=1, le=1000)] | None = None
    partial_credit: _Credit = 0
    backend: BackendChoice = "auto"
    seconds: Annotated[float, Field(gt=0, le=120)] | None = None
    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")] = "en"


_KEYS = [
    name for model in (_File, _ExerciseEntry, _QuestionEntry, _Late) for name in model.model_fields
]


def load_assignment(path: Path, known: Mapping[str, Path]) -> Assignment:
    """`known` gives the file of each exercise that may be named by its id.

    Raises `HomeworkError`, which reads `file:line: cause`.
    """
    try:
        return _Reader(path, known).assignment()
    except ExerciseError as error:
        raise HomeworkError(str(error)) from None


class _Reader:
    def __init__(self, path: Path, known: Mapping[str, Path]) -> None:
        self._path = path
        self._known = known
        data, self._lines = read_mapping(path)
        try:
            self._file = _File.model_validate(data)
        except ValidationError as error:
            first = min(error.errors(), key=priority)
            raise self._fault(first["loc"], _describe(first)) from None

    def assignment(self) -> Assignment:
        file = self._file
        zone = self._zone()
        due = self._due(zone)
        return Assignment(
            id=" ".join((file.id or file.title).split()),
            title=" ".join(file.title.split()),
            items=self._items(),
            instructions=file.instructions,
            secret=file.secret or "",
            due=due and due.astimezone(zone or due.tzinfo),
            zone=zone or (due.tzinfo if due else None) or UTC,
            late=self._late(),
            attempts=file.attempts,
            backend=file.backend,
            seconds=file.seconds,
            language=file.language,
            id_is_title=file.id is None,
            folder=self._path.parent,
        )

    def _fault(self, place: KeyPath, cause: str) -> HomeworkError:
        return fault_at(self._path, line_of(self._lines, place), cause)

    def _items(self) -> tuple[Item, ...]:
        items: list[Item] = []
        for number, entry in enumerate(self._file.exercises):
            place = ("exercises", number)
            credit = entry.partial_credit
            credit = self._file.partial_credit if credit is None else credit
            items.append(Problem(self._exercise(entry, place), entry.points, credit))
            self._check_distinct(items, place)
        for number, question in enumerate(self._file.questions):
            items.append(self._quiz(number, question))
            self._check_distinct(items, ("questions", number))
        if not items:
            cause = _("list at least one exercise, as in `exercises: [column-view]`")
            raise self._fault(("exercises",), cause)
        return tuple(items)

    def _check_distinct(self, items: list[Item], place: KeyPath) -> None:
        *earlier, item = items
        if item.id in COLUMNS:
            cause = _("`{id}` is a column of grades.csv; rename the exercise's file")
            raise self._fault(place, cause.format(id=item.id))
        for other in earlier:
            if other.id == item.id:
                raise self._fault(place, _("`{id}` is listed twice").format(id=item.id))
            if other.name == item.name:
                cause = _("`{id}` and `{other}` both ask for `{name}`; answers are found by name")
                raise self._fault(place, cause.format(id=item.id, other=other.id, name=item.name))

    def _exercise(self, entry: _ExerciseEntry, place: KeyPath) -> Exercise:
        name = entry.file or entry.id
        if name is None or (entry.file and entry.id):
            raise self._fault(place, _("give an exercise either its `id` or its `file`"))
        if entry.file or name.lower().endswith(SUFFIXES):
            path = self._path.parent / name.replace("\\", "/")
            if not path.is_file():
                raise self._fault(place, _("there is no file {path}").format(path=path))
            return load_exercise(path)
        if name in self._known:
            return load_exercise(self._known[name])
        cause = _("there is no exercise `{id}`; `tensor-tutor course list` shows them all")
        if near := get_close_matches(name.lower(), self._known, n=1):
            cause = _("there is no exercise `{id}`; did you mean `{near}`?")
        raise self._fault((*place, "id"), cause.format(id=name, near="".join(near)))

    def _quiz(self, number: int, entry: _QuestionEntry) -> Quiz:
        if entry.topic not in TYPED_TOPICS:
            cause = _("there is no topic `{topic}`; the topics are {topics}")
            cause = cause.format(topic=entry.topic, topics=", ".join(TYPED_TOPICS))
            raise self._fault(("questions", number), cause)
        if self._file.secret is None:
            cause = _("questions need a `secret`, so that they can be made again for grading")
            raise self._fault(("questions",), cause)
        return Quiz(number + 1, entry.topic, entry.points)

    def _zone(self) -> tzinfo | None:
        name = self._file.timezone
        if name is None:
            return None
        zones = available_timezones()
        if name in zones:
            return ZoneInfo(name)
        near = get_close_matches(name, zones, n=1) or ["Asia/Shanghai"]
        cause = _("`{name}` is not a time zone, such as `{near}`")
        raise self._fault(("timezone",), cause.format(name=name, near=near[0]))

    def _due(self, zone: tzinfo | None) -> datetime | None:
        try:
            return parse_deadline(self._file.due, zone) if self._file.due else None
        except ValueError as error:
            raise self._fault(("due",), str(error)) from None

    def _late(self) -> LatePolicy:
        late = self._file.late
        if late is None:
            return LatePolicy()
        if self._file.due is None:
            raise self._fault(("late",), _("a late policy needs a `due` date"))
        days = late.days
        if days is None:
            days = min(365, round(1 / late.per_day)) if late.per_day else 0
        return LatePolicy(late.per_day, days, timedelta(minutes=late.grace_minutes))


def _describe(error: ErrorDetails) -> str:
    key = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "")
    if fault := key_fault(error, key, _KEYS):
        return fault
    if error["type"] == "extra_forbidden":
        return _("`{key}` is not a key of an assignment").format(key=key)
    if error["type"] == "model_type":
        return _("`{key}`: expected keys and values, as in `{{key: value}}`").format(key=key)
    return f"`{key}`: {error['msg'].removeprefix('Value error, ')}"
