"""Classify: the decision boundary, live under the sliders."""

from itertools import chain

import streamlit as st

from core.analysis.classification import classify
from core.base.language import _
from core.figures.classify import classify_scene
from core.topics.boundary import boundary
from core.topics.classifier import classifier
from ui import controls, model_controls
from ui.blocks import show
from ui.live import show_scene
from ui.method_options import offer_scaling
from ui.notices import rows_in_use
from ui.session import fault
from ui.shell import begin_page

session = begin_page()
study = session.study

with st.container(horizontal=True, vertical_alignment="bottom", key="controls"):
    model_controls.axes_controls(session)
    model_controls.method_controls(session, plot=True)
    if len(study.features) > 1 and not fault(study) and classify(study).gaussians:
        controls.toggle(session, _("Ellipses"), "ellipses")
    model_controls.model_menu(session, plot=True)
rows_in_use(session, study.dataset)
offer_scaling(session)

show_scene(classify_scene(classify(study), session.zooms), session.confirmed)

show(chain(classifier(study), boundary(study)), "model")
