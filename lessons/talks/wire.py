"""A deck as JSON data for the presenter's page. `visual/web/talk/types.js` has the same shapes."""

from collections import defaultdict

from tensor_tutor.lessons.talks.slides import Deck, Figure, Opening, Question, Slide, Text, Unrun
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import answers
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup
from tensor_tutor.visual.answer_form import answer_form
from tensor_tutor.visual.reel import Json, reel_of
from tensor_tutor.visual.scenes.text import SMALL, largest_cell_font

MOST_CELLS = 60_000
"""A page holds every scene, so a program is shown up to the step that passes this many cells."""

_INDEX_FONT = 0.34


def deck_data(deck: Deck) -> Json:
    return {"id": deck.id, "title": deck.title, "slides": [_slide(each) for each in deck.slides]}


def question_data(question: Question) -> Json:
    """What may be seen before the answer."""
    prediction = question.prediction
    return {
        "question": question.wording,
        "code": markup.code(prediction.code.source),
        "form": answer_form(prediction.kind, question.result.grid, submit=_("Send")),
    }


def answer_to(question: Question) -> str:
    result = question.result
    return answers.describe(question.prediction.kind, result.answer, result.grid)


def _slide(slide: Slide) -> Json:
    match slide:
        case Opening():
            return {"kind": "opening", "title": slide.title, "goal": slide.goal}
        case Text():
            return {
                "kind": "text",
                "heading": slide.heading,
                "tone": slide.tone,
                "parts": list(slide.parts),
                "listing": slide.listing,
            }
        case Question():
            return question_data(slide) | {
                "kind": "question",
                "source": slide.prediction.code.source,
                "answer": answer_to(slide),
                "changed": slide.result.answer if slide.result.grid else [],
            }
        case Figure():
            reel = _reel(slide.trace)
            return {
                "kind": "figure",
                "source": slide.trace.source,
                "reel": reel,
                "first": max(min(slide.first, len(reel["frames"]) - 1), 0),
                "note": slide.note,
                "asImage": slide.as_image,
            }
        case Unrun():
            return {"kind": "unrun", "source": slide.source}


def _reel(trace: Trace) -> Json:
    reel = reel_of(trace, budget=MOST_CELLS)
    frames = [frame for frame in reel["frames"] if "scene" in frame]
    for frame in frames:
        _enlarge_values(frame["scene"]["cells"])
        _enlarge_indices(frame["scene"]["labels"])
    left_out = len(reel["frames"]) - len(frames)
    return reel | {"frames": frames, "unrecorded": reel["unrecorded"] + left_out}


def _enlarge_values(cells: list[Json]) -> None:
    """For the back row, values fill their cells. Those that shared a size still do."""
    alike: dict[float, list[Json]] = defaultdict(list)
    for cell in cells:
        alike[cell["font"]].append(cell)
    for font, group in alike.items():
        texts = [cell["text"] for cell in group]
        texts += [cell["earlier"][1] for cell in group if "earlier" in cell]
        larger = max(font, largest_cell_font(texts))
        for cell in group:
            cell["font"] = larger


def _enlarge_indices(labels: list[Json]) -> None:
    """Short indices and slot numbers have room to spare around their centres."""
    for label in labels:
        text = "".join(run[0] for run in label["runs"])
        if label.get("centred") and label["font"] == SMALL and text.isdecimal() and len(text) < 3:
            label["font"] = _INDEX_FONT
