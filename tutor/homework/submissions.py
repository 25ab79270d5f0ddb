"""Telling whose each file is, in a plain folder or in Canvas's or Moodle's download."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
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
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.i18n import _

_CANVAS = re.compile(
    r"(?P<name>.*?)_(?:(?P<late>LATE|late)_)?(?P<id>\d+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?.*")
_RESUBMITTED = re.compile(r"-\d{1,2}(?=\.\w+$)")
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
    duplicates: list[str] = field(default_factory=list)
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
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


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
    from_canvas = _is_canvas({entry.parts[0] for entry in entries})
    found: dict[tuple[str, str], Submission] = {}
    for entry in entries:
        student, late = Student(_owner(entry)), False
        if moodle := _MOODLE.fullmatch(entry.parts[0]):
            student = Student(moodle["id"], moodle["name"], "moodle")
        elif from_canvas and (canvas := _CANVAS.fullmatch(entry.parts[0])):
            student, late = Student(canvas["id"], canvas["name"], "canvas"), bool(canvas["late"])
        submission = found.setdefault((student.origin, student.id), Submission(student))
        submission.late |= late
        if entry.read is not None:
            submission.entries.append(entry)
    for submission in found.values():
        if submission.student.origin == "canvas":
            _keep_latest_uploads(submission)
    return sorted(found.values(), key=lambda one: (one.student.label.casefold(), one.student.id))


def _is_canvas(names: set[str]) -> bool:
    """Plain names can look like Canvas's, as `ann_2027_1_hw.py` does, but then ids are shared."""
    matches = [found for found in map(_CANVAS.fullmatch, names) if found]
    people = {(found["id"], found["name"]) for found in matches}
    ids = {id for id, _name in people}
    is_crowded = len(ids) == 1 and len(matches) > _MOST_FILES_OF_ONE_STUDENT
    return 2 * len(matches) > len(names) and len(people) == len(ids) and not is_crowded


def _keep_latest_uploads(submission: Submission) -> None:
    """Canvas numbers uploads as they come, and calls a file's second upload `name-1`."""
    versions: dict[tuple[str, ...], list[tuple[int, Entry]]] = defaultdict(list)
    for entry in submission.entries:
        canvas = _CANVAS.fullmatch(entry.parts[0])
        assert canvas is not None
        name = _RESUBMITTED.sub("", canvas["file"] or entry.parts[0])
        versions[name, *entry.parts[1:]].append((int(canvas["upload"] or 0), entry))
    submission.entries = []
    for uploads in versions.values():
        *older, latest = (entry for _number, entry in sorted(uploads, key=lambda pair: pair[0]))
        # `part-1.py` and `part-2.py` are two files: only a name without a number is an original.
        if older and _RESUBMITTED.search(older[0].parts[0]):
            submission.entries += older
        elif older:
            note = _("{latest} was uploaded after {older}, and replaces it.")
            names = ", ".join(entry.parts[0] for entry in older)
            submission.duplicates.append(note.format(latest=latest.parts[0], older=names))
        submission.entries.append(latest)
