"""The requests that only the site takes. In the app, Streamlit and routes do these jobs."""

from msgspec import to_builtins

from tensor_tutor.hosts.site.browser.contents import page_named
from tensor_tutor.lessons.activities.example import gone
from tensor_tutor.lessons.activities.program import source_to_run
from tensor_tutor.lessons.activities.visit import Json, Refused, Request, Visit
from tensor_tutor.lessons.links import LinkError, unpack
from tensor_tutor.lessons.pages import records
from tensor_tutor.lessons.talks.decks import (
    DeckError,
    deck_of_edit,
    deck_of_lesson,
    deck_of_trace,
    title_of_program,
)
from tensor_tutor.lessons.talks.pages import exported_page, file_name
from tensor_tutor.lessons.talks.slides import Deck, Unrun
from tensor_tutor.lessons.talks.wire import deck_data
from tensor_tutor.tutor.i18n import _


class OpenPage(Request, tag="page"):
    """A page's parts as they are for this learner: HTML, or the request that opens a card."""

    name: str

    def reply(self, visit: Visit) -> Json:
        page = page_named(self.name, visit)
        if page is None:
            raise gone()
        parts = (part if isinstance(part, str) else part.request for part in page.parts)
        return {"parts": to_builtins(list(parts))}


class ExportProgress(Request, tag="export-progress"):
    def reply(self, visit: Visit) -> Json:
        return {"name": records.FILE_NAME, "text": records.exported(visit).decode()}


class ImportProgress(Request, tag="import-progress"):
    file: bytes

    def reply(self, visit: Visit) -> Json:
        return {"messages": records.import_file(visit, self.file)}


class EraseProgress(Request, tag="erase-progress"):
    def reply(self, visit: Visit) -> Json:
        return {"messages": records.erase(visit)}


class OpenTalk(Request, tag="talk"):
    """The slides of a lesson, or of a link's code. With `as_file`, a page to keep, once it ran."""

    lesson: str = ""
    code: str = ""
    title: str = ""
    has_run: bool = False
    """Whether the visitor has pressed Run for this very code."""
    as_file: bool = False

    def reply(self, visit: Visit) -> Json:
        try:
            deck = self._deck(visit)
        except (DeckError, LinkError) as error:
            raise Refused(_("The link could not be opened"), str(error)) from None
        if self.as_file and not isinstance(deck.slides[0], Unrun):
            return {"name": file_name(deck), "text": exported_page(deck)}
        return {"deck": deck_data(deck)}

    def _deck(self, visit: Visit) -> Deck:
        if self.code:
            source, title = unpack(self.code), title_of_program(self.title)
            if not (self.has_run or visit.runs.is_course_code(source)):
                return Deck(title, (Unrun(source),))
            return deck_of_trace(visit.runner.run(source, show_last=True), title)
        lesson = visit.course.lesson(self.lesson)
        if lesson is None:
            raise DeckError(_("There is no such lesson."))
        return deck_of_lesson(lesson, visit.runs.trace)


class WhatIf(Request, tag="what-if"):
    source: str
    original: str

    def reply(self, visit: Visit) -> Json:
        source, _tidied = source_to_run(visit, self.source)
        return deck_data(deck_of_edit(visit.runner.run(source, show_last=True), self.original))


OWN_REQUESTS = (OpenPage, ExportProgress, ImportProgress, EraseProgress, OpenTalk, WhatIf)
