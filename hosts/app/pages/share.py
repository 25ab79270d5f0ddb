"""The Share button. Only the browser knows the stage's step, so static/share.js ends the link."""

import streamlit as st

from tensor_tutor.hosts.app.pages.parts import STATIC, prose
from tensor_tutor.tutor.i18n import _
from tensor_tutor.visual import markup

_mount = st.components.v2.component(
    "tensor_tutor_share",
    js=(STATIC / "share.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def offer_link(query: str | None, about: str) -> None:
    """A link to this page with `query` and the step on show. With no query, only `about`."""
    with st.popover(_("Share"), icon=":material/link:"):
        prose(markup.sentences(about), "page-small")
        if query is not None:
            words = {"link": _("Link"), "copy": _("Copy"), "copied": _("Copied")}
            _mount(key="share", data={"query": query, "words": words})
