"""The playground: any program, its picture, and a link to both."""

from urllib.parse import urlencode

import streamlit as st

from tensor_tutor.hosts.app.desk import Desk
from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.backends import BACKENDS, choose_backend, choose_device, usable
from tensor_tutor.hosts.app.pages.compare import open_comparison
from tensor_tutor.hosts.app.pages.editor import Editor
from tensor_tutor.hosts.app.pages.parts import heading, notice
from tensor_tutor.hosts.app.pages.portability import choose_target, show_portability
from tensor_tutor.hosts.app.pages.present import offer_presenting
from tensor_tutor.hosts.app.pages.share import offer_link
from tensor_tutor.hosts.app.pages.workbench import Workbench, offer_starters
from tensor_tutor.hosts.app.server.site import LINKED_PLAYGROUND, PLAYGROUND, current_site
from tensor_tutor.lessons.activities.report import Backend, Report
from tensor_tutor.lessons.examples.starters import STARTERS
from tensor_tutor.lessons.links import LinkError, pack, step_in
from tensor_tutor.tutor.i18n import _
from tensor_tutor.visual import markup


def show_playground() -> None:
    st.set_page_config(page_title=_("Playground") + " · Tensor Tutor")
    desk = Desk(current_site(), visitor.learner())
    arriving = st.session_state.get("playground:link", False) != st.query_params.get("code")
    problem = _open_link(desk) if arriving else None
    editor = Editor(st.session_state["playground:place"], STARTERS[0].source)

    with st.container(key="playground"):
        with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
            heading(_("Playground"))
            offer_starters(editor, STARTERS)
            chosen = choose_backend("backend", lambda: editor.press("rerun"))
            device = choose_device(chosen, "device")
            target = choose_target()
            ways_out = st.container(horizontal=True, width="content", key="ways-out")
        bench = Workbench(editor)
        with bench.messages:
            if problem:
                notice("wrong", _("The link could not be opened"), markup.sentences(problem))
            if editor.place == LINKED_PLAYGROUND:
                _say_linked()
            backend = usable(chosen)
        pressed = editor.take_press()
        # A link's step holds for its first run, even if that had to wait for a press.
        stop_at = None if bench.report else st.session_state["playground:step"]
        if pressed == "run" or (pressed == "rerun" and bench.report):
            if bench.run(backend, device if pressed == "run" else "cpu", stop_at) and bench.report:
                with editor.saving():
                    desk.remember_run(editor.place, bench.report.trace.source)
                _put_in_address(bench.report.trace.source, backend)
        elif pressed == "resume":
            bench.run(backend, stop_at=stop_at)
        elif arriving:
            _arrive(bench, backend)
        st.session_state["playground:link"] = st.query_params.get("code")
        bench.show({"run": _("Run")}, lines=8, step_in_url=True)
        if bench.report is not None:
            if target:
                with bench.messages:
                    show_portability(bench.report.trace, target)
            with ways_out:
                _offer_ways_out(bench.report.trace.source, backend)
    # The editor is on the page by now, so a program that never ends cannot keep it away.
    waiting = arriving and not problem and bench.report is None and visitor.may_run_code()
    if waiting and desk.may_run_unasked(editor.place, editor.text):
        editor.press("resume")
        st.rerun()


def _open_link(desk: Desk) -> str | None:
    """Take all that can be used from the address, and say what could not."""
    state, query = st.session_state, st.query_params.to_dict()
    state["playground:place"], state["playground:step"] = PLAYGROUND, None
    try:
        state["playground:place"] = desk.open(query.get("code"))
        state["playground:step"] = step_in(query)
    except LinkError as error:
        return str(error)
    if query.get("backend", "auto") not in BACKENDS:
        message = _("In this link, `{name}` must be one of these: {words}.")
        return message.format(name="backend", words=", ".join(BACKENDS))
    state["backend"] = query.get("backend", "auto")
    return None


def _arrive(bench: Workbench, backend: Backend) -> None:
    editor, site = bench.editor, current_site()
    editor.replace(editor.text)
    bench.set_report(None)
    if site.is_course_code(editor.text):
        step = st.session_state["playground:step"]
        report = Report.of(site.course_trace(editor.text, backend), site.runner)
        bench.set_report(report, step or 0, paused=step is not None)


def _say_linked() -> None:
    text = _("Your own draft is kept.")
    if not current_site().runner.confined:
        text = _("Read it before you press Run: it runs with your rights. Your own draft is kept.")
    notice("plain", _("This code came from a link"), markup.sentences(text))
    st.button(_("Back to my draft"), on_click=st.query_params.clear, type="tertiary")


def _link_query(source: str, backend: Backend) -> dict[str, str]:
    """A link never holds a device, so that none can start code on a GPU."""
    return {"code": pack(source)} | ({} if backend == "auto" else {"backend": backend})


def _put_in_address(source: str, backend: Backend) -> None:
    try:
        st.query_params.from_dict(_link_query(source, backend))
    except LinkError:
        st.query_params.clear()


def _offer_ways_out(source: str, backend: Backend) -> None:
    if st.button(_("Compare"), icon=":material/compare_arrows:"):
        open_comparison(source)
    try:
        query = urlencode(_link_query(source, backend))
    except LinkError as error:
        offer_link(None, str(error))
        return
    offer_presenting(source=source, backend=backend)
    offer_link(query, _("This link holds the whole program, as last run, and the step on show."))
