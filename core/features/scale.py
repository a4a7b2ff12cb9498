"""Standard scores: each feature less its mean, over its standard deviation with divisor N."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, as_floats
from ..stats.moments import NOTHING_LEFT
from ..stats.sample import Sample


class Scaling(NamedTuple):
    means: Floats
    deviations: Floats

    def apply(self, points: Floats) -> Floats:
        return (points - self.means) / self.deviations

    def apply_to_steps(self, steps: Floats) -> Floats:
        return steps / self.deviations

    def renamed(self, features: Sequence[str]) -> tuple[str, ...]:
        return tuple(features)

    def undo(self, points: Floats) -> Floats:
        return points * self.deviations + self.means

    def log_slope(self, points: Floats) -> Floats:
        return np.full(len(points), -np.log(self.deviations).sum())


class Standard:
    def fit(self, sample: Sample) -> Scaling:
        """A constant feature is only centred."""
        rows = sample.rows[sample.used]
        return Scaling(rows.mean(axis=0), np.where(np.ptp(rows, axis=0), rows.std(axis=0), 1))


def stretches(scores: Floats, scaling: Scaling) -> Floats:
    """By how much each feature's standard scores grow if one row has no say in them; (n, d).

    `scores` are those of all the rows from which `scaling` was fitted.
    """
    count = len(scores)
    variances = (count * scores.var(axis=0) - count / (count - 1) * scores**2) / (count - 1)
    is_constant = variances < NOTHING_LEFT
    return as_floats(
        np.where(is_constant, scaling.deviations, variances.clip(NOTHING_LEFT) ** -0.5)
    )
