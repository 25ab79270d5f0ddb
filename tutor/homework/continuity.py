"""Which stored work an assignment's file continues, after it was edited, moved or copied."""

import hashlib
import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import msgspec

from tensor_tutor.tutor.homework.assignment import Assignment, Quiz
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.releases import was_released
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.store import Store
from tensor_tutor.tutor.store.homework import HomeworkStore

_LONGEST_STEM = 190


class _Served(msgspec.Struct, frozen=True):
    """An assignment as it was last served."""

    id: str
    title: str
    items: frozenset[str]
    """The exercises' ids and the questions' topics."""
    due: datetime | None = None
    has_id: bool = False
    """Whether its file gave one. If not, `id` is the title."""
    files: tuple[str, ...] = ()
    """Where it has been served from. Revision 0003 of the database did not say."""

    @property
    def is_gone(self) -> bool:
        return not any(map(os.path.exists, self.files))


class _Asked(msgspec.Struct):
    """What a question's stored answers are answers to."""

    topic: str
    points: float
    secret: str


def with_stored_id(assignment: Assignment, file: Path, store: Store) -> Assignment:
    """The assignment, with the id that its work is kept under. Raises `HomeworkError`."""
    items = (one.topic if isinstance(one, Quiz) else one.id for one in assignment.items)
    here = str(file.resolve())
    this = _Served(
        *(assignment.id, assignment.title, frozenset(items), assignment.due),
        has_id=not assignment.id_is_title,
        files=(here,),
    )
    known = {id: _last_served(id, store.homework(id)) for id in store.assignments()}
    id = _with_same_id(this, known, store) or _retitled(this, known, store)
    if id is not None:
        this = msgspec.structs.replace(this, files=tuple(sorted({here, *known[id].files})))
    elif (id := this.id) in known:
        id = f"{id[:_LONGEST_STEM]}~{hashlib.sha256(here.encode()).hexdigest()[:8]}"
    store.homework(id).set_setting("served", msgspec.json.encode(this).decode())
    return replace(assignment, id=id)


def _last_served(id: str, homework: HomeworkStore) -> _Served:
    if text := homework.setting("served"):
        return msgspec.json.decode(text, type=_Served)
    return _Served(id, id, frozenset(homework.answered_items()))


def _with_same_id(this: _Served, known: dict[str, _Served], store: Store) -> str | None:
    """An id names one assignment, unless a copy of its file has been made into another."""
    namesakes = {id: old for id, old in known.items() if this.id in (id, old.id)}
    for id, old in namesakes.items():
        if this.files[0] in old.files:
            return id
    for id, old in namesakes.items():
        homework = store.homework(id)
        is_alike = (old.title, old.items) == (this.title, this.items)
        has_own_answers = bool((this.items - old.items) & homework.answered_items())
        if old.is_gone or has_own_answers or (is_alike and not _is_set_again(this, old, homework)):
            return id
    return None


def _retitled(this: _Served, known: dict[str, _Served], store: Store) -> str | None:
    """The assignment that a file with no id was, before its title was edited."""
    if this.has_id:
        return None
    sure, doubtful = [], []
    for id, old in known.items():
        homework = store.homework(id)
        if this.files[0] in old.files and old.items & this.items:
            is_nested = old.items <= this.items or this.items <= old.items
            is_sure = is_nested and not _is_set_again(this, old, homework)
        elif old.is_gone and not old.has_id and _may_be_all_of(old, this):
            is_sure = bool(old.files) and old.due == this.due
        else:
            continue
        if is_sure:
            sure.append(id)
        elif homework.answered_items():
            doubtful.append(id)
    if len(sure) == 1:
        return sure[0]
    if ids := sure or doubtful:
        problem = _(
            "{file} may be the assignment “{title}”, whose work is stored, or a new one. To keep "
            "that work, add the line `id: {id}` to the file. To start afresh, give it any other id."
        )
        title, quoted = known[ids[0]].title, msgspec.json.encode(ids[0]).decode()
        raise HomeworkError(problem.format(file=this.files[0], title=title, id=quoted))
    return None


def _may_be_all_of(old: _Served, this: _Served) -> bool:
    if old.files:
        return old.items == this.items
    # Only the items that were answered are known, and questions by their numbers alone.
    exercises = {item for item in old.items if not item.startswith("question-")}
    return bool(exercises) and exercises <= this.items


def _is_set_again(this: _Served, old: _Served, homework: HomeworkStore) -> bool:
    """Whether an assignment that was over has a new deadline, as a retake would."""
    return this.due != old.due and was_released(homework)


def with_stored_questions(assignment: Assignment, store: HomeworkStore) -> Assignment:
    """Each question keeps the number and the program that it was first served with."""
    asked = msgspec.json.decode(store.setting("questions") or "{}", type=dict[int, _Asked])
    numbers = _numbers(assignment.quizzes, asked)
    answered = store.answered_items()
    items = []
    for item in assignment.items:
        if isinstance(item, Quiz):
            item = replace(item, number=numbers[item.number])
            is_settled = item.id in answered and item.number in asked
            secret = asked[item.number].secret if is_settled else assignment.secret
            asked[item.number] = _Asked(item.topic, item.points, secret)
            item = replace(item, secret=secret)
        items.append(item)
    store.set_setting("questions", msgspec.json.encode(asked).decode())
    return replace(assignment, items=tuple(items))


def _numbers(quizzes: tuple[Quiz, ...], asked: dict[int, _Asked]) -> dict[int, int]:
    """From each question's number in the file to its stored one. Points settle a tie."""
    numbers: dict[int, int] = {}
    free = dict(sorted(asked.items()))
    for by_points in (True, False):
        for quiz in quizzes:
            alike = [
                number
                for number, old in free.items()
                if old.topic == quiz.topic and (old.points == quiz.points or not by_points)
            ]
            if alike and quiz.number not in numbers:
                numbers[quiz.number] = alike[0]
                del free[alike[0]]
    for quiz in quizzes:
        numbers.setdefault(quiz.number, max([0, *asked, *numbers.values()]) + 1)
    return numbers
