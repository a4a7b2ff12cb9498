"""Sandbox: a model from given parameters, to be moved by hand."""

from functools import partial

import numpy as np
import streamlit as st

from core.base.language import _
from core.figures.sandbox import sandbox_scene
from core.figures.surface import surface_scene
from core.models.gaussian.theory import bayes_error
from core.topics.boundary import equations
from core.topics.classifier import discriminants
from core.topics.errors import model_errors
from core.work.sandbox import feature_names, model_of
from core.work.sandbox_presets import PRESETS, sandbox_of
from core.work.settings import Stage
from ui import sandbox_controls
from ui.blocks import show
from ui.controls import fold, menu
from ui.live import show_scene
from ui.shell import begin_page

session = begin_page()
sandbox = sandbox_of(session.study.settings)
model, features, slice_at = model_of(sandbox), feature_names(sandbox), np.array(sandbox.slice)

with st.container(horizontal=True, vertical_alignment="bottom", key="controls"):
    sandbox_controls.choose_model(session, sandbox)
    menu(
        _("Type parameters"),
        "parameters",
        partial(sandbox_controls.type_parameters, session, sandbox),
    )
    menu(_("Losses"), "losses", partial(sandbox_controls.edit_losses, session, sandbox))
    menu(_("Draw a sample"), "sample", partial(sandbox_controls.draw_sample, session, sandbox))
    source = PRESETS[sandbox.preset].source if sandbox.preset else None
    st.caption(
        str(source) if source else _("Drag a mean on the plot.") if len(features) <= 2 else ""
    )

key = (sandbox.means, sandbox.covariances, sandbox.priors, sandbox.losses)
error = session.study.remembered(("sandbox", key), Stage.READING, lambda: bayes_error(model))
show_scene(sandbox_scene(sandbox, error.value), session.confirmed)

show(
    [*equations(model, features, slice_at), *model_errors(model, error), discriminants(model)],
    "model",
)
if len(features) > 1:
    fold(
        _("The weighted densities in 3-D"),
        "surface",
        lambda: show_scene(
            surface_scene(model, slice_at, sandbox.frame), key="surface", height=600
        ),
    )
