"""Who is looking at the page: their learner id and their language."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from tensor_tutor.hosts.app.server.guard import learner_in
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.visit import Visit
from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, _, language_of, using_language
from tensor_tutor.tutor.runner.turns import on_behalf_of
from tensor_tutor.tutor.store import Progress


def learner() -> str:
    """A browser that refuses cookies is a new learner in each session."""
    fallback: str = st.session_state.setdefault("learner", secrets.token_hex(16))
    return learner_in(st.context.cookies) or fallback


def visit() -> Visit:
    return current_site().visit(learner(), st.context.cookies)


def progress() -> Progress:
    return current_site().store.progress(learner())


def language() -> str:
    """The one that the learner chose, or else the browser's, if any lesson is written in it."""
    site = current_site()
    if "language" not in st.session_state:
        st.session_state["language"] = site.store.preference(learner(), "language")
    wanted = st.session_state["language"] or language_of(st.context.locale or "")
    speaking = wanted if wanted in site.course.languages else SOURCE_LANGUAGE
    st.session_state["speaking"] = speaking
    return speaking


def choose_language(language: str) -> None:
    st.session_state["language"] = language
    current_site().store.set_preference(learner(), "language", language)


@contextmanager
def served() -> Iterator[None]:
    """Draw in the visitor's language when their turn comes, and queue any runs as theirs."""
    has_said = False

    def say_busy(place: int) -> None:
        nonlocal has_said
        if place and not has_said:
            has_said = True
            text = _("The server is busy. You are number {place} in the queue.")
            st.toast(text.format(place=place), icon=":material/hourglass_top:")

    place = current_site().admission.place(say_busy)
    with using_language(language()), place, on_behalf_of(learner(), say_busy):
        yield
