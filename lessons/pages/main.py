"""The frame around every page: style, language and navigation."""

from functools import partial

import streamlit as st
from babel import Locale, localedata

from lessons.pages import visitor
from lessons.pages.home import show_home
from lessons.pages.lesson import show_lesson
from lessons.pages.parts import STATIC, remember_pages
from lessons.pages.playground import show_playground
from lessons.server.site import current_site
from tutor.i18n import _, current_language, using_language

_SHEETS = ("frame", "prose", "lesson", "workbench", "home", "small-screens")
_STYLE = "<style>{}</style>".format(
    "".join((STATIC / f"{sheet}.css").read_text(encoding="utf-8") for sheet in _SHEETS)
)


def main() -> None:
    with using_language(visitor.language()):
        st.set_page_config(page_icon=STATIC / "icon.svg", layout="wide")
        st.logo(str(STATIC / "icon.svg"))
        st.html(_STYLE)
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
        page = st.navigation(sections, position="top")
        _offer_languages()
        page.run()


def _offer_languages() -> None:
    """Each under its own name, for a reader who cannot read this one."""
    with st.container(key="languages", horizontal=True, width="content"):
        for language in current_site().course.languages:
            if language != current_language():
                name = Locale(language).language_name if localedata.exists(language) else None
                st.button(
                    name or language,
                    icon=":material/translate:",
                    type="tertiary",
                    on_click=visitor.choose_language,
                    args=(language,),
                )
