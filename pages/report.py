"""Report: the document to hand in, and why a number of one's own differs."""

import streamlit as st

from core.base.language import _
from ui import controls
from ui.notices import rows_in_use
from ui.report.check import show_check
from ui.report.compose import show_report
from ui.shell import begin_page

session = begin_page()

views = {False: _("Write the report"), True: _("Check my number")}
controls.bound(
    st.segmented_control,
    _("View"),
    "checking",
    session.checking_number,
    lambda on: setattr(session, "checking_number", on),
    options=list(views),
    format_func=views.__getitem__,
    required=True,
    label_visibility="collapsed",
)
rows_in_use(session, session.study.dataset)
(show_check if session.checking_number else show_report)(session)
