"""BayesLab's entry point: `streamlit run app.py`.

Streamlit imports this file once to find the server, and then runs it for every change on a page.
"""

import streamlit as st
from starlette.middleware import Middleware

from ui.server import Front
from ui.upkeep import lifespan

if __name__ == "__main__":
    from ui.main import show_app

    show_app()
else:
    app = st.App(__file__, middleware=[Middleware(Front)], lifespan=lifespan)
