"""A lesson's program as a live figure, which the learner can edit and run in place."""

import streamlit as st

from lessons import markup
from lessons.catalog import Code
from lessons.pages import visitor
from lessons.pages.editor import Editor
from lessons.pages.parts import prose
from lessons.pages.stage import show_stage
from lessons.pages.workbench import Workbench
from lessons.report import Report
from lessons.server.site import current_site
from tutor.i18n import _


@visitor.fragment
def show_figure(place: str, code: Code, caption: str = "") -> None:
    site, editor = current_site(), Editor(place, code.source)
    editing = f"editing-{place}"
    pressed = editor.take_press()
    if pressed == "close":
        st.session_state[editing] = False
    trace = site.course_trace(code.source)

    with st.container(key=f"figure-{place}", gap="xsmall"):
        if st.session_state.get(editing):
            bench = Workbench(editor)
            if pressed == "reset":
                editor.replace(code.source)
            if pressed in ("run", "torch"):
                bench.run("torch" if pressed == "torch" else "auto")
            elif pressed and editor.text == code.source:
                bench.set_report(Report.of(trace, site.runner), code.first_step(trace))
            buttons = {"run": _("Run")}
            if "torch" in site.runner.backends:
                buttons["torch"] = _("On PyTorch")
            bench.show({**buttons, "reset": _("Reset"), "close": _("Close")}, lines=6)
            return
        show_stage(trace, key=f"lesson-stage-{place}", start=code.first_step(trace))
        with st.container(horizontal=True, vertical_alignment="top", key=f"legend-{place}"):
            prose(markup.markdown(caption), "page-legend")
            st.button(
                _("Edit and run") if editor.text == code.source else _("Open my version"),
                key=f"edit-{place}",
                icon=":material/edit:",
                type="tertiary",
                on_click=_start_editing,
                args=(editing, editor),
            )


def _start_editing(flag: str, editor: Editor) -> None:
    st.session_state[flag] = True
    editor.press("open")
