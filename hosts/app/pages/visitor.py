"""Who is looking at the page: their learner id, their language, and whether they may run code."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec

import streamlit as st

from tensor_tutor.hosts.app.server.admission import Admission
from tensor_tutor.hosts.app.server.guard import learner_in
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, _, language_of, using_language
from tensor_tutor.tutor.runner.turns import on_behalf_of
from tensor_tutor.tutor.store import Progress

_Arguments = ParamSpec("_Arguments")

# While one page waits for its worker, the other has the interpreter.
_admission = Admission(places=2, seconds=0.15, patience=1)


def learner() -> str:
    """A browser that refuses cookies is a new learner in each session."""
    fallback: str = st.session_state.setdefault("learner", secrets.token_hex(16))
    return learner_in(st.context.cookies) or fallback


def progress() -> Progress:
    return current_site().store.progress(learner())


def may_run_code(device: str = "cpu") -> bool:
    """Anyone may use a confined worker. Any other, and so any GPU, takes the launch token."""
    site = current_site()
    if device == "cpu" and site.runner.confined:
        return True
    return site.token is not None and site.token.is_in(st.context.cookies)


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

    with using_language(language()), _admission.place(say_busy), on_behalf_of(learner(), say_busy):
        yield


def fragment(show: Callable[_Arguments, None]) -> Callable[_Arguments, None]:
    """`st.fragment`, which is `served` even when it reruns alone."""

    @wraps(show)
    def alone(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> None:
        with served():
            show(*args, **kwargs)

    return st.fragment(alone)
