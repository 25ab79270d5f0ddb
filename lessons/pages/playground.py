"""The playground: any program, its picture, and a link to both."""

from urllib.parse import urlencode

import streamlit as st

from lessons import markup
from lessons.desk import Desk
from lessons.links import LinkError, pack
from lessons.pages import visitor
from lessons.pages.editor import Editor
from lessons.pages.parts import notice, prose
from lessons.pages.workbench import Workbench
from lessons.report import Backend, Report
from lessons.server.site import LINKED_PLAYGROUND, PLAYGROUND, current_site
from lessons.starters import STARTERS
from tutor.i18n import N_, _

_BACKENDS: dict[Backend, str] = {"auto": N_("Auto"), "engine": N_("Engine"), "torch": "PyTorch"}


def show_playground() -> None:
    st.set_page_config(page_title=_("Playground") + " · Tensor Tutor")
    desk = Desk(current_site(), visitor.learner())
    link = st.query_params.get("code")
    arriving = st.session_state.get("playground:link", False) != link
    problem = None
    if arriving:
        try:
            st.session_state["playground:place"] = desk.open(link)
        except LinkError as error:
            st.session_state["playground:place"], problem = PLAYGROUND, str(error)
    editor = Editor(st.session_state["playground:place"], STARTERS[0].source)

    with st.container(key="playground"):
        with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
            prose(f"<h1>{markup.inline_markdown(_('Playground'))}</h1>", "page-name")
            _offer_starters(editor)
            backend = _choose_backend(editor)
            share = st.container(width="content")
        bench = Workbench(editor)
        with bench.messages:
            if problem:
                notice("wrong", _("The link could not be opened"), markup.sentences(problem))
            if editor.place == LINKED_PLAYGROUND:
                _say_linked()
        pressed = editor.take_press()
        if pressed == "run" or (pressed == "rerun" and bench.report):
            if bench.run(backend) and bench.report:
                desk.remember_run(editor.place, bench.report.trace.source)
                _put_in_address(bench.report.trace.source, backend)
        elif pressed == "resume":
            bench.run(backend, _step_in_address())
        elif arriving:
            _arrive(bench, backend)
        st.session_state["playground:link"] = st.query_params.get("code")
        bench.show({"run": _("Run")}, lines=8, step_in_url=True)
        with share:
            _offer_link(bench.report, backend)
    # The editor is on the page by now, so a program that never ends cannot keep it away.
    waiting = arriving and bench.report is None and visitor.may_run_code()
    if waiting and desk.may_run_unasked(editor.place, editor.text):
        editor.press("resume")
        st.rerun()


def _arrive(bench: Workbench, backend: Backend) -> None:
    editor, site = bench.editor, current_site()
    editor.replace(editor.text)
    bench.set_report(None)
    if site.is_course_code(editor.text) and backend == "auto":
        report = Report.of(site.course_trace(editor.text), site.runner)
        bench.set_report(report, _step_in_address() or 0)


def _step_in_address() -> int | None:
    step = st.query_params.get("step", "")
    return max(int(step) - 1, 0) if step.isdecimal() and len(step) < 6 else None


def _say_linked() -> None:
    text = _("Your own draft is kept.")
    if not current_site().runner.confined:
        text = _("Read it before you press Run: it runs with your rights. Your own draft is kept.")
    notice("plain", _("This code came from a link"), markup.sentences(text))
    st.button(_("Back to my draft"), on_click=st.query_params.clear, type="tertiary")


def _offer_starters(editor: Editor) -> None:
    titles = [_(starter.title) for starter in STARTERS]
    title = st.menu_button(_("Examples"), titles, icon=":material/auto_stories:")
    if title:
        editor.replace(STARTERS[titles.index(title)].source)
        editor.press("run")


def _choose_backend(editor: Editor) -> Backend:
    has_torch = "torch" in current_site().runner.backends
    offered = [name for name in _BACKENDS if has_torch or name != "torch"]
    linked = next((name for name in offered if name == st.query_params.get("backend")), offered[0])
    st.session_state.setdefault("backend", linked)
    chosen = st.segmented_control(
        _("Back end"),
        offered,
        format_func={name: _(label) for name, label in _BACKENDS.items()}.__getitem__,
        key="backend",
        required=True,
        label_visibility="collapsed",
        on_change=editor.press,
        args=("rerun",),
    )
    return chosen or "auto"


def _link_query(source: str, backend: Backend) -> dict[str, str]:
    return {"code": pack(source)} | ({} if backend == "auto" else {"backend": backend})


def _put_in_address(source: str, backend: Backend) -> None:
    try:
        st.query_params.from_dict(_link_query(source, backend))
    except LinkError:
        st.query_params.clear()


def _offer_link(report: Report | None, backend: Backend) -> None:
    with st.popover(_("Share"), icon=":material/link:", disabled=report is None):
        if report is None:
            return
        try:
            query = urlencode(_link_query(report.trace.source, backend))
        except LinkError as error:
            prose(markup.sentences(str(error)), "page-small")
            return
        prose(markup.sentences(_("This link holds the whole program, as last run.")), "page-small")
        st.code(f"{st.context.url}?{query}", language=None, width=320)
