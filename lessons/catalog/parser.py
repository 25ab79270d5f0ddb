"""Reads one language's file of a lesson, and names the line of any fault in it."""

import ast
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, cast, get_args

import yaml

from tensor_tutor.lessons.catalog.claims import split_off_claims
from tensor_tutor.lessons.catalog.model import (
    Aside,
    Block,
    Code,
    Example,
    ExerciseSlot,
    LessonError,
    LessonText,
    Prediction,
    Prose,
    Tone,
)
from tensor_tutor.lessons.catalog.sections import Fence, Section, read_sections
from tensor_tutor.tutor.explain.misconceptions import MISCONCEPTIONS
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import Kind

FORMATS = ("1", "2")
ID = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")

_HEADER_FIELDS = ("format", "title", "goal", "minutes")
_KEYWORDS = ("example", "predict", "exercise", "claim", *get_args(Tone))
_USUAL_MINUTES = 15

_Named = Example | Prediction | ExerciseSlot


class _Fault(Exception):
    """A cause and a line, in the file being read."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


def parse_lesson(path: Path, original: LessonText | None = None) -> LessonText:
    """Read a lesson. A translation takes its code, and what it asks, from the `original`."""
    header_text, sections = read_sections(path)
    sections, claims = split_off_claims(path, sections)
    try:
        header = _header(header_text)
        if claims and (original or header["format"] == "1"):
            cause = _("A claim needs `format: 2`, and goes in the file that holds the code.")
            raise _Fault(claims[0].line, cause)
        blocks = tuple(_block(section, original) for section in sections)
        _check_ids(blocks, original)
    except _Fault as fault:
        raise LessonError(path, fault.line, fault.cause) from None
    minutes = int(header.get("minutes", original.minutes if original else _USUAL_MINUTES))
    return LessonText(path, header["title"], header["goal"], minutes, blocks, claims)


def parse_talk(path: Path) -> tuple[LessonText, bool]:
    """Read any Markdown file, and say whether its header makes it a lesson.

    Otherwise the title is the header's, or a leading `#` heading, or the file's name.
    """
    header_text, sections = read_sections(path, needs_header=False)
    sections, _claims = split_off_claims(path, sections)
    try:
        header = _fields(header_text)
        if "goal" in header and "format" in header:
            return parse_lesson(path), True
        blocks = [_block(section, None) for section in sections]
        _check_ids(tuple(blocks), None)
    except _Fault as fault:
        raise LessonError(path, fault.line, fault.cause) from None
    title, goal = header.get("title"), header.get("goal") or header.get("subtitle") or ""
    opening = blocks[0].markdown if blocks and isinstance(blocks[0], Prose) else ""
    if not title and (heading := re.match(r"# +(.+)", opening)):
        title, blocks[0] = heading[1].replace("`", ""), Prose(opening[heading.end() :])
    text = LessonText(path, str(title or path.stem), str(goal), _USUAL_MINUTES, tuple(blocks))
    return text, False


def _fields(text: str) -> dict[str, Any]:
    try:
        header = yaml.load(text, Loader=yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = _("The header is not YAML. Put quotes around text that has a colon or a backtick.")
        raise _Fault(mark.line + 1 if mark else 1, cause) from error
    return header if isinstance(header, dict) else {}


def _header(text: str) -> dict[str, Any]:
    header = _fields(text)

    def line_of(name: str) -> int:
        return text.count("\n", 0, text.find(f"\n{name}:") + 1) + 1

    if header.get("format", FORMATS[-1]) not in FORMATS:
        cause = _("This lesson is in format {found}; this Tensor Tutor reads format {known}.")
        raise _Fault(line_of("format"), cause.format(found=header["format"], known=FORMATS[-1]))
    for name in header:
        if name not in _HEADER_FIELDS:
            raise _Fault(line_of(name), _unknown(name, _HEADER_FIELDS))
    for name in ("format", "title", "goal"):
        if not (isinstance(header.get(name), str) and header[name].strip()):
            raise _Fault(line_of(name), _("The header needs `{name}`.").format(name=name))
    if not re.fullmatch(r"[0-9]{1,4}", str(header.get("minutes", 0))):
        raise _Fault(line_of("minutes"), _("`minutes` must be a whole number."))
    return header


def _block(section: Section, original: LessonText | None) -> Block:
    text = section.parts[0].strip()
    if section.heading is None:
        return Prose(text)
    keyword, id, kind, subject = (*section.heading.split(" ", 3), "", "", "")[:4]
    if keyword not in _KEYWORDS:
        raise _Fault(section.line, _unknown(keyword, _KEYWORDS))
    surplus = id if keyword in get_args(Tone) else kind if keyword != "predict" else ""
    if surplus:
        raise _Fault(section.line, _("`{word}` does not belong here.").format(word=surplus))
    if keyword in get_args(Tone):
        return Aside(cast(Tone, keyword), text)
    if not ID.fullmatch(id) or len(id) > 60:
        cause = _("`::: {keyword}` needs a short id of small letters, digits and hyphens.")
        raise _Fault(section.line, cause.format(keyword=keyword))
    if keyword == "exercise":
        return ExerciseSlot(id, section.line)
    if keyword == "predict" and (len(section.parts) != 2 or not all(map(str.strip, section.parts))):
        cause = _("A prediction has a question, one `---` line, and then an explanation.")
        raise _Fault(section.line, cause)
    if original is not None:
        return _translated(section, id, original)
    if section.program is None:
        raise _Fault(section.line, _("This block needs a `python` code fence."))
    code, misconception = _code(section.program)
    if keyword == "example":
        return Example(id, section.line, code, text)
    _check_subject(section.line, kind, subject)
    explanation = section.parts[1].strip()
    return Prediction(
        id, section.line, code, cast(Kind, kind), subject, text, explanation, misconception
    )


def _translated(section: Section, id: str, original: LessonText) -> Block:
    names = {"id": id, "keyword": section.keyword, "file": original.path.name}
    if section.program is not None or section.heading != f"{section.keyword} {id}":
        cause = _("A translation gives only `::: {keyword} {id}` and text; the rest is in {file}.")
        raise _Fault(section.line, cause.format(**names))
    texts = [part.strip() for part in section.parts]
    for block in original.blocks:
        if isinstance(block, Example) and (section.keyword, id) == ("example", block.id):
            if block.caption and not texts[0]:
                raise _Fault(section.line, _("The caption in {file} is missing.").format(**names))
            return replace(block, line=section.line, caption=texts[0])
        if isinstance(block, Prediction) and (section.keyword, id) == ("predict", block.id):
            return replace(block, line=section.line, question=texts[0], explanation=texts[1])
    raise _Fault(section.line, _("{file} has no `::: {keyword} {id}`.").format(**names))


def _code(fence: Fence) -> tuple[Code, str | None]:
    """The program in a fence, and the misconception that its options name."""
    try:
        statements = ast.parse(fence.code).body
    except (SyntaxError, ValueError) as error:
        line = fence.line + (getattr(error, "lineno", None) or 0)
        raise _Fault(line, f"SyntaxError: {error.args[0]}") from error
    if not statements:
        raise _Fault(fence.line, _("This code fence is empty."))
    added = 0 if re.search(r"^import torch$", fence.code, re.MULTILINE) else 1
    code = Code("import torch\n" * added + fence.code.rstrip(), fence.line - added)
    misconception = None
    for option in fence.options:
        name, _equals, value = option.partition("=")
        if option == "fails":
            code = replace(code, fails=True)
        elif option == "varies":
            code = replace(code, varies=True)
        elif option == "image":
            code = replace(code, image=True)
        elif option == "notes":
            code = replace(code, notes=True)
        elif name == "from":
            if not (value.isdecimal() and 1 <= int(value) <= fence.code.count("\n")):
                raise _Fault(fence.line, _("`from` must be a line of this code, counted from 1."))
            code = replace(code, first_line=int(value) + added)
        elif name == "misconception":
            if value not in MISCONCEPTIONS:
                raise _Fault(fence.line, _unknown(value, tuple(MISCONCEPTIONS)))
            misconception = value
        else:
            known = ("fails", "varies", "image", "notes", "from=LINE", "misconception=ID")
            raise _Fault(fence.line, _unknown(option, known))
    return code, misconception


def _check_subject(line: int, kind: str, subject: str) -> None:
    if kind not in get_args(Kind):
        raise _Fault(line, _unknown(kind, get_args(Kind)))
    try:
        expression = ast.parse(subject, mode="eval").body
    except (SyntaxError, ValueError) as error:
        cause = _("After `{kind}` comes the Python expression that the question is about.")
        raise _Fault(line, cause.format(kind=kind)) from error
    if kind == "outcome" and not (isinstance(expression, ast.Tuple) and len(expression.elts) == 2):
        raise _Fault(line, _("`outcome` takes the result and its source, as in `outcome y, x`."))


def _check_ids(blocks: tuple[Block, ...], original: LessonText | None) -> None:
    named = [block for block in blocks if isinstance(block, _Named)]
    seen = set()
    for block in named:
        name = (isinstance(block, ExerciseSlot), block.id)
        if name in seen:
            raise _Fault(block.line, _("The id `{id}` is used twice.").format(id=block.id))
        seen.add(name)
    if original is None:
        return
    wanted = [block for block in original.blocks if isinstance(block, _Named)]
    for place, block in enumerate(wanted):
        if place >= len(named) or named[place].id != block.id:
            cause = _("`{id}` should come next, as on line {line} of {file}.")
            line = named[min(place, len(named) - 1)].line if named else 1
            raise _Fault(line, cause.format(id=block.id, line=block.line, file=original.path.name))
    for block in named[len(wanted) :]:
        cause = _("{file} has no `::: {keyword} {id}`.")
        names = {"file": original.path.name, "keyword": "exercise", "id": block.id}
        raise _Fault(block.line, cause.format(**names))


def _unknown(word: str, known: tuple[str, ...]) -> str:
    return _("`{word}` is not one of: {known}.").format(word=word, known=", ".join(known))
