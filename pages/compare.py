"""Compare: several methods on the same rows and folds."""

import streamlit as st

from core.analysis.comparison import compare
from core.base.language import _
from core.figures.compare import boundaries_scene
from core.topics import comparison
from core.topics.blocks import Paragraph
from ui import controls, model_controls, rivals
from ui.blocks import show, side_by_side
from ui.live import show_scene
from ui.notices import rows_in_use
from ui.shell import begin_page

session = begin_page()
study = session.study

with st.container(horizontal=True, vertical_alignment="bottom", key="controls"):
    model_controls.feature_list(session)
    rivals.add_control(session)
found = compare(study)
rows_in_use(session, found.study.dataset)

with st.container(gap="xsmall"):
    show([Paragraph(str(comparison.verdict(found)), "lead")], "verdict")
    rivals.show_table(session, found)
    show(comparison.remarks(found), "remarks")

views = {
    "overlaid": _("Boundaries overlaid"),
    "apart": _("Boundaries side by side"),
    "confusions": _("Confusion matrices"),
    "curves": _("ROC and calibration"),
    "sizes": _("Training size"),
}
if not found.study.dataset.sample.numeric:
    del views["overlaid"], views["apart"]
view = study.settings.compared if study.settings.compared in views else "confusions"

if found.standings:
    controls.switch(session, _("View"), "compared", views, view, label_visibility="collapsed")
    if view in ("overlaid", "apart"):
        scene = boundaries_scene(found, comparison.titles(found), view == "apart")
        show_scene(scene, session.confirmed, height=560)
    elif view == "confusions":
        side_by_side(comparison.confusions(study))
    elif view == "curves":
        model_controls.positive_select(session)
        show(comparison.curves(study), "curves")
    else:
        show(comparison.by_size(study), "sizes")
