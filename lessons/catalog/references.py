"""Built-in lessons cite each other by number. This keeps that true under a course file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tensor_tutor.lessons.catalog.model import Lesson, LessonText, markdown_in
from tensor_tutor.tutor.i18n import _, using_language

_NUMBER = re.compile(r"\d+")
_CITATION = re.compile(
    r"\b[Ll]essons?\s+\d+(?:(?:,\s+|\s+(?:and|or|to)\s+)\d+\b)*"
    r"|第\s*\d+(?:\s*[、和或到至]\s*(?:第\s*)?\d+)*\s*课"
)
_RANGE = re.compile(r"\bto\b|[到至]")


def renumbered(lesson: Lesson, built_in: Sequence[Lesson], order: Sequence[str]) -> Lesson:
    """A citation gets its lesson's number in `order`, or else its title."""

    def cited(citation: re.Match[str], language: str) -> str:
        lessons = _cited(citation[0], built_in)
        if not lessons:
            return citation[0]
        if all(one.id in order for one in lessons) and not _RANGE.search(citation[0]):
            numbers = (str(order.index(one.id) + 1) for one in lessons)
            return _NUMBER.sub(lambda _number: next(numbers), citation[0])
        with using_language(language):
            return _(", ").join(_named(one, is_shown=one.id in order) for one in lessons)

    def mended(markdown: str, language: str) -> str:
        return _CITATION.sub(lambda citation: cited(citation, language), markdown)

    def text_in(language: str, text: LessonText) -> LessonText:
        blocks = []
        for block in text.blocks:
            said: dict[str, Any] = {k: mended(v, language) for k, v in markdown_in(block).items()}
            blocks.append(replace(block, **said))
        return replace(text, blocks=tuple(blocks))

    # Each loading of a course reads its exercises afresh, so these texts are its own.
    for text in (text for exercise in lesson.exercises for text in exercise.texts.values()):
        text.update({language: mended(markdown, language) for language, markdown in text.items()})
    texts: Mapping[str, LessonText] = {k: text_in(k, text) for k, text in lesson.texts.items()}
    return replace(lesson, texts=texts)


def unmet_prerequisites(built_in: Sequence[Lesson], order: Sequence[str]) -> Iterator[str]:
    """A sentence for each lesson that builds on one which `order` hides or puts after it."""
    for place, lesson in enumerate(built_in):
        if lesson.id not in order:
            continue
        said = "\n\n".join(
            m for block in lesson.original.blocks for m in markdown_in(block).values()
        )
        cited = {one.id for found in _CITATION.findall(said) for one in _cited(found, built_in)}
        before = order[: order.index(lesson.id)]
        unmet = [one.id for one in built_in[:place] if one.id in cited and one.id not in before]
        if unmet:
            note = _("`{id}` builds on lessons that are hidden or come later: {others}.")
            yield note.format(id=lesson.id, others=", ".join(unmet))


def _cited(citation: str, built_in: Sequence[Lesson]) -> list[Lesson]:
    numbers = [int(number) for number in _NUMBER.findall(citation)]
    if not all(1 <= number <= len(built_in) for number in numbers):
        return []
    if _RANGE.search(citation):
        numbers = list(range(min(numbers), max(numbers) + 1))
    return [built_in[number - 1] for number in numbers]


def _named(lesson: Lesson, *, is_shown: bool) -> str:
    name = _("“{title}”") if is_shown else _("“{title}” (not in this course)")
    return name.format(title=lesson.text.title)
