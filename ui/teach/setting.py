"""Setting a lab: the data, the roster, the questions, and then one download."""

from contextlib import suppress
from functools import partial

import streamlit as st

from core.analysis.check_number.questions import Question
from core.base.language import Refusal, Text, _
from core.report.contents import PRESETS
from core.teach.files import as_zip, lab_files
from core.teach.presets import QUESTIONS
from core.teach.setting import asked_about, assign, common_answers, refitted

from .. import controls
from ..notices import show_refusal
from ..questions import ask
from ..session import Session
from ..text import markdown
from .sources import choose_data, choose_roster
from .state import Teaching


def show_setting(session: Session, teaching: Teaching) -> None:
    st.subheader(_("1. The data and the model"), anchor=False)
    choose_data(session, teaching)
    st.subheader(_("2. The students"), anchor=False)
    choose_roster(session, teaching)
    st.subheader(_("3. The questions"), anchor=False)
    try:
        _choose_questions(session, teaching)
        _hand_out(session, teaching)
    except Refusal as refusal:
        show_refusal(refusal)


def _use_preset(session: Session, teaching: Teaching, name: str) -> None:
    with session.checking("preset", name):
        if not teaching.plan.simulation:
            session.attempt(lambda: PRESETS[name](session.study))
        teaching.change(questions=QUESTIONS[name](asked_about(session.study, teaching.plan)))


def _choose_questions(session: Session, teaching: Teaching) -> None:
    study = asked_about(session.study, teaching.plan)
    chosen = [question for question in teaching.plan.questions if isinstance(question, Question)]
    for place, question in enumerate(chosen):
        with suppress(Refusal):  # setting the lab reports it
            chosen[place] = refitted(study, question)
    with st.container(horizontal=True):
        for name, label in (("survey", _("The survey lab's")), ("iris", _("The Iris lab's"))):
            st.button(label, on_click=_use_preset, args=(session, teaching, name))
    controls.show_problem(session, "preset")
    with st.container(key="questions", gap=None):
        for place, question in enumerate(chosen):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{place + 1}. {question.title}")
                rest = partial(teaching.change, questions=chosen[:place] + chosen[place + 1 :])
                st.button(_("Remove"), f"remove {place} {question}", on_click=rest, type="tertiary")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        new = ask(session, study, bool(teaching.plan.test_rows))
        add = partial(teaching.change, questions=[*chosen, new])
        st.button(_("Add this question"), on_click=add, disabled=new in chosen)


def _hand_out(session: Session, teaching: Teaching) -> None:
    st.subheader(_("4. The files"), anchor=False)
    study, plan = session.study, teaching.plan
    if not (teaching.students and plan.questions):
        st.caption(_("Give a roster and at least one question first."))
        return
    inputs = (study.files, study.test_files, study.settings, teaching.students, plan)
    if not teaching.made or teaching.made[0] != inputs:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.bound(
                st.text_input,
                _("Title"),
                "lab_title",
                plan.title,
                lambda title: teaching.change(title=title),
                width=360,
            )
            if not st.button(_("Set the lab"), type="primary"):
                return
        teaching.make_room(key := assign(study, teaching.students, plan), teaching.sheets)
        teaching.made = inputs, key
        if not teaching.sheets:  # marking that is under way keeps its own key
            teaching.open_key(key)
        st.rerun()
    key = teaching.made[1]
    for remark in common_answers(key):
        st.warning(markdown(remark))
    controls.download(
        _("The lab, as one ZIP file"), "lab.zip", lambda: as_zip(lab_files(key, plan.test_labels))
    )
    st.caption(
        markdown(
            Text(
                "Hand out its students folder, and keep its lecturer folder: this page keeps no "
                "copy. For a late student, set the lab again with the seed {seed}.",
                seed=plan.seed,
            )
        )
    )
