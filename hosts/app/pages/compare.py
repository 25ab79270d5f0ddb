"""The page that runs one program on both back ends, and sets their steps side by side."""

from dataclasses import dataclass
from html import escape

import streamlit as st

from tensor_tutor.hosts.app.pages.backends import has_torch, say_how_to_add_torch, waiting_for
from tensor_tutor.hosts.app.pages.editor import Editor
from tensor_tutor.hosts.app.pages.panel import last_move, show_panel
from tensor_tutor.hosts.app.pages.parts import eyebrow, heading, notice, page_named, prose
from tensor_tutor.hosts.app.pages.stage import show_stage
from tensor_tutor.hosts.app.pages.workbench import offer_starters, show_console, source_to_run
from tensor_tutor.hosts.app.server.site import COMPARE, current_site
from tensor_tutor.lessons.activities.agreement import first_to_show, steps_table, verdict
from tensor_tutor.lessons.examples.starters import PARTING, STARTERS
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner.compare import Comparison, run_on_both
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup


@dataclass(frozen=True)
class _Runs:
    engine: Trace
    torch: Trace
    comparison: Comparison
    number: int
    """Each comparison gets controls of its own, so that none starts at another's step."""


def open_comparison(source: str) -> None:
    editor = _editor()
    editor.replace(source)
    editor.press("run")
    st.switch_page(page_named("compare"))


def _editor() -> Editor:
    return Editor(COMPARE, STARTERS[0].source)


def show_compare() -> None:
    st.set_page_config(page_title=_("Compare") + " · Tensor Tutor")
    editor = _editor()
    lede = _("Run one program on the built-in engine and on real PyTorch, step against step.")
    with st.container(key="workshop"):
        with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
            heading(_("Compare"), lede)
            if has_torch():
                offer_starters(editor, (*STARTERS, PARTING))
        if not has_torch():
            say_how_to_add_torch(_("Comparing needs it. Everything else works without it."))
            return
        left, right = st.container(key="bench-compare").columns([5, 8])
        pressed = editor.take_press()
        runs: _Runs | None = st.session_state.get("compare:runs")
        with left:
            editor.show({"run": _("Run on both")}, lines=6)
        # Always there, so that new results take the place of the old ones, not the next place.
        with right.container():
            if pressed or (runs is None and current_site().is_course_code(editor.text)):
                runs = st.session_state["compare:runs"] = _run_both(editor, runs)
        with right:
            if runs is None:
                prose(markup.sentences(_("Press Run, and the steps appear here.")), "page-empty")
                return
            step = _show_steps(runs, runs.comparison)
        _show_pictures(runs, step)


def _run_both(editor: Editor, earlier: _Runs | None) -> _Runs | None:
    source = source_to_run(editor)
    if source is None:
        return earlier
    with waiting_for("torch"):
        both = run_on_both(current_site().runner, source, show_last=True)
    return _Runs(*both, earlier.number + 1 if earlier else 0)


def _show_steps(runs: _Runs, comparison: Comparison) -> int:
    """Returns the step that is chosen."""
    title, text = verdict(comparison, runs.engine, runs.torch)
    notice("right" if comparison.agree else "warning", title, markup.sentences(text))
    key = f"panel-compare-{runs.number}"
    move = last_move(key)
    steps = {str(step): step for step in range(len(comparison.steps))}
    step = steps.get(move.query.get("step", "") if move else "", first_to_show(comparison))
    if comparison.steps:
        show_panel(steps_table(comparison, runs.engine.source, step), key=key)
    return step


def _show_pictures(runs: _Runs, step: int) -> None:
    columns = st.container(key="bench-both").columns(2)
    titles = (_("Built-in engine"), "PyTorch")
    for column, title, trace in zip(columns, titles, (runs.engine, runs.torch), strict=True):
        with column:
            prose(eyebrow(title))
            if step < len(trace.steps):
                key = f"stage-compare-{trace.backend}-{step}"
                show_stage(trace, key=key, start=step, autoplay=False, show_code=False)
            else:
                prose(f"<p>{escape(_('This run has no such step.'))}</p>", "page-empty")
            show_console(trace, signed=False)
