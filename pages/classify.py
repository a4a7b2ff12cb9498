"""Classify: the decision boundary on two features, live under the sliders."""

from itertools import combinations

import streamlit as st

from core import formulas, summaries
from core.classification import classify
from core.display import class_title, column_title
from core.figures.classify import classify_scene
from core.language import Refusal, Text, _
from core.stats.boundary import boundary
from ui import controls
from ui.live import show_scene
from ui.notices import rows_in_use
from ui.shell import begin_page
from ui.text import markdown, show_table

MOST_LISTED_PAIRS = 3

session = begin_page()
study = session.study

with st.container(horizontal=True, vertical_alignment="bottom"):
    controls.feature_selects(session, width=190)
    means = {False: _("Maximum likelihood"), True: _("Bayesian")}
    controls.switch(session, _("Means"), "bayesian", means)
    controls.divisor_switch(session)
    controls.bound(
        st.toggle,
        _("Ellipses"),
        "ellipses",
        study.settings.ellipses,
        lambda on: session.change(ellipses=on),
    )
    rows_in_use(session, study.dataset)

if len(study.features) != 2:
    raise Refusal("The plot needs two features. Choose a second one, or open a file that has two.")
result = classify(study)
show_scene(classify_scene(result), session.confirmed)

model, names = result.model, [class_title(name) for name in result.data.classes]
st.subheader(_("Means, covariances and priors"), anchor=False)
show_table(summaries.parameters(result))
if study.settings.bayesian:
    st.caption(
        _(
            "The priors for the means are the same as on Estimate. Each class's sample covariance "
            "is taken as known, and all its rows are used."
        )
    )

st.subheader(_("The boundary's equation"), anchor=False)
x1, x2 = map(column_title, study.features)
variables = Text(
    "x₁ is {x1} and x₂ is {x2}. Where the expression is positive, the class named first is the "
    "more probable.",
    x1=x1,
    x2=x2,
)
st.caption(markdown(variables))
pairs = list(combinations(range(len(names)), 2))
if len(pairs) > MOST_LISTED_PAIRS:
    titles = {(i, j): f"{names[i]} / {names[j]}" for i, j in pairs}
    pairs = [st.selectbox(_("Pair of classes"), pairs, format_func=titles.__getitem__, width=360)]
for first, second in pairs:
    conic = boundary(model, first, second)
    st.markdown(markdown(summaries.boundary_title(names[first], names[second], conic.shape)))
    st.latex(
        rf"g_{{{first + 1}}}(x) - g_{{{second + 1}}}(x) = {formulas.latex_equation(conic, model)}"
    )

with st.expander(_("The formulas, with your numbers")):
    st.latex(formulas.DISCRIMINANT)
    if study.settings.bayesian:
        st.latex(formulas.PREDICTIVE)
    for index in sorted({index for pair in pairs for index in pair}):
        st.text(names[index])
        st.latex(formulas.discriminant(model, index))
