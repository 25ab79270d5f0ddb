"""From one student's files to their answers."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches

from tensor_tutor.tutor.homework.assignment import Assignment, Item, Problem
from tensor_tutor.tutor.homework.excerpts import Script, is_starter
from tensor_tutor.tutor.homework.files import Entry, Unreadable, entries_inside
from tensor_tutor.tutor.homework.questions import COPY, copy_of
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.submissions import Submission
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source import MAX_FILE_BYTES, Source, SourceError, read_bytes

_DATA = (".csv", ".gif", ".npy", ".npz", ".pt", ".pth", ".pyc", ".svg", ".toml", ".yaml", ".yml")
_PICTURES = (".png", ".jpg", ".jpeg")
_MOST_FILES = 200
_MOST_CODE = 1024 * 1024
_DEEPEST_ZIP = 3
_MOST_VERSIONS = 5
_MOST_LINES_QUOTED = 3


@dataclass(frozen=True)
class Answer:
    text: str
    file: str


@dataclass
class Work:
    student: Student
    answers: dict[str, list[Answer]] = field(default_factory=dict)
    """By item. There are several when the student's files disagree."""
    notes: list[str] = field(default_factory=list)
    duplicates: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Why an answer that was not found may still have been handed in."""
    misnamed: dict[str, str] = field(default_factory=dict)
    """By item: a function whose name is close to the one that was asked for."""
    late: bool = False
    digest: str = ""
    """Of all the code, if any of it is an attempt."""


def read_work(assignment: Assignment, submission: Submission) -> Work:
    """Whatever cannot be read ends up in the work's `doubts`."""
    work = Work(submission.student, late=submission.late)
    work.notes += submission.notes
    sources = _Files(work).sources(submission.entries)
    functions: list[str] = []
    for file, source in sources.items():
        work.notes += [f"{file}: {repair}" for repair in source.repairs[bool(source.cells) :]]
        try:
            functions += _take_answers(assignment, work, file, Script(source))
        except Unreadable as error:
            work.doubts.append(f"{file}: {error}")
    attempted = [_settle(work, item) for item in assignment.items if item.id in work.answers]
    if any(attempted):
        code = "\n".join(source.text for source in sources.values())
        work.digest = hashlib.sha256(" ".join(code.split()).encode()).hexdigest()
    if not work.answers and not work.doubts:
        work.doubts.append(_nothing_found(assignment, submission))
    spare = set(functions) - {item.name for item in assignment.items}
    for item in assignment.problems:
        if item.id not in work.answers and (near := get_close_matches(item.name, sorted(spare))):
            work.misnamed[item.id] = near[0]
    return work


def _take_answers(assignment: Assignment, work: Work, file: str, script: Script) -> list[str]:
    """Returns the names of the file's functions."""
    for problem in assignment.problems:
        if text := script.answer(problem.name, problem.exercise.starter):
            work.answers.setdefault(problem.id, []).append(Answer(text, file))
    for quiz in assignment.quizzes:
        typed = script.typed(quiz.name)
        if typed and script.typed(COPY) != copy_of(assignment, work.student):
            doubt = _(
                "{file}: This is not {student}'s own copy of the questions: `{copy}` is missing or "
                "different. Grade with the roster and the assignment that made the handouts."
            ).format(file=file, student=work.student.label, copy=COPY)
            work.doubts += [] if doubt in work.doubts else [doubt]
        elif typed is not None:
            work.answers.setdefault(quiz.id, []).append(Answer(typed, file))
    if (broken := script.broken_lines) and script.function_names():
        quoted = ", ".join(f"`{line[:60].strip()}`" for line in broken[:_MOST_LINES_QUOTED])
        note = _("{file}: Python cannot read the code that starts {lines}. The rest was used.")
        work.notes.append(note.format(file=file, lines=quoted))
    return script.function_names()


def is_attempt(item: Item, answer: str) -> bool:
    is_untouched = isinstance(item, Problem) and is_starter(answer, item.exercise.starter)
    return bool(answer.strip()) and not is_untouched


def _settle(work: Work, item: Item) -> bool:
    """Keep the versions of an answer that differ. Returns whether any is an attempt."""
    found = work.answers[item.id]
    attempts = [one for one in found if is_attempt(item, one.text)]
    if len(attempts) > 1:
        note = _("`{name}` is answered in each of {files}.")
        files = ", ".join(answer.file for answer in attempts[:_MOST_VERSIONS])
        work.duplicates.append(note.format(name=item.name, files=files))
    distinct = list({answer.text: answer for answer in attempts}.values())
    if len(distinct) > _MOST_VERSIONS:
        del work.answers[item.id]
        work.doubts.append(_("There are too many versions of `{name}`.").format(name=item.name))
    else:
        work.answers[item.id] = distinct or found[:1]
    return bool(attempts)


def _nothing_found(assignment: Assignment, submission: Submission) -> str:
    if not submission.entries:
        return _("There are no files in this submission.")
    names = ", ".join(f"`{item.name}`" for item in assignment.items)
    files = ", ".join(entry.parts[-1] for entry in submission.entries[:_MOST_LINES_QUOTED])
    return _("None of {names} is defined in {files}.").format(names=names, files=files)


class _PastLimit(Exception):
    """The rest of a submission is left unread."""


class _Files:
    """Reads one submission, zips within zips included, within its limits."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._files_left = _MOST_FILES
        self._bytes_left = 2 * MAX_FILE_BYTES
        """A zip counts once packed and once unpacked."""
        self._code_left = _MOST_CODE

    def sources(self, entries: list[Entry]) -> dict[str, Source]:
        sources: dict[str, Source] = {}
        try:
            for file, source in self._read(sorted(entries, key=_code_first), "", depth=0):
                sources[file if file not in sources else f"{file} ({len(sources)})"] = source
        except _PastLimit:
            self._work.doubts.append(
                _("Part of this submission was not read: it has too many files, or too large ones.")
            )
        return sources

    def _read(self, entries: list[Entry], above: str, depth: int) -> Iterator[tuple[str, Source]]:
        for entry in entries:
            file = above + "/".join(entry.parts[1:] or entry.parts if not depth else entry.parts)
            if entry.read is None or file.lower().endswith(_DATA):
                continue
            self._files_left -= 1
            if min(self._files_left, self._bytes_left, self._code_left) < 0:
                raise _PastLimit
            try:
                yield from self._read_one(entry, file, depth)
            except (Unreadable, SourceError) as error:
                self._work.doubts.append(f"{file}: {error}")

    def _read_one(self, entry: Entry, file: str, depth: int) -> Iterator[tuple[str, Source]]:
        assert entry.read is not None
        if file.lower().endswith(_PICTURES):
            raise Unreadable(_("This is a picture. Save the code as a .py file or a notebook."))
        try:
            data = entry.read()
        except Unreadable:
            # It may have been unpacked up to the limit before it was refused.
            self._bytes_left -= MAX_FILE_BYTES // 4
            raise
        self._bytes_left -= len(data)
        if entry.is_zip:
            if depth == _DEEPEST_ZIP:
                raise Unreadable(_("There are too many zips inside one another."))
            inside = entries_inside(Entry(entry.parts, lambda: data))
            yield from self._read(sorted(inside, key=_code_first), f"{file}/", depth + 1)
            return
        source = read_bytes(data)
        self._code_left -= len(source.text)
        if source.text.strip():
            yield file, source
        elif not file.endswith("__init__.py"):
            raise Unreadable(_("The file is empty."))


def _code_first(entry: Entry) -> bool:
    return not entry.parts[-1].lower().endswith((".py", ".ipynb"))
