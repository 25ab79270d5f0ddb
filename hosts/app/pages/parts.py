"""Small pieces that several pages are set from."""

from html import escape
from pathlib import Path

import streamlit as st

from tensor_tutor.visual import markup

STATIC = Path(__file__).with_name("static")


def prose(html: str, style: str = "") -> None:
    st.html(markup.prose(html, style))


def heading(title: str, lede: str = "") -> None:
    """The top of a page that is a tool, and so has little room for words."""
    prose(f"<h1>{escape(title)}</h1>{markup.sentences(lede) if lede else ''}", "page-name")


def notice(mood: markup.Mood, title: str, html: str = "") -> None:
    st.html(markup.notice(mood, title, html))


def remember_pages(pages: dict[str, st.Page]) -> None:
    st.session_state["pages"] = pages


def page_named(name: str) -> st.Page:
    """`home`, `playground`, `compare`, `practice`, `myths`, `puzzles` or a lesson's id."""
    page: st.Page = st.session_state["pages"][name]
    return page
