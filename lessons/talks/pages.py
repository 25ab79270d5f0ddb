"""The HTML around a deck: the served page and the exported file."""

import base64
import json
import re
from html import escape

from tensor_tutor.lessons.talks import words
from tensor_tutor.lessons.talks.slides import Deck
from tensor_tutor.lessons.talks.wire import deck_data
from tensor_tutor.tutor.i18n import current_language, using_language
from tensor_tutor.visual import offline
from tensor_tutor.visual.files import ICON, PLOTLY
from tensor_tutor.visual.reel import Json

FORMAT = 1
TITLE_END = " · Tensor Tutor</title>"

_ENTRY = "talk/main.js"
_SHEET = "talk/talk.css"
_OFFLINE = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)
OFFLINE_POLICY = f'<meta http-equiv="Content-Security-Policy" content="{_OFFLINE}">'


def presenter_page(deck: Deck, folder: str) -> str:
    """`folder` is the address under which the browser's files are served."""
    head = f'<link rel="stylesheet" href="{folder}{_SHEET}">'
    scripts = (
        f'<script src="{folder}{PLOTLY}"></script>'
        f'<script type="module" src="{folder}{_ENTRY}"></script>'
    )
    return _deck_page(deck, head, scripts, served=True)


def exported_page(deck: Deck) -> str:
    """The same page with every file inside it, under a policy that forbids any request."""
    head = OFFLINE_POLICY + offline.style(_SHEET)
    return _deck_page(deck, head, offline.scripts(_ENTRY), served=False)


def file_name(deck: Deck) -> str:
    return (re.sub(r"\W+", "-", deck.title.lower()).strip("-") or "tensor-tutor") + ".html"


def _deck_page(deck: Deck, head: str, scripts: str, *, served: bool) -> str:
    with using_language(deck.language):
        data = {"format": FORMAT, "served": served, "words": words.for_presenter()}
        return html_page(deck.title, head, data_element(data | {"deck": deck_data(deck)}) + scripts)


def html_page(title: str, head: str, body: str) -> str:
    icon = base64.b64encode(ICON.read_bytes()).decode()
    return (
        f'<!doctype html>\n<html lang="{current_language()}"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">{head}'
        f'<link rel="icon" href="data:image/svg+xml;base64,{icon}">'
        f"<title>{escape(title)}{TITLE_END}</head>\n<body>{body}</body></html>\n"
    )


def data_element(data: Json) -> str:
    """With no `<` in it, nothing in the data can end its element."""
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="data">{text}</script>'
