"""A lesson's program as a live figure, which the learner can edit and run in place."""

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.backends import choose_backend, usable, waiting_for, where_it_ran
from tensor_tutor.hosts.app.pages.editor import Editor
from tensor_tutor.hosts.app.pages.parts import prose
from tensor_tutor.hosts.app.pages.stage import show_stage
from tensor_tutor.hosts.app.pages.workbench import Workbench
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.report import Backend
from tensor_tutor.lessons.catalog import Code
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import simulates_gpu
from tensor_tutor.visual import markup


@visitor.fragment
def show_figure(place: str, code: Code, caption: str = "") -> None:
    editor, flag = Editor(place, code.source), f"editing-{place}"
    pressed = editor.take_press()
    if pressed == "close":
        st.session_state[flag] = False
    editing = st.session_state.get(flag, False)

    with st.container(key=f"figure-{place}", gap="xsmall"):
        picture = st.container()
        legend = st.container(horizontal=True, vertical_alignment="top", key=f"legend-{place}")
        with legend:
            prose(markup.markdown("" if editing else caption), "page-legend")
            chosen: Backend = "engine"
            # Only the engine has the pretend GPU.
            if not simulates_gpu(code.source):
                chosen = choose_backend(f"backend-{place}", lambda: editor.press("rerun"))
        backend = usable(chosen)
        with waiting_for(backend):
            trace = current_site().course_trace(code.source, backend)
        if editing:
            with picture:
                bench = Workbench(editor)
            bench.follow(pressed, code.source, backend, code.first_step(trace))
            bench.show({"run": _("Run"), "reset": _("Reset"), "close": _("Close")}, lines=6)
            return
        with picture:
            start = code.first_step(trace)
            show_stage(trace, key=f"lesson-stage-{place}", start=start, as_image=code.image)
        if backend != "auto":
            prose(markup.sentences(where_it_ran(trace)), "page-console")
        legend.button(
            _("Edit and run") if editor.text == code.source else _("Open my version"),
            key=f"edit-{place}",
            icon=":material/edit:",
            type="tertiary",
            on_click=_start_editing,
            args=(flag, editor),
        )


def _start_editing(flag: str, editor: Editor) -> None:
    st.session_state[flag] = True
    editor.press("open")
