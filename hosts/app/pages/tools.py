"""Shows a page that is one card."""

import streamlit as st

from tensor_tutor.hosts.app.pages.cards import show_card
from tensor_tutor.hosts.app.pages.parts import heading
from tensor_tutor.lessons.pages.tools import Tool


def show_tool(tool: Tool) -> None:
    st.set_page_config(page_title=f"{tool.title} · Tensor Tutor")
    with st.container(key=tool.layout):
        if tool.layout != "wide":
            heading(tool.title, tool.lede)
        show_card(tool.request, key=tool.page, opened=False)
