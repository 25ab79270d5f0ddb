"""An editor beside the picture of its last run, with notes and fixes underneath."""

import streamlit as st

from lessons import markup
from lessons.pages import visitor
from lessons.pages.editor import Editor
from lessons.pages.parts import ask_for_token, notice, prose
from lessons.pages.stage import show_stage
from lessons.report import Backend, Report, run_and_report
from lessons.server.site import current_site
from tutor.i18n import _
from tutor.source import SourceError, repair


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


class Workbench:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self._key = f"bench-{editor.place}"
        self._frame = st.container(key=self._key)
        self._left, self._right = self._frame.columns([5, 8], gap="small")
        self._editor_place = self._left.container()
        # Always there, so that a message which comes and goes does not move the rest.
        self.messages = self._left.container()

    @property
    def report(self) -> Report | None:
        report: Report | None = st.session_state.get(f"{self._key}:report")
        return report

    def set_report(self, report: Report | None, start: int = 0) -> None:
        st.session_state[f"{self._key}:report"] = report
        st.session_state[f"{self._key}:start"] = start

    def run(self, backend: Backend = "auto", start: int | None = None) -> bool:
        """Run what is in the editor, and say whether that was possible."""
        with self.messages:
            source = source_to_run(self.editor)
        if source is None:
            return False
        report = run_and_report(source, current_site().runner, backend)
        if start is None:
            start = -1 if report.trace.error else 0
        self.set_report(report, start)
        return True

    def show(self, buttons: dict[str, str], *, lines: int, step_in_url: bool = False) -> None:
        report = self.report
        with self._editor_place:
            self.editor.show(buttons, lines=lines, trace=report.trace if report else None)
        with self._right:
            if report is None:
                prose(markup.sentences(_("Press Run, and the picture appears here.")), "tt-empty")
                return
            show_stage(
                report.trace,
                key=f"stage-{self.editor.place}",
                start=st.session_state[f"{self._key}:start"],
                show_code=False,
                step_in_url=step_in_url,
            )
        with self.messages:
            self._show_advice(report)

    def _show_advice(self, report: Report) -> None:
        for note in report.notes:
            title = _("Line {line}").format(line=note.line) if note.line else ""
            notice("warning", title, markup.sentences(note.text))
        for number, fix in enumerate(report.fixes):
            with st.container(key=f"fix-{number}-{self.editor.place}", gap="xsmall"):
                prose(markup.sentences(fix.text), "tt-small")
                st.button(
                    _("Apply this fix"),
                    key=f"apply-{number}-{self.editor.place}",
                    on_click=self._apply,
                    args=(fix.source,),
                )

    def _apply(self, source: str) -> None:
        self.editor.replace(source)
        self.editor.press("run")
