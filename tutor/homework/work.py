"""From one student's files to their answers."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile

from tensor_tutor.tutor.exercises.fairness import is_misspelling, likeliest
from tensor_tutor.tutor.exercises.helper_files import module_name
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
_TEST_FILE = re.compile(r"(?i)(?:^|[/_ -])(?:tests?|conftest)(?![a-z])|测试")
_FUNCTION = re.compile(r"\b(?:def|class)\s+(\w+)\s*[(（]")


@dataclass(frozen=True)
class Answer:
    text: str
    file: str
    is_aside: bool = False
    """It is in a test file, or is only imported: an answer in another file comes first."""


@dataclass
class Work:
    student: Student
    answers: dict[str, list[Answer]] = field(default_factory=dict)
    """By item. There are several when the student's files disagree."""
    notes: list[str] = field(default_factory=list)
    duplicates: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Why an answer that was not found may still have been handed in."""
    guesses: dict[str, list[Answer]] = field(default_factory=dict)
    """By item: code under another name or in a test file. It matters only if it alone is right."""
    out_of_reach: dict[str, str] = field(default_factory=dict)
    """By item that has no answer: a file with its `def` in a place where it cannot be called."""
    late: bool = False
    digest: str = ""
    """Of all the code, if any of it is an attempt."""


def read_work(assignment: Assignment, submission: Submission) -> Work:
    """Whatever cannot be read ends up in the work's `doubts`."""
    work = Work(submission.student, late=submission.late)
    work.notes += submission.notes
    files = _Files(work)
    sources = files.sources(submission.entries)
    scripts: dict[str, Script] = {}
    for file, source in sources.items():
        work.notes += [f"{file}: {repair}" for repair in source.repairs[bool(source.cells) :]]
        try:
            script = Script(source, partial(_helper_file, sources, file))
            _take_answers(assignment, work, file, script)
            scripts[file] = script
        except SourceError as error:
            work.doubts.append(f"{file}: {error}")
    attempted = {item.id for item in assignment.items if _settle(work, item)}
    for problem in assignment.problems:
        if problem.id not in attempted:
            _look_further(assignment, work, problem, scripts, files.functions)
    if attempted:
        code = "\n".join(source.text for source in sources.values())
        work.digest = hashlib.sha256(" ".join(code.split()).encode()).hexdigest()
    if not work.answers and not work.doubts:
        work.doubts.append(_nothing_found(assignment, submission))
    return work


def _helper_file(sources: dict[str, Source], importer: str, module: str) -> Source | None:
    """Of the files with that module's name, the nearest. A script comes before a notebook."""

    def nearness(file: str) -> tuple[int, bool, bool]:
        folders = zip(file.split("/")[:-1], importer.split("/")[:-1], strict=False)
        shared = list(takewhile(lambda pair: pair[0] == pair[1], folders))
        return len(shared), module_name(file) == module, file.endswith(".py")

    # An upload may come back as `doe_12_345_tools-1.py`, and a download as `tools (1).py`.
    named = re.compile(rf"(?:\w*(?:\d|_file)_)?{re.escape(module)}(?:_\d|__?\d_)?")
    files = [file for file in sources if file != importer and named.fullmatch(module_name(file))]
    return sources[max(files, key=nearness)] if files else None


def _look_further(
    assignment: Assignment,
    work: Work,
    problem: Problem,
    scripts: dict[str, Script],
    functions: dict[str, list[str]],
) -> None:
    """For an answer under another name, or in a class, a comment or a text cell."""
    asked = {item.name for item in assignment.items}
    homes: dict[str, str] = {}
    for file, script in scripts.items():
        names = script.function_names()
        homes = dict.fromkeys(set(names) - asked, file) | homes
        if functions[file].count(problem.name) > names.count(problem.name):
            work.out_of_reach[problem.id] = file
    for other in likeliest(problem.name, homes):
        for excerpt in scripts[homes[other]].answers(other)[:1]:
            if is_starter(excerpt.text, problem.exercise.starter):
                continue
            answer = Answer(excerpt.text, homes[other])
            if is_misspelling(problem.name, other):
                note = _("{file}: `{other}` was taken for `{name}`.")
                work.notes.append(note.format(file=answer.file, other=other, name=problem.name))
                work.answers[problem.id] = [answer]
                return
            work.guesses.setdefault(problem.id, []).append(answer)


def _take_answers(assignment: Assignment, work: Work, file: str, script: Script) -> None:
    is_test = _TEST_FILE.search(file) is not None
    for problem in assignment.problems:
        for found in script.answers(problem.name, problem.exercise.starter):
            place = file if found.cell is None else f"{file} [{found.cell}]"
            answer = Answer(found.text, place, is_aside=is_test or not found.is_own)
            work.answers.setdefault(problem.id, []).append(answer)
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


def is_attempt(item: Item, answer: str) -> bool:
    is_untouched = isinstance(item, Problem) and is_starter(answer, item.exercise.starter)
    return bool(answer.strip()) and not is_untouched


def _settle(work: Work, item: Item) -> bool:
    """Keep the versions of an answer that differ. Returns whether any is an attempt."""
    if not (found := work.answers.get(item.id)):
        return False
    attempts = [one for one in found if is_attempt(item, one.text)]
    if main := [one for one in attempts if not one.is_aside]:
        work.guesses[item.id] = [one for one in attempts if one.is_aside][:_MOST_VERSIONS]
        attempts = main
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
        self.functions: dict[str, list[str]] = {}
        """By file: the name after each `def`, even in a comment or a notebook's text cell."""

    def sources(self, entries: list[Entry]) -> dict[str, Source]:
        sources: dict[str, Source] = {}
        try:
            for file, source in self._read(sorted(entries, key=_code_first), "", depth=0):
                file = file if file not in sources else f"{file} ({len(sources)})"
                sources[file] = source
                self.functions[file] = _FUNCTION.findall(f"{source.text}\n{source.prose}")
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
