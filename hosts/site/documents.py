"""A page as an HTML document: its frame, its text, and its cards' replies to a new learner."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from babel import Locale, localedata
from msgspec import to_builtins

from tensor_tutor.hosts.site import words
from tensor_tutor.hosts.site.browser import contents
from tensor_tutor.hosts.site.browser.contents import ANY_WORK, Page
from tensor_tutor.hosts.site.browser.links import address, folder_of, icon, root_from
from tensor_tutor.hosts.site.browser.record import Record, RecordStore
from tensor_tutor.hosts.site.browser.responder import visit_to
from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.activities.exercise import OpenExercise
from tensor_tutor.lessons.activities.playground import OpenPlayground
from tensor_tutor.lessons.activities.requests import respond
from tensor_tutor.lessons.activities.visit import Json, Visit
from tensor_tutor.lessons.pages.parts import HOME, Card, Link
from tensor_tutor.lessons.talks.pages import data_element
from tensor_tutor.tutor.i18n import _, current_language
from tensor_tutor.visual import markup
from tensor_tutor.visual.files import ICON, PLOTLY

OWN_WEB = "hosts/site/web/"
SHARED_WEB = "visual/web/"

_NAME = "Tensor Tutor"
# A learner's worker inherits this policy, and adds its own, so this one has to allow its scripts.
_POLICY = (
    "default-src 'self'; script-src 'self' blob: '{sandbox}' 'wasm-unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; base-uri 'none'"
)
_SHEETS = (f"{SHARED_WEB}stage/stage.css", f"{SHARED_WEB}cards/cards.css", f"{OWN_WEB}site.css")


@dataclass(frozen=True)
class Assets:
    """Addresses are from the site's root."""

    files: str
    """The folder of the scripts and style sheets."""
    packs: dict[str, tuple[str, int]]
    """Each one's address and size."""
    version: str
    sandbox: str
    """The hash of web/sandbox.js, as a security policy names it."""


class Documents:
    def __init__(self, runs: CourseRuns, assets: Assets) -> None:
        self._runs, self._assets = runs, assets

    def in_this_language(self) -> Iterator[tuple[str, str]]:
        """Each document's path and text."""
        names = contents.page_names(self._runs.course)
        pages = filter(None, (contents.page_named(name, self._new_visit()) for name in names))
        texts = [(page.name, self._framed(page)) for page in pages]
        texts += [(page.name, self._embedded(page)) for page in _embedded_pages()]
        texts += [(name, self._talk(name)) for name in ("present", "present/export")]
        for name, text in texts:
            yield folder_of(name, current_language()) + "index.html", text

    def _new_visit(self) -> Visit:
        return visit_to(self._runs, RecordStore(Record.new()))

    def _framed(self, page: Page) -> str:
        head = f'<meta name="description" content="{escape(page.description)}">' + "".join(
            f'<link rel="alternate" hreflang="{each}" href="{address(page.name, page.name, each)}">'
            for each in self._runs.course.languages
        )
        return self._with_cards(page, head, self._header(page.name))

    def _embedded(self, page: Page) -> str:
        return self._with_cards(page, '<meta name="robots" content="noindex">', "", opened=False)

    def _with_cards(self, page: Page, head: str, header: str, *, opened: bool = True) -> str:
        cards, main = {}, ""
        for number, part in enumerate(page.parts):
            if isinstance(part, Card):
                reply = self._first_reply(part) if opened else None
                cards[number] = {
                    "key": part.key,
                    "request": to_builtins(part.request),
                    "reply": reply,
                    "isPartial": _lacks_scenes(reply),
                }
                main += f'<div class="site-card">{_as_text(reply or {})}</div>\n'
            else:
                main += f'<div class="site-text">{part}</div>\n'
        body = f'{header}<main class="site-{page.layout}">\n{main}</main>'
        data = {"cards": cards, "words": words.for_pages()}
        head += self._files(page.name, _SHEETS, "main.js")
        return self._document(page.name, page.title, head, body, data)

    def _first_reply(self, card: Card) -> Json | None:
        """None is kept for a card that differs from one new learner to the next."""
        reply = respond(self._new_visit(), card.request)
        if card.key == ANY_WORK and reply != respond(self._new_visit(), card.request):
            return None
        return dict(json.loads(reply))

    def _talk(self, name: str) -> str:
        sheets = (f"{SHARED_WEB}talk/talk.css", f"{OWN_WEB}status.css")
        head = '<meta name="robots" content="noindex">' + self._files(name, sheets, "present.js")
        return self._document(name, _("Present"), head, "", {"words": words.for_talks()})

    def _files(self, page: str, sheets: tuple[str, ...], script: str) -> str:
        folder = root_from(page) + self._assets.files
        return (
            f'<link rel="icon" href="{folder}{SHARED_WEB}{ICON.name}">'
            + "".join(f'<link rel="stylesheet" href="{folder}{sheet}">' for sheet in sheets)
            + f'<link rel="preload" as="script" href="{folder}{SHARED_WEB}{PLOTLY}">'
            f'<script type="module" src="{folder}{OWN_WEB}{script}"></script>'
        )

    def _document(self, page: str, title: str, head: str, body: str, data: Json) -> str:
        assets, root = self._assets, root_from(page)
        languages = " ".join(self._runs.course.languages)
        data = {"page": page, "packs": assets.packs, **data}
        return (
            f'<!doctype html>\n<html lang="{current_language()}" data-version="{assets.version}" '
            f'data-languages="{languages}"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            '<meta http-equiv="Content-Security-Policy" '
            f'content="{_POLICY.format(sandbox=assets.sandbox)}">'
            f"<title>{escape(f'{title} · {_NAME}' if title else _NAME)}</title>"
            f'<script src="{root}{assets.files}{OWN_WEB}early.js"></script>{head}</head>\n'
            f"<body>{body}\n{data_element(data)}</body></html>\n"
        )

    def _header(self, here: str) -> str:
        def links(section: list[Link]) -> str:
            current = ' aria-current="page"'
            return "".join(
                f'<a href="{address(here, page)}"{current * (page == here)}>{escape(label)}</a>'
                for page, label in section
            )

        sections = "".join(
            f'<details name="menu"><summary>{escape(title)}{icon("down")}</summary>'
            f"<div>{links(section)}</div></details>"
            if title
            else links(section)
            for title, section in contents.menu(self._runs.course).items()
        )
        languages = "".join(
            f'<a href="{address(here, here, each)}" hreflang="{each}" lang="{each}">'
            f"{icon('language')}{escape(_name_of(each))}</a>"
            for each in self._runs.course.languages
            if each != current_language()
        )
        logo = f'<img src="{root_from(here)}{self._assets.files}{SHARED_WEB}{ICON.name}" alt="">'
        theme, menu = escape(_("Light or dark")), escape(_("Menu"))
        return (
            '<header class="site-header">'
            f'<a class="site-name" href="{address(here, HOME)}">{logo}{_NAME}</a>'
            f"<nav>{sections}</nav>{languages}"
            f'<button class="site-theme" title="{theme}">{icon("theme")}</button>'
            f'<button class="site-menu" title="{menu}" aria-expanded="false">'
            f"{icon('menu')}</button></header>"
        )


def _embedded_pages() -> list[Page]:
    """They have no frame. The address gives the code, or the exercise's id."""
    playground, exercise = Card(ANY_WORK, OpenPlayground()), Card(ANY_WORK, OpenExercise(id=""))
    return [
        Page("embed/playground", _("Playground"), "", "embedded", [playground]),
        Page("embed/exercise", "", "", "embedded", [exercise]),
    ]


def _lacks_scenes(reply: object) -> bool:
    """A long run's picture names a trace to ask more of, which only this build has."""
    if not isinstance(reply, dict):
        return False
    return bool(reply.get("run")) if "reel" in reply else any(map(_lacks_scenes, reply.values()))


def _as_text(reply: Json) -> str:
    """What a card says, for search engines and for the moment before its script has come."""
    html = reply.get("question", "")
    if "caption" in reply:
        html += markup.prose(markup.code(reply["source"]) + reply["caption"])
    if "task" in reply:
        prompt = reply["task"]["prompt"] if reply["task"] else ""
        html += markup.prose(f"<h3>{escape(reply['title'])}</h3>{prompt}")
    if sequel := reply.get("sequel"):
        read_on = escape(_("Read on without answering"))
        html += f'<details class="page-peek"><summary>{read_on}</summary>{sequel}</details>'
    return str(html)


def _name_of(language: str) -> str:
    """In that language, for a reader who cannot read this one."""
    return (Locale(language).language_name if localedata.exists(language) else None) or language
