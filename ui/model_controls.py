"""The controls that choose the model, on every page that uses it."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis.classification import classify
from core.analysis.edits import class_choices, with_classes
from core.analysis.rules import held_class, loss_table
from core.analysis.views import PLANE_TITLES, Tilted, has_planes, view_of
from core.base.arrays import Floats
from core.base.language import _
from core.features.projections import KIND_TITLES
from core.models.gaussian.learner import COVARIANCE_TITLES
from core.models.gaussian.theory import HELD_RATE_LIMITS
from core.models.methods import METHODS
from core.stats.losses import checked_losses
from core.tables.layout.feature_guess import numeric_columns
from core.tables.titles import class_title, column_title
from core.work.settings import RULE_TITLES

from . import controls
from .method_options import option_boxes, shape_controls, transform_controls
from .session import Session, fault
from .shell import PAGES

NONE = ""


def divisor_switch(session: Session) -> None:
    controls.switch(session, _("Divisor"), "ddof", {0: "N", 1: "N − 1"})


def means_switch(session: Session) -> None:
    controls.switch(
        session, _("Means"), "bayesian", {False: _("Maximum likelihood"), True: _("Bayesian")}
    )


def feature_titles(session: Session, categories: bool = False) -> dict[str, str]:
    """Measurements first, then the other columns of numbers, and then any categories."""
    study = session.study
    names = [*study.measurements, *numeric_columns(study.table, study.label), *study.features]
    names = [*names, *study.category_choices] if categories else study.numeric(names)
    return {name: column_title(name) for name in names}


def feature_selects(session: Session, **options: Any) -> None:
    """The plot's axes. Choosing a feature that is in use elsewhere swaps the two."""
    features, titles = session.study.features, feature_titles(session, categories=True)
    if session.study.dataset.levels and len(features) > 2:  # the axes are not simply the first two
        feature_list(session)
        return

    def choose(place: int, name: str) -> None:
        chosen = list(features)
        if name in chosen and place < len(chosen):
            chosen[chosen.index(name)] = chosen[place]
        chosen[place : place + 1] = [name]
        session.propose(features=tuple(dict.fromkeys(chosen)) if name else features[:1])

    controls.select(_("Feature x₁"), "feature0", features[0], titles, partial(choose, 0), **options)
    second, titles = [*features, NONE][1], titles | {NONE: _("None: one feature only")}
    controls.select(_("Feature x₂"), "feature1", second, titles, partial(choose, 1), **options)


def axes_controls(session: Session) -> None:
    """What the plot on Classify shows: a choice of plane, and the features on a slice's axes."""
    view = None if fault(session.study) else view_of(classify(session.study))
    if view and has_planes(view.result):
        titles: dict[Any, str] = {kind: str(title) for kind, title in PLANE_TITLES.items()}
        controls.select(
            _("Picture"),
            "plane",
            view.kind,
            titles,
            lambda kind: session.change(plane=kind),
            width=160,
        )
    if isinstance(view, Tilted):
        st.page_link(PAGES / "features.py", label=_("Choose features →"))
    else:
        feature_selects(session, width=160)


def feature_list(session: Session, key: str = "features") -> None:
    def choose(names: list[str]) -> None:
        if names:
            session.propose(features=tuple(names))

    controls.several(
        _("Features"),
        key,
        list(session.study.features),
        feature_titles(session, categories=True),
        choose,
    )


def all_features_button(session: Session) -> None:
    """Shown while some measurement is not a feature."""
    every = session.study.measurements
    if len(every) > 2 and not set(every) <= set(session.study.features):
        label = _("Use all {count} measurements", count=len(every))
        st.button(label, on_click=session.propose, kwargs={"features": tuple(every)})


def positive_select(session: Session) -> None:
    classes, wanted = session.study.dataset.classes, session.study.settings.positive
    controls.select(
        _("Class against the rest"),
        "positive",
        wanted if wanted in classes else classes[0],
        {name: class_title(name) for name in classes},
        lambda name: session.change(positive=name),
        width=220,
    )


def covariance_select(session: Session, **options: Any) -> None:
    titles = {kind: str(title) for kind, title in COVARIANCE_TITLES.items()}
    kind = session.study.settings.covariance
    controls.select(
        _("Covariance"),
        "covariance",
        kind,
        titles,
        lambda k: session.propose(covariance=k),
        **options,
    )


def method_options(session: Session) -> list[str]:
    """The names of those that apply. Bayesian means need the features as they are."""
    study, settings = session.study, session.study.settings
    numeric = study.numeric(study.features)
    options = METHODS[settings.method].options() if numeric else []
    is_plain = len(numeric) == len(study.features) and not (
        set(numeric) & set(settings.log) or settings.project
    )
    return [name for name in options if name != "mean_priors" or is_plain or settings.bayesian]


def method_controls(session: Session, plot: bool) -> None:
    """The method, and the commonest of the options that it has."""
    study, options = session.study, method_options(session)
    if study.numeric(study.features):
        titles = {name: str(learner.title) for name, learner in METHODS.items()}
        method, width = study.settings.method, 150 if "covariance" in options else 200
        controls.select(
            _("Method"), "method", method, titles, lambda m: session.propose(method=m), width=width
        )
    shape_controls(session, options)
    if not plot:
        option_boxes(session)
    if "covariance" in options:
        covariance_select(session, width=130 if plot else 190)
    if "mean_priors" in options and plot:
        means_switch(session)
    if "ddof" in options:
        divisor_switch(session)


def model_menu(session: Session, plot: bool) -> None:
    """The choices that are seldom changed. A badge names those that are not at their default."""
    study, settings = session.study, session.study.settings
    options = method_options(session)
    is_bayesian = settings.bayesian and "mean_priors" in options
    shrinkage = settings.shrinkage if "shrinkage" in options else 0
    active = [
        len(study.features) > 2 and plot and _("{count} features", count=len(study.features)),
        is_bayesian and not plot and _("Bayesian"),
        is_bayesian and settings.unknown_variance and _("unknown variance"),
        shrinkage and _("shrinkage {amount:g}", amount=shrinkage),
        settings.project and str(KIND_TITLES[settings.project]),
        settings.scale != "none" and _("Standardised"),
        bool(set(settings.log) & set(study.features)) and _("Logarithm"),
        settings.rule != "error" and str(RULE_TITLES[settings.rule]),
    ]
    controls.menu(_("More"), "model", partial(_more, session, plot))
    if shown := [part for part in active if isinstance(part, str)]:
        st.badge(" · ".join(shown))


def variance_switch(session: Session) -> None:
    controls.switch(
        session, _("Variance"), "unknown_variance", {False: _("Known"), True: _("Unknown")}
    )


def _more(session: Session, plot: bool) -> None:
    study, settings = session.study, session.study.settings
    with st.container(width=480):
        options = method_options(session)
        if plot:
            feature_list(session, "more_features")
        if not plot and "mean_priors" in options:
            means_switch(session)
        all_features_button(session)
        titles = {name: class_title(name) for name in sorted(class_choices(study).values())}
        chosen = list(study.labelled.classes)
        controls.several(
            _("Classes"),
            "classes",
            chosen,
            titles,
            lambda names: session.attempt(partial(with_classes, study, names)),
        )
        if "shrinkage" in options:
            _shrinkage(session, plot)
        if settings.bayesian and "mean_priors" in options:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                variance_switch(session)
                if plot:
                    controls.toggle(session, _("Show the boundary's uncertainty"), "uncertainty")
        transform_controls(session)
        rule_controls(session)


def _shrinkage(session: Session, plot: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.bound(
            st.number_input,
            _("Shrinkage, from 0 to 1"),
            "shrinkage",
            float(session.study.settings.shrinkage),
            lambda amount: session.propose(shrinkage=amount),
            min_value=0.0,
            max_value=1.0,
            step=0.05,
            format="%g",
            width=170,
        )
        if plot and "mean_priors" in method_options(session):
            controls.toggle(session, _("Overlay the other covariances"), "overlays")


def rule_controls(session: Session) -> None:
    settings, classes = session.study.settings, session.study.labelled.classes
    rules = {
        rule: str(title)
        for rule, title in RULE_TITLES.items()
        if rule != "hold" or len(classes) == 2
    }
    controls.switch(session, _("Decision rule"), "rule", rules)
    titles = {name: class_title(name) for name in classes}
    if settings.rule == "hold":
        held = classes[held_class(settings, classes)]
        with st.container(horizontal=True):
            controls.select(
                _("Hold the error rate of"),
                "held",
                held,
                titles,
                lambda name: session.propose(held=name),
            )
            controls.bound(
                st.number_input,
                _("Error rate held"),
                "held_rate",
                settings.held_rate,
                lambda rate: session.propose(held_rate=rate),
                min_value=HELD_RATE_LIMITS[0],
                max_value=HELD_RATE_LIMITS[1],
                step=0.01,
                format="%g",
            )

    def use(table: Floats) -> None:
        session.propose(
            losses=dict(zip(product(classes, classes), table.ravel().tolist(), strict=True))
        )

    if settings.rule == "risk":
        loss_editor(session, "data", classes, loss_table(settings, classes), use)


def loss_editor(
    session: Session,
    owner: str,
    classes: tuple[str, ...],
    table: Floats,
    use: Callable[[Floats], None],
) -> None:
    """A table that is refused stays as typed, with its message, until it is mended."""
    titles = {name: class_title(name) for name in classes}
    if problem := session.problems.get(key := f"{owner} losses {classes}"):
        table = problem.typed

    def apply(edits: controls.Edits) -> None:
        typed = table.copy()
        for row, changes in edits.items():
            for column, loss in changes.items():
                typed[row, int(column)] = loss
        with session.checking(key, typed):
            use(checked_losses(typed, classes))

    frame = pd.DataFrame(
        {"decided": list(titles.values())} | {str(j): c for j, c in enumerate(table.T)}
    )
    config = {
        str(j): st.column_config.NumberColumn(title) for j, title in enumerate(titles.values())
    }
    config["decided"] = st.column_config.TextColumn(_("Decided ↓, true →"), disabled=True)
    controls.editor(frame, "losses", apply, column_config=config)
    controls.show_problem(session, key)
