"""The buttons that take a lesson or a program to the projector, or into a file."""

from urllib.parse import urlencode

import streamlit as st

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.lessons.links import LinkError, pack
from tensor_tutor.tutor.i18n import _, current_language


def offer_presenting(
    *, lesson: str = "", source: str = "", title: str = "", backend: str = "auto"
) -> None:
    """Give a lesson's id, or a program's source."""
    too_long = None
    query = {"lesson": lesson, "title": title, "lang": current_language()}
    query["backend"] = "" if backend == "auto" else backend
    try:
        query["code"] = "" if lesson else pack(source)
    except LinkError:
        too_long = _("This program is too long for a link. Use `tensor-tutor present FILE`.")
    address = urlencode({name: value for name, value in query.items() if value})
    buttons = (
        (_("Present"), "/present", ":material/co_present:"),
        (_("Export"), "/present/export", ":material/download:"),
    )
    with st.container(horizontal=True, width="content"):
        for label, path, icon in buttons:
            st.link_button(
                label,
                under_prefix(f"{path}?{address}"),
                icon=icon,
                help=too_long,
                disabled=bool(too_long),
            )
