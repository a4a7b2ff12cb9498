"""Setting some of the table's own rows aside for testing."""

from typing import Any

import streamlit as st

from core.analysis.classification import classify
from core.base.language import _
from core.tables.cleaning.split import COMPARISONS, Condition, Share
from core.tables.titles import column_title
from core.topics import remarks

from .. import controls
from ..session import Session
from ..text import markdown
from .classes import show_test_error

USUAL_PERCENT = 30.0


def choose_test_rows(session: Session) -> None:
    by_condition, by_share = st.columns([1.5, 1], gap="large")
    with by_condition:
        _ask_condition(session)
    with by_share:
        _ask_share(session)
    controls.show_problem(session, "split")
    if text := remarks.split_text(session.study):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(markdown(text), width="content")
            st.button(_("Train on all rows"), on_click=_set_aside, args=(session,))
        if not session.study.test_files:
            show_test_error(session.study)


def _set_aside(session: Session, **changes: Any) -> None:
    """A test file makes way. Undo brings it back."""
    study = session.study.tested_on(()) if changes else session.study
    with session.checking("split", None):
        study = study.changed(**({"test_where": "", "test_share": None} | changes))
        classify(study)
        session.attempt(lambda: study)


def _ask_condition(session: Session) -> None:
    split, names, state = session.study.split, list(session.study.table.columns), st.session_state
    now = split if isinstance(split, Condition) else Condition(names[0], "=", "")
    keys = [f"where_{part}_{now}" for part in Condition._fields[:3]]

    def take() -> None:
        _set_aside(session, test_where="".join(state[key] for key in keys))

    with st.form("where", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        signs = list(COMPARISONS)
        st.selectbox(_("Test where"), names, names.index(now.column), column_title, key=keys[0])
        st.selectbox(_("Comparison"), signs, signs.index(now.sign), key=keys[1], width=100)
        st.text_input(_("Value"), now.value, key=keys[2], width=130)
        st.form_submit_button(_("Set these aside"), on_click=take)


def _ask_share(session: Session) -> None:
    split, seed, state = session.study.split, session.study.settings.seed, st.session_state
    percent = 100 * split.share if isinstance(split, Share) else USUAL_PERCENT
    keys = f"share_{percent}", f"share_seed_{seed}"

    def take() -> None:
        _set_aside(session, test_share=state[keys[0]] / 100, seed=state[keys[1]])

    with st.form("share", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(_("Or % of each class"), value=percent, step=5.0, format="%g", key=keys[0])
        st.number_input(_("Seed"), 0, value=min(seed, 2**53 - 1), key=keys[1], width=90)
        st.form_submit_button(_("Draw them"), on_click=take)
