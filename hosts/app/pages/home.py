"""The first page: a moving picture, one button to start, and how far the learner has come."""

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.cards import show_card
from tensor_tutor.hosts.app.pages.parts import page_named, show_html, show_onward
from tensor_tutor.hosts.app.pages.records import show_records
from tensor_tutor.lessons.activities.pictures import ShowWelcome
from tensor_tutor.lessons.pages.home import Home, hero
from tensor_tutor.lessons.pages.parts import Entry


def show_home() -> None:
    home = Home(visitor.visit())
    with st.container(key="hero", horizontal=True, vertical_alignment="center"):
        st.html(hero())
        show_onward(home.start())
    show_card(ShowWelcome(), key="welcome")
    with st.container(key="tracks", horizontal=True):
        _show_entries(home.tracks())
    with st.container(key="contents", gap=None):
        st.html(home.contents_heading())
        _show_entries(home.contents())
    show_records()


def _show_entries(entries: list[Entry]) -> None:
    for page, html in entries:
        with st.container(key=f"entry-{page}", gap=None):
            show_html(html, key=f"entry-{page}")
            # Stretched over the entry, and invisible: a link that Streamlit follows with no reload.
            st.page_link(page_named(page))
