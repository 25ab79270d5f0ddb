"""The switches for a back end and a device."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.parts import notice, prose
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.report import Backend
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.runner.messages import INSTALL_TORCH
from tensor_tutor.tutor.runner.turns import on_behalf_of
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup

BACKENDS: dict[Backend, str] = {"auto": N_("Auto"), "engine": N_("Engine"), "torch": "PyTorch"}


def has_torch() -> bool:
    return "torch" in current_site().runner.backends


def choose_backend(key: str, on_change: Callable[[], None], first: Backend = "auto") -> Backend:
    """PyTorch is offered even where it is absent: `usable` then says how to add it."""
    st.session_state.setdefault(key, first)
    chosen = st.segmented_control(
        _("Back end"),
        list(BACKENDS),
        format_func={name: _(label) for name, label in BACKENDS.items()}.__getitem__,
        key=key,
        required=True,
        label_visibility="collapsed",
        on_change=on_change,
    )
    return chosen or "auto"


def usable(backend: Backend) -> Backend:
    """The back end that was chosen; or the engine, having said that PyTorch is absent."""
    if backend != "torch" or has_torch():
        return backend
    say_how_to_add_torch(_("Until then, code runs on the built-in engine."))
    return "auto"


@contextmanager
def waiting_for(backend: Backend) -> Iterator[None]:
    """Queue the runs inside as the visitor's, and show what they are waiting for."""
    slot = st.empty()

    def show_place(place: int) -> None:
        if not place:
            slot.empty()
            return
        text = _("Your run is number {place} in the queue.").format(place=place)
        with slot:
            notice("plain", _("The server is busy"), markup.sentences(text))

    loading = _("Running on PyTorch, which takes a moment to load the first time…")
    spinner = st.spinner(loading) if backend == "torch" else nullcontext()
    with spinner, on_behalf_of(visitor.learner(), show_place):
        yield


def say_how_to_add_torch(meanwhile: str) -> None:
    how = _("To add it, run this where Tensor Tutor is installed, and then start it again:")
    html = markup.sentences(how) + markup.code(INSTALL_TORCH) + markup.sentences(meanwhile)
    notice("plain", _("PyTorch is not installed"), html)


def choose_device(backend: Backend, key: str) -> str:
    """A change runs nothing by itself: a GPU is not confined, so it waits for Run."""
    if backend != "torch" or not has_torch():
        return "cpu"
    site = current_site()
    with st.spinner(_("Looking for devices…")):
        devices = site.runner.devices()
    if len(devices) > 1:
        about = _("Code on a GPU is not confined. Press Run to use the device that you choose.")
    elif site.token is None:
        about = _("Code on a GPU is not confined. To list GPUs, start Tensor Tutor with `--trust`.")
    else:
        about = _("PyTorch finds no GPU on this computer.")
    with st.popover(st.session_state.get(key) or "cpu", icon=":material/memory:"):
        chosen = st.radio(_("Device"), devices, key=key)
        prose(markup.sentences(about), "page-small")
    return chosen


def where_it_ran(trace: Trace) -> str:
    if trace.simulated:
        return _("Ran on the built-in engine, with a simulated GPU")
    return _("Ran on PyTorch") if trace.backend == "torch" else _("Ran on the built-in engine")
