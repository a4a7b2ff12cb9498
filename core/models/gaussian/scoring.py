"""Quick scores of many points, and the checks that they are as good as the densities."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...stats.monomials import monomials
from ..likelihoods import Scorer
from .forms import LARGEST_TERMS, WIDE_FROM, Forms
from .paired import Paired

NEAR_TIE = 1e-7
FEW_POINTS = 100
MOST_POLYNOMIAL_FEATURES = 2
MOST_PAIRED_FEATURES = 100  # with more, finding the pairs' axes takes longer than most scoring
LARGEST_EXPONENT = 700  # of a lead whose exponential is still a number


class Polynomials(NamedTuple):
    """The scores of k classes on one or two features."""

    coefficients: Floats  # (k, terms)
    origin: Floats

    def put(self, points: Floats, out: Floats) -> None:
        np.matmul(self.coefficients, monomials(points, self.origin), out=out)

    def put_posteriors(self, points: Floats, out: Floats) -> bool:
        """From each class's lead on the first, which saves passes. False if one is too large."""
        first, others = self.coefficients[0], self.coefficients[1:]
        leads = np.matmul(others - first, monomials(points, self.origin), out=out[1:])
        if not (leads.min() > -LARGEST_TERMS and leads.max() < LARGEST_EXPONENT):
            return False
        out[0] = 1
        np.exp(leads, out=leads)
        np.reciprocal(np.ones(len(out)) @ out, out=out[0])
        leads *= out[0]
        return True


@dataclass(frozen=True, eq=False)
class QuickScorer(Scorer):
    """It rounds otherwise than a plain Scorer, so near ties and far points are left to that."""

    forms: Forms
    deviations: Floats  # (k, d)

    def put_scores(self, points: Floats, out: Floats) -> bool:
        if not (way := self._way_for(points)):
            return super().put_scores(points, out)
        way.put(points, out)
        if not out.min() > -LARGEST_TERMS:
            return super().put_scores(points, out)
        out -= out.max(axis=0)
        if np.count_nonzero(is_near := out > -NEAR_TIE) > len(points):
            tied = np.flatnonzero(is_near.sum(axis=0) > 1)
            super().put_scores(points[tied], scores := np.empty((len(out), len(tied))))
            out[:, tied] = scores
        return True

    def put_posteriors(self, points: Floats, out: Floats) -> bool:
        way = self._way_for(points)
        is_done = isinstance(way, Polynomials) and way.put_posteriors(points, out)
        return is_done or super().put_posteriors(points, out)

    def _way_for(self, points: Floats) -> Polynomials | Paired | None:
        is_few = len(points) <= FEW_POINTS and points.shape[1] < WIDE_FROM
        return None if is_few else self._way

    @cached_property
    def _way(self) -> Polynomials | Paired | None:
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
                return Polynomials(forms.polynomial(origin), origin)
            return Paired.of(forms, origin, self.deviations[-1])
        return None
