"""How good posteriors are, and whether two classifiers' errors really differ."""

import math
from typing import NamedTuple

import numpy as np
lazy from scipy.special import bdtr

from ..base.arrays import Flags, Floats, Integers, as_floats
from .rates import roc

CALIBRATION_BINS = 10
FEWEST_IN_BIN = 5


def log_posteriors(scores: Floats) -> Floats:
    """From log joint probabilities of shape (k, n). None is rounded to 0."""
    return as_floats(scores - np.logaddexp.reduce(scores))


def log_odds(scores: Floats, index: int) -> Floats:
    """Of one class against all others."""
    return as_floats(scores[index] - np.logaddexp.reduce(np.delete(scores, index, axis=0)))


def log_loss(scores: Floats, codes: Integers) -> float:
    """Infinite if a row's own class has a posterior of 0."""
    return float(-log_posteriors(scores)[codes, np.arange(len(codes))].mean())


def mean_area(scores: Floats, codes: Integers) -> float:
    """The area under each class's ROC curve against the rest, averaged over the classes."""
    present = np.unique(codes).tolist()
    if len(present) < 2:
        return np.nan
    return float(np.mean([roc(log_odds(scores, c), codes == c).area for c in present]))


class Calibration(NamedTuple):
    claimed: Floats  # the mean posterior in each bin
    found: Floats  # the share of its rows that are of the class
    rows: Integers


def calibration(posteriors: Floats, positive: Flags) -> Calibration:
    """In bins of equal width. Those with only a few rows are passed over."""
    bins = np.minimum(posteriors * CALIBRATION_BINS + 1e-9, CALIBRATION_BINS - 1).astype(np.intp)
    rows = np.bincount(bins)
    kept = rows >= min(FEWEST_IN_BIN, int(rows.max()))
    claimed, found = (
        np.bincount(bins, values)[kept] / rows[kept] for values in (posteriors, positive)
    )
    return Calibration(claimed, found, rows[kept])


def mcnemar(first_wrong: Flags, second_wrong: Flags) -> float:
    """The exact two-sided p-value, from the rows that only one of the two gets wrong."""
    only = [
        np.count_nonzero(a & ~b)
        for a, b in ((first_wrong, second_wrong), (second_wrong, first_wrong))
    ]
    return min(2 * float(bdtr(min(only), sum(only), 0.5)), 1) if any(only) else 1


def holm(p_values: Floats) -> Floats:
    """The p-values, raised to allow for their number."""
    order, adjusted = p_values.argsort(), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def paired_test(first: Floats, second: Floats) -> float:
    """McNemar's test, unless the rows' costs differ by several amounts; then a normal one."""
    gaps = first - second
    if len(np.unique(np.abs(gaps[gaps != 0]))) < 2:
        return mcnemar(gaps > 0, gaps < 0)
    return math.erfc(abs(gaps.sum()) / (2 * gaps @ gaps) ** 0.5)
