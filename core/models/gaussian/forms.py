"""Gaussian log densities as quadratic forms: the one scoring path behind every decision."""

from typing import NamedTuple, Self

import numpy as np
lazy from scipy.special import poch

from ...base.arrays import Flags, Floats, as_floats
from ...stats.monomials import pairs
from .triangles import Triangles

WIDE_FROM = 8  # features
NEAR_WITHIN = 1000  # standard deviations; further from a shared origin, a class would lose digits
LARGEST_TERMS = 1e6  # of a polynomial; its rounding then stays below 1e-9
FAR_BELOW = -1e8  # a log density this low has too few digits left to be compared with another


class Forms(NamedTuple):
    """A stack of log densities: ln p(x) = constant - |whitener (x - mean)|² / 2."""

    means: Floats  # (k, d)
    whiteners: Floats  # (k, d, d)
    constants: Floats  # (k,)

    @classmethod
    def of(cls, means: Floats, covariances: Floats) -> Self:
        # Factoring the correlation matrix keeps features with very different units accurate.
        deviations, correlations = standardise(covariances)
        factors = np.linalg.cholesky(correlations)
        whiteners = np.tril(np.linalg.inv(factors)) / deviations[..., None, :]
        half_log_precision = np.log(whiteners.diagonal(axis1=-2, axis2=-1)).sum(axis=-1)
        return cls(means, whiteners, half_log_precision - means.shape[-1] / 2 * np.log(2 * np.pi))

    def at(self, index: int | slice | Flags | tuple[int, ...]) -> Forms:
        return Forms(self.means[index], self.whiteners[index], self.constants[index])

    def precisions(self) -> Floats:
        """The inverses of the covariances."""
        inverses: Floats = self.whiteners.mT @ self.whiteners
        return inverses

    def whiten(self, points: Floats) -> Floats:
        """Shape (..., k, d, n), for points of shape (..., n, d)."""
        white: Floats = self.whiteners @ (np.ascontiguousarray(points.mT) - self.means[..., None])
        return white

    def log_density(self, points: Floats) -> Floats:
        """Shape (..., k, n), for points of shape (..., n, d)."""
        is_wide = self.means.ndim == points.ndim == 2 and self.means.shape[1] >= WIDE_FROM
        if is_wide and (distances := self._distances()):
            result = np.empty((len(self.means), len(points)))
            distances.put(points, result)
        else:
            whitened = self.whiten(points)
            result = np.einsum("...dn,...dn->...n", whitened, whitened)
        result *= -0.5
        result += self.constants[..., None]
        return result

    def _distances(self) -> Triangles | None:
        """The squared Mahalanobis distances, unless a shared origin would cost digits."""
        origin = self.means.mean(axis=0)
        shifts = self.whiteners @ (origin - self.means)[..., None]
        if not np.abs(shifts).max() < NEAR_WITHIN:
            return None
        return Triangles(np.concatenate([shifts, self.whiteners], axis=-1), origin)

    def compared(self, points: Floats) -> Floats:
        """Log densities up to a constant for each point, right however far out; (..., k, n)."""
        logs = self.log_density(points)
        if logs.size and logs[..., 0, :].min() < FAR_BELOW:
            for place in np.ndindex(logs.shape[:-2]):
                self.at(place)._mend_far(points, logs[place])
        return logs

    @np.errstate(over="ignore", invalid="ignore")
    def _mend_far(self, points: Floats, logs: Floats) -> None:
        far = np.flatnonzero(logs.max(axis=0) < FAR_BELOW)
        for _ in range(2):  # the first pass finds the class that leads
            leaders = logs[:, far].argmax(axis=0)
            for leader in np.unique(leaders):
                rows = far[leaders == leader]
                logs[:, rows] = self._beside(leader, points[rows])

    def _beside(self, leader: int, points: Floats) -> Floats:
        """Distances are measured against the leader's as (a - b)(a + b): equal spreads cancel."""
        offsets = (points - self.means[leader]).T
        apart = np.matvec(self.whiteners, self.means[leader] - self.means)[..., None]
        differences = (self.whiteners - self.whiteners[leader]) @ offsets + apart
        sums = differences + 2 * self.whiteners[leader] @ offsets
        return as_floats(self.constants[:, None] - (differences * sums).sum(axis=1) / 2)

    @np.errstate(over="ignore", invalid="ignore")
    def keep_digits(self, origin: Floats, reach: Floats) -> Flags:
        """Whether each form's `polynomial` is accurate for points within `reach` of the origin."""
        reach = np.maximum(np.abs(self.means - origin), reach)
        terms = np.vecdot(reach, np.matvec(np.abs(self.precisions()), reach))
        return np.asarray(terms < LARGEST_TERMS)

    def polynomial(self, origin: Floats) -> Floats:
        """For each form, the coefficients of `monomials(x, origin)`."""
        precisions = self.precisions()
        offsets = self.means - origin
        linear = np.einsum("...ij,...j->...i", precisions, offsets)
        constants = self.constants - 0.5 * (linear * offsets).sum(axis=-1)
        i, j = pairs(len(origin))
        products = -precisions[..., i, j] * np.where(i == j, 0.5, 1)
        return np.concatenate([products, linear, constants[..., None]], axis=-1)

    def sliced(self, values: Floats) -> Forms:
        """The same densities on the first two features, with the others held at `values`."""
        held = self.whiteners[:, :, 2:] @ (values - self.means[:, 2:])[..., None]
        axes, whiteners = np.linalg.qr(self.whiteners[:, :, :2])
        within = axes.mT @ held
        means = self.means[:, :2] - np.linalg.solve(whiteners, within)[..., 0]
        return Forms(
            means, whiteners, self.constants - ((held - axes @ within) ** 2).sum((1, 2)) / 2
        )


def standardise(covariances: Floats) -> tuple[Floats, Floats]:
    """Standard deviations and correlation matrices."""
    deviations = np.sqrt(covariances.diagonal(axis1=-2, axis2=-1))
    return deviations, covariances / deviations[..., :, None] / deviations[..., None, :]


def normal_density(x: Floats, mean: float, variance: float) -> Floats:
    forms = Forms.of(np.array([[mean]]), np.array([[[variance]]]))
    return as_floats(np.exp(forms.log_density(x[:, None]))[0])


def peak_of(variance: Floats, freedom: Floats | None) -> Floats:
    """The height of a normal density or, with degrees of freedom, of Student's t of that scale."""
    peak: Floats = 1 / np.sqrt(2 * np.pi * variance)
    if freedom is None:
        return peak
    return as_floats(peak * poch(freedom / 2, 0.5) / np.sqrt(freedom / 2))
