"""How normal one class's values of one feature are."""

from typing import NamedTuple

import numpy as np
lazy from scipy import stats

from ..base.arrays import Floats

SHAPIRO_UP_TO = 5000  # values; beyond that its p-value is not reliable
MOST_QUANTILES = 150


class Normality(NamedTuple):
    expected: Floats  # standard normal quantiles
    observed: Floats  # the sample's, in its standard deviations from its mean
    p_value: float  # NaN for fewer than three values, or equal ones


def normality(values: Floats) -> Normality:
    count, deviation = len(values), values.std(ddof=1)
    ordered = (np.sort(values) - values.mean()) / (deviation or 1)
    # Evenly spaced on the plot, so that a large sample still shows its tails.
    ranks = np.arange(count)
    if count > MOST_QUANTILES:
        reach = stats.norm.ppf(0.5 / count)
        shares = stats.norm.cdf(np.linspace(reach, -reach, MOST_QUANTILES))
        ranks = np.unique((shares * count).astype(int))
    test = stats.shapiro if count <= SHAPIRO_UP_TO else stats.normaltest
    p_value = test(ordered).pvalue if count >= 3 and deviation else np.nan
    return Normality(stats.norm.ppf((ranks + 0.5) / count), ordered[ranks], float(p_value))
