"""The controls for the options of each method, and for the transforms before it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.analysis import sweeps
from core.analysis.classification import classify, swamping
from core.analysis.edits import apply_edit
from core.base.display import number
from core.base.language import Text, _
from core.figures.method_sliders import OPTION_LABELS
from core.models.neighbours.learner import REDUCTION_TITLES
from core.tables.layout.feature_guess import numeric_columns
from core.tables.titles import column_title
from core.work.matrices import read_value

from . import controls
from .session import Session, fault
from .text import markdown


def choice(
    session: Session, label: str, setting: str, titles: Mapping[Any, str], width: int
) -> None:
    """A width means something else afterwards, so it returns to its default."""
    smoothing = session.study.settings.smoothing
    without_widths = {name: replace(own, width=None) for name, own in smoothing.items()}
    controls.select(
        label,
        setting,
        getattr(session.study.settings, setting),
        titles,
        lambda value: session.propose(width=None, smoothing=without_widths, **{setting: value}),
        width=width,
    )


def shape_controls(session: Session, options: list[str]) -> None:
    if "window" in options:
        choice(session, _("Window"), "window", {"gaussian": _("Gaussian"), "box": _("Box")}, 130)
        rules = {"fixed": _("Fixed h"), "sqrt": "h₁ / √N"}
        choice(session, _("Width rule"), "width_rule", rules, 120)
    if "reduction" in options:
        titles = {kind: str(title) for kind, title in REDUCTION_TITLES.items()}
        choice(session, _("Rows that vote"), "reduction", titles, 210)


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
            scales = {"none": _("As measured"), "standard": _("Standardised")}
            choice(session, _("Scale"), "scale", scales, 160)
            controls.several(
                _("Take the logarithm of"),
                "log",
                [name for name in numeric if name in settings.log],
                {name: column_title(name) for name in numeric},
                lambda names: session.propose(log=tuple(names), width=None),
            )
    codes = [name for name in numeric_columns(study.table, study.label) if name in study.features]
    if codes := list(dict.fromkeys([*codes, *settings.categories])):
        controls.several(
            _("Numbers that are only codes for categories"),
            "categories",
            list(settings.categories),
            {name: column_title(name) for name in codes},
            lambda names: session.propose(categories=tuple(names), features=study.features),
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
