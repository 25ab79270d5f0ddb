"""What each page of the site holds. The build asks for a new learner, and a browser for its own."""

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import NamedTuple
from urllib.parse import urlencode

from tensor_tutor.hosts.site.browser.links import address, icon
from tensor_tutor.lessons.activities.pictures import ShowWelcome
from tensor_tutor.lessons.activities.visit import Visit
from tensor_tutor.lessons.catalog import Course, Lesson
from tensor_tutor.lessons.pages import glossary, home, tools
from tensor_tutor.lessons.pages.lesson import body, opening, ways_on
from tensor_tutor.lessons.pages.parts import HOME, Card, Entry, Link, heading
from tensor_tutor.tutor.i18n import _, current_language

ANY_WORK = ""
"""The key of a card that may depend on anything in the learner's record, and on the address."""


class Page(NamedTuple):
    name: str
    title: str
    description: str
    layout: str
    parts: Sequence[str | Card]


def menu(course: Course) -> dict[str, list[Link]]:
    """The links of each section. Those of the first stand by themselves."""

    def links(section: list[tools.Tool]) -> list[Link]:
        return [Link(tool.page, tool.title) for tool in section]

    return {
        "": links([tools.playground()]),
        _("Lessons"): [Link(lesson.id, lesson.text.title) for lesson in course.lessons],
        _("Train"): links(tools.training()),
        _("Labs"): links(tools.labs()),
        _("Explore"): [glossary.link(course), *links(tools.exploring())],
    }


def page_names(course: Course) -> list[str]:
    return [HOME, *(link.page for links in menu(course).values() for link in links)]


def page_named(name: str, visit: Visit) -> Page | None:
    if name == HOME:
        return _home(visit)
    if lesson := visit.course.lesson(name):
        return _lesson(lesson, visit)
    if name == (words := glossary.link(visit.course)).page:
        parts = glossary.parts(visit.course, partial(address, name))
        return Page(name, words.label, glossary.lede(), "glossary", parts)
    every = (tools.playground(), *tools.training(), *tools.labs(), *tools.exploring())
    return next((_tool(tool) for tool in every if tool.page == name), None)


def _home(visit: Visit) -> Page:
    page = home.Home(visit)
    parts: list[str | Card] = [
        f'<div class="site-hero">{home.hero()}{_onward(HOME, page.start())}</div>',
        Card("welcome", ShowWelcome()),
        f'<div class="site-tracks">{_entries(page.tracks())}</div>',
        f'<div class="site-contents">{page.contents_heading()}{_entries(page.contents())}</div>',
    ]
    return Page(HOME, "", home.lede(), "home", parts)


def _entries(entries: list[Entry]) -> str:
    return "".join(f'<a href="{address(HOME, page)}">{html}</a>' for page, html in entries)


def _lesson(lesson: Lesson, visit: Visit) -> Page:
    query = escape(urlencode({"lesson": lesson.id, "lang": current_language()}))
    for_class = "".join(
        f'<a href="{address(lesson.id, page)}?{query}" target="_blank" rel="nofollow">'
        f"{icon(symbol)}{escape(label)}</a>"
        for page, symbol, label in (
            ("present", "present", _("Present")),
            ("present/export", "download", _("Export")),
        )
    )
    back, onward = ways_on(lesson, visit.course)
    way_back = f'<a href="{address(lesson.id, back.page)}">{icon("back")}{escape(back.label)}</a>'
    parts: list[str | Card] = [
        opening(lesson, visit.course),
        f'<div class="site-for-class">{for_class}</div>',
        *body(lesson, visit.progress()),
        f'<div class="site-way-on">{way_back}{_onward(lesson.id, onward)}</div>',
    ]
    return Page(lesson.id, lesson.text.title, lesson.text.goal.replace("`", ""), "lesson", parts)


def _onward(here: str, link: Link) -> str:
    target = address(here, link.page)
    return f'<a class="site-onward" href="{target}">{escape(link.label)}{icon("onward")}</a>'


def _tool(tool: tools.Tool) -> Page:
    above = [] if tool.layout == "wide" else [heading(tool.title, tool.lede)]
    parts: list[str | Card] = [*above, Card(ANY_WORK, tool.request)]
    return Page(tool.page, tool.title, tool.lede or home.lede(), tool.layout, parts)
