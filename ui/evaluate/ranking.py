"""Feature subsets and covariance kinds, best first."""

from functools import partial

import streamlit as st

from core import evaluation
from core.classification import Classification, fit_key
from core.display import column_title, percent
from core.error_summaries import span
from core.language import _
from core.summaries import COVARIANCE_TITLES

from .. import controls
from ..session import Session

MOST_LISTED = 12
WIDTHS = (1, 1.3, 1.7, 5, 1)


def show_ranking(session: Session, result: Classification) -> None:
    study = session.study
    settings, data = study.settings, study.overview
    with controls.progress(_("Trying features and covariances…")) as report:
        key = ("ranking", data.features, fit_key(settings)[1:], settings.priors)
        ranking = study.remembered(key, lambda: evaluation.rank(result, report))
    method = (
        _("Every subset was tried.")
        if ranking.exhaustive
        else _("Subsets were grown one best feature at a time.")
    )
    summary = _(
        "{count} models by leave-one-out error, on the {rows:,} rows that have every measurement.",
        count=len(ranking.candidates),
        rows=len(data.used),
    )
    if ranking.unfitted:
        summary += " " + _("{count} more cannot be fitted.", count=ranking.unfitted)
    warning = _("The best of many is a little lucky: where intervals overlap, prefer the simpler.")
    st.caption(f"{summary} {method} {warning}")

    with st.container(key="ranking", gap="xxsmall"):
        headings = (_("Error rate"), _("95% interval"), _("Covariance"), _("Features"))
        for column, heading in zip(st.columns(WIDTHS), headings, strict=False):
            column.markdown(f"**{heading}**")
        for place, (features, kind, errors) in enumerate(ranking.candidates):
            in_use = set(features) == set(study.features) and kind == settings.covariance
            if place >= MOST_LISTED and not in_use:
                continue
            *columns, last = st.columns(WIDTHS, vertical_alignment="center")
            names = _("{text}", text=[column_title(name) for name in features])
            cells = (
                f"{place + 1}.  {percent(errors.rate)}",
                span(errors),
                str(COVARIANCE_TITLES[kind]),
                names,
            )
            for column, cell in zip(columns, cells, strict=True):
                column.text(cell)
            last.button(
                _("In use") if in_use else _("Apply"),
                key=f"apply{place}",
                on_click=partial(session.propose, features=features, covariance=kind),
                disabled=in_use,
            )
