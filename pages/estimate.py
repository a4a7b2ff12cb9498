"""Estimate: one feature's histograms, and the estimates of its density in each class."""

from itertools import chain

import streamlit as st

from core.analysis.densities import shows_free_densities
from core.analysis.estimation import estimate
from core.base.language import _
from core.figures.densities import densities_scene
from core.figures.estimate import estimate_scene
from core.figures.learning import learning_scene
from core.topics.densities import widths_by_rows
from core.topics.estimates import bayesian, likelihood
from ui import controls
from ui.blocks import show
from ui.interval import ask_interval
from ui.live import show_scene
from ui.method_options import smoothing_controls
from ui.model_controls import divisor_switch, feature_titles, variance_switch
from ui.notices import rows_in_use
from ui.shell import begin_page

session = begin_page()
study = session.study
feature, is_free = study.estimated, shows_free_densities(study.settings)

with st.container(horizontal=True, vertical_alignment="bottom"):
    titles = feature_titles(session)
    controls.select(
        _("Feature"),
        "estimated",
        feature,
        titles,
        lambda name: session.change(estimated=name),
        width=190,
    )
    kinds = {False: _("Normal"), True: _("Any shape")}
    controls.switch(session, _("Density"), "free_densities", kinds, is_free)
    if is_free:
        smoothing_controls(session)
    else:
        apart = {False: _("Overlaid"), True: _("Apart")}
        controls.switch(session, _("Histograms"), "apart", apart)
        heights = {True: _("Density"), False: _("Counts")}
        controls.switch(session, _("Height of bars"), "density", heights)
        divisor_switch(session)
        variance_switch(session)
        controls.menu(_("Prior as an interval"), "interval", lambda: ask_interval(session, feature))
rows_in_use(session, study.using([feature]))

show_scene((densities_scene if is_free else estimate_scene)(study), session.confirmed)

if is_free:
    controls.fold(
        _("Window width against rows"), "widths", lambda: show(widths_by_rows(study), "widths")
    )
else:
    listed = [*study.measurements, feature]
    blocks = chain(likelihood(study, listed, [feature]), bayesian(study, listed, [feature]))
    show(blocks, "estimates")
    controls.fold(
        _("As rows arrive"),
        "learning",
        lambda: show_scene(
            learning_scene(estimate(study, feature), feature), key="learning", height=420
        ),
    )
