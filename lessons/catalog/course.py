"""Finds the lessons in course folders."""

import re
from dataclasses import dataclass
from pathlib import Path

from lessons.catalog.model import ExerciseSlot, Lesson, LessonError
from lessons.catalog.parser import ID, parse_lesson
from tutor.exercises import Exercise, ExerciseError, load_exercises
from tutor.i18n import SOURCE_LANGUAGE, _

BUILT_IN = Path(__file__).parents[1] / "course"

_FOLDER_NAME = re.compile(rf"([0-9]+)-({ID.pattern})")

# A lesson's id is its address, and these belong to the app.
_RESERVED_IDS = frozenset(
    {"app", "component", "drafts", "home", "homework", "labs", "learner", "media", "playground"}
    | {"practice", "present", "reference", "room", "stage", "static", "teacher"}
)


@dataclass(frozen=True)
class Course:
    lessons: tuple[Lesson, ...]
    faults: tuple[str, ...] = ()
    """One `file:line: cause` for each lesson that was left out."""

    @property
    def exercises(self) -> tuple[Exercise, ...]:
        return tuple(exercise for lesson in self.lessons for exercise in lesson.exercises)

    @property
    def languages(self) -> tuple[str, ...]:
        """Those that any lesson is written in."""
        written = (language for lesson in self.lessons for language in lesson.languages)
        return tuple(dict.fromkeys((SOURCE_LANGUAGE, *written)))

    def lesson(self, id: str) -> Lesson | None:
        return next((lesson for lesson in self.lessons if lesson.id == id), None)

    def exercise(self, id: str) -> Exercise | None:
        return next((exercise for exercise in self.exercises if exercise.id == id), None)


def load_course(*extra_folders: Path) -> Course:
    """The built-in lessons, then those of each extra folder. A faulty lesson stops no other."""
    lessons: list[Lesson] = []
    faults: list[str] = []
    for root in (BUILT_IN, *extra_folders):
        folders = [folder for folder in root.glob("*/") if _holds_lesson(folder)]
        if not folders:
            cause = _("There are no lesson folders here, such as 01-my-topic with an en.md.")
            faults.append(f"{root}: {cause}")
        for folder in sorted(folders, key=_place):
            try:
                lesson = load_lesson(folder)
                _check_unique(lesson, Course(tuple(lessons)))
            except (LessonError, ExerciseError) as error:
                faults.append(str(error))
            else:
                lessons.append(lesson)
    return Course(tuple(lessons), tuple(faults))


def load_lesson(folder: Path) -> Lesson:
    """Raises `LessonError` or `ExerciseError`."""
    files = _language_files(folder)
    first = folder / f"{SOURCE_LANGUAGE}.md"
    if len(files) == 1:
        first = files[0]
    name = _FOLDER_NAME.fullmatch(folder.resolve().name)
    if name is None or len(name[2]) > 60:
        cause = _("A lesson's folder is named with a number and a short id, as in 01-my-topic.")
        raise LessonError(first, 1, cause)
    original = parse_lesson(first)
    texts = {first.stem: original}
    texts |= {file.stem: parse_lesson(file, original) for file in files if file != first}
    exercises = load_exercises(folder)
    for block in original.blocks:
        if isinstance(block, ExerciseSlot) and all(block.id != each.id for each in exercises):
            cause = _("There is no {id}.yaml beside this file.").format(id=block.id)
            raise LessonError(first, block.line, cause)
    return Lesson(name[2], int(name[1]), texts, exercises)


def _language_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[a-z][a-z].md"))


def _holds_lesson(folder: Path) -> bool:
    return not folder.name.startswith((".", "_")) and bool(_language_files(folder))


def _place(folder: Path) -> tuple[int, str]:
    name = _FOLDER_NAME.fullmatch(folder.name)
    return int(name[1]) if name else 0, folder.name


def _check_unique(lesson: Lesson, course: Course) -> None:
    taken = [exercise.id for exercise in lesson.exercises if course.exercise(exercise.id)]
    if lesson.id in _RESERVED_IDS or course.lesson(lesson.id):
        taken.insert(0, lesson.id)
    if taken:
        cause = _("The id `{id}` is already taken. Choose another name.").format(id=taken[0])
        raise LessonError(lesson.original.path, 1, cause)
