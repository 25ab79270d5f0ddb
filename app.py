"""The web entry point: `streamlit run app.py`."""

import streamlit as st

from tensor_tutor.hosts.app.launch import open_site_for_streamlit
from tensor_tutor.hosts.app.pages.main import main
from tensor_tutor.hosts.app.pages.outages import explain_outage
from tensor_tutor.hosts.app.web import lifespan, middleware, routes

site = open_site_for_streamlit()
app = st.App(
    main,
    routes=routes(site),
    middleware=middleware(site),
    lifespan=lifespan(site),
    on_script_error=explain_outage,
)
