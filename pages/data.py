"""Data: open a file, check what was understood, and see every cell that is left out."""

from functools import partial

import streamlit as st

from core.analysis.classification import classify
from core.base.language import _
from core.figures.data import class_shares, scatter_matrix
from ui.controls import fold
from ui.data import classes, codes, editor, reading, record, sources, split
from ui.live import show_scene
from ui.model_controls import all_features_button
from ui.notices import show_fault
from ui.session import fault
from ui.shell import PAGES, begin_page

session = begin_page()
study = session.study
data = None if fault(study, lambda study: study.dataset.used) else study.all_measurements

source, columns, shares = st.columns([1.1, 1.1, 1], gap="medium")
with source:
    sources.choose_source(session)
with columns:
    reading.choose_columns(session)
    with st.container(horizontal=True):
        with st.popover(_("Reading options")):
            reading.override_reading(session)
        if data:
            all_features_button(session)
with shares:
    if data:
        height = min(120 + 26 * len(data.classes), 560)
        show_scene(class_shares(study.dataset), key="shares", height=height)
        st.caption(
            _(
                "{used:,} of {rows:,} rows used.",
                used=len(study.dataset.used),
                rows=study.dataset.offered,
            )
        )
    with st.container(horizontal=True, key="onward"):
        st.page_link(PAGES / "estimate.py", label=_("Compare the classes →"))
        st.page_link(PAGES / "classify.py", label=_("See the boundary →"))

if refusal := fault(study, classify) or fault(study, lambda s: s.using(s.measurements).used):
    show_fault(session, refusal, session.work)

table, left_out = st.columns([1.5, 1], gap="medium")
with table:
    editor.edit_table(session, data)
if data:
    with left_out:
        record.show_left_out(session, data)

    record.offer_downloads(session, data)
    fold(
        _("Scatter matrix, to help choose features"),
        "matrix",
        lambda: show_scene(scatter_matrix(study), key="matrix", height=680),
    )
    fold(
        _("Corrected, tidied and unusual cells"),
        "notes",
        partial(record.show_other_notes, session, data),
    )
    fold(
        _("Rename, merge or switch off classes"), "classes", partial(classes.edit_classes, session)
    )
    fold(_("Codes for missing values"), "codes", partial(codes.edit_codes, session))
    fold(_("A separate test file"), "test", partial(classes.choose_test_file, session))
    fold(_("Rows set aside for testing"), "split", partial(split.choose_test_rows, session))
