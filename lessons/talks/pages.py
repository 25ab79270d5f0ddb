"""The HTML around a deck: the served page and the exported file."""

import base64
import json
import posixpath
import re
from html import escape

from tensor_tutor.lessons.talks import words
from tensor_tutor.lessons.talks.slides import Deck
from tensor_tutor.lessons.talks.wire import deck_data
from tensor_tutor.tutor.i18n import current_language, using_language
from tensor_tutor.visual.files import ICON, PLOTLY, browser_files, plotly_script
from tensor_tutor.visual.reel import Json

FORMAT = 1
TITLE_END = " · Tensor Tutor</title>"

_ENTRY = "talk/main.js"
_SHEET = "talk/talk.css"
_OFFLINE = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)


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
    head = (
        f'<meta http-equiv="Content-Security-Policy" content="{_OFFLINE}">'
        f"<style>{_whole_sheet(_SHEET)}</style>"
    )
    modules = {name: _module_address(name) for name in browser_files() if name.endswith(".js")}
    plotly = re.sub(r"<(?=/script|!--)", r"\\x3C", plotly_script().decode(), flags=re.IGNORECASE)
    scripts = (
        f"<script>{plotly}</script>"
        f'<script type="importmap">{json.dumps({"imports": modules})}</script>'
        f'<script type="module">import "{_ENTRY}";</script>'
    )
    return _deck_page(deck, head, scripts, served=False)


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


def _beside(name: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))


def _whole_sheet(name: str) -> str:
    sheet = browser_files()[name].decode()
    return re.sub(r'@import url\("(.+?)"\);', lambda at: _whole_sheet(_beside(name, at[1])), sheet)


def _module_address(name: str) -> str:
    """A module in a data: address has no folder, so its imports use the import map's names."""
    script = browser_files()[name].decode()
    script = re.sub(r'from "(\..+?)"', lambda at: f'from "{_beside(name, at[1])}"', script)
    return "data:text/javascript;base64," + base64.b64encode(script.encode()).decode()
