"""Finds the lessons in course folders."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import get_args

from tensor_tutor.lessons.catalog.model import ExerciseSlot, Lesson, LessonError, LessonText
from tensor_tutor.lessons.catalog.parser import ID, parse_lesson
from tensor_tutor.tutor.exercises import Exercise, ExerciseError, load_exercises
from tensor_tutor.tutor.exercises.model import Difficulty
from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, _

BUILT_IN = Path(__file__).parents[1] / "course"
TEMPLATE = Path(__file__).with_name("template") / "01-my-first-lesson"
_MYTHS = BUILT_IN.with_name("examples") / "myths"

_FOLDER_NAME = re.compile(rf"([0-9]+)-({ID.pattern})")

# A lesson's id is its address, and these belong to the app.
_RESERVED_IDS = frozenset(
    {"app", "component", "drafts", "home", "homework", "labs", "learner", "media", "playground"}
    | {"practice", "present", "reference", "room", "stage", "static", "teacher"}
    | {"compare", "lab-broadcasting", "lab-reductions", "lab-strides", "lab-view", "numpy"}
    | {"lab-costs", "myths", "puzzles"}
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
    def puzzles(self) -> tuple[Exercise, ...]:
        """From easy to hard, and otherwise in the order of the lessons."""
        puzzles = (exercise for exercise in self.exercises if exercise.puzzle)
        return tuple(sorted(puzzles, key=lambda one: get_args(Difficulty).index(one.difficulty)))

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
    course = Course(())
    for root in {folder.resolve(): folder for folder in (BUILT_IN, *extra_folders)}.values():
        added = _read_folder(root, course)
        course = Course(course.lessons + added.lessons, course.faults + added.faults)
    return course


def load_folder(root: Path) -> Course:
    """Only what `root` adds to the built-in course, or the part of that course which it is."""
    is_built_in = root.resolve().is_relative_to(BUILT_IN.resolve())
    return _read_folder(root, Course(()) if is_built_in else load_course())


def lesson_folders(root: Path) -> list[Path]:
    """Those in a course's folder, in order. A lesson's own folder is a course of one."""
    folders = sorted(filter(_holds_lesson, root.glob("*/")), key=_place)
    return folders or [root] * bool(_language_files(root))


def _read_folder(root: Path, earlier: Course) -> Course:
    lessons: list[Lesson] = []
    faults: list[str] = []
    folders = lesson_folders(root)
    if not folders:
        cause = _("There are no lesson folders here, such as 01-my-topic with an en.md.")
        faults.append(f"{root}: {cause}")
    for folder in folders:
        try:
            lesson = load_lesson(folder)
            _check_unique(lesson, Course((*earlier.lessons, *lessons)))
        except (LessonError, ExerciseError) as error:
            faults.append(str(error))
        else:
            lessons.append(lesson)
    return Course(tuple(lessons), tuple(faults))


def load_lesson(folder: Path) -> Lesson:
    """Raises `LessonError` or `ExerciseError`."""
    first = _first_file(folder)
    name = _FOLDER_NAME.fullmatch(folder.resolve().name)
    if name is None or len(name[2]) > 60:
        cause = _("A lesson's folder is named with a number and a short id, as in 01-my-topic.")
        raise LessonError(first, 1, cause)
    texts = _read_texts(folder)
    exercises = load_exercises(folder)
    for block in texts[first.stem.lower()].blocks:
        if isinstance(block, ExerciseSlot) and all(block.id != each.id for each in exercises):
            cause = _("There is no {id}.yaml beside this file.").format(id=block.id)
            raise LessonError(first, block.line, cause)
    return Lesson(name[2], texts, exercises)


@cache
def load_myths() -> Lesson:
    """Statements to judge, written as a lesson that is all predictions."""
    return Lesson("myths", _read_texts(_MYTHS), ())


def _read_texts(folder: Path) -> dict[str, LessonText]:
    first = _first_file(folder)
    texts = {first.stem.lower(): parse_lesson(first)}
    for file in _language_files(folder):
        if file != first:
            texts[file.stem.lower()] = parse_lesson(file, texts[first.stem.lower()])
    return texts


def _first_file(folder: Path) -> Path:
    """The file that holds the code."""
    files = _language_files(folder)
    found = (file for file in files if len(files) == 1 or file.stem.lower() == SOURCE_LANGUAGE)
    return next(found, folder / f"{SOURCE_LANGUAGE}.md")


def _language_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[a-zA-Z][a-zA-Z].[mM][dD]"))


def _holds_lesson(folder: Path) -> bool:
    """A numbered folder of text counts even without an en.md, so that its fault is reported."""
    if folder.name.startswith((".", "_")):
        return False
    has_text = any(folder.glob("*.md*")) or any(folder.glob("*.yaml"))
    return bool(_language_files(folder) or (has_text and _FOLDER_NAME.fullmatch(folder.name)))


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
