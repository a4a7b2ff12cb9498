"""What a page says about the data in use, and about what was refused."""

from dataclasses import replace
from typing import Any, cast

import streamlit as st

from core.examples import EXAMPLES
from core.language import Refusal, Text, _
from core.tables.dataset import Dataset
from core.tables.reading import ALL_SHEETS
from core.work import Work

from .controls import DECIMAL_MARKS
from .session import Session
from .shell import PAGES
from .text import literal, markdown

REMEDY = 0.1  # the shrinkage offered for a singular class


def data_name(session: Session) -> Text:
    if session.work.example:
        return EXAMPLES[session.work.example].title
    if session.study.settings.drawn:
        return Text("Simulated sample")
    return Text("{text}", text=[file.name for file in session.study.files])


def rows_in_use(session: Session, data: Dataset) -> None:
    text = Text(
        "{name}: {used:,} of {rows:,} rows used",
        name=data_name(session),
        used=len(data.used),
        rows=len(data.table),
    )
    with st.container(key="rows_in_use", horizontal_alignment="right"):
        st.page_link(PAGES / "data.py", label=markdown(text))


def show_refusal(refusal: Refusal) -> None:
    st.error(markdown(refusal.text), icon=":material/error:")


def show_fault(session: Session, refusal: Refusal, work: Work | None) -> None:
    """A refusal, with a button for each answer if it asks a question."""
    show_refusal(refusal)
    if work is None:
        return
    answers: dict[str, dict[str, Any]] = {}
    if refusal.question == "decimal":
        reading = work.study.settings.reading
        answers = {
            str(t): {"reading": replace(reading, decimal=m)} for m, t in DECIMAL_MARKS.items()
        }
    elif refusal.question == "sheet":
        reading, sheets = (
            work.study.settings.reading,
            cast(list[str], refusal.text.values["sheets"]),
        )
        titles = {ALL_SHEETS: _("All sheets together")} | {name: literal(name) for name in sheets}
        answers = {
            title: {"reading": replace(reading, sheet=name)} for name, title in titles.items()
        }
    elif refusal.question == "shrinkage":
        answers = {_("Use shrinkage of {amount}", amount=REMEDY): {"shrinkage": REMEDY}}
        answers[_("Use a Bayesian fit with unknown variance")] = {
            "bayesian": True,
            "unknown_variance": True,
        }
    with st.container(horizontal=True):
        for title, changes in answers.items():
            answered = work._replace(study=work.study.changed(**changes))
            key = f"{title}_{work is session.work}"
            st.button(title, key=key, on_click=session.offer, args=(answered,), type="primary")


def show_refused_change(session: Session) -> None:
    """Always takes one place on the page, so that the live plot below it stays mounted."""
    with st.container(key="refused"):
        if not session.refused:
            return
        refusal, work = session.refused
        show_fault(session, refusal, work)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(_("Your previous data and settings are unchanged."), width="content")
            if work and refusal.question == "label" and not session.work.example:
                joined = Work(session.study.joined(work.study.files))
                st.button(_("Add it to the open files"), on_click=session.offer, args=(joined,))
            if work and refusal.question not in ("decimal", "sheet"):
                st.button(
                    _("Go on anyway, and fix it here"), on_click=session.offer, args=(work, False)
                )
            st.button(_("Dismiss"), on_click=session.dismiss)
