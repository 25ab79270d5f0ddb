"""The browser's code for an output: sent once to a notebook's page, or put in a saved file."""

from functools import cache
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from tensor_tutor.lessons.talks.pages import OFFLINE_POLICY, data_element, html_page
from tensor_tutor.visual import offline
from tensor_tutor.visual.card_words import card_words

WEB = Path(__file__).with_name("web")

_CARDS = "cards/main.js"
_START = """
const content = JSON.parse(document.getElementById("data").textContent);
const ask = () => Promise.reject();
mount(document.body, content, ask, window.Plotly);
"""


@cache
def bundle() -> dict[str, Any]:
    """The last module is the entry."""
    return {"modules": [*offline.modules(_CARDS).items(), ("", _entry())], "rules": _rules()}


def page(title: str, content: dict[str, Any]) -> str:
    data = data_element(to_builtins(content | {"words": card_words()}))
    start = f'<script type="module">{_entry()}{_START}</script>'
    head = f'{OFFLINE_POLICY}<meta name="color-scheme" content="light dark">'
    head += f"<style>{_rules()} body {{ max-width: 80rem; margin: auto; padding: 1rem }}</style>"
    return html_page(title, head, data + offline.scripts(_CARDS) + start)


def _entry() -> str:
    return (WEB / "output.js").read_text(encoding="utf-8").replace("../../../visual/web/", "")


def _rules() -> str:
    own = (WEB / "output.css").read_text(encoding="utf-8")
    return offline.rules("stage/stage.css") + offline.rules("cards/cards.css") + own
