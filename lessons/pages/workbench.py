"""An editor beside the picture of its last run, with notes and fixes underneath."""

from dataclasses import dataclass
from html import escape

import streamlit as st

from lessons import markup
from lessons.pages import visitor
from lessons.pages.editor import Editor
from lessons.pages.parts import Mood, ask_for_token, notice, prose
from lessons.pages.stage import show_stage
from lessons.report import Backend, Report, first_step_to_show, run_and_report, shortened
from lessons.server.site import current_site
from tutor.i18n import _
from tutor.source import SourceError, repair
from tutor.trace.model import Trace


def source_to_run(editor: Editor) -> str | None:
    """The editor's text, repaired; or None, having said why it cannot run."""
    if not visitor.may_run_code():
        ask_for_token()
        return None
    typed = editor.text
    try:
        source = repair(typed)
    except SourceError as error:
        notice("wrong", _("This cannot be run"), markup.sentences(str(error)))
        return None
    if source.repairs:
        editor.replace(source.text)
        notice("plain", _("Your code was tidied"), markup.sentences("\n\n".join(source.repairs)))
    return source.text


@dataclass
class _Showing:
    report: Report | None = None
    start: int = 0
    replays: int = 0
    """A stage keeps its place while its trace stays the same, unless it gets a new key."""


def _show_console(trace: Trace) -> None:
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
    ran = _("Ran on PyTorch") if trace.backend == "torch" else _("Ran on the built-in engine")
    prose(f"{blocks}<p>{escape(ran)}</p>", "page-console")


class Workbench:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        left, self._right = st.container(key=f"bench-{editor.place}").columns([5, 8])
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

    def set_report(self, report: Report | None, start: int = 0) -> None:
        self._showing.replays += report == self._showing.report
        self._showing.report, self._showing.start = report, start

    def run(self, backend: Backend = "auto", start: int | None = None) -> bool:
        """Run what is in the editor, and say whether that was possible."""
        with self.messages:
            source = source_to_run(self.editor)
        if source is None:
            return False
        report = run_and_report(source, current_site().runner, backend)
        if start is None:
            start = first_step_to_show(report.trace, self.report.trace if self.report else None)
        self.set_report(report, start)
        return True

    def show(self, buttons: dict[str, str], *, lines: int, step_in_url: bool = False) -> None:
        report = self.report
        with self._editor_place:
            self.editor.show(buttons, lines=lines, trace=report.trace if report else None)
        with self._right:
            if report is None:
                prose(markup.sentences(_("Press Run, and the picture appears here.")), "page-empty")
            elif not report.trace.steps:
                nothing = _("No tensor operation ran, so there is nothing to draw.")
                prose(markup.sentences(nothing), "page-empty")
            else:
                show_stage(
                    report.trace,
                    key=f"stage-{self._showing.replays}-{self.editor.place}",
                    start=self._showing.start,
                    show_code=False,
                    step_in_url=step_in_url,
                )
        if report is not None:
            with self.messages:
                _show_console(report.trace)
                self._show_advice(report)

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
