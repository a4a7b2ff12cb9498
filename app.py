"""BayesLab's entry point: `streamlit run app.py`."""

import streamlit as st

from core.language import Refusal
from ui import shell
from ui.notices import show_fault, show_refused_change
from ui.session import current_session

st.set_page_config(page_title="BayesLab", page_icon=shell.HERE / "icon.svg", layout="wide")
shell.choose_language()
page = shell.navigation()
shell.apply_style()
st.logo(shell.HERE / "logo.svg", size="large")

session = current_session()
session.take_edits()
show_refused_change(session)
try:
    shell.run_page(page)
except Refusal as refusal:
    show_fault(session, refusal, session.work)
