"""Counting mistakes: error rates with their intervals, the confusion matrix, and ROC."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..base.arrays import Flags, Floats, Integers

CREDIBLE_Z = NormalDist().inv_cdf(0.975)
SAME_SCORE = 1e-10  # equal votes may differ by so much in their logarithms


class Errors(NamedTuple):
    n: int
    errors: int

    @property
    def rate(self) -> float:
        return self.errors / self.n

    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sensible at no errors."""
        z2 = CREDIBLE_Z**2
        centre = (self.errors + z2 / 2) / (self.n + z2)
        half = CREDIBLE_Z * math.sqrt(self.errors * (1 - self.rate) + z2 / 4) / (self.n + z2)
        return max(centre - half, 0) if self.errors else 0, min(centre + half, 1)


def count_errors(decisions: Integers, codes: Integers) -> Errors:
    return Errors(len(codes), int(np.count_nonzero(decisions != codes)))


def confusion(decisions: Integers, codes: Integers, classes: int) -> Integers:
    """Rows are true classes, and columns decisions."""
    return np.bincount(codes * classes + decisions, minlength=classes**2).reshape(classes, classes)


class Measures(NamedTuple):
    """Of each class against the rest. NaN where there is nothing to divide by."""

    sensitivity: Floats
    specificity: Floats
    precision: Floats
    f1: Floats


def measures(matrix: Integers) -> Measures:
    hits, true, decided = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    others = matrix.sum() - true
    with np.errstate(invalid="ignore"):
        return Measures(
            hits / true, 1 - (decided - hits) / others, hits / decided, 2 * hits / (true + decided)
        )


class Roc(NamedTuple):
    false_alarms: Floats
    hits: Floats
    area: float


def roc(scores: Floats, positive: Flags) -> Roc:
    """One point for each distinct score, from (0, 0) to (1, 1)."""
    order = np.argsort(-scores)
    ranked = scores[order]
    ends = np.flatnonzero(np.append(ranked[1:] < ranked[:-1] - SAME_SCORE, True))
    found = positive[order].cumsum()[ends]
    hits = np.append(0, found / found[-1])
    false_alarms = np.append(0, (ends + 1 - found) / (len(scores) - found[-1]))
    return Roc(false_alarms, hits, float(np.trapezoid(hits, false_alarms)))
