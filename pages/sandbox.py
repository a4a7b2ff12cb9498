"""Sandbox: a model from given parameters, to be moved by hand."""

from functools import partial

import numpy as np
import streamlit as st

from core import error_summaries
from core.figures.sandbox import sandbox_scene
from core.figures.surface import surface_scene
from core.language import _
from core.presets import PRESETS, sandbox_of
from core.sandbox import feature_names, model_of
from core.stats.theory import bayes_error, error_bounds
from core.summaries import Summary
from ui import model_details, sandbox_controls
from ui.controls import fold, menu
from ui.live import show_scene
from ui.shell import begin_page
from ui.text import show_table

session = begin_page()
sandbox = sandbox_of(session.study.settings)
model, features, held = model_of(sandbox), feature_names(sandbox), np.array(sandbox.slice)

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
error = session.study.remembered(("sandbox", key), lambda: bayes_error(model))
show_scene(sandbox_scene(sandbox, error.value), session.confirmed)

model_details.show_boundary(model, features, held)
st.subheader(_("Error and bounds"), anchor=False)
rows = [
    [title, rate, remark]
    for title, rate, *_blank, remark in error_summaries.theory_rows(
        error, error_bounds(model), len(model.classes)
    )
]
show_table(Summary([_("Method"), _("Error rate"), _("Remark")], rows, remark=True))
if len(features) > 1:
    fold(
        _("The weighted densities in 3-D"),
        "surface",
        lambda: show_scene(surface_scene(model, held, sandbox.frame), key="surface", height=600),
    )
fold(
    _("The formulas, with your numbers"),
    "discriminants",
    partial(model_details.show_formulas, model),
)
