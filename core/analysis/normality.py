"""Whether each feature is normal within each class."""

from typing import NamedTuple

import numpy as np

from ..stats.normality import Normality, normality
from ..stats.scores import holm
from ..tables.cleaning.dataset import Dataset
from ..work.settings import Stage
from ..work.study import Study

SIGNIFICANCE = 0.05


class NormalityCheck(NamedTuple):
    results: dict[tuple[str, str], Normality]  # by feature and class
    doubtful: list[tuple[str, str]]  # rejected by Holm's method, which allows for the many tests


def check_normality(study: Study) -> NormalityCheck:
    """The `results` have a `p_value` for each pair of a feature and a class.

    >>> len(check_normality(open_study("data/iris.csv")).results)
    6
    """
    return study.remembered("normality", Stage.FEATURES, lambda: _check(study.dataset))


def _check(data: Dataset) -> NormalityCheck:
    results = {
        (feature, name): normality(data.values[group, j])
        for j, feature in enumerate(data.features)
        if j not in data.levels
        for name, group in zip(data.classes, data.groups, strict=True)
    }
    tested = sorted((r.p_value, key) for key, r in results.items() if not np.isnan(r.p_value))
    adjusted = holm(np.array([p_value for p_value, _key in tested]))
    return NormalityCheck(
        results, [key for (_p, key), p in zip(tested, adjusted, strict=True) if p < SIGNIFICANCE]
    )
