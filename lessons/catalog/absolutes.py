"""Finds the words with which a lesson says that something has no exception."""

import re

from tensor_tutor.lessons.catalog.model import Aside, Block, Example, LessonText, Prediction, Prose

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
_CODE = re.compile(r"(`+).+?\1")
_SENTENCE_END = re.compile(r"(?<=[.!?|])\s|(?<=[。！？])")


def paragraphs(block: Block, *, question: bool = True) -> list[str]:
    """What a block says, each paragraph on one line."""
    match block:
        case Prose() | Aside():
            text = block.markdown
        case Example():
            text = block.caption
        case Prediction():
            text = f"{block.question * question}\n\n{block.explanation}"
        case _:
            text = ""
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]


def unclaimed(text: LessonText) -> list[str]:
    """Each sentence with an absolute word that lies in no claim's quote.

    A question asserts nothing: it may be a myth.
    """
    quotes = [quote for claim in text.claims for quote in claim.quotes]
    found = []
    for paragraph in (each for block in text.blocks for each in paragraphs(block, question=False)):
        covered = [each.span() for each in _CODE.finditer(paragraph)]
        for quote in quotes:
            covered += [each.span() for each in re.finditer(re.escape(quote), paragraph)]
        for word in ABSOLUTE.finditer(paragraph):
            if not any(start <= word.start() and word.end() <= end for start, end in covered):
                before = _SENTENCE_END.split(paragraph[: word.start()])[-1]
                found.append(before + _SENTENCE_END.split(paragraph[word.start() :])[0])
    return list(dict.fromkeys(found))
