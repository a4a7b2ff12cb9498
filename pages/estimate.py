"""Estimate: one feature's histograms, and its maximum-likelihood and Bayesian estimates."""

import streamlit as st

from core import summaries
from core.estimation import estimate_all
from core.figures.estimate import estimate_scene
from core.figures.learning import learning_scene
from core.language import _
from ui import controls
from ui.interval import ask_interval
from ui.live import show_scene
from ui.model_controls import divisor_switch, feature_titles, variance_switch
from ui.model_details import show_estimates
from ui.notices import rows_in_use
from ui.shell import begin_page
from ui.text import markdown, show_table

session = begin_page()
study = session.study
feature = study.estimated

with st.container(horizontal=True, vertical_alignment="bottom"):
    titles = feature_titles(session)
    controls.select(
        _("Feature"),
        "estimated",
        feature,
        titles,
        lambda name: session.change(estimated=name),
        width=240,
    )
    controls.switch(session, _("Histograms"), "apart", {False: _("Overlaid"), True: _("Apart")})
    controls.switch(
        session, _("Height of bars"), "density", {True: _("Density"), False: _("Counts")}
    )
    divisor_switch(session)
    variance_switch(session)
    controls.menu(_("Prior as an interval"), "interval", lambda: ask_interval(session, feature))
rows_in_use(session, study.using([feature]))

show_scene(estimate_scene(study), session.confirmed)

st.subheader(_("Estimates of all features"), anchor=False)
estimates, faults = estimate_all(study, [*study.measurements, feature])
show_table(summaries.all_estimates(estimates, study.settings.ddof))
st.caption(
    _(
        "Dividing by N gives the maximum-likelihood variance, and by N − 1 the unbiased one. The "
        "Bayesian estimate uses each class's first N rows."
    )
)
for fault in faults:
    st.caption(markdown(fault))

controls.fold(
    _("As rows arrive"),
    "learning",
    lambda: show_scene(learning_scene(estimates[feature], feature), key="learning", height=420),
)
controls.fold(
    _("The formulas, with your numbers"),
    "estimates",
    lambda: show_estimates(estimates[feature], study.settings.ddof),
)
