"""Quick scores of many points, and the checks that they are as good as the densities."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from ...base.arrays import Floats
from ...base.lazy import lazy
from ...stats.monomials import monomials
from ..likelihoods import Scorer
from .forms import LARGEST_TERMS, WIDE_FROM, Forms
from .paired import Paired

NEAR_TIE = 1e-7
FEW_POINTS = 100
MOST_POLYNOMIAL_FEATURES = 2
MOST_PAIRED_FEATURES = 100  # with more, finding the pairs' axes takes longer than most scoring

# Puts the scores of n points in an array of shape (k, n).
Put: TypeAlias = Callable[[Floats, Floats], None]


@dataclass(frozen=True, eq=False)
class QuickScorer:
    """It rounds otherwise than `plain`, so near ties and far points are left to that."""

    forms: Forms
    deviations: Floats  # (k, d)
    log_priors: Floats
    plain: Scorer

    def __call__(self, points: Floats, out: Floats) -> bool:
        is_few = len(points) <= FEW_POINTS and points.shape[1] < WIDE_FROM
        if is_few or self._put is None:
            return self.plain(points, out)
        self._put(points, out)
        if not out.min() > -LARGEST_TERMS:
            return self.plain(points, out)
        out -= out.max(axis=0)
        if np.count_nonzero(is_near := out > -NEAR_TIE) > len(points):
            tied = np.flatnonzero(is_near.sum(axis=0) > 1)
            self.plain(points[tied], scores := np.empty((len(out), len(tied))))
            out[:, tied] = scores
        return True

    @lazy
    def _put(self) -> Put | None:
        """None if it would lose digits: features are nearly dependent, or classes far apart."""
        means, size = self.forms.means, self.forms.means.shape[1]
        if size > MOST_PAIRED_FEATURES or not np.isfinite(self.log_priors).all():
            return None
        forms = self.forms._replace(constants=self.forms.constants + self.log_priors)
        for origin in (np.zeros(size), means.mean(axis=0)):  # zero saves a pass over the points
            reach = (np.abs(means - origin) + 3 * self.deviations).max(axis=0)
            if not forms.keep_digits(origin, reach).all():
                continue
            if size <= MOST_POLYNOMIAL_FEATURES:
                return partial(_put_polynomials, forms.polynomial(origin), origin)
            return Paired.of(forms, origin, self.deviations[-1]).put
        return None


def _put_polynomials(coefficients: Floats, origin: Floats, points: Floats, out: Floats) -> None:
    np.matmul(coefficients, monomials(points, origin), out=out)
