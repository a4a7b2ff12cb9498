"""Classify: the decision boundary, live under the sliders."""

import streamlit as st

from core import summaries
from core.classification import classify
from core.figures.classify import classify_scene
from core.language import _
from ui import controls, model_controls, model_details
from ui.live import show_scene
from ui.notices import rows_in_use
from ui.shell import begin_page
from ui.text import show_table

session = begin_page()
study = session.study

with st.container(horizontal=True, vertical_alignment="bottom", key="controls"):
    model_controls.feature_selects(session, width=170)
    model_controls.covariance_select(session, width=130)
    model_controls.means_switch(session)
    model_controls.divisor_switch(session)
    if len(study.features) > 1:
        controls.toggle(session, _("Ellipses"), "ellipses")
    model_controls.model_menu(session, plot=True)
rows_in_use(session, study.dataset)

result = classify(study)
show_scene(classify_scene(result), session.confirmed)

st.subheader(_("Means, covariances and priors"), anchor=False)
show_table(summaries.parameters(result))
if study.settings.bayesian and not study.settings.unknown_variance:
    st.caption(
        _(
            "The priors for the means are the same as on Estimate. Each class's sample covariance "
            "is taken as known, and all its rows are used."
        )
    )
model_details.show_boundary(result.model, study.features, result.slice)
if study.settings.covariance == "shared" and len(study.features) > 1:
    model_details.show_fisher(result)
controls.fold(
    _("The formulas, with your numbers"),
    "discriminants",
    lambda: model_details.show_formulas(result.model, result.recipe.mean_priors),
)
