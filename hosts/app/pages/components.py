"""Our Streamlit components, whose scripts are in static/."""

from pathlib import Path

import streamlit as st

STATIC = Path(__file__).with_name("static")


class Component:
    def __init__(self, name: str, *, isolate_styles: bool = True) -> None:
        script = (STATIC / f"{name}.js").read_text(encoding="utf-8")
        self._mount = st.components.v2.component(
            f"tensor_tutor_{name}", js=script, isolate_styles=isolate_styles
        )

    def show(self, data: object, *, key: str) -> None:
        """The script gets `[data]`. Anything but a list makes Streamlit load pandas to test it."""
        self._mount(key=key, data=[data])
