"""The views of the Features page. Only the one that is shown is computed."""

from functools import partial

import streamlit as st

from core.analysis.discriminant import measured
from core.base.language import _
from core.features.projections import KIND_TITLES
from core.figures.data import scatter_matrix
from core.figures.turning import turning_scene
from core.tables import export
from core.topics import projections
from core.topics.discriminant import discriminant_analysis, separability

from .. import controls
from ..blocks import show
from ..live import show_scene
from ..method_options import transform_controls
from ..model_controls import divisor_switch, method_controls
from ..session import Session


def show_fisher(session: Session) -> None:
    study = session.study
    if (count := len(study.numeric(study.features))) > 2:
        st.caption(_("The plot has the first two features. The figures below use all of them."))
    if count > 1:
        with st.container(key="turning"):
            show_scene(turning_scene(study), session.confirmed)
    show(projections.fisher(study), "fisher")


def _choose_kind(session: Session) -> None:
    titles = {kind: str(title) for kind, title in KIND_TITLES.items()}
    kind = projections.shown_kind(session.study)
    controls.select(
        _("Axes"), "axes", kind, titles, lambda new: session.change(axes=new), width=290
    )


def show_axes(session: Session) -> None:
    study, kind = session.study, projections.shown_kind(session.study)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _choose_kind(session)
        divisor_switch(session)
        projected = {"project": kind, "rank": None, "width": None}
        in_use = study.settings.project == kind
        label = _("In use") if in_use else _("Classify after this projection")
        st.button(label, on_click=session.propose, kwargs=projected, disabled=in_use)
        rows = partial(projections.scores, measured(study), kind)
        offers = [(_("The projected rows"), "projected.csv", lambda: export.as_csv(rows()))]
        controls.downloads(study.table, offers)
    show(projections.axes(study), "axes")


def show_separability(session: Session) -> None:
    study = session.study
    show(separability(study), "separability")
    if len(study.numeric(study.all_measurements.features)) > 1:
        st.caption(_("Click a panel to take that pair of features."))
        show_scene(scatter_matrix(study, picking=True), session.confirmed, height=680)


def show_ranks(session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _choose_kind(session)
        method_controls(session, plot=False)
    show(projections.by_rank(session.study), "rank")


def show_discriminant(session: Session) -> None:
    show(discriminant_analysis(session.study), "discriminant")


def show_transforms(session: Session) -> None:
    with st.container(width=480):
        transform_controls(session)
