"""The record of what was left out or looks unusual, and the downloads."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import streamlit as st

from core.base.language import _, language
from core.tables import export
from core.tables.cleaning.dataset import Dataset, Note
from core.tables.reasons import Reason
from core.topics import remarks
from core.topics.blocks import Paragraph
from core.topics.data import left_out, listed
from core.work.settings import Stage

from .. import controls
from ..blocks import show
from ..session import Session
from ..text import markdown

MOST_LISTED = 300


def show_left_out(session: Session, data: Dataset) -> None:
    with st.container(key="left_out"):
        show(left_out(data, MOST_LISTED), "left_out")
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

    def offer(setting: str, found: int, label: str) -> None:
        def toggle(on: bool) -> None:
            changes: dict[str, Any] = {setting: on}
            session.propose(cleaning=replace(cleaning, **changes))

        if found or getattr(cleaning, setting):
            controls.bound(st.toggle, label, setting, getattr(cleaning, setting), toggle)

    body = [name for name in data.features if name in labelled.body]
    slips = count(body, Reason.WILD) + count(data.features, Reason.CODE, Reason.DECLARED)
    offer("keep_wild", slips, _("Keep the wild values and codes ({count:,})", count=slips))

    wild = count(set(data.features) - set(body), Reason.WILD)
    offer("drop_wild", wild, _("Leave out the wild values ({count:,})", count=wild))
    wild_text = partial(remarks.wild_text, study, study.features)
    if wild and (text := study.remembered(("wild", language.get()), Stage.DECISION, wild_text)):
        st.caption(markdown(text))

    unusual = count(data.features, Reason.UNUSUAL)
    offer("drop_unusual", unusual, _("Leave out values beyond 3σ ({count:,})", count=unusual))

    hidden = remarks.hidden_rows(data)
    offer("drop_hidden", hidden, _("Leave out hidden rows ({count:,})", count=hidden))
    if text := remarks.hidden_text(data):
        st.caption(markdown(text))


def show_other_notes(session: Session, data: Dataset) -> None:
    def notes() -> Iterator[Note]:
        corrected = export.corrections(session.study.original, data)
        return chain(corrected, data.tidied(), data.notes(data.suspects))

    show([*listed("", data, notes, MOST_LISTED)] or [Paragraph(_("None."), "note")], "notes")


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
    controls.downloads(data.table, downloads)
