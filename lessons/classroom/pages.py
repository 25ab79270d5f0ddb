"""The HTML around a deck: the served page, the exported file and the phones' pages."""

import base64
import json
import posixpath
import re
from html import escape
from pathlib import Path

from lessons.addresses import prefix
from lessons.classroom import words
from lessons.classroom.slides import Deck
from lessons.classroom.wire import deck_data
from tutor.i18n import _, current_language, using_language
from visual.files import PLOTLY, browser_files, plotly_script
from visual.reel import Json

FORMAT = 1

_ICON = Path(__file__).parents[1] / "pages" / "static" / "icon.svg"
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


def phone_page(code: str) -> str:
    data = _data({"code": code, "words": words.for_phones()})
    script = f'<script type="module" src="{prefix()}/room/phone.js"></script>'
    return _plain_page(_("Room {code}").format(code=code), data + script)


def join_page(problem: str = "") -> str:
    title = _("Join the room")
    form = (
        f'<main><h1>{escape(title)}</h1><form action="{prefix()}/room" class="typed">'
        '<input name="code" '
        f'inputmode="numeric" autocomplete="off" required autofocus '
        f'aria-label="{escape(_("The code on the screen"))}" '
        f'placeholder="{escape(_("The code on the screen"))}">'
        f"<button>{escape(_('Join'))}</button></form>"
        f'<p class="problem" role="alert">{escape(problem)}</p></main>'
    )
    return _plain_page(title, form)


def problem_page(problem: str) -> str:
    title = _("This cannot be presented")
    back = f'<a href="{prefix()}/">{escape(_("All lessons"))}</a>'
    return _plain_page(
        title, f"<main><h1>{escape(title)}</h1><p>{escape(problem)}</p>{back}</main>"
    )


def _deck_page(deck: Deck, head: str, scripts: str, *, served: bool) -> str:
    with using_language(deck.language):
        data = {"format": FORMAT, "served": served, "words": words.for_presenter()}
        return _page(deck.title, head, _data(data | {"deck": deck_data(deck)}) + scripts)


def _plain_page(title: str, body: str) -> str:
    return _page(title, f'<link rel="stylesheet" href="{prefix()}/room/phone.css">', body)


def _page(title: str, head: str, body: str) -> str:
    icon = base64.b64encode(_ICON.read_bytes()).decode()
    return (
        f'<!doctype html>\n<html lang="{current_language()}"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">{head}'
        f'<link rel="icon" href="data:image/svg+xml;base64,{icon}">'
        f"<title>{escape(title)} · Tensor Tutor</title></head>\n<body>{body}</body></html>\n"
    )


def _data(data: Json) -> str:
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
