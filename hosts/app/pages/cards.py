"""Puts an activity's card on a Streamlit page. static/cards.js is its other half."""

from msgspec import to_builtins

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.components import Component
from tensor_tutor.hosts.app.server.activities import PATH, reply_to
from tensor_tutor.hosts.app.server.assets import files_url
from tensor_tutor.lessons.activities.visit import Request
from tensor_tutor.visual.card_words import card_words

# Plotly cannot style its nodes inside a shadow root.
_CARD = Component("cards", isolate_styles=False)


def show_card(request: Request, *, key: str, opened: bool = True) -> None:
    """With `opened`, the reply comes with the page, so that text around the card holds still.

    Without, the card asks for itself, and adds what it finds in the address.
    """
    data = {
        "request": to_builtins(request),
        # As text, which Streamlit copies where it would encode an object, twice.
        "reply": opened and _reply(request),
        "words": card_words(),
        "root": under_prefix("/"),
        "route": under_prefix(PATH),
        "files": files_url(),
    }
    _CARD.show(data, key=f"activity-{key}")


def _reply(request: Request) -> str:
    return reply_to(visitor.visit(), request).decode()
