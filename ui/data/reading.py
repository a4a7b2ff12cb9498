"""What was understood of the files, and the controls that override it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.display import column_title
from core.language import _
from core.settings import Settings
from core.summaries import origin_text
from core.tables.reading import ALL_SHEETS

from .. import controls
from ..model_controls import feature_selects
from ..session import Session, fault
from ..text import markdown

MOST_LISTED_FILES = 4


def choose_columns(session: Session) -> None:
    study = session.study
    controls.select(
        _("Class column"),
        "label",
        None if fault(study, lambda study: study.label) else study.label,
        {name: column_title(name) for name in study.table.columns},
        lambda name: session.propose(
            label=name,
            cleaning=replace(study.settings.cleaning, renames={}),
            features=() if name in study.settings.features else study.settings.features,
        ),
    )
    if not fault(study, lambda study: study.features):
        with st.container(horizontal=True):
            feature_selects(session)
    origins = study.table.origins
    lines = [markdown(origin_text(origin)) for origin in origins[:MOST_LISTED_FILES]]
    st.caption("  \n".join(lines + ["…"] * (len(origins) > MOST_LISTED_FILES)))


def override_reading(session: Session) -> None:
    reading = session.study.settings.reading

    def read_again(**changes: Any) -> None:
        # Other rows and columns: choices that name them no longer apply.
        fresh = Settings(reading=replace(reading, **changes))
        names = ("reading", "corrections", "label", "cleaning", "features")
        session.propose(**{name: getattr(fresh, name) for name in names})

    automatic = _("Automatic")
    if len(sheets := session.study.table.sheets) > 1:
        controls.select(
            _("Sheet"),
            "sheet",
            reading.sheet or "",
            {
                "": automatic,
                **{name: name for name in sheets},
                ALL_SHEETS: _("All sheets together"),
            },
            lambda name: read_again(sheet=name or None),
        )
    controls.bound(
        st.number_input,
        _("Header row (0 for none)"),
        "header_row",
        reading.header_row,
        lambda row: read_again(header_row=row),
        min_value=0,
        step=1,
        placeholder=automatic,
        value=None,
    )
    marks: dict[Any, str] = {
        "": automatic,
        **{k: str(t) for k, t in controls.DECIMAL_MARKS.items()},
    }
    controls.select(
        _("Decimal mark"),
        "decimal",
        reading.decimal or "",
        marks,
        lambda mark: session.propose(reading=replace(reading, decimal=mark or None)),
    )
