"""What a page says when the database fails under it."""

import streamlit as st

from tensor_tutor.hosts.app.pages.parts import notice
from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, _, using_language
from tensor_tutor.tutor.store import StoreError
from tensor_tutor.visual import markup


def explain_outage(error: Exception) -> bool:
    """Streamlit calls this for an error that nothing caught. True means that it was explained."""
    if not isinstance(error, StoreError):
        return False
    # Asking the database for the visitor's language would fail again.
    with using_language(st.session_state.get("speaking", SOURCE_LANGUAGE)):
        advice = _("What was saved before is kept. Reload the page to try again.")
        notice("wrong", _("That did not work"), markup.sentences(f"{error} {advice}"))
        # After a button's press the notice goes to the top of the page, which may be out of sight.
        st.toast(markup.literal(str(error)), icon=":material/error:", duration="long")
    return True
