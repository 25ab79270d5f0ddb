"""Reads a lesson's `::: claim` blocks, and takes them out of what learners see."""

import ast
from pathlib import Path

from tensor_tutor.lessons.catalog.model import Claim, Code, LessonError
from tensor_tutor.lessons.catalog.sections import Section
from tensor_tutor.tutor.i18n import _


def split_off_claims(
    path: Path, sections: list[Section]
) -> tuple[list[Section], tuple[Claim, ...]]:
    """The sections as they would be with no claim among them, and the claims."""
    shown: list[Section] = []
    for section in sections:
        if section.heading is None and shown and shown[-1].heading is None:
            joined = shown[-1].parts[0].rstrip() + "\n\n" + section.parts[0].lstrip("\n")
            shown[-1] = Section(shown[-1].line, parts=[joined])
        elif section.keyword != "claim":
            shown.append(section)
    return shown, tuple(_claim(path, each) for each in sections if each.keyword == "claim")


def _claim(path: Path, section: Section) -> Claim:
    lines = [line.strip() for line in section.parts[0].splitlines() if line.strip()]
    quotes = tuple(" ".join(line[1:].split()) for line in lines if line.startswith(">"))
    fence = section.program
    if fence is None or not quotes or len(quotes) < len(lines) or not all(quotes):
        cause = _("A claim has quotes from the lesson, each after a `>`, and a `python` fence.")
        raise LessonError(path, section.line, cause)
    try:
        nodes = ast.walk(ast.parse(fence.code))
    except (SyntaxError, ValueError) as error:
        line = fence.line + (getattr(error, "lineno", None) or 0)
        raise LessonError(path, line, f"SyntaxError: {error.args[0]}") from error
    if not any(isinstance(node, ast.Assert) for node in nodes):
        raise LessonError(path, fence.line, _("A claim with no `assert` tries nothing."))
    figure = (section.heading or "").partition(" ")[2] or None
    return Claim(section.line, quotes, Code(fence.code, fence.line), figure)
