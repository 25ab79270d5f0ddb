"""The frame around every page: style, language and navigation."""

from functools import partial

import streamlit as st
from babel import Locale, localedata

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.costs import show_costs
from tensor_tutor.hosts.app.pages.frame import adapt_frame
from tensor_tutor.hosts.app.pages.glossary import show_glossary
from tensor_tutor.hosts.app.pages.home import show_home
from tensor_tutor.hosts.app.pages.homework import show_homework
from tensor_tutor.hosts.app.pages.lesson import show_lesson
from tensor_tutor.hosts.app.pages.parts import remember_pages
from tensor_tutor.hosts.app.pages.teacher import show_teacher
from tensor_tutor.hosts.app.pages.tools import show_tool
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.compare import OpenCompare
from tensor_tutor.lessons.pages import glossary, tools
from tensor_tutor.tutor.i18n import _, current_language
from tensor_tutor.visual.files import ICON

# frame.css lifts this. Should that never come, the page shows by itself after a while.
_UNTIL_STYLED = (
    '[data-testid="stMain"] { opacity: 0; animation: page-late 0s 5s forwards }'
    "@keyframes page-late { to { opacity: 1 } }"
)


def main() -> None:
    with visitor.served():
        st.set_page_config(page_icon=ICON, layout="wide")
        st.logo(str(ICON))
        st.html(f"<style>{_UNTIL_STYLED}</style>")
        home = st.Page(show_home, title="Tensor Tutor", default=True)
        playground = _page_of(tools.playground())
        lessons = {
            lesson.id: st.Page(
                partial(show_lesson, lesson),
                title=lesson.text.title,
                url_path=lesson.id,
            )
            for lesson in current_site().course.lessons
        }
        labs = [*map(_page_of, tools.labs())]
        labs.append(st.Page(show_costs, title=_("Cost lab"), url_path="lab-costs"))
        compare = _page_of(tools.Tool("compare", _("Compare the back ends"), OpenCompare()))
        words = glossary.link(current_site().course)
        glossary_page = st.Page(show_glossary, title=words.label, url_path=words.page)
        tracks = {tool.page: _page_of(tool) for tool in tools.training()}
        remember_pages(
            {"home": home, "playground": playground, "compare": compare, **tracks, **lessons}
        )
        sections = {
            "": [home, *_homework_pages(), playground],
            _("Lessons"): list(lessons.values()),
            _("Train"): list(tracks.values()),
            _("Labs"): labs,
            _("Explore"): [glossary_page, *map(_page_of, tools.exploring()), compare],
        }
        page = st.navigation(sections, position="top")
        _offer_languages()
        page.run()


def _page_of(tool: tools.Tool) -> st.Page:
    return st.Page(partial(show_tool, tool), title=tool.title, url_path=tool.page)


def _homework_pages() -> list[st.Page]:
    if current_site().homework is None:
        return []
    return [
        st.Page(show_homework, title=_("Homework"), url_path="homework"),
        st.Page(show_teacher, title=_("Teacher"), url_path="teacher", visibility="hidden"),
    ]


def _offer_languages() -> None:
    """Each under its own name, for a reader who cannot read this one."""
    with st.container(key="languages", horizontal=True, width="content"):
        adapt_frame()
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
