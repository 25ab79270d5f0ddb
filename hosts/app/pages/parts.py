"""Small pieces that several pages are set from. static/prose.css styles them."""

from html import escape
from pathlib import Path
from typing import Literal

import streamlit as st

from tensor_tutor.tutor.i18n import _, current_language
from tensor_tutor.visual import markup

STATIC = Path(__file__).with_name("static")

Mood = Literal["right", "wrong", "warning", "plain"]


def prose(html: str, style: str = "") -> None:
    st.html(set_as_prose(html, style))


def set_as_prose(html: str, style: str = "") -> str:
    return f'<div class="page-prose {style}" lang="{current_language()}">{html}</div>'


def eyebrow(text: str) -> str:
    return f'<p class="page-eyebrow">{escape(text)}</p>'


def heading(title: str, lede: str = "") -> None:
    """The top of a page that is a tool, and so has little room for words."""
    prose(f"<h1>{escape(title)}</h1>{markup.sentences(lede) if lede else ''}", "page-name")


def notice(mood: Mood, title: str, html: str = "") -> None:
    heading = f'<p class="page-notice-title">{escape(title)}</p>' if title else ""
    st.html(f'<div class="page-notice page-{mood}" role="status">{heading}{html}</div>')


def ask_for_token() -> None:
    """Say why the visitor's own code was not run, and take the launch address if they have it."""
    why = _(
        "On this computer, code runs with the rights of whoever started Tensor Tutor. To show "
        "that this is you, open the address that it printed in the terminal, or paste it here. "
        "Your code is saved."
    )
    label = escape(_("The address from the terminal"))
    query = "".join(
        f'<input type="hidden" name="{name}" value="{escape(st.query_params[name])}">'
        for name in ("code", "backend", "step", "topic")
        if name in st.query_params
    )
    form = (
        f'<form class="page-form">{query}<input name="token" required autocomplete="off" '
        f'aria-label="{label}" placeholder="{label}"><button>{escape(_("Unlock"))}</button></form>'
    )
    notice("warning", _("Running code is locked"), markup.sentences(why) + form)


def remember_pages(pages: dict[str, st.Page]) -> None:
    st.session_state["pages"] = pages


def page_named(name: str) -> st.Page:
    """`home`, `playground`, `compare`, `practice`, `myths`, `puzzles` or a lesson's id."""
    page: st.Page = st.session_state["pages"][name]
    return page
