"""Classifying a file of unlabelled rows."""

from itertools import islice
from pathlib import PurePath

import streamlit as st

from core.analysis.classification import Classification, classify
from core.analysis.edits import points_of
from core.analysis.portable import is_portable, portable
from core.analysis.scored_file import score_file
from core.base.language import Text, _
from core.report.model_function import as_function
from core.tables import export
from core.tables.formats.file import File
from core.topics.blocks import Table
from core.topics.data import plain_summary
lazy from core.report.model_workbook import as_workbook

from .. import controls
from ..blocks import show
from ..data.sources import uploader
from ..session import Session
from ..text import markdown

MOST_LISTED = 100


def show_scoring(session: Session, result: Classification) -> None:
    def take(files: tuple[File, ...]) -> None:
        with session.checking("scoring", None):
            score_file(classify(session.study), files)
            session.step(session.work._replace(unlabelled=files))

    _offer_model(result)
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
    controls.downloads(scored.table, offers)
    show([Table("", plain_summary(islice(scored.rows(), MOST_LISTED + 1)))], "scored")
    if len(scored.table) > MOST_LISTED:
        st.caption(_("The first {count} are shown.", count=MOST_LISTED))


def _offer_model(result: Classification) -> None:
    def workbook() -> bytes:
        return as_workbook(portable(result), points_of(result.study))

    if is_portable(result):
        stem = PurePath(result.study.files[0].name).stem
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_("Take the model away:"), width="content")
            controls.download(_("Workbook with formulas"), f"{stem}-model.xlsx", workbook)
            controls.download(
                _("Python function"), f"{stem}-model.py", lambda: as_function(portable(result))
            )
