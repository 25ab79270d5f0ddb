"""Put the stage on a Streamlit page."""

import hashlib
from pathlib import Path
from typing import Any

import streamlit as st
from msgspec.json import encode

from tensor_tutor.hosts.app.server.assets import stage_url
from tensor_tutor.tutor.exercises import Counterexample
from tensor_tutor.tutor.i18n import _, current_language
from tensor_tutor.tutor.trace.model import Record, TensorState, Trace
from tensor_tutor.visual.reel import Json, reel_of, still_of
from tensor_tutor.visual.scenes.comparison import comparison, lone_tensor

_SCRIPT = Path(__file__).with_name("stage.js").read_text(encoding="utf-8")


def show_stage(
    trace: Trace,
    *,
    key: str,
    start: int = 0,
    autoplay: bool = True,
    loop: bool = False,
    show_code: bool = True,
    step_in_url: bool = False,
    as_image: bool = False,
) -> None:
    """Play a trace from step `start`; -1 is the last. `step_in_url` keeps `?step=` up to date."""
    identity = _identity(trace)
    start = max(start + len(trace.steps), 0) if start < 0 else start
    wanted = _state(key, "wanted")
    is_ours = isinstance(wanted, list) and len(wanted) == 2 and wanted[0] == identity
    around = wanted[1] if is_ours and isinstance(wanted[1], int) else start
    options = {"start": start, "autoplay": autoplay, "loop": loop, "showCode": show_code}
    options["asImage"] = as_image
    reel = _cached_reel(identity, around, show_code, trace)
    _mount(key, identity, {"reel": reel, "options": options, "stepInUrl": step_in_url})


def show_counterexample(counterexample: Counterexample, *, key: str) -> None:
    """Draw an input with the learner's result beside the expected one."""
    scene = comparison(
        counterexample.inputs,
        counterexample.yours or counterexample.yours_text,
        counterexample.expected or counterexample.expected_text,
        counterexample.storages,
        counterexample.about_input,
    )
    _mount(key, _identity(counterexample), {"still": still_of(scene)})


def pick_cells(tensor: TensorState, *, key: str) -> set[tuple[int, ...]]:
    """Let the learner click cells of a tensor. Returns the indices of those chosen."""
    scene = lone_tensor(tensor)
    sent = _state(key, "chosen")
    sent = sent if isinstance(sent, list) else []
    chosen = [cell.index for cell in scene.cells if list(cell.index) in sent]
    _mount(key, _identity(tensor), {"still": still_of(scene), "chosen": chosen})
    return set(chosen)


@st.cache_resource(max_entries=200, show_spinner=False)
def _cached_reel(identity: str, around: int, with_code: bool, _trace: Trace) -> str:
    """As text, which Streamlit copies where it would encode an object, twice, at every rerun."""
    return encode(reel_of(_trace, around, with_code=with_code)).decode()


def _identity(record: Record) -> str:
    """While this stays the same, a rerun of the page leaves the stage as the learner has it."""
    return hashlib.sha256(encode((current_language(), record))).hexdigest()[:16]


def _state(key: str, name: str) -> Any:
    return (st.session_state.get(key) or {}).get(name)


def _mount(key: str, identity: str, data: Json) -> None:
    unloaded = _("The picture could not be loaded. Reload the page to try again.")
    # Plotly cannot style its nodes inside a shadow root.
    component = st.components.v2.component("tensor_tutor_stage", js=_SCRIPT, isolate_styles=False)
    component(
        key=key,
        data={**data, "identity": identity, "folder": stage_url(), "unloaded": unloaded},
        on_wanted_change=lambda: None,
        on_chosen_change=lambda: None,
    )
