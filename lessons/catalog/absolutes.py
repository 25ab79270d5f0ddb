"""Finds the words with which a lesson says that something has no exception."""

import re

from tensor_tutor.lessons.catalog.model import Aside, Block, Example, Lesson, Prediction, Prose
from tensor_tutor.tutor.i18n import using_language

_THINGS = (
    "tensor|view|slice|rank|shape|dtype|layout|stride|pattern|input|operation|method|function"
    "|call|layer|module|model|case|result"
)
ABSOLUTE = re.compile(
    r"\b(?:always|never|ever|whenever|no matter|regardless|whatever (?:the|its|their)"
    r"|however (?:many|much|large|small|long)|(?:only|exactly) (?:if|when)|guarantee[sd]?"
    rf"|impossible|all of (?:these|them)|(?:any|every) (?:other )?(?:{_THINGS})"
    rf"|no (?:{_THINGS}) can)\b"
    "|总是|总会|总能|永远|从不|从来不|绝不|决不|始终|一律|无论|不论|当且仅当|必定|必然",
    re.IGNORECASE,
)
_DRAW = re.compile(r"\bany_[a-z]+\(")
_CODE = re.compile(r"(`+).+?\1")
_SENTENCE_END = re.compile(r"(?<=[.!?|])\s|(?<=[。！？])")


def paragraphs(lesson: Lesson, *, questions: bool = True) -> list[str]:
    """Those of its text and of its exercises' explanations, each on one line."""
    texts = [_words(block, questions) for block in lesson.original.blocks]
    with using_language(lesson.languages[0]):
        texts += [exercise.explanation for exercise in lesson.exercises]
    return [" ".join(paragraph.split()) for text in texts for paragraph in text.split("\n\n")]


def _words(block: Block, question: bool) -> str:
    match block:
        case Prose() | Aside():
            return block.markdown
        case Example():
            return block.caption
        case Prediction():
            return f"{block.question * question}\n\n{block.explanation}"
    return ""


def unclaimed(lesson: Lesson) -> list[str]:
    """Each sentence with an absolute word that lies in no quote of a claim that draws inputs.

    A question asserts nothing: it may be a myth.
    """
    general = (claim for claim in lesson.original.claims if _DRAW.search(claim.code.source))
    quotes = [quote for claim in general for quote in claim.quotes]
    found = []
    for paragraph in paragraphs(lesson, questions=False):
        covered = [each.span() for each in _CODE.finditer(paragraph)]
        for quote in quotes:
            covered += [each.span() for each in re.finditer(re.escape(quote), paragraph)]
        for word in ABSOLUTE.finditer(paragraph):
            if not any(start <= word.start() and word.end() <= end for start, end in covered):
                before = _SENTENCE_END.split(paragraph[: word.start()])[-1]
                found.append(before + _SENTENCE_END.split(paragraph[word.start() :])[0])
    return list(dict.fromkeys(found))
