"""Finds the lesson that teaches a name of `torch.Tensor`: the one whose text says most of it."""

import builtins
import re
from collections import Counter

from tensor_tutor.lessons.catalog import Course, Lesson
from tensor_tutor.lessons.catalog.model import markdown_in
from tensor_tutor.tutor.reference.entries import entries

# Alone in backticks, these are more often a type, a parameter or a field than a method.
_AMBIGUOUS = {*vars(builtins), "dim", "values", "indices", "half", "storage", "t"}
# In a sentence, these are English before they are names.
_PLAIN_WORDS = _AMBIGUOUS | {"to", "shape", "size", "tensor", "view", "where"}


def teaching_lessons(course: Course) -> dict[str, Lesson]:
    """By name. An alias or an in-place form that no lesson names has its base's lesson."""
    best: dict[str, tuple[int, Lesson]] = {}
    for lesson in course.lessons:
        for name, count in _mentions(lesson).items():
            if name not in best or count > best[name][0]:
                best[name] = count, lesson
    found = {
        name: best.get(name) or best.get(entry.writing.base) for name, entry in entries().items()
    }
    return {name: pair[1] for name, pair in found.items() if pair}


def _mentions(lesson: Lesson) -> Counter[str]:
    """A name counts once in a program, twice in the text's code, and three times on its own."""
    programs = "\n".join(block.code.source for block in lesson.figures)
    used, variables = _members(programs), set(re.findall(r"(\w+) = ", programs))
    mentions = Counter(used)
    # A lesson's goal says what it teaches, and outweighs another lesson's use in passing.
    mentions.update(
        [*(set(re.findall(r"\w+", lesson.original.goal)) & set(used) - _PLAIN_WORDS)] * 6
    )
    for _ticks, code in re.findall(r"(`+)(.+?)\1", _words(lesson), re.DOTALL):
        names = _members(code)
        first = re.match(r"\w+(?=\(|$)", code)
        if first and code not in variables and (first[0] in used or first[0] not in _AMBIGUOUS):
            names.append(first[0])
        mentions.update(names * (3 if code.isidentifier() else 2))
    return mentions


def _members(code: str) -> list[str]:
    """The names after a dot, except those of dtypes and of other libraries."""
    code = re.sub(r"\b(np|F|linalg|math)\.\w+|\btorch\.\w+(?![\w(])", "", code)
    found = re.findall(r"\.(\w+)(\(?)", code)
    return [name for name, bracket in found if bracket or name not in _AMBIGUOUS]


def _words(lesson: Lesson) -> str:
    blocks = lesson.original.blocks
    return "\n".join(text for block in blocks for text in markdown_in(block).values())
