"""Reads all of a lesson's Markdown for the formulas, images and links that would not show."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it.token import Token

from tensor_tutor.lessons.catalog.model import Lesson, markdown_in
from tensor_tutor.tutor.authored import ImageError, image_file, without_comments
from tensor_tutor.tutor.exercises.model import line_of
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source import decode
from tensor_tutor.visual import markup
from tensor_tutor.visual.formulas import FormulaError, mathml


def proofread(lesson: Lesson, hidden: Collection[str] = ()) -> list[str]:
    """Each fault as `file:line: cause`. `hidden` has the ids of lessons that no link may name."""
    faults = []
    for path, line, token in _tokens(lesson):
        if cause := _fault(token, lesson.folder, hidden):
            faults.append(f"{path}:{line or _line_of(token, path)}: {cause}")
    return list(dict.fromkeys(faults))


def images_of(lesson: Lesson) -> Iterator[Path]:
    """The files that it shows, in any language."""
    for _path, _line, token in _tokens(lesson):
        if token.type == "image":
            with suppress(ImageError):
                yield image_file(_address(token), lesson.folder)


def _tokens(lesson: Lesson) -> Iterator[tuple[Path, int | None, Token]]:
    pieces: list[tuple[Path, int | None, str]] = [
        (text.path, None, markdown)
        for text in lesson.texts.values()
        for markdown in (text.goal, *(m for b in text.blocks for m in markdown_in(b).values()))
    ]
    pieces += [
        (exercise.path, line_of(exercise.lines, place), markdown)
        for exercise in lesson.exercises
        for place, text in exercise.texts.items()
        for markdown in text.values()
    ]
    for path, line, markdown in pieces:
        for block in markup.READER.parse(without_comments(markdown)):
            yield from ((path, line, token) for token in (block, *(block.children or ())))


def _fault(token: Token, folder: Path, hidden: Collection[str]) -> str | None:
    address = _address(token)
    try:
        if token.type == "formula":
            mathml(token.content.strip())
        elif token.type == "image" and not address.startswith("data:"):
            image_file(address, folder)
    except (FormulaError, ImageError) as error:
        return str(error)
    if token.type == "link_open" and "//" not in address:
        page = urlsplit(address).path.strip("./")
        if page in hidden:
            return _("This links to `{id}`, which the course file hides.").format(id=page)
    return None


def _address(token: Token) -> str:
    return str(token.attrs.get("src") or token.attrs.get("href") or "")


def _line_of(token: Token, path: Path) -> int:
    """A block's text has lost its program's lines, so the file is searched."""
    typed = unquote(_address(token)) or token.content.strip().partition("\n")[0].strip()
    text = unquote(decode(path.read_bytes())[0])
    return text.count("\n", 0, max(text.find(typed), 0)) + 1
