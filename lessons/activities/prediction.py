"""A question to answer before the picture that settles it is shown: in a lesson, or a myth."""

from tensor_tutor.lessons.activities.example import OpenExample, figure_named, gone
from tensor_tutor.lessons.activities.visit import Json, Refused, Request, Visit
from tensor_tutor.lessons.catalog import Aside, Lesson, Prediction, Prose
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.lessons.catalog.model import ASIDE_TITLES
from tensor_tutor.lessons.catalog.sequels import with_sequels
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import Kind, answers
from tensor_tutor.tutor.practice.results import Asked, Result, UnanswerableError, find_result
from tensor_tutor.tutor.store import PredictionRecord
from tensor_tutor.visual import markup
from tensor_tutor.visual.answer_form import answer_form

SKIPPED = "?"
"""Stored for a question that the learner asked to be shown. It is neither right nor wrong."""


class Predict(Request, tag="predict"):
    """Opens a prediction; with `answer`, answers it first."""

    key: str
    answer: str | None = None

    def reply(self, visit: Visit) -> Json:
        lesson, prediction = figure_named(visit, self.key)
        if not isinstance(prediction, Prediction):
            raise gone()
        explanation = markup.markdown(prediction.explanation, lesson.folder)
        posed = pose(visit, self.key, prediction, explanation, self.answer)
        return posed | {
            "question": _wording(lesson, prediction),
            "example": OpenExample(key=self.key).reply(visit) if posed["answered"] else None,
            "sequel": "".join(text_html(lesson, block) for block in _sequel(lesson, prediction)),
        }


def pose(visit: Visit, key: str, question: Asked, explanation: str, typed: str | None) -> Json:
    """The form of an open question, or the verdict on its answer. The first answer stands."""
    try:
        result = find_result(question, visit.runs.trace)
    except UnanswerableError as reason:
        title = _("This question cannot be run")
        verdict = markup.notice("warning", title, markup.sentences(str(reason)))
        return {"key": key, "form": None, "verdict": verdict, "answered": False}
    record = visit.store.prediction(visit.learner, key)
    if record is None and typed is not None:
        record = PredictionRecord(typed, typed != SKIPPED and _judge(question.kind, typed, result))
        visit.store.record_prediction(visit.learner, key, record.answer, record.correct)
    if record is None:
        form = answer_form(question.kind, result.grid, submit=_("Check"))
        form["skip"] = [SKIPPED, _("Just show me")]
        return {"key": key, "form": form, "verdict": "", "answered": False}
    verdict = _verdict(question.kind, result, record, explanation)
    return {"key": key, "form": None, "verdict": verdict, "answered": True}


def text_html(lesson: Lesson, block: Prose | Aside) -> str:
    html = markup.markdown(block.markdown, lesson.folder)
    if isinstance(block, Prose):
        return markup.prose(html)
    title = markup.eyebrow(_(ASIDE_TITLES[block.tone]))
    return markup.prose(title + html, f"page-aside page-{block.tone}")


def _judge(kind: Kind, typed: str, result: Result) -> bool:
    try:
        answers.require_same_form(kind, typed, result)
        return answers.is_right(kind, typed, result)
    except answers.UnreadableAnswerError as advice:
        raise Refused("", str(advice), "plain") from None


def _wording(lesson: Lesson, prediction: Prediction) -> str:
    """A myth's code is the proof, so it waits for the answer."""
    question = markup.markdown(prediction.question, lesson.folder)
    if lesson is not load_myths():
        asked = markup.prose(markup.eyebrow(_("Predict")) + question, "page-question")
        return asked + markup.prose(markup.code(prediction.source))
    myths = lesson.predictions
    place = _("True or false? {number} of {count}")
    place = place.format(number=myths.index(prediction) + 1, count=len(myths))
    return markup.prose(markup.eyebrow(place) + question, "page-question page-claim")


def _sequel(lesson: Lesson, prediction: Prediction) -> list[Prose | Aside]:
    return next(after for block, after in with_sequels(lesson.text.blocks) if block is prediction)


def _verdict(kind: Kind, result: Result, record: PredictionRecord, explanation: str) -> str:
    right = answers.describe(kind, result.answer, result.grid)
    if record.correct:
        return markup.notice("right", _("Right: {answer}").format(answer=right), explanation)
    title = _("The answer: {answer}").format(answer=right)
    try:
        said = answers.describe(kind, answers.read_answer(kind, record.answer), result.grid)
    except answers.UnreadableAnswerError:
        return markup.notice("plain", title, explanation)
    answer = f'<div class="page-answer">{markup.sentences(title)}</div>'
    return markup.notice("wrong", _("You said: {answer}").format(answer=said), answer + explanation)
