"""The one page that shows any lesson."""

from urllib.parse import urlencode

import streamlit as st

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.cards import show_card
from tensor_tutor.hosts.app.pages.parts import page_named, show_html, show_onward
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.catalog import Lesson
from tensor_tutor.lessons.pages.lesson import body, opening, ways_on
from tensor_tutor.tutor.i18n import _, current_language


def show_lesson(lesson: Lesson) -> None:
    course = current_site().course
    st.set_page_config(page_title=f"{lesson.text.title} · Tensor Tutor")
    with st.container(key="lesson"):
        show_html(opening(lesson, course), key=lesson.id)
        _offer_presenting(lesson)
        for place, part in enumerate(body(lesson, visitor.progress())):
            if isinstance(part, str):
                show_html(part, key=f"{lesson.id}-{place}")
            else:
                show_card(part.request, key=part.key)
        back, onward = ways_on(lesson, course)
        with st.container(key="way-on", horizontal=True, horizontal_alignment="distribute"):
            st.page_link(page_named(back.page), label=back.label, icon=":material/arrow_back:")
            show_onward(onward)


def _offer_presenting(lesson: Lesson) -> None:
    query = urlencode({"lesson": lesson.id, "lang": current_language()})
    buttons = (
        (_("Present"), "/present", ":material/co_present:"),
        (_("Export"), "/present/export", ":material/download:"),
    )
    with st.container(key="for-class", horizontal=True, horizontal_alignment="right"):
        for label, path, icon in buttons:
            st.link_button(label, under_prefix(f"{path}?{query}"), icon=icon)
