"""Small pieces that several pages are set from."""

import streamlit as st

from tensor_tutor.hosts.app.pages.components import Component
from tensor_tutor.lessons.pages import parts
from tensor_tutor.visual import markup

_AUTHORED = Component("authored", isolate_styles=False)


def show_html(html: str, *, key: str) -> None:
    """For what may hold an author's Markdown: `st.html` strips formulas out."""
    if "<math" in html:
        _AUTHORED.show(html, key=f"authored-{key}")
    else:
        st.html(html)


def prose(html: str, style: str = "") -> None:
    st.html(markup.prose(html, style))


def heading(title: str, lede: str = "") -> None:
    st.html(parts.heading(title, lede))


def show_onward(link: parts.Link) -> None:
    page, label = page_named(link.page), markup.literal(link.label)
    with st.container(key="onward", width="content"):
        st.page_link(page, label=label, icon=":material/arrow_forward:", icon_position="right")


def notice(mood: markup.Mood, title: str, html: str = "") -> None:
    st.html(markup.notice(mood, title, html))


def remember_pages(pages: dict[str, st.Page]) -> None:
    st.session_state["pages"] = pages


def page_named(name: str) -> st.Page:
    """`home`, `playground`, `compare`, `practice`, `myths`, `puzzles` or a lesson's id."""
    page: st.Page = st.session_state["pages"][name]
    return page
