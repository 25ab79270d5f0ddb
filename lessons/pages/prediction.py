"""A question to answer before the picture that settles it is shown."""

import streamlit as st

from lessons import markup
from lessons.catalog import Prediction
from lessons.pages import visitor
from lessons.pages.figure import show_figure
from lessons.pages.parts import eyebrow, notice, prose
from lessons.pages.stage import pick_cells
from lessons.server.site import current_site
from tutor.i18n import _
from tutor.practice import answers
from tutor.practice.results import ERROR, Result, UnanswerableError, find_result

_SKIPPED = "?"


@visitor.fragment
def show_prediction(key: str, prediction: Prediction) -> None:
    site = current_site()
    with st.container(key=f"card-predict-{key}"):
        prose(eyebrow(_("Predict")) + markup.markdown(prediction.question), "page-question")
        prose(markup.code(prediction.code.source))
        try:
            result = find_result(prediction, site.course_trace)
        except UnanswerableError as reason:
            notice("warning", _("This question cannot be run"), markup.sentences(str(reason)))
            return
        record = visitor.progress().predictions.get(key)
        if record is None:
            _ask(key, prediction, result)
            return
        _show_verdict(prediction, result, record.answer, record.correct)
    show_figure(key, prediction.code)


def _ask(key: str, prediction: Prediction, result: Result) -> None:
    typed = _take_answer(key, prediction, result)
    if typed is None:
        return
    try:
        correct = typed != _SKIPPED and answers.is_right(prediction.kind, typed, result)
    except answers.UnreadableAnswerError as advice:
        notice("plain", "", markup.sentences(str(advice)))
        return
    current_site().store.record_prediction(visitor.learner(), key, typed, correct)
    st.rerun(scope="fragment")


def _take_answer(key: str, prediction: Prediction, result: Result) -> str | None:
    kind = prediction.kind
    choices = {answer: _(label) for answer, label in answers.CHOICES.get(kind, {}).items()}
    typing = not choices and result.grid is None
    if result.grid is not None:
        cells = pick_cells(result.grid, key=f"cells-{key}")
        label = _("These cells change") if cells else _("No cell changes")
        choices = {answers.cells_as_answer(cells, result.grid): label}
    with (
        st.form(f"form-{key}", border=False),
        st.container(horizontal=True, vertical_alignment="center"),
    ):
        answer = None
        if typing:
            text = st.text_input(
                answers.how_to_answer(kind),
                placeholder=_("like 7, or [7, 9]") if kind == "value" else _("like (7, 9)"),
                label_visibility="collapsed",
                autocomplete="off",
                width=220,
            )
            if st.form_submit_button(_("Check"), type="primary"):
                answer = text
        if kind == "shape":
            choices = {ERROR: _("It raises an error")}
        for number, (choice, label) in enumerate(choices.items()):
            if st.form_submit_button(label, key=f"choice-{number}-{key}"):
                answer = choice
        if st.form_submit_button(_("Just show me"), type="tertiary"):
            answer = _SKIPPED
    return answer


def _show_verdict(prediction: Prediction, result: Result, typed: str, correct: bool) -> None:
    right = answers.describe(prediction.kind, result.answer, result.grid)
    explanation = markup.markdown(prediction.explanation)
    if correct:
        notice("right", _("Right: {answer}").format(answer=right), explanation)
        return
    title = _("The answer: {answer}").format(answer=right)
    try:
        said = answers.describe(
            prediction.kind, answers.read_answer(prediction.kind, typed), result.grid
        )
    except answers.UnreadableAnswerError:
        notice("plain", title, explanation)
    else:
        answer = f'<div class="page-answer">{markup.sentences(title)}</div>'
        notice("wrong", _("You said: {answer}").format(answer=said), answer + explanation)
