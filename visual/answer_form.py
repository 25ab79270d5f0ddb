"""How a question is answered, as data for web/cards/answer-form.js.

Lessons, practice, homework, the projector and the phones all show this one form.
"""

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import Kind, answers
from tensor_tutor.tutor.practice.results import ERROR
from tensor_tutor.tutor.trace.model import TensorState
from tensor_tutor.visual.reel import Json
from tensor_tutor.visual.scenes.text import cell_value


def answer_form(kind: Kind, grid: TensorState | None, *, submit: str) -> Json:
    """It holds nothing that gives the answer away. `submit` labels the button that sends it."""
    choices = [[answer, _(label)] for answer, label in answers.CHOICES.get(kind, {}).items()]
    typing = None
    if not choices and grid is None:
        example = _("like 7, or [7, 9]") if kind == "value" else _("like (7, 9)")
        typing = {"label": answers.how_to_answer(kind), "example": example}
    if kind == "shape":
        choices = [[ERROR, _("It raises an error")]]
    return {
        "choices": choices,
        "typing": typing,
        "grid": grid and _grid(grid),
        "submit": submit,
        "longest": answers.LONGEST_ANSWER,
    }


def _grid(tensor: TensorState) -> Json:
    return {
        "name": tensor.label,
        "shape": tensor.shape,
        "values": [cell_value(value) for value in tensor.values],
        "some": _("These cells change"),
        "none": _("No cell changes"),
    }
