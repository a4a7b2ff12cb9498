"""Features: choose them, project them, and see how far they hold the classes apart."""

import streamlit as st

from core.base.language import _
from ui import controls
from ui.evaluate.ranking import show_ranking
from ui.features import choosing, views
from ui.notices import rows_in_use
from ui.shell import begin_page

session = begin_page()
study = session.study

if choosing.tick_features(session):
    rows_in_use(session, study.dataset)
    shown = {
        "fisher": (_("Fisher"), views.show_fisher),
        "axes": (_("K-L transforms"), views.show_axes),
        "separability": (_("Separability"), views.show_separability),
        "rank": (_("Error against rank"), views.show_ranks),
        "discriminant": (_("Discriminant analysis"), views.show_discriminant),
        "ranking": (_("Best features"), show_ranking),
    }
    if not study.numeric(study.features):
        shown = {"ranking": shown["ranking"]}
    view = study.settings.featured if study.settings.featured in shown else "ranking"
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        titles = {key: title for key, (title, _show) in shown.items()}
        controls.switch(session, _("View"), "featured", titles, view, label_visibility="collapsed")
        if study.numeric(study.features):
            controls.menu(_("Transform"), "transform", lambda: views.show_transforms(session))
    shown[view][1](session)
