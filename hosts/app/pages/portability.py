"""The playground's switch for the portability check, and what the check found."""

import streamlit as st

from tensor_tutor.hosts.app.pages.parts import notice, prose
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.reference.portability import check_portability
from tensor_tutor.tutor.reference.ports import PORTS
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup


def choose_target() -> str | None:
    label = PORTS.get(st.session_state.get("target") or "", _("Ports"))
    with st.popover(label, icon=":material/fact_check:"):
        names = {"": _("Off"), **PORTS}
        title = _("Check each run against a port of PyTorch")
        chosen = st.radio(title, list(names), format_func=names.__getitem__, key="target")
    return chosen or None


def show_portability(trace: Trace, target: str) -> None:
    found = check_portability(trace, target)
    line = _("Line {line}")
    remarks = (f"{line.format(line=each.line)} · {each.text}" for each in found.remarks)
    html = "".join(map(markup.sentences, remarks))
    notice("warning" if found.problems else "plain", found.headline, html)
    prose("".join(map(markup.sentences, found.small_print)), "page-small")
