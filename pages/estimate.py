"""Estimate: one feature's histograms, and its maximum-likelihood and Bayesian estimates."""

from itertools import chain

import streamlit as st

from core.analysis.estimation import estimate
from core.base.language import _
from core.figures.estimate import estimate_scene
from core.figures.learning import learning_scene
from core.topics.estimates import bayesian, likelihood
from ui import controls
from ui.blocks import show
from ui.interval import ask_interval
from ui.live import show_scene
from ui.model_controls import divisor_switch, feature_titles, variance_switch
from ui.notices import rows_in_use
from ui.shell import begin_page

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

listed = [*study.measurements, feature]
show(chain(likelihood(study, listed, [feature]), bayesian(study, listed, [feature])), "estimates")
controls.fold(
    _("As rows arrive"),
    "learning",
    lambda: show_scene(
        learning_scene(estimate(study, feature), feature), key="learning", height=420
    ),
)
