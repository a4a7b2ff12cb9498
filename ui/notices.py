"""What a page says about the data in use, and about what was refused."""

from dataclasses import replace
from functools import partial
from typing import Any, cast

import streamlit as st

from core.analysis.edits import with_class_off
from core.base.language import Refusal, Text, _
from core.tables.cleaning.dataset import Dataset
from core.tables.layout.reading import ALL_SHEETS
from core.work.carrying import read_again
from core.work.examples import EXAMPLES
from core.work.study import Study
from core.work.work import Work

from .controls import DECIMAL_MARKS, ENCODINGS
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
        "{used:,} of {rows:,} rows used · {name}",
        name=data_name(session),
        used=len(data.used),
        rows=data.offered,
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
    with st.container(horizontal=True):
        for title, study in _answers(refusal, work.study).items():
            key, answered = f"{title}_{work is session.work}", work._replace(study=study)
            st.button(title, key=key, on_click=session.offer, args=(answered,), type="primary")


def _answers(refusal: Refusal, study: Study) -> dict[str, Study]:
    """What each button would lead to, by its title in Markdown."""

    def read(**changes: Any) -> Study:
        return study.changed(reading=replace(study.settings.reading, **changes))

    answers = {}
    if (name := refusal.small_class) and len(study.labelled.classes) > 2:
        answers[markdown(Text("Switch {name} off", name=name))] = with_class_off(study, name)
    if refusal.question == "decimal":
        answers |= {str(title): read(decimal=mark) for mark, title in DECIMAL_MARKS.items()}
    elif refusal.question == "encoding":
        answers |= {str(title): read(encoding=name) for name, title in ENCODINGS.items()}
    elif "sheets" in refusal.text.values and refusal.question:
        if refusal.question == "sheet":
            answers[_("All sheets together")] = read(sheet=ALL_SHEETS)
        sheets = cast(list[str], refusal.text.values["sheets"])
        answers |= {literal(sheet): read(sheet=sheet) for sheet in sheets}
    elif refusal.question == "test_where":
        answers[_("Train on all rows")] = study.changed(test_where="")
    elif refusal.question == "shrinkage":
        answers[_("Use shrinkage of {amount}", amount=REMEDY)] = study.changed(shrinkage=REMEDY)
        answers[_("Use a Bayesian fit with unknown variance")] = study.changed(
            bayesian=True, unknown_variance=True
        )
    return answers


def show_refused_change(session: Session) -> None:
    """Always takes one place on the page, so that the live plot below it stays mounted."""
    with st.container(key="refused"):
        if not session.refused:
            return
        refusal, work = session.refused
        show_fault(session, refusal, work)
        with st.container(horizontal=True, vertical_alignment="center"):
            if session.untouched:
                st.caption(_("A built-in example is shown instead."), width="content")
            else:
                st.caption(_("Your previous data and settings are unchanged."), width="content")
            if work and refusal.question == "label" and not session.work.example:
                joined = partial(read_again, session.study, work.study.files)
                st.button(_("Add it to the open files"), on_click=session.attempt, args=(joined,))
            if work and refusal.question not in ("decimal", "sheet", "encoding"):
                st.button(
                    _("Go on anyway, and fix it here"), on_click=session.offer, args=(work, False)
                )
            st.button(_("Dismiss"), on_click=session.dismiss)
