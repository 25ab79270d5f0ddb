"""Cuts a lesson file into its header, its prose and its `:::` blocks, keeping line numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tensor_tutor.lessons.catalog.model import LessonError
from tensor_tutor.tutor.authored import unclosed_comment, without_comments
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source import SourceError
from tensor_tutor.tutor.source.decoding import decode

_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})([^`]*)")
_WITH_PROGRAM = ("example", "predict", "claim")
_FIELD = re.compile(r"[a-z][\w-]*:", re.ASCII)
_LARGEST_FILE = 1_000_000


@dataclass
class Fence:
    line: int
    options: list[str]
    code: str


@dataclass
class Section:
    """A `:::` block or, with no heading, the prose between two of them."""

    line: int
    heading: str | None = None
    parts: list[str] = field(default_factory=lambda: [""])
    """Its Markdown, cut at each `---` line, without its program."""
    program: Fence | None = None

    @property
    def keyword(self) -> str:
        return (self.heading or "").partition(" ")[0]


def read_sections(path: Path, *, needs_header: bool = True) -> tuple[str, list[Section]]:
    """The YAML at the top of the file, and all that follows it."""
    text = _read(path)
    if opened := unclosed_comment(text):
        raise LessonError(path, opened, _("This comment has no closing `-->`."))
    lines = without_comments(text).split("\n")
    rules = [number for number, line in enumerate(lines) if line.rstrip() == "---"]
    has_header = len(rules) >= 2 and not any(line.strip() for line in lines[: rules[0]])
    # A talk may open with a rule, and what follows is then its first slide.
    if has_header and not needs_header:
        has_header = any(map(_FIELD.match, lines[rules[0] : rules[1]]))
    if not has_header:
        if not needs_header:
            return "", _cut(path, enumerate(lines, start=1))
        raise LessonError(path, 1, _("A lesson starts with a header between two `---` lines."))
    # Blank lines stand in for the opening rule, so that YAML counts lines as the file does.
    header = "\n" * (rules[0] + 1) + "\n".join(lines[rules[0] + 1 : rules[1]])
    body = enumerate(lines[rules[1] + 1 :], start=rules[1] + 2)
    return header, _cut(path, body)


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise LessonError(path, 1, _("The file is over the limit of 1 MB."))
        text, _guessed = decode(path.read_bytes())
    except OSError as error:
        raise LessonError(path, 1, error.strerror or str(error)) from error
    except SourceError as error:
        raise LessonError(path, 1, _("This is not plain text. Save it as UTF-8.")) from error
    # Text from a web page has no-break spaces, which neither Markdown nor Python takes for spaces.
    return re.sub(r"[ \t]*(?:\r\n?|\n)", "\n", text.replace("\xa0", " "))


def _cut(path: Path, lines: Iterator[tuple[int, str]]) -> list[Section]:
    sections = [Section(1)]
    for number, line in lines:
        section = sections[-1]
        if opening := _FENCE.fullmatch(line):
            code = _fenced_code(path, number, opening[1], lines)
            language, *options = opening[2].split() or [""]
            takes_program = section.keyword in _WITH_PROGRAM and len(section.parts) == 1
            if takes_program and language == "python" and section.program is None:
                section.program = Fence(number, options, code)
            else:
                section.parts[-1] += f"{line}\n{code}{opening[1]}\n"
        elif line.lstrip().startswith(":::"):
            heading = " ".join(line.strip().lstrip(":").split()) or None
            if heading and section.heading:
                raise LessonError(path, section.line, _("This block has no closing `:::`."))
            if not heading and not section.heading:
                raise LessonError(path, number, _("This `:::` closes nothing."))
            sections.append(Section(number, heading))
            if sections[-1].keyword == "exercise":
                sections.append(Section(number))
        elif line == "---" and section.keyword == "predict":
            section.parts.append("")
        else:
            section.parts[-1] += line + "\n"
    if sections[-1].heading:
        raise LessonError(path, sections[-1].line, _("This block has no closing `:::`."))
    return [section for section in sections if section.heading or section.parts[0].strip()]


def _fenced_code(path: Path, start: int, fence: str, lines: Iterator[tuple[int, str]]) -> str:
    code = ""
    for _number, line in lines:
        if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
            return code
        if line.startswith(":::"):
            break
        code += line + "\n"
    raise LessonError(path, start, _("This code fence is never closed."))
