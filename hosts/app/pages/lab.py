"""The one page that shows any lab: its controls beside the picture of its code."""

from functools import lru_cache

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.panel import last_move, show_panel
from tensor_tutor.hosts.app.pages.parts import heading, notice, page_named
from tensor_tutor.hosts.app.pages.present import offer_presenting
from tensor_tutor.hosts.app.pages.share import offer_link
from tensor_tutor.hosts.app.pages.stage import show_stage
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.labs import Lab
from tensor_tutor.lessons.links import LinkError, pack, step_in
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup


class _StoppedError(Exception):
    """A lab's program did not get to run, as on a server that is too busy."""


def show_lab(kind: type[Lab]) -> None:
    st.set_page_config(page_title=f"{_(kind.title)} · Tensor Tutor")
    _show_live(kind)


@visitor.fragment
def _show_live(kind: type[Lab]) -> None:
    key = f"panel-{kind.id}"
    move = last_move(key)
    query = move.query if move else st.query_params.to_dict()
    problem = None
    try:
        lab, step = kind.open(query), step_in(query)
    except LinkError as error:
        lab, step, problem = kind(), None, str(error)

    with st.container(key="workshop"):
        with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
            heading(_(kind.title), _(kind.lede))
            with st.container(horizontal=True, width="content", key="ways-out"):
                _offer_ways_out(lab)
        messages = st.container()
        left, right = st.container(key="bench-lab").columns([4, 9])
    if problem:
        with messages:
            notice("wrong", _("The link could not be opened"), markup.sentences(problem))
    try:
        trace, controls = _trace_of(lab.source), lab.controls(_trace_of)
    except _StoppedError as error:
        with messages:
            notice("wrong", _("This cannot be run"), markup.sentences(str(error)))
            st.button(_("Try again"))
        return
    with left:
        show_panel(controls, key=key, in_address=True)
    with right:
        # A picture follows a slider at once, and a link's step stays put. All else is played.
        show_stage(
            trace,
            key=f"stage-{kind.id}",
            start=-1 if step is None else min(step, len(trace.steps) - 1),
            autoplay=step is None and not (move and move.dragged),
            step_in_url=True,
        )


def _offer_ways_out(lab: Lab) -> None:
    st.page_link(
        page_named("playground"),
        label=_("Edit the code"),
        icon=":material/edit:",
        query_params={"code": pack(lab.source)},
    )
    offer_presenting(source=lab.source, title=_(lab.title))
    offer_link(lab.link, _("This link opens the lab as it is now, at this step."))


@lru_cache(maxsize=500)
def _trace_of(source: str) -> Trace:
    """A lab writes its own code from checked settings, so it runs without the launch token."""
    trace = current_site().runner.run(source, backend="engine")
    if trace.error is not None and trace.error.kind != "exception":
        raise _StoppedError(trace.error.message)
    return trace
