"""The record of what was left out or looks unusual, and the downloads."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import streamlit as st

from core import remarks, summaries
from core.language import _, language
from core.tables import export
from core.tables.cleaning.dataset import Dataset, Note
from core.tables.reasons import Reason

from .. import controls
from ..session import Session
from ..text import markdown, show_table

MOST_LISTED = 300


def show_left_out(session: Session, data: Dataset) -> None:
    total = sum(int(np.count_nonzero(codes)) for codes in data.reasons.values())
    st.subheader(_("Cells left out: {count:,}", count=total), anchor=False)
    if total:
        st.caption(_("A row is left out only of the analyses that use the faulty column."))
        with st.container(key="left_out"):
            _show_notes(data, data.notes(data.reasons))

    _offer_choices(session, data)
    if repeated := session.study.dataset.repeated:
        st.caption(
            _("Rows that repeat another's class and features, all kept: {count:,}", count=repeated)
        )


def _offer_choices(session: Session, data: Dataset) -> None:
    """One switch for each kind of doubtful cell that the table has."""
    study, labelled = session.study, data.labelled
    cleaning = study.settings.cleaning

    def count(names: Iterable[str], *reasons: Reason) -> int:
        suspects = (labelled.screened(name).suspect for name in names)
        return sum(int(np.count_nonzero(s == reason)) for s in suspects for reason in reasons)

    body = [name for name in data.features if name in labelled.body]
    slips = count(body, Reason.WILD) + count(data.features, Reason.CODE, Reason.DECLARED)
    wild = count(set(data.features) - set(body), Reason.WILD)
    unusual, hidden = count(data.features, Reason.UNUSUAL), remarks.hidden_rows(data)
    for setting, found, label in (
        ("keep_wild", slips, _("Keep the wild values and codes ({count:,})", count=slips)),
        ("drop_wild", wild, _("Leave out the wild values ({count:,})", count=wild)),
        ("drop_unusual", unusual, _("Leave out values beyond 3σ ({count:,})", count=unusual)),
        ("drop_hidden", hidden, _("Leave out hidden rows ({count:,})", count=hidden)),
    ):

        def toggle(on: bool, setting: str = setting) -> None:
            changes: dict[str, Any] = {setting: on}
            session.propose(cleaning=replace(cleaning, **changes))

        if found or getattr(cleaning, setting):
            controls.bound(st.toggle, label, setting, getattr(cleaning, setting), toggle)
        if setting == "drop_wild" and found:
            key = ("wild", language.get(), study.settings)
            if text := study.remembered(key, lambda: remarks.wild_text(study, study.features)):
                st.caption(markdown(text))
        if setting == "drop_hidden" and (text := remarks.hidden_text(data)):
            st.caption(markdown(text))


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
