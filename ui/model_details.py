"""What stands below the live plot: the boundary in words and symbols, and the formulas."""

from collections.abc import Sequence
from itertools import combinations

import streamlit as st

from core import formulas, summaries
from core.classification import Classification
from core.display import class_title, column_title, number
from core.error_summaries import fine_percent
from core.estimation import Estimate
from core.figures.classify import fisher, projection
from core.language import _
from core.stats.arrays import Floats
from core.stats.bayesian import MeanPriors
from core.stats.boundary import conic_between
from core.stats.model import Model
from core.stats.theory import bayes_error
from core.stats.thresholds import thresholds

from .live import show_scene
from .text import markdown, show_table

MOST_LISTED_PAIRS = 3


def show_boundary(model: Model, features: Sequence[str], held: Floats) -> None:
    if len(features) == 1:
        st.subheader(_("Thresholds"), anchor=False)
        values = [number(value, 9) for value in thresholds(model)] or "—"
        st.markdown(_("Thresholds: {values}", values=values))
        st.markdown(
            _("The shaded error area is {rate}.", rate=fine_percent(bayes_error(model).value))
        )
        return
    st.subheader(_("The boundary's equation"), anchor=False)
    if model.log_weights is None:
        st.caption(_("Under this loss table the boundary is no conic, and has no simple equation."))
        return
    st.caption(" ".join(map(markdown, summaries.variables(features, held))))
    names = [class_title(name) for name in model.classes.tolist()]
    pairs = list(combinations(range(len(names)), 2))
    if len(pairs) > MOST_LISTED_PAIRS:
        titles = {(i, j): f"{names[i]} / {names[j]}" for i, j in pairs}
        pairs = [
            st.selectbox(_("Pair of classes"), pairs, format_func=titles.__getitem__, width=360)
        ]
    for first, second in pairs:
        if conic := conic_between(model, first, second, held):
            st.markdown(
                markdown(summaries.boundary_title(names[first], names[second], conic.shape))
            )
            st.html(f'<p class="bl-equation">{formulas.typeset_equation(conic, model)}</p>')


def show_fisher(result: Classification) -> None:
    st.subheader(_("Fisher's direction"), anchor=False)
    weights, plot = st.columns([1, 2.5])
    with weights:
        rows = [
            [column_title(n), number(w)]
            for n, w in zip(result.data.features, fisher(result), strict=True)
        ]
        show_table(summaries.Summary([_("Feature"), _("Coefficient")], rows))
        st.caption(_("Scaled so that the projection has variance 1 within the classes."))
    with plot:
        show_scene(projection(result), key="projection", height=280)


def show_formulas(model: Model, priors: MeanPriors | None = None) -> None:
    for line in formulas.classifier(model, priors):
        st.latex(line)
    for index, name in enumerate(model.classes.tolist()):
        if lines := formulas.discriminant(model, index):
            st.text(class_title(name))
        for line in lines:
            st.latex(line)


def show_estimates(estimates: Sequence[Estimate], ddof: int) -> None:
    for one in estimates:
        st.text(class_title(one.name))
        for line in formulas.likelihood(one, ddof) + formulas.bayesian(one):
            st.latex(line)
