"""Teach: a different sample for every student, and the whole class marked."""

from functools import partial

import streamlit as st

from core.base.language import _
from core.tables.titles import own_names
from ui import controls
from ui.shell import begin_page
from ui.teach.marking import show_marking
from ui.teach.setting import show_setting
from ui.teach.state import current_teaching, keep_notes

session, teaching = begin_page(), current_teaching()
own_names.set(True)  # students must find these names in their files
with st.container(key="unseen_notes"):
    keep_notes(teaching)

views = {False: _("Set a lab"), True: _("Mark it")}
controls.bound(
    st.segmented_control,
    _("View"),
    "teach_view",
    teaching.is_marking,
    partial(setattr, teaching, "is_marking"),
    options=list(views),
    format_func=views.__getitem__,
    required=True,
    label_visibility="collapsed",
)
(show_marking if teaching.is_marking else show_setting)(session, teaching)
