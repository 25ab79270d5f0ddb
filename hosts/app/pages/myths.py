"""Statements to judge true or false, each settled by a run."""

import streamlit as st

from tensor_tutor.hosts.app.pages import pager, visitor
from tensor_tutor.hosts.app.pages.figure import show_figure
from tensor_tutor.hosts.app.pages.parts import eyebrow, heading, prose
from tensor_tutor.hosts.app.pages.prediction import pose
from tensor_tutor.lessons.catalog import Lesson
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.tutor.i18n import _
from tensor_tutor.visual import markup


def show_myths() -> None:
    myths = load_myths()
    with st.container(key="lesson"):
        heading(myths.text.title, myths.text.goal)
        _show_statement(myths)


@visitor.fragment
def _show_statement(myths: Lesson) -> None:
    statements = {statement.id: statement for statement in myths.predictions}
    records = visitor.progress().predictions
    keys = {id: myths.key(statement) for id, statement in statements.items()}
    done = {id: records[key].correct for id, key in keys.items() if key in records}
    ids = list(statements)
    statement = statements[pager.current_item("myth", ids, done)]
    with st.container(key="card-predict-myth"):
        place = _("True or false? {number} of {count}")
        place = place.format(number=ids.index(statement.id) + 1, count=len(ids))
        prose(eyebrow(place) + markup.markdown(statement.question), "page-question page-claim")
        answered = pose(keys[statement.id], statement, markup.markdown(statement.explanation))
        if answered:
            pager.offer_next("myth", ids, done, primary=True)
    if answered:
        show_figure(keys[statement.id], statement.code)
    pager.show_pager("myth", ids, done)
