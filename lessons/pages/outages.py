"""What a page says when the database fails under it."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from lessons import markup
from lessons.pages.parts import notice
from tutor.i18n import SOURCE_LANGUAGE, _, using_language
from tutor.store import StoreError


def say_not_saved(reason: str) -> None:
    advice = _("Keep a copy of your code until this is mended.")
    notice("warning", _("Not saved"), markup.sentences(f"{reason} {advice}"))


@contextmanager
def saving() -> Iterator[None]:
    """For a write that the rest of the page can do without."""
    try:
        yield
    except StoreError as error:
        say_not_saved(str(error))


def explain_outage(error: Exception) -> bool:
    """Streamlit calls this for an error that nothing caught. True means that it was explained."""
    if not isinstance(error, StoreError):
        return False
    # Asking the database for the visitor's language would fail again.
    with using_language(st.session_state.get("speaking", SOURCE_LANGUAGE)):
        advice = _("What was saved before is kept. Reload the page to try again.")
        notice("wrong", _("That did not work"), markup.sentences(f"{error} {advice}"))
    return True
