"""The controls for the options of each method, and for the transforms before it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from core.analysis import sweeps
from core.analysis.classification import classify, swamping
from core.analysis.densities import smoothing_of
from core.analysis.discriminant import projection
from core.analysis.edits import apply_edit
from core.base.display import number
from core.base.language import Text, _
from core.features.projections import KIND_TITLES
from core.figures.method_sliders import OPTION_LABELS
from core.models.gaussian.learner import COVARIANCE_TITLES
from core.models.neighbours.learner import REDUCTION_TITLES
from core.models.parzen.learner import WINDOW_TITLES
from core.tables.layout.feature_guess import numeric_columns
from core.tables.titles import column_title
from core.work.matrices import read_value

from . import controls
from .session import Session, fault
from .text import markdown

# The options that are chosen from a list: each one's label, and its choices.
LISTS: dict[str, tuple[Text, Mapping[Any, object]]] = {
    "covariance": (Text("Covariance"), COVARIANCE_TITLES),
    "ddof": (Text("Divisor"), {0: "N", 1: "N − 1"}),
    "window": (Text("Window"), WINDOW_TITLES),
    "width_rule": (Text("Width rule"), {"fixed": Text("Fixed h"), "sqrt": "h₁ / √N"}),
    "reduction": (Text("Rows that vote"), REDUCTION_TITLES),
    "scale": (Text("Scale"), {"none": Text("As measured"), "standard": Text("Standardised")}),
    "project": (Text("Projection"), {"": Text("No projection"), **KIND_TITLES}),
}


def list_titles(name: str) -> dict[Any, str]:
    return {value: str(title) for value, title in LISTS[name][1].items()}


def choice(
    session: Session, label: str, setting: str, titles: Mapping[Any, str], width: int
) -> None:
    """A width means something else afterwards, so it returns to its default."""
    controls.select(
        label,
        setting,
        getattr(session.study.settings, setting),
        titles,
        lambda value: session.propose(width=None, **{setting: value}),
        width=width,
    )


def shape_controls(session: Session, options: list[str]) -> None:
    for name in ("window", "width_rule") if "window" in options else ():
        choice(session, str(LISTS[name][0]), name, list_titles(name), 130)
    if "reduction" in options:
        choice(session, str(LISTS["reduction"][0]), "reduction", list_titles("reduction"), 210)


def smoothing_controls(session: Session) -> None:
    """The Estimate page's windows are its own, and leave the classifier alone."""
    for name in ("window", "width_rule"):
        target, now = (
            ["smoothing", session.study.estimated, name],
            getattr(smoothing_of(session.study), name),
        )
        controls.select(
            str(LISTS[name][0]),
            name,
            now,
            list_titles(name),
            partial(session.edit, target),
            width=130,
        )


def option_boxes(session: Session) -> None:
    """For a page without the method's sliders."""
    if fault(session.study):
        return
    result = classify(session.study)

    def take(option: str, text: str) -> None:
        study = apply_edit(session.study, ["option", option], read_value(text.strip()))
        session.attempt(lambda: study)

    for option in sweeps.stops_of(result):
        if option != "iterations":
            now = number(sweeps.value_of(result, option), 9)
            label = str(OPTION_LABELS[option])
            controls.checked_text(session, label, option, now, partial(take, option), width=110)


def transform_controls(session: Session) -> None:
    study, settings = session.study, session.study.settings
    if numeric := study.numeric(study.features):
        with st.container(horizontal=True):
            choice(session, _("Scale"), "scale", list_titles("scale"), 160)
            controls.several(
                _("Take the logarithm of"),
                "log",
                [name for name in numeric if name in settings.log],
                {name: column_title(name) for name in numeric},
                lambda names: session.propose(log=tuple(names), width=None),
            )
        projection_controls(session)
    codes = [name for name in numeric_columns(study.table, study.label) if name in study.features]
    if codes := list(dict.fromkeys([*codes, *settings.categories])):
        controls.several(
            _("Numbers that are only codes for categories"),
            "categories",
            list(settings.categories),
            {name: column_title(name) for name in codes},
            lambda names: session.propose(categories=tuple(names), features=study.features),
        )


def projection_controls(session: Session) -> None:
    settings = session.study.settings
    with st.container(horizontal=True):
        controls.select(
            _("Projection"),
            "project",
            settings.project or "",
            list_titles("project"),
            lambda kind: session.propose(project=kind or None, rank=None, width=None),
            width=290,
        )
        if settings.project and not fault(session.study, projection):
            found = projection(session.study)
            controls.whole_number(
                session,
                _("Rank"),
                "rank",
                settings.rank or found.rank,
                (1, len(found.axes)),
                lambda rank: session.propose(rank=rank, width=None),
            )


def offer_scaling(session: Session) -> None:
    """Always takes one place on the page, so that the live plot below it stays mounted."""
    with st.container(key="swamping", horizontal=True, vertical_alignment="center"):
        if fault(session.study) or not (
            found := swamping(classify(session.study).learner, session.study.dataset.sample)
        ):
            return
        text = Text(
            "{wide} spreads {ratio} times as far as {narrow}, so it all but decides each distance.",
            wide=column_title(found[0]),
            narrow=column_title(found[1]),
            ratio=float(f"{found[2]:.2g}") if found[2] < 10 else round(found[2]),
        )
        st.markdown(f":orange[:material/warning:] {markdown(text)}", width="content")
        scaled = {"scale": "standard", "width": None}
        st.button(
            _("Standardise the features"), on_click=session.propose, kwargs=scaled, type="primary"
        )
