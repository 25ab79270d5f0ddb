"""Finds the lessons in course folders."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import get_args

from tensor_tutor.lessons.catalog.arrangement import course_file, read_arrangement
from tensor_tutor.lessons.catalog.model import ExerciseSlot, Lesson, LessonError, LessonText
from tensor_tutor.lessons.catalog.parser import ID, parse_lesson
from tensor_tutor.lessons.catalog.references import renumbered, unmet_prerequisites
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
    hidden: tuple[str, ...] = ()
    """The ids of the lessons that a course file leaves out. Progress in them stays stored."""
    advice: tuple[str, ...] = ()
    """For the teacher: what the order that they chose may cost a learner."""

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


def load_course(*extra_folders: Path, arranged: bool = True) -> Course:
    """The built-in lessons, then those of each extra folder. A faulty lesson stops no other.

    If `arranged`, a folder's course file then chooses and orders them.
    """
    built_in = whole = _read_folder(BUILT_IN, Course(()))
    order = usual = [lesson.id for lesson in built_in.lessons]
    for root in {folder.resolve(): folder for folder in extra_folders}.values():
        if root.resolve() == BUILT_IN.resolve():
            continue
        added = _read_folder(root, whole)
        whole = Course(whole.lessons + added.lessons, whole.faults + added.faults)
        offered = order + [lesson.id for lesson in added.lessons]
        try:
            order = _arranged(root, offered, usual, whole) if arranged else offered
        except (LessonError, ExerciseError) as error:
            # The file may have been meant to hide some of this folder's lessons, so none is shown.
            whole = replace(whole, faults=(*whole.faults, str(error)))
    lessons = {lesson.id: lesson for lesson in whole.lessons}
    if order[: len(usual)] != usual:
        lessons |= {one.id: renumbered(one, built_in.lessons, order) for one in built_in.lessons}
    return Course(
        tuple(lessons[id] for id in order),
        whole.faults,
        hidden=tuple(id for id in lessons if id not in order),
        advice=tuple(unmet_prerequisites(built_in.lessons, order)) if extra_folders else (),
    )


def load_folder(root: Path) -> Course:
    """Only what `root` adds to the built-in course, hidden or not, or the part of it that it is."""
    if root.resolve().is_relative_to(BUILT_IN.resolve()):
        return _read_folder(root, Course(()))
    own = _read_folder(root, load_course())
    return replace(load_course(root), lessons=own.lessons) if course_file(root) else own


def _arranged(root: Path, ids: list[str], built_in: list[str], whole: Course) -> list[str]:
    file = course_file(root)
    if file is None:
        return ids
    read = [lesson.id for lesson in whole.lessons]
    # A lesson that could not be read has been reported, and is no fault of this file.
    written = (folder.name.partition("-")[2] for folder in lesson_folders(root))
    order = read_arrangement(file, [*read, *written]).applied(ids, built_in)
    if not (order := [id for id in order if id in read]):
        raise LessonError(file, 1, _("This leaves no lesson to show."))
    return order


def lesson_folders(root: Path) -> list[Path]:
    """Those in a course's folder, in order. A lesson's own folder is a course of one."""
    folders = sorted(filter(_holds_lesson, root.glob("*/")), key=_place)
    return folders or [root] * bool(_language_files(root))


def _read_folder(root: Path, earlier: Course) -> Course:
    lessons: list[Lesson] = []
    faults: list[str] = []
    folders = lesson_folders(root)
    if not folders and not course_file(root):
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
            cause = _("There is no {id}.yaml or {id}.py beside this file.").format(id=block.id)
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
