"""A row of numbered buttons, for pages that show one item of a list at a time."""

from collections.abc import Mapping, Sequence

import streamlit as st

from tensor_tutor.tutor.i18n import _


def current_item(name: str, ids: Sequence[str], done: Mapping[str, bool]) -> str:
    """The one in the address, under `name`, or else the first that is not done."""
    if st.query_params.get(name) not in ids:
        st.query_params[name] = next((id for id in ids if id not in done), ids[0])
    return st.query_params[name]


def show_pager(name: str, ids: Sequence[str], done: Mapping[str, bool]) -> None:
    """`done` says of each finished item whether it went well."""
    marks = {None: "", True: " ✓", False: " ✕"}
    with st.container(key="pager", horizontal=True, gap="xsmall"):
        for number, id in enumerate(ids, start=1):
            outcome = {None: "open", True: "right", False: "wrong"}[done.get(id)]
            st.button(
                f"{number}{marks[done.get(id)]}",
                key=f"pager-{outcome}-{id}",
                type="primary" if id == st.query_params[name] else "secondary",
                on_click=st.query_params.update,
                args=({name: id},),
            )


def offer_next(name: str, ids: Sequence[str], done: Mapping[str, bool], *, primary: bool) -> None:
    """A button to the next item that is not done, going round to the start."""
    place = ids.index(st.query_params[name])
    waiting = [id for id in (*ids[place + 1 :], *ids[:place]) if id not in done]
    if waiting:
        st.button(
            _("Next one"),
            key=f"next-{name}",
            type="primary" if primary else "secondary",
            on_click=st.query_params.update,
            args=({name: waiting[0]},),
        )
