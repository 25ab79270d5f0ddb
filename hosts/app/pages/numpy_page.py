"""The page of runnable pairs, for learners who come from NumPy."""

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.backends import choose_backend, usable
from tensor_tutor.hosts.app.pages.editor import Editor
from tensor_tutor.hosts.app.pages.panel import last_move, show_panel
from tensor_tutor.hosts.app.pages.parts import eyebrow, heading, notice, prose
from tensor_tutor.hosts.app.pages.workbench import Places, Workbench
from tensor_tutor.lessons.activities.report import Backend
from tensor_tutor.lessons.examples.numpy_pairs import PAIRS, Pair
from tensor_tutor.tutor.i18n import _
from tensor_tutor.visual import controls, markup


def show_numpy() -> None:
    title = _("NumPy beside PyTorch")
    st.set_page_config(page_title=f"{title} · Tensor Tutor")
    with st.container(key="numpy"):
        heading(title, _("Much that you know carries over. Here is what most often does not."))
        _show_topic()


@visitor.fragment
def _show_topic() -> None:
    move = last_move("panel-numpy")
    wanted = (move.query if move else st.query_params).get("topic", PAIRS[0].id)
    pair = next((pair for pair in PAIRS if pair.id == wanted), PAIRS[0])
    topics = (controls.chip(_(each.title), f"topic={each.id}", on=each is pair) for each in PAIRS)
    show_panel(controls.chips(topics), key="panel-numpy", in_address=True)
    with st.container():
        if pair.id != wanted:
            unknown = markup.sentences(_("This page has no such topic. Choose one above."))
            notice("wrong", _("The link could not be opened"), unknown)
    prose(markup.sentences(_(pair.text)), "page-claim")
    _show_pair(pair)


def _show_pair(pair: Pair) -> None:
    numpy, torch = Editor(pair.place("numpy"), pair.numpy), Editor(pair.place("torch"), pair.torch)
    lines = max(pair.numpy.count("\n"), pair.torch.count("\n")) + 1
    with st.container(key=f"bench-{pair.id}"):
        left, right = st.columns(2)
        picture = st.container()
    with left:
        with st.container(key="side-numpy", horizontal=True, vertical_alignment="center"):
            prose(eyebrow("NumPy"))
        _show_side(Workbench(numpy, Places(left, None)), pair.numpy, "auto", lines)
    with right:
        with st.container(key="side-torch", horizontal=True, vertical_alignment="center"):
            prose(eyebrow("PyTorch"))
            chosen = choose_backend("backend-numpy", lambda: torch.press("rerun"))
        bench = Workbench(torch, Places(right, picture))
        with bench.messages:
            backend = usable(chosen)
        _show_side(bench, pair.torch, backend, lines)


def _show_side(bench: Workbench, original: str, backend: Backend, lines: int) -> None:
    bench.follow(bench.editor.take_press(), original, backend)
    bench.show({"run": _("Run"), "reset": _("Reset")}, lines=lines)
