"""Puts `tensor_tutor.visual.controls` on a page. static/panel.js is its other half."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from tensor_tutor.hosts.app.pages.parts import STATIC

_mount = st.components.v2.component(
    "tensor_tutor_panel",
    js=(STATIC / "panel.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


@dataclass(frozen=True)
class Move:
    """The last use of a control. It comes from the browser, so it is checked like any link."""

    query: dict[str, str]
    dragged: bool
    turn: int


def last_move(key: str) -> Move | None:
    """None until a control has been used on this visit to the page."""
    move: Any = (st.session_state.get(key) or {}).get("move")
    match move:
        case {"link": str(link), "dragged": bool(dragged), "turn": int(turn)}:
            return Move(dict(parse_qsl(link)), dragged, turn)
    return None


def show_panel(html: str, *, key: str, in_address: bool = False) -> None:
    """With `in_address`, the address bar follows the controls."""
    move = last_move(key)
    data = {"html": html, "turn": move.turn if move else 0, "inAddress": in_address}
    _mount(key=key, data=data, on_move_change=lambda: None)
