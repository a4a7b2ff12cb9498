"""What was understood of the files, and the controls that override it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from core.base.language import Text, _
from core.tables.formats.decoding import UNICODE
from core.tables.layout.reading import ALL_SHEETS
from core.tables.layout.table import Table
from core.tables.titles import column_title
from core.topics import remarks
from core.work import carrying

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
    said = [remarks.origin_text(origin) for origin in study.table.origins[:MOST_LISTED_FILES]]
    if len(study.table.origins) > MOST_LISTED_FILES:
        said.append(Text("{text}", text="…"))
    if not fault(study, lambda study: study.features):
        with st.container(horizontal=True):
            feature_selects(session)
        if study.runner_up:
            said.append(remarks.class_column_text(study))
    if not fault(study, lambda study: study.labelled):
        said += filter(None, [remarks.split_text(study)])
    if not fault(study, lambda study: study.features) and len(study.features) > 2:
        said.append(Text("Features: {names}", names=[*map(column_title, study.features)]))
    st.caption("  \n".join(map(markdown, said)))
    for remark in remarks.file_remarks(study.table):
        st.warning(markdown(remark))


def override_reading(session: Session) -> None:
    study, reading = session.study, session.study.settings.reading

    def read_again(**changes: Any) -> None:
        session.attempt(lambda: carrying.read_again(study, **changes))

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
        lambda mark: read_again(decimal=mark or None),
    )
    layouts: dict[Any, str] = {
        "": automatic,
        "rows": _("One sample a row"),
        "columns": _("One sample a column"),
        "blocks": _("A block of columns for each class"),
    }
    controls.select(
        _("Layout"),
        "layout",
        reading.layout or "",
        layouts,
        lambda kind: read_again(layout=kind or None),
    )
    _choose_encoding(study.table, lambda name: read_again(encoding=name))


def _choose_encoding(table: Table, choose: Callable[[str], None]) -> None:
    """Unicode is known for sure, so it is shown but cannot be changed."""
    found = [origin.encoding for origin in table.origins if origin.encoding]
    if not found:
        return
    shown = max(found, key=lambda name: name not in UNICODE)
    titles = {shown: "UTF-8" if shown == "ascii" else shown.upper()} | {
        name: str(t) for name, t in controls.ENCODINGS.items()
    }
    controls.select(_("Encoding"), "encoding", shown, titles, choose, disabled=shown in UNICODE)
