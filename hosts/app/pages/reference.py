"""The reference page: a list of Tensor's names to search, beside one entry and its example."""

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.backends import has_torch, say_how_to_add_torch, waiting_for
from tensor_tutor.hosts.app.pages.panel import last_move, show_panel
from tensor_tutor.hosts.app.pages.parts import heading, notice, page_named, prose
from tensor_tutor.hosts.app.pages.stage import show_stage
from tensor_tutor.hosts.app.pages.workbench import show_console
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons import reference
from tensor_tutor.lessons.activities.report import Backend
from tensor_tutor.lessons.catalog import Code, Lesson
from tensor_tutor.lessons.catalog.api_lessons import teaching_lessons
from tensor_tutor.lessons.links import pack
from tensor_tutor.tutor.i18n import _, paragraph
from tensor_tutor.tutor.reference.entries import (
    ENGINE,
    MEMORY,
    Entry,
    entries,
    lookalikes,
    named,
    search,
)
from tensor_tutor.tutor.reference.ports import CREDIT, PORTS, support
from tensor_tutor.visual import markup

_PANEL = "panel-reference"
_FIRST = "reshape"


def show_reference() -> None:
    st.set_page_config(page_title=_("Reference") + " · Tensor Tutor")
    with st.container(key="reference"):
        _show_live()


@visitor.fragment
def _show_live() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        heading(_("Reference"), _("View or copy? Tensor's methods, each with an example."))
        typed, found = _ask()
    messages = st.container()
    left, right = st.container(key="bench-reference").columns([3, 10])
    with messages:
        entry = _choose(found)
        if not found:
            _say_nothing_found(typed)
    with left:
        show_panel(reference.name_list(found, entry), key=_PANEL)
    with right:
        _show_entry(entry)


def _ask() -> tuple[str, list[Entry]]:
    typed = st.text_input(
        _("Search"),
        key="reference-search",
        type="search",
        live=True,
        placeholder=_("A name, an operator or a word"),
        label_visibility="collapsed",
        width=270,
        on_change=_follow_the_search,
    )
    kinds = {kind: _(label) for kind, (label, _meaning) in MEMORY.items()}
    memory = _filter("memory", _("Any effect"), kinds)
    engine = _filter("engine", _("Any back end"), {key: _(text) for key, text in ENGINE.items()})
    port = _filter("port", _("Any port"), PORTS)
    kept = (
        entry
        for entry in entries().values()
        if memory in (None, entry.memory)
        and engine in (None, entry.engine)
        and (port is None or support(entry.name, port).supported)
    )
    return typed, search(typed, kept)


def _filter(key: str, everything: str, labels: dict[str, str]) -> str | None:
    return st.selectbox(
        everything,
        list(labels),
        index=None,
        format_func=labels.__getitem__,
        key=f"reference-{key}",
        placeholder=everything,
        label_visibility="collapsed",
        width=160,
        on_change=_follow_the_search,
    )


def _follow_the_search() -> None:
    st.session_state["reference:searched"] = True


def _choose(found: list[Entry]) -> Entry:
    """The best match of a new search; or else the name just clicked; or else the address's."""
    state, move = st.session_state, last_move(_PANEL)
    wanted = st.query_params.get("name", _FIRST)
    if state.pop("reference:searched", False) and found:
        # With nothing to narrow the list, its first name is no better than the one on show.
        wanted = found[0].name if len(found) < len(entries()) else wanted
    elif move and move != state.get("reference:move"):
        wanted = move.query.get("name", wanted)
    state["reference:move"] = move
    entry = named(wanted)
    if entry is None:
        unknown = markup.sentences(_("The reference has no such name. Search for it above."))
        notice("wrong", _("The link could not be opened"), unknown)
        return entries()[_FIRST]
    if entry.name != st.query_params.get("name", _FIRST):
        st.query_params["name"] = entry.name
    return entry


def _say_nothing_found(typed: str) -> None:
    text = _("The reference covers `Tensor`'s own names, and not functions such as `torch.cat`.")
    if close := lookalikes(typed):
        text = paragraph([text, _("Similar names: {names}.").format(names=", ".join(close))])
    notice("plain", _("No name matches this search and these filters"), markup.sentences(text))


def _show_entry(entry: Entry) -> None:
    prose(reference.opening(entry), "page-api-opening")
    with st.container(horizontal=True, key="ways-out"):
        st.page_link(
            page_named("playground"),
            label=_("Edit the code"),
            icon=":material/edit:",
            query_params={"code": pack(entry.writing.example)},
        )
        if lesson := _lessons().get(entry.name):
            label = _("Lesson: {title}").format(title=lesson.text.title)
            st.page_link(
                page_named(lesson.id), label=markup.literal(label), icon=":material/school:"
            )
        st.page_link(entry.docs, label=_("PyTorch's docs"), icon=":material/open_in_new:")
    prose(reference.support_table(entry), "page-api-support")
    with st.container():
        _show_example(entry)
    ours = _("For PyTorch and the engine, a tick means that the example works with that dtype.")
    prose(markup.sentences(paragraph([ours, _(CREDIT)])), "page-small")


def _show_example(entry: Entry) -> None:
    source, needs_torch = entry.writing.example, entry.engine == "refused"
    if needs_torch and not has_torch():
        prose(markup.code(source))
        say_how_to_add_torch(_("The built-in engine cannot run this example."))
        return
    backend: Backend = "torch" if needs_torch else "engine"
    with waiting_for(backend):
        trace = current_site().course_trace(source, backend)
    if not trace.steps:
        prose(markup.code(source))
        show_console(trace)
        return
    own = (number for number, step in enumerate(trace.steps) if step.op == entry.name)
    show_stage(trace, key="stage-reference", start=next(own, Code(source, 0).first_step(trace)))


@st.cache_resource(show_spinner=False)
def _lessons() -> dict[str, Lesson]:
    return teaching_lessons(current_site().course)
