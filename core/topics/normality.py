"""Whether the features are normal within each class."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..analysis.normality import NormalityCheck, check_normality
from ..base.display import number
from ..base.language import Text, _
from ..figures.evaluate import quantile_plots
from ..models.methods import METHODS
from ..stats.normality import SHAPIRO_UP_TO
from ..tables.titles import class_title, column_title
from ..work.study import Study
from .blocks import Blocks, Figure, Paragraph, Summary, Table

MOST_PLOTS = 12
MOST_NAMED = 4


def normality(study: Study, plotted: Sequence[str] = ()) -> Blocks:
    check = check_normality(study)
    yield Paragraph(
        str(_finding(check, METHODS[study.settings.method].has_theory and not study.settings.log)),
        "lead",
    )
    for feature in study.numeric(plotted or study.features)[:MOST_PLOTS]:
        scene = partial(quantile_plots, check, feature, study.dataset.classes)
        yield Figure(_("Q–Q plot of {feature}", feature=column_title(feature)), scene, 280)
    rows = [
        [
            column_title(feature),
            class_title(name),
            "—" if np.isnan(r.p_value) else number(r.p_value, 2),
        ]
        for (feature, name), r in check.results.items()
    ]
    yield Table(_("Tests of normality"), Summary([_("Feature"), _("Class"), "p"], rows, 2))
    note = _(
        "Points near the line are near normal. The p-values are Shapiro and Wilk's, or D'Agostino "
        "and Pearson's beyond {most:,} rows. Coarse rounding alone can make them small.",
        most=SHAPIRO_UP_TO,
    )
    yield Paragraph(note, "note")


def _finding(check: NormalityCheck, assumes_normal: bool) -> Text:
    if not assumes_normal:
        return Text(
            "{count} of {tests} samples depart clearly from a normal distribution.",
            count=len(check.doubtful),
            tests=len(check.results),
        )
    if not check.doubtful:
        return Text(
            "No feature departs clearly from a normal distribution in any class, so nothing here "
            "speaks against the model's posteriors or its own error figure."
        )
    names = [f"{column_title(feature)} ({class_title(name)})" for feature, name in check.doubtful]
    return Text(
        "{count} of {tests} samples depart clearly from a normal distribution, most of all "
        "{names}, "
        "so trust the leave-one-out error rather than the model's own, and take the posteriors as "
        "rough.",
        count=len(names),
        tests=len(check.results),
        names=names[:MOST_NAMED],
    )
