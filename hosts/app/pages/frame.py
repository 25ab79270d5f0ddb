"""Gives Streamlit's own frame our styles and the reader's language, through static/frame.js."""

from tensor_tutor.hosts.app.pages.components import Component
from tensor_tutor.hosts.app.server.assets import style_url
from tensor_tutor.tutor.i18n import N_, _, current_language

_FRAME = Component("frame")

# Streamlit has no translations. These are its words, exactly, as far as our pages can show them.
_STREAMLIT_WORDS = (
    N_("System"),
    N_("Light"),
    N_("Dark"),
    N_("Print"),
    N_("Record screen"),
    N_("Cancel recording"),
    N_("Stop recording"),
    N_("Made with Streamlit v"),
    N_("{text} more"),
    N_("View {text} more"),
    N_("View less"),
    N_("Upload"),
    N_("{text} per file"),
    N_("Page not found"),
    N_("The page that you have requested does not seem to exist. Running the app's main page."),
    N_("Connection error"),
)


def adapt_frame() -> None:
    words = {english: _(english) for english in _STREAMLIT_WORDS}
    _FRAME.show({"language": current_language(), "words": words, "style": style_url()}, key="frame")
