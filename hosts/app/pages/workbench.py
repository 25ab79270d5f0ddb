"""An editor beside the picture of its last run, with notes and fixes underneath."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.backends import waiting_for, where_it_ran
from tensor_tutor.hosts.app.pages.editor import Editor
from tensor_tutor.hosts.app.pages.parts import Mood, ask_for_token, notice, prose
from tensor_tutor.hosts.app.pages.stage import show_stage
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.report import (
    Backend,
    Report,
    first_step_to_show,
    run_and_report,
    shortened,
)
from tensor_tutor.lessons.examples.starters import Starter
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source import SourceError, repair
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup


def source_to_run(editor: Editor, device: str = "cpu") -> str | None:
    """The editor's text, repaired; or None, having said why it cannot run."""
    typed = editor.text
    if device == "cpu" and current_site().is_course_code(typed):
        return typed
    if not visitor.may_run_code(device):
        ask_for_token()
        return None
    try:
        source = repair(typed)
    except SourceError as error:
        notice("wrong", _("This cannot be run"), markup.sentences(str(error)))
        return None
    if source.repairs:
        editor.replace(source.text)
        notice("plain", _("Your code was tidied"), markup.sentences("\n\n".join(source.repairs)))
    return source.text


def offer_starters(editor: Editor, starters: Sequence[Starter]) -> None:
    titles = [_(starter.title) for starter in starters]
    title = st.menu_button(_("Examples"), titles, icon=":material/auto_stories:")
    if title:
        editor.replace(starters[titles.index(title)].source)
        editor.press("run")


class Places(NamedTuple):
    """Where a workbench goes on its page. Code that is not PyTorch has no picture."""

    editor: DeltaGenerator
    picture: DeltaGenerator | None


@dataclass
class _Showing:
    report: Report | None = None
    start: int = 0
    paused: bool = False
    replays: int = 0
    """A stage keeps its place while its trace stays the same, unless it gets a new key."""


def show_console(trace: Trace, *, signed: bool = True) -> None:
    """All that the run printed, at once: nobody should wait for an animation to read it."""
    printed = [("page-output", trace.stdout), ("page-warnings", trace.stderr)]
    if error := trace.error:
        where = _("Line {line}").format(line=error.line) + " · " if error.line else ""
        printed.append(("page-error", f"{where}{error.type}: {error.message}"))
    blocks = "".join(
        f'<pre class="{style}" tabindex="0">{escape(shortened(text))}</pre>'
        for style, text in printed
        if text
    )
    signature = f"<p>{escape(where_it_ran(trace))}</p>" if signed else ""
    prose(blocks + signature, "page-console")


class Workbench:
    def __init__(self, editor: Editor, places: Places | None = None) -> None:
        self.editor = editor
        places = places or Places(*st.container(key=f"bench-{editor.place}").columns([5, 8]))
        left, self._right = places
        self._editor_place = left.container()
        # Always there, so that a message which comes and goes does not move the rest.
        self.messages = left.container()

    @property
    def _showing(self) -> _Showing:
        # Looked up each time: Streamlit stops here a slow run that a newer one has overtaken.
        showing: _Showing = st.session_state.setdefault(f"{self.editor.place}:shown", _Showing())
        return showing

    @property
    def report(self) -> Report | None:
        return self._showing.report

    def set_report(self, report: Report | None, start: int = 0, *, paused: bool = False) -> None:
        showing = self._showing
        showing.replays += report == showing.report
        showing.report, showing.paused = report, paused
        showing.start = min(start, len(report.trace.steps) - 1) if report else 0

    def run(
        self, backend: Backend = "auto", device: str = "cpu", stop_at: int | None = None
    ) -> bool:
        """Run what is in the editor, and say whether that was possible."""
        with self.messages:
            source = source_to_run(self.editor, device)
        if source is None:
            return False
        with self.messages, waiting_for(backend):
            report = run_and_report(source, current_site().runner, backend, device)
        start = first_step_to_show(report.trace, self.report.trace if self.report else None)
        self.set_report(report, start if stop_at is None else stop_at, paused=stop_at is not None)
        return True

    def follow(self, pressed: str | None, example: str, backend: Backend, start: int = 0) -> None:
        """Act on a press in the editor of one of the course's examples."""
        if pressed == "reset":
            self.editor.replace(example)
        if self.editor.text == example:
            site = current_site()
            with self.messages, waiting_for(backend):
                trace = site.course_trace(example, backend)
            if pressed or self.report is None or self.report.trace.backend != trace.backend:
                self.set_report(Report.of(trace, site.runner), -1 if trace.error else start)
        elif pressed == "run" or (pressed == "rerun" and self.report):
            self.run(backend)

    def show(self, buttons: dict[str, str], *, lines: int, step_in_url: bool = False) -> None:
        report = self.report
        with self._editor_place:
            self.editor.show(buttons, lines=lines, trace=report.trace if report else None)
        if self._right is not None:
            with self._right:
                self._show_picture(step_in_url)
        if report is not None:
            with self.messages:
                show_console(report.trace, signed=self._right is not None)
                if self._right is not None:
                    self._show_advice(report)

    def _show_picture(self, step_in_url: bool) -> None:
        showing = self._showing
        if showing.report is None:
            prose(markup.sentences(_("Press Run, and the picture appears here.")), "page-empty")
        elif not showing.report.trace.steps:
            nothing = _("No tensor operation ran, so there is nothing to draw.")
            prose(markup.sentences(nothing), "page-empty")
        else:
            show_stage(
                showing.report.trace,
                key=f"stage-{showing.replays}-{self.editor.place}",
                start=showing.start,
                autoplay=not showing.paused,
                show_code=False,
                step_in_url=step_in_url,
            )

    def _show_advice(self, report: Report) -> None:
        for note in report.notes:
            stopped = note.severity == "error"
            title = _("Why line {line} failed") if stopped else _("Is line {line} what you meant?")
            mood: Mood = "wrong" if stopped else "warning"
            notice(mood, title.format(line=note.line), markup.sentences(note.text))
        for number, fix in enumerate(report.fixes):
            with st.container(key=f"fix-{number}-{self.editor.place}", gap="xsmall"):
                prose(markup.sentences(fix.text) + markup.code(fix.code), "page-small")
                st.button(
                    _("Apply this fix ({cost})").format(cost=fix.cost),
                    key=f"apply-{number}-{self.editor.place}",
                    on_click=self._apply,
                    args=(fix.source,),
                )

    def _apply(self, source: str) -> None:
        self.editor.replace(source)
        self.editor.press("run")
