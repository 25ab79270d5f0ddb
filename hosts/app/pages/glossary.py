"""Shows the glossary."""

import streamlit as st

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.pages import glossary


def show_glossary() -> None:
    course = current_site().course
    st.set_page_config(page_title=f"{glossary.link(course).label} · Tensor Tutor")
    for html in glossary.parts(course, lambda lesson: under_prefix(f"/{lesson}")):
        st.html(html)
