"""Giving a prior as an interval that one is 95% sure of."""

import streamlit as st

from core.analysis.estimation import with_interval
from core.base.language import Refusal, _
from core.tables.titles import class_title

from . import controls
from .session import Session


def ask_interval(session: Session, feature: str) -> None:
    def apply() -> None:
        name, low, high = (st.session_state[f"interval_{key}"] for key in ("class", "low", "high"))
        with session.checking("interval", None):
            if low is None or high is None:
                raise Refusal("Give two numbers, the smaller first.")
            session.change(
                beliefs=with_interval(session.study, feature, name, low, high).settings.beliefs
            )

    with st.form("interval", border=False, width=380):
        classes = session.study.labelled.classes
        st.selectbox(
            _("I am 95% sure that the mean of"),
            classes,
            format_func=class_title,
            key="interval_class",
        )
        with st.container(horizontal=True):
            st.number_input(_("lies between"), value=None, format="%g", key="interval_low")
            st.number_input(_("and"), value=None, format="%g", key="interval_high")
        controls.show_problem(session, "interval")
        st.form_submit_button(_("Apply"), on_click=apply, type="primary")
