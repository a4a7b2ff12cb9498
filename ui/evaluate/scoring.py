"""Classifying a file of unlabelled rows."""

from itertools import islice

import streamlit as st

from core.classification import Classification, classify
from core.display import number
from core.language import Text, _
from core.scoring import score_file
from core.summaries import Summary
from core.tables import export
from core.tables.formats.file import File

from .. import controls
from ..data.sources import uploader
from ..session import Session
from ..text import markdown, show_table

MOST_LISTED = 100


def show_scoring(session: Session, result: Classification) -> None:
    def take(files: tuple[File, ...]) -> None:
        with session.checking("scoring", None):
            score_file(classify(session.study), files)
            session.work = session.work._replace(unlabelled=files)

    uploader(_("Rows to classify, with the model's features as columns"), "scoring", take)
    controls.show_problem(session, "scoring")
    if not (files := session.work.unlabelled):
        return
    scored = score_file(result, files)
    counts = Text(
        "{files}: {scored:,} of {rows:,} rows are classified. The others stay in place with their "
        "reason.",
        files=scored.table.files,
        scored=int(scored.usable.sum()),
        rows=len(scored.table),
    )
    st.markdown(f"{markdown(counts)} {markdown(scored.columns_used())}")
    if far := int(scored.far.sum()):
        st.warning(
            _(
                "Rows that are far from every class: {count:,}. They get a class, but it means "
                "little. Check their values and units.",
                count=far,
            )
        )
    offers = [
        (_("With classes (Excel)"), "classified.xlsx", lambda: export.as_xlsx(scored.rows())),
        (_("With classes (CSV)"), "classified.csv", lambda: export.as_csv(scored.rows())),
    ]
    controls.downloads(scored.table.files[0], offers[len(scored.table) >= export.EXCEL_ROWS :])
    header, *rows = (
        [cell if isinstance(cell, str) else number(cell) for cell in row]
        for row in islice(scored.rows(), MOST_LISTED + 1)
    )
    show_table(Summary(header, rows, len(header)))
    if len(scored.table) > MOST_LISTED:
        st.caption(_("The first {count} are shown.", count=MOST_LISTED))
