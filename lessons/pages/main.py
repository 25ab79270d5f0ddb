"""The frame around every page: style, language and navigation."""

from functools import partial

import streamlit as st

from lessons.pages import visitor
from lessons.pages.home import show_home
from lessons.pages.lesson import show_lesson
from lessons.pages.parts import STATIC, remember_pages
from lessons.pages.playground import show_playground
from lessons.server.site import current_site
from tutor.i18n import _, using_language


def main() -> None:
    with using_language(visitor.language()):
        st.set_page_config(page_icon=STATIC / "icon.svg", layout="wide")
        st.logo(str(STATIC / "icon.svg"))
        st.html(STATIC / "page.css")
        home = st.Page(show_home, title="Tensor Tutor", default=True)
        playground = st.Page(show_playground, title=_("Playground"), url_path="playground")
        lessons = {
            lesson.id: st.Page(
                partial(show_lesson, lesson),
                title=lesson.text.title,
                url_path=lesson.id,
            )
            for lesson in current_site().course.lessons
        }
        remember_pages({"home": home, "playground": playground, **lessons})
        sections = {"": [home, playground], _("Lessons"): list(lessons.values())}
        st.navigation(sections, position="top").run()
