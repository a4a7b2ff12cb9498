"""Features that are categories, each independent of all others given the class."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..base.arrays import Floats, Integers, as_floats
from ..base.display import number
from ..base.language import Text
from ..stats.sample import Sample
from .likelihoods import Titles, log_of

FORMULA = r"P(x_j = v \mid \omega_i) = \frac{N_{iv} + \alpha}{N_i + \alpha L_j}"
ALPHAS = np.array([0, 0.01, 0.02, 0.05, *np.arange(1, 10) / 10, *np.arange(2, 11) / 2, 7, 10])


@dataclass(frozen=True, eq=False)
class Factor:
    """One category's conditional table."""

    column: int
    levels: tuple[str, ...]
    counts: Integers  # (k, levels + 1); the last is for a level that training has not seen
    alpha: float

    @classmethod
    def of(cls, sample: Sample, column: int, alpha: float) -> Self:
        levels, codes = sample.levels[column], sample.rows[:, column].astype(np.intp)
        counts = [np.bincount(codes[group], minlength=len(levels) + 1) for group in sample.groups]
        return cls(column, levels, np.array(counts), alpha)

    @property
    def probabilities(self) -> Floats:
        return self._smoothed(self.counts, self.counts.sum(axis=1, keepdims=True))

    def _smoothed(self, counts: Integers, sizes: Integers) -> Floats:
        return as_floats((counts + self.alpha) / (sizes + self.alpha * len(self.levels)))

    def logs(self, points: Floats) -> Floats:
        """Shape (k, n)."""
        return log_of(self.probabilities)[:, points[:, self.column].astype(np.intp)]

    def left_out(self, points: Floats, codes: Integers) -> Floats:
        """As `logs`, for training rows that do not count themselves."""
        is_own = np.arange(len(self.counts))[:, None] == codes
        counts = self.counts[:, points[:, self.column].astype(np.intp)] - is_own
        return log_of(self._smoothed(counts, self.counts.sum(axis=1, keepdims=True) - is_own))

    def account(self, point: Floats, titles: Titles) -> Text:
        level, alpha = int(point[self.column]), number(self.alpha)
        fractions = [
            f"({own[level]}+{alpha})/({own.sum()}+{number(self.alpha * len(self.levels))})"
            if self.alpha
            else f"{own[level]}/{own.sum()}"
            for own in self.counts
        ]
        return Text(
            "{feature} = {level}: {factors}.",
            feature=titles.features[self.column],
            level=self.levels[level],
            factors=titles.by_class(fractions),
        )
