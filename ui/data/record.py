"""The record of what was left out or looks unusual, and the downloads."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import streamlit as st

from core import summaries
from core.language import _
from core.tables import export
from core.tables.dataset import Dataset, Note
from core.tables.reasons import Reason

from .. import controls
from ..session import Session
from ..text import show_table

MOST_LISTED = 300


def show_left_out(session: Session, data: Dataset) -> None:
    total = sum(int(np.count_nonzero(codes)) for codes in data.reasons.values())
    st.subheader(_("Cells left out: {count:,}", count=total), anchor=False)
    if total:
        st.caption(_("A row is left out only of the analyses that use the faulty column."))
        with st.container(key="left_out"):
            _show_notes(data, data.notes(data.reasons))

    cleaning = session.study.settings.cleaning
    suspects = [data.labelled.screened(name).suspect for name in data.features]
    wild, unusual = (
        sum(int((s == r).sum()) for s in suspects) for r in (Reason.WILD, Reason.UNUSUAL)
    )
    for setting, count, label in (
        ("keep_wild", wild, _("Keep the wild values ({count:,})", count=wild)),
        ("drop_unusual", unusual, _("Leave out values beyond 3σ ({count:,})", count=unusual)),
    ):

        def toggle(on: bool, setting: str = setting) -> None:
            changes: dict[str, Any] = {setting: on}
            session.propose(cleaning=replace(cleaning, **changes))

        if count or getattr(cleaning, setting):
            controls.bound(st.toggle, label, setting, getattr(cleaning, setting), toggle)
    if repeated := session.study.dataset.repeated:
        st.caption(
            _("Rows that repeat another's class and features, all kept: {count:,}", count=repeated)
        )


def show_other_notes(session: Session, data: Dataset) -> None:
    notes = chain(export.corrections(session.study.original, data), data.tidied())
    _show_notes(data, chain(notes, data.notes(data.suspects)))


def _show_notes(data: Dataset, notes: Iterator[Note]) -> None:
    listed = list(islice(notes, MOST_LISTED))
    if not listed:
        st.caption(_("None."))
        return
    show_table(summaries.notes(listed, with_file=len(data.table.origins) > 1))
    if next(notes, None):
        st.caption(
            _("The first {count} are shown. The list of changes has them all.", count=MOST_LISTED)
        )


def offer_downloads(session: Session, data: Dataset) -> None:
    original = session.study.original
    downloads = [
        (_("Cleaned table (Excel)"), "cleaned.xlsx", lambda: export.as_xlsx(export.cleaned(data))),
        (_("Cleaned table (CSV)"), "cleaned.csv", lambda: export.as_csv(export.cleaned(data))),
        (
            _("List of changes (CSV)"),
            "changes.csv",
            lambda: export.as_csv(export.changes(original, data)),
        ),
    ]
    controls.downloads(
        session.study.files[0].name, downloads[len(data.table) >= export.EXCEL_ROWS :]
    )
