"""The table, with doubtful cells marked, in which cells are corrected and rows left out."""

import numpy as np
import pandas as pd
import streamlit as st

from core.analysis.edits import with_rows
from core.base.arrays import Integers, in_any
from core.base.language import _
from core.tables.cleaning.dataset import Dataset
from core.tables.reasons import Reason
from core.tables.titles import column_title

from .. import controls
from ..session import Session

LEFT_OUT, UNUSUAL = "✖ ", "⚠ "
PAGE_ROWS = 1000
WIDE_PAGE_ROWS = 50
WIDE_FROM = 30  # columns


def edit_table(session: Session, data: Dataset | None) -> None:
    """`data` covers every measurement; it is None while the class column is unknown."""
    study = session.study
    table, corrections = study.table, study.settings.corrections
    rows, start = _choose_rows(session, data)
    names = list(table.columns)
    cells = {name: table.columns[name].cells.take(rows).all_text() for name in names}
    remarks: list[list[str]] = [[] for _row in rows]
    for mark, reasons in ((LEFT_OUT, data.reasons), (UNUSUAL, data.suspects)) if data else ():
        for name, codes in reasons.items():
            for place in np.flatnonzero(codes[rows]):
                remarks[place].append(str(Reason(codes[rows[place]]).text))
                if name in cells:
                    cells[name][place] = mark + cells[name][place]
    for place in np.flatnonzero(table.hidden[rows]):
        remarks[place].append(str(Reason.HIDDEN.text))
    for place in np.flatnonzero(data.labelled.tested[rows]) if data else ():
        remarks[place].append(_("test row"))
    places = {row: place for place, row in enumerate(rows.tolist())}
    for row, name in corrections:
        if row in places:
            before = study.original.columns[name].cells.text(row)
            remarks[places[row]].append(_("corrected; the file has “{value}”", value=before))

    # Columns are keyed by position, so that no header can collide with the added ones.
    frame = pd.DataFrame(
        {
            "row": table.rows[rows],
            "use": study.rows_in_use[rows] if data else False,
            **{str(position): cells[name] for position, name in enumerate(names)},
            "remark": ["; ".join(dict.fromkeys(remark)) for remark in remarks],
        }
    )
    config = {
        "row": st.column_config.NumberColumn(_("Row"), disabled=True, pinned=True),
        "use": st.column_config.CheckboxColumn(_("Use"), disabled=data is None, pinned=True),
        **{str(j): st.column_config.TextColumn(column_title(n)) for j, n in enumerate(names)},
        "remark": st.column_config.TextColumn(_("Reason"), disabled=True),
    }

    def apply(edits: controls.Edits) -> None:
        corrected, wanted = dict(corrections), {}
        for place, changes in edits.items():
            row = int(rows[place])
            for key, value in changes.items():
                if key == "use":
                    wanted[row] = bool(value)
                    continue
                name, text = names[int(key)], str(value or "")
                for mark in (LEFT_OUT, UNUSUAL):
                    text = text.removeprefix(mark.strip()).lstrip()
                corrected[row, name] = text
                if text == study.original.columns[name].cells.text(row):
                    del corrected[row, name]
        session.attempt(lambda: with_rows(study.changed(corrections=corrected), wanted))

    key = f"table{hash((study.files, start))}"  # another file or page starts at its top
    controls.editor(frame, key, apply, column_config=config, height=320, row_height=28)
    st.caption(
        _(
            "✖ left out · ⚠ unusual, but kept. Double-click a cell to correct it; untick a row to "
            "leave it out."
        )
    )


def _choose_rows(session: Session, data: Dataset | None) -> tuple[Integers, int]:
    """One page of the table, as indices, and where it starts."""
    table = session.study.table
    rows = np.arange(len(table))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(_("The table"), anchor=False)
        if data and st.toggle(_("Marked rows only"), key="marked_only", persist_state="session"):
            marked = in_any([*data.reasons.values(), *data.suspects.values()])
            marked[[row for row, _name in session.study.settings.corrections]] = True
            rows = rows[marked]
        size = PAGE_ROWS if len(table.columns) < WIDE_FROM else WIDE_PAGE_ROWS
        start = 0
        if len(rows) > size:
            start = st.selectbox(
                _("Rows"),
                range(0, len(rows), size),
                format_func=lambda first: f"{first + 1:,} – {min(first + size, len(rows)):,}",
                label_visibility="collapsed",
                width=190,
            )
    return rows[start : start + size], start
