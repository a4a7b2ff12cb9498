"""Naming the codes, such as 99 or 0, that stand for a missing value in a column."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.base.language import _
from core.tables.layout.feature_guess import numeric_columns
from core.tables.titles import column_title
from core.work.typed_lab import split_words

from .. import controls
from ..session import Session


def edit_codes(session: Session) -> None:
    study = session.study
    names = [
        *dict.fromkeys([*study.features, *numeric_columns(study.table, study.label)]),
        study.label,
    ]
    named = study.labelled.missing
    frame = pd.DataFrame(
        {
            "column": [column_title(name) for name in names],
            "codes": [" ".join(named.get(name, ())) for name in names],
        }
    )
    config = {
        "column": st.column_config.TextColumn(_("Column"), disabled=True),
        "codes": st.column_config.TextColumn(_("Codes")),
    }

    def apply(edits: controls.Edits) -> None:
        missing = {name: tuple(codes) for name, codes in named.items()}
        for place, changes in edits.items():
            missing[names[place]] = tuple(split_words(changes["codes"] or ""))
        cleaning = replace(study.settings.cleaning, missing={n: c for n, c in missing.items() if c})
        with session.checking("codes", None):
            changed = study.changed(cleaning=cleaning)
            changed.labelled.usable([name for name in cleaning.missing if name != study.label])
            session.attempt(lambda: changed)

    st.caption(
        _(
            "Codes such as -999 are found for you. Type any others, such as 99 or 0, with spaces "
            "between them. Their cells are left out and listed."
        )
    )
    controls.editor(frame, "codes", apply, column_config=config, width=560)
    controls.show_problem(session, "codes")
