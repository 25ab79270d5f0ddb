"""The cost lab: what tensor operations take on this computer, as charts over size."""

from html import escape

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.parts import heading, notice, prose
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.backends import has_torch, how_to_add_torch
from tensor_tutor.lessons.labs.costs import finding, legend, method
from tensor_tutor.tutor.costs.bench import Status
from tensor_tutor.tutor.costs.experiments import EXPERIMENTS, Experiment
from tensor_tutor.tutor.costs.results import Platform, curves_of
from tensor_tutor.tutor.i18n import _, using_language
from tensor_tutor.visual import markup
from tensor_tutor.visual.costs import chart

_GLANCE_SECONDS = 1.0


def show_costs() -> None:
    st.set_page_config(page_title=_("Cost lab") + " · Tensor Tutor")
    status = current_site().costs.status
    with st.container(key="costs"):
        with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
            heading(_("Cost lab"), _("Guess which is quicker, and by how much. Then measure it."))
            place = _choose_place(status)
            st.button(
                _("Measure again") if status.results and not status.measuring else _("Measure"),
                icon=":material/timer:",
                type="primary",
                disabled=status.measuring,
                on_click=_start,
            )
        with st.container():
            if status.measuring:
                _show_progress()
        for first in range(0, len(EXPERIMENTS), 2):
            pair = EXPERIMENTS[first : first + 2]
            for column, experiment in zip(st.columns(2), pair, strict=False):
                with column, st.container(key=f"cost-{experiment.id}", height="stretch"):
                    _show_experiment(experiment, status, place)
        if status.results:
            prose(markup.sentences(method(status.results)), "page-small")
        if not has_torch(visitor.visit()):
            meanwhile = _(
                "Until then, only the engine is timed. PyTorch adds the times of compiled "
                "code and, if this computer has a GPU, those of the GPU and of transfers."
            )
            st.html(how_to_add_torch(meanwhile))


def _start() -> None:
    """If another visitor was first, this one watches that measurement."""
    current_site().costs.start()


def _choose_place(status: Status) -> Platform | None:
    """There is no switch while measuring, when its options would change under the pointer."""
    places = list(dict.fromkeys(result.place for result in status.results))
    if status.measuring or len(places) < 2:
        return next(iter(places), None)
    names = [place.name for place in places]
    chosen = st.segmented_control(
        _("Measured on"), names, default=names[0], required=True, label_visibility="collapsed"
    )
    return places[names.index(chosen or names[0])]


@st.fragment(run_every=_GLANCE_SECONDS)
def _show_progress() -> None:
    """Drawing charts would slow the measurement, so the page is redrawn only at its end."""
    status = current_site().costs.status
    if not status.measuring:
        st.rerun()
    with using_language(visitor.language()):
        text = _("Looking for devices…")
        if status.now:
            experiment, place = status.now
            text = f"{_(experiment.title)} · {place.name}"
        st.progress(status.fraction, text)


def _show_experiment(experiment: Experiment, status: Status, place: Platform | None) -> None:
    results = [result for result in status.results if result.experiment == experiment]
    if len(experiment.ways) > 1 and not experiment.needs_gpu:
        results = [result for result in results if result.place == place]
    curves = curves_of(results)
    prose(f"<h2>{escape(_(experiment.title))}</h2>{markup.sentences(_(experiment.idea))}")
    if curves:
        config = {"displayModeBar": False}
        st.plotly_chart(chart(curves), key=f"chart-{experiment.id}", config=config)
    elif experiment.needs_gpu and status.results and not status.measuring and not results:
        absent = _("No GPU was found, so there is no transfer to time.")
        if not has_torch(visitor.visit()):
            absent = _("Timing a transfer needs PyTorch and a GPU.")
        prose(markup.sentences(absent), "page-unmeasured")
    prose(legend(experiment, curves))
    if said := finding(curves):
        prose(markup.sentences(said), "page-finding")
    for result in results:
        if result.problem:
            title = _("{place}: the measurement stopped early").format(place=result.place.name)
            notice("warning", title, markup.sentences(result.problem))
