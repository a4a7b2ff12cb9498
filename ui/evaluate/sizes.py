"""Error against training size: the Iris lab."""

from dataclasses import replace
from itertools import product
from typing import Any

import streamlit as st

from core import error_summaries, iris_lab
from core.classification import Classification
from core.display import class_title
from core.evaluation import true_error
from core.figures.evaluate import learning_curves
from core.iris_lab import Curve
from core.language import _
from core.stats.curves import Protocol

from .. import controls
from ..live import show_scene
from ..session import Session
from ..text import markdown, show_table
from .errors import seed_box


def show_sizes(session: Session, result: Classification) -> None:
    _lab_controls(session, result)
    with st.container(key="curves"):
        for number, protocol in enumerate(iris_lab.protocols_of(result)):
            st.subheader(str(iris_lab.protocol_title(protocol)), anchor=False)
            with controls.progress(_("Training and testing…")) as report:
                curves = iris_lab.curves(result, protocol, report)
            for remark in error_summaries.curve_remarks(curves, protocol):
                st.caption(markdown(remark))
            for place, curve in enumerate(curves):
                _show_curve(result, curve, protocol, key=f"curve{number}_{place}")
    st.caption(error_summaries.curves_legend())


def _show_curve(result: Classification, curve: Curve, protocol: Protocol, key: str) -> None:
    classes = result.data.classes
    names = [classes[index] for index in curve.classes]
    error = true_error(result.study, names)
    table, plot = st.columns([1.4, 1], gap="medium")
    with table:
        st.text(" / ".join(class_title(classes[index]) for index in curve.classes))
        show_table(error_summaries.curve_table(curve, classes, protocol))
        if error is not None:
            st.caption(f"{_('True Bayes error')}: {error_summaries.fine_percent(error)}")
        for remark in error_summaries.partial_fits(curve.outcomes, protocol):
            st.caption(markdown(remark))
    with plot:
        show_scene(learning_curves(result, curve), key=key, height=270)


def _lab_controls(session: Session, result: Classification) -> None:
    lab = session.study.settings.lab

    def change(**changes: Any) -> None:
        session.change(lab=replace(session.study.settings.lab, **changes))

    rows = iris_lab.rows_of(result)
    pairs = product(iris_lab.SPLITS, iris_lab.SCORES)
    titles = {pair: str(iris_lab.protocol_title(Protocol(*pair, rows))) for pair in pairs}
    with st.container(horizontal=True):
        sizes = ", ".join(map(str, iris_lab.sizes_of(result)))
        controls.checked_text(
            session,
            _("Training sizes N, for each class"),
            "sizes",
            sizes,
            lambda t: change(sizes=iris_lab.read_sizes(t)),
            width=260,
        )
        priors = ", ".join("/".join(f"{prior:g}" for prior in given) for given in lab.priors)
        controls.checked_text(
            session,
            _("Priors to compare"),
            "prior_sets",
            priors,
            lambda t: change(priors=iris_lab.read_priors(t)),
            placeholder=_("such as 0.5/0.5, 0.7/0.3"),
            width=240,
        )
        if any(score == "range" for _split, score in lab.protocols):
            controls.checked_text(
                session,
                _("Range of rows tested"),
                "rows",
                "{}-{}".format(*rows),
                lambda t: change(rows=iris_lab.read_range(t)),
                width=170,
            )
        if any(split == "random" for split, _score in lab.protocols):
            controls.whole_number(
                session,
                _("Random splits"),
                "repeats",
                lab.repeats,
                (1, iris_lab.MOST_REPEATS),
                lambda n: change(repeats=n),
            )
            seed_box(session)
    controls.several(
        _("Protocols"),
        "protocols",
        list(lab.protocols),
        titles,
        lambda chosen: change(protocols=tuple(chosen)),
    )
