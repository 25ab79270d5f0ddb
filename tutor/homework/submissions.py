"""Telling whose each file is, in a plain folder or in Canvas's or Moodle's download."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.files import (
    Entry,
    Unreadable,
    entries_inside,
    folder_entries,
    zip_entries,
)
from tensor_tutor.tutor.homework.matching import Directory
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.i18n import _

_UPLOAD = r"(?:\d+_.+|(?:text|link)\.html)"
_CANVAS = re.compile(rf"(?P<name>.*?)_(?:(?P<late>LATE|late)_)?(?P<id>\d+)_{_UPLOAD}")
_CANVAS_ANONYMOUS = re.compile(
    rf"(?P<late>LATE_)?anon_(?P<after>LATE_)?(?P<id>[A-Za-z0-9]+)_{_UPLOAD}"
)
# The folder of those who are in no group has no number.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)_?.*")
_EXTENSION = re.compile(r"(?:\.(?:py|ipynb|tar))*\.\w{1,8}$", re.IGNORECASE)
_MOST_FILES_OF_ONE_STUDENT = 5
_DEEPEST_WRAPPER = 4


@dataclass
class Submission:
    student: Student
    entries: list[Entry] = field(default_factory=list)
    late: bool = False
    """As Canvas says."""
    notes: list[str] = field(default_factory=list)
    filed_as: tuple[Student, ...] = ()
    """Whom the files' names gave, before a roster was consulted."""


@contextmanager
def open_submissions(
    path: Path, names: Collection[str], skip: Collection[Path] = ()
) -> Iterator[list[Submission]]:
    """One for each student, in order. `names` are the answers'; `skip` are the teacher's files."""
    with ExitStack() as stack:
        try:
            if path.is_dir():
                entries = list(folder_entries(path, {one.resolve() for one in skip}))
            else:
                entries = zip_entries(stack.enter_context(path.open("rb")))
        except (Unreadable, OSError) as error:
            raise HomeworkError(f"{path}: {getattr(error, 'strerror', error)}") from None
        submissions = _by_student(_unwrapped(entries, names, path.stem))
        if not submissions:
            raise HomeworkError(_("{path}: There are no submissions here.").format(path=path))
        yield submissions


def with_roster(submissions: Sequence[Submission], roster: Sequence[Student]) -> list[Submission]:
    """Each under its student's entry in the roster, and a group's under each member's.

    Two that are one student's become one.
    """
    directory = Directory(roster)
    listed: dict[Student, Submission] = {}
    for submission in submissions:
        owners = directory.owners(submission.student)
        if not owners:
            submission.notes.append(_("This student is not on the roster."))
        for student in owners or [submission.student]:
            merged = listed.setdefault(student, Submission(student))
            merged.entries += submission.entries
            merged.notes += submission.notes
            merged.late |= submission.late
            merged.filed_as += (submission.student,)
    return list(listed.values())


def unmatched_files(submissions: Sequence[Submission], roster: Sequence[Student]) -> list[str]:
    """The files and folders that `with_roster` gave to nobody."""
    listed = set(roster)
    return [
        name
        for one in submissions
        if one.student not in listed
        for name in dict.fromkeys(entry.parts[0] for entry in one.entries) or [one.student.label]
    ]


def _unwrapped(entries: list[Entry], names: Collection[str], outer: str) -> list[Entry]:
    """Without the folders or zips, if any, that are around the whole class."""
    inner = entries
    for _depth in range(_DEEPEST_WRAPPER):
        tops = {entry.parts[0] for entry in inner}
        if len(tops) != 1 or _is_from_lms(top := tops.pop()):
            break
        try:
            inner = (
                entries_inside(inner[0]) if inner[0].is_zip and len(inner) == 1 else _below(inner)
            )
        except Unreadable:
            break
        if _is_class(inner, names, top.casefold() in (outer.casefold(), "submissions")):
            entries = inner
    return entries


def _below(entries: list[Entry]) -> list[Entry]:
    return [replace(entry, parts=entry.parts[1:]) for entry in entries if len(entry.parts) > 1]


def _is_from_lms(name: str) -> bool:
    return any(form.fullmatch(name) for form in (_MOODLE, _CANVAS, _CANVAS_ANONYMOUS))


def _is_class(entries: list[Entry], names: Collection[str], named_as_one: bool) -> bool:
    """A lone folder may be one student's. It is a class if the same thing is answered twice."""
    owners = {_owner(entry) for entry in entries}
    if len(owners) > _MOST_FILES_OF_ONE_STUDENT or (named_as_one and owners):
        return True
    if any(_is_from_lms(entry.parts[0]) or entry.is_zip for entry in entries) and len(owners) > 1:
        return True
    answered: set[tuple[str, str]] = set()
    for entry in entries[:100]:
        if _is_from_lms(entry.parts[0]):
            return True
        with suppress(Unreadable):
            data = entry.read() if entry.read else b""
            answered |= {(name, _owner(entry)) for name in names if f"def {name}".encode() in data}
    return any(count > 1 for count in Counter(name for name, _who in answered).values())


def _owner(entry: Entry) -> str:
    top = entry.parts[0]
    is_folder = entry.read is None or len(entry.parts) > 1
    return (top if is_folder else _EXTENSION.sub("", top)).strip() or top


def _by_student(entries: list[Entry]) -> list[Submission]:
    """Canvas's zip holds the current attempt alone, so `answers-2.py` replaces no `answers.py`."""
    from_canvas = _is_canvas({entry.parts[0] for entry in entries})
    found: dict[tuple[str, str, str], Submission] = {}
    for entry in entries:
        student, late = _filed_under(entry, from_canvas)
        # In Moodle, a group and a participant may have one number.
        name = student.name if student.origin == "moodle" else ""
        submission = found.setdefault((student.origin, student.id, name), Submission(student))
        submission.late |= late
        if entry.read is not None:
            submission.entries.append(entry)
    return sorted(found.values(), key=lambda one: (one.student.label.casefold(), one.student.id))


def _filed_under(entry: Entry, from_canvas: bool) -> tuple[Student, bool]:
    """Who the name says that it is from, and whether it says that it is late."""
    top = entry.parts[0]
    if moodle := _MOODLE.fullmatch(top):
        return Student(moodle["id"] or moodle["name"], moodle["name"], "moodle"), False
    if hidden := _CANVAS_ANONYMOUS.fullmatch(top):
        return Student(hidden["id"], origin="anonymous"), bool(hidden["late"] or hidden["after"])
    if from_canvas and (canvas := _CANVAS.fullmatch(top)):
        return Student(canvas["id"], canvas["name"], "canvas"), bool(canvas["late"])
    return Student(_owner(entry)), False


def _is_canvas(names: set[str]) -> bool:
    """Plain names can look like Canvas's, as `ann_2027_1_hw.py` does, but then ids are shared."""
    matches = [found for found in map(_CANVAS.fullmatch, names) if found]
    people = {(found["id"], found["name"]) for found in matches}
    ids = {id for id, _name in people}
    is_crowded = len(ids) == 1 and len(matches) > _MOST_FILES_OF_ONE_STUDENT
    return 2 * len(matches) > len(names) and len(people) == len(ids) and not is_crowded
