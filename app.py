"""The web entry point: `streamlit run app.py`."""

import streamlit as st

from lessons.pages.main import main
from lessons.pages.outages import explain_outage
from lessons.server.launch import open_site_for_streamlit
from lessons.server.web import lifespan, middleware, routes

site = open_site_for_streamlit()
app = st.App(
    main,
    routes=routes(site),
    middleware=middleware(site),
    lifespan=lifespan(site),
    on_script_error=explain_outage,
)
