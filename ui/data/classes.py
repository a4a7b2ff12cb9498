"""Renaming, merging and switching off classes; and the separate test file."""

from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.classification import classify
from core.base.language import Text, _
from core.tables.cleaning.holdout import unmatched_labels
from core.tables.formats.file import File
from core.tables.titles import class_title
from core.tables.vocabulary import visible
from core.topics.data import separate_rows
from core.topics.rates import tested_error
from core.work.carrying import with_renames
from core.work.study import Study

from .. import controls
from ..blocks import show
from ..notices import show_refusal
from ..session import Refused, Session, fault
from ..text import markdown
from .record import MOST_LISTED
from .sources import uploader

LEFT_OUT = ""


def edit_classes(session: Session) -> None:
    cleaning, read = session.study.settings.cleaning, session.study.labelled.labels
    found = {**read.found, **read.gaps}
    labels = sorted(found, key=found.__getitem__, reverse=True)[:MOST_LISTED]
    usual = {label: None if label in read.gaps else label for label in found}
    names = [cleaning.renames.get(label, usual[label]) for label in labels]
    frame = pd.DataFrame(
        {
            "use": [name is not None for name in names],
            "label": labels,
            "rows": [found[label] for label in labels],
            "name": [name or label for name, label in zip(names, labels, strict=True)],
        }
    )
    config = {
        "use": st.column_config.CheckboxColumn(_("Use")),
        "label": st.column_config.TextColumn(_("Label in the file"), disabled=True),
        "rows": st.column_config.NumberColumn(_("Rows"), disabled=True),
        "name": st.column_config.TextColumn(_("Class")),
    }

    def apply(edits: controls.Edits) -> None:
        renames = dict(cleaning.renames)
        for place, changes in edits.items():
            name = visible(str(changes.get("name") or "")) or labels[place]
            renames[labels[place]] = name if changes.get("use", True) else None
        kept = {label: name for label, name in renames.items() if name != usual.get(label, label)}
        session.attempt(lambda: with_renames(session.study, kept))

    st.caption(_("Type a new name to rename a class, or give two labels one name to merge them."))
    controls.editor(frame, "classes", apply, column_config=config, width=560)


def choose_test_file(session: Session) -> None:
    study = session.study
    uploader(_("Labelled rows to test on, with the same columns"), "test", partial(_open, session))
    if not study.test_files:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        files = Text("Test file: {files}", files=[file.name for file in study.test_files])
        st.markdown(markdown(files), width="content")
        st.button(_("Remove"), on_click=_open, args=(session, ()))
    refusal = fault(study, lambda study: study.test)
    if refusal is None or refusal.question == "test_classes":
        _match_labels(session)
    if refusal and refusal.question != "test_classes":
        show_refusal(refusal)
    elif not refusal:
        show_test_error(study)
        show(separate_rows(study, MOST_LISTED), "test")


def show_test_error(study: Study) -> None:
    if not fault(study) and (text := tested_error(classify(study))):
        st.markdown(f"**{text}**")


def _open(session: Session, files: tuple[File, ...]) -> None:
    study = session.study.tested_on(files)
    refusal = fault(study, lambda study: study.test)
    if refusal and refusal.question != "test_classes":
        session.refused = Refused(refusal, None)
    else:
        session.attempt(lambda: study)


def _match_labels(session: Session) -> None:
    study = session.study
    meanings = study.settings.test_classes
    titles = {
        name: class_title(name)
        for name in (*study.dataset.classes, *study.settings.cleaning.switched_off)
    }

    titles[LEFT_OUT] = _("None: leave its rows out")

    def choose(label: str, name: str) -> None:
        session.change(test_classes={**meanings, label: name or None})

    with st.container(horizontal=True):
        for place, label in enumerate(unmatched_labels(study.test_table, study.dataset)):
            question = markdown(Text("Which class is the test file's {label}?", label=label))
            key = f"meaning{place}"
            chosen = meanings[label] or LEFT_OUT if label in meanings else None
            controls.select(question, key, chosen, titles, partial(choose, label), width=280)
