"""Evaluate: how good the classifier is, one view at a time."""

import streamlit as st

from core.analysis import training_size
from core.analysis.classification import classify
from core.analysis.sweeps import tuned_option
from core.base.language import _
from ui import controls, model_controls
from ui.evaluate import errors, ranking, scoring, sizes
from ui.method_options import offer_scaling
from ui.notices import rows_in_use
from ui.shell import begin_page

session = begin_page()
study = session.study

with st.container(horizontal=True, vertical_alignment="bottom", key="controls"):
    model_controls.feature_list(session)
    model_controls.method_controls(session, plot=False)
    model_controls.model_menu(session, plot=False)
rows_in_use(session, study.dataset)
offer_scaling(session)
result = classify(study)

views = {
    "errors": (_("Error rates"), errors.show_rates),
    "mistakes": (_("Mistakes"), errors.show_mistakes),
    "roc": (_("ROC and prior"), errors.show_roc),
    "tuning": (_("Width or k"), errors.show_tuning),
    "sizes": (_("Training size"), sizes.show_sizes),
    "ranking": (_("Best features"), ranking.show_ranking),
    "normality": (_("Is it normal?"), errors.show_normality),
    "scoring": (_("Score a file"), scoring.show_scoring),
}
if not tuned_option(result):
    del views["tuning"]
if not result.plotted:
    del views["normality"]
view = study.settings.view if study.settings.view in views else "errors"
with st.container(horizontal=True, horizontal_alignment="distribute"):
    titles = {key: title for key, (title, _show) in views.items()}
    controls.switch(session, _("View"), "view", titles, view, label_visibility="collapsed")
    st.button(
        _("Set up the Iris lab"),
        on_click=session.attempt,
        args=(lambda: training_size.with_handout(study),),
        help=_("All features, divisor N − 1, every protocol, and priors 0.5/0.5 against 0.7/0.3."),
    )

views[view][1](session, result)
