"""Feature subsets and covariance kinds, best first."""

from functools import partial
from typing import Any

import streamlit as st

from core.analysis.classification import Classification, classify
from core.analysis.ranking import rank, searched
from core.base.display import percent
from core.base.language import _
from core.models.learner import Learner
from core.tables.titles import column_title
from core.topics.rates import span
from core.work.settings import RULE_TITLES, STAGES

from .. import controls
from ..features.choosing import ticks
from ..listing import listing
from ..model_controls import feature_titles
from ..session import Session

MOST_LISTED = 12
BUTTON_WIDTH = 100


def show_ranking(session: Session, _result: Classification | None = None) -> None:
    study = session.study
    result, data = classify(study), searched(study)
    if not ticks(
        session,
        _("Search among"),
        "allowed",
        data.features,
        feature_titles(session, categories=True),
        study.all_measurements.features,
        lambda names: session.change(allowed=names),
    ):
        return
    with controls.progress(_("Trying features and covariances…")):
        ranking = rank(study)
    method = (
        _("Every subset was tried.")
        if ranking.exhaustive
        else _("Subsets were grown one best feature at a time.")
    )
    summary = _(
        "{count} models by leave-one-out error, on the {rows:,} rows that have all of these.",
        count=len(ranking.candidates),
        rows=len(data.used),
    )
    if ranking.by_folds:
        summary += " " + _("For this method, ten folds stand in for leave-one-out.")
    if ranking.unfitted:
        summary += " " + _("{count} more cannot be fitted.", count=ranking.unfitted)
    summary += " " + _("The rule is: {rule}.", rule=RULE_TITLES[study.settings.rule])
    warning = _("The best of many is a little lucky: where intervals overlap, prefer the simpler.")
    st.caption(f"{summary} {method} {warning}")

    rows, choices = [], []
    for place, (features, learner, errors) in enumerate(ranking.candidates):
        in_use = set(features) == set(study.features) and learner.variant is result.learner.variant
        if place < MOST_LISTED or in_use:
            names = _("{text}", text=[column_title(name) for name in features])
            rate = f"{place + 1}.  {percent(errors.rate)}"
            rows.append((rate, span(errors), str(learner.variant), names))
            choices.append((in_use, {"features": features, **_options(learner.core)}))
    headings = (_("Error rate"), _("95% interval"), _("Model"), _("Features"))
    for place, end in enumerate(listing("ranking", headings, rows, BUTTON_WIDTH)):
        in_use, settings = choices[place]
        title, apply = _("In use") if in_use else _("Apply"), partial(session.propose, **settings)
        end.button(title, key=f"apply{place}", on_click=apply, disabled=in_use)


def _options(learner: Learner) -> dict[str, Any]:
    return {
        name: getattr(learner, name)
        for name in learner.options()
        if name in STAGES and name != "method"
    }
