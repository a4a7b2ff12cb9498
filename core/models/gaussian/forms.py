"""Gaussian log densities as quadratic forms: the one scoring path behind every decision."""

from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple, Self

import numpy as np

from ...base.arrays import BLOCK_VALUES, FEWEST_BLOCK_ROWS, Flags, Floats, as_floats

WIDE_FROM = 8  # features
LONG_FROM = 16
PANEL_ROWS = 30
NEAR_WITHIN = 1000  # standard deviations; further from a shared origin, a class would lose digits
FAR_BELOW = -1e8  # a log density this low has too few digits left to be compared with another

_pairs = lru_cache(np.triu_indices)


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

    def at(self, index: int | slice | Flags) -> "Forms":
        return Forms(self.means[index], self.whiteners[index], self.constants[index])

    def whiten(self, points: Floats) -> Floats:
        """Shape (..., k, d, n), for points of shape (..., n, d)."""
        return self.whiteners @ (np.ascontiguousarray(points.mT) - self.means[..., None])

    def log_density(self, points: Floats) -> Floats:
        """Shape (..., k, n), for points of shape (..., n, d)."""
        if self.means.ndim == points.ndim == 2 and self.means.shape[1] >= WIDE_FROM:
            origin = self.means.mean(axis=0)
            offsets = self.whiteners @ (origin - self.means)[..., None]
            if np.abs(offsets).max() < NEAR_WITHIN:
                distances = _distances(
                    np.concatenate([offsets, self.whiteners], -1), origin, points
                )
                return as_floats(self.constants[:, None] - distances / 2)
        result = _squares(self.whiten(points))
        result *= -0.5
        result += self.constants[..., None]
        return result

    def compared(self, points: Floats) -> Floats:
        """Log densities up to a constant for each point, right however far out it is; (k, n)."""
        logs = self.log_density(points)
        if logs.size and logs[0].min() < FAR_BELOW:
            for row in np.flatnonzero(logs.max(axis=0) < FAR_BELOW):
                for _ in range(2):  # the first pass finds the class that leads
                    with np.errstate(over="ignore", invalid="ignore"):
                        logs[:, row] = self._beside(int(logs[:, row].argmax()), points[row])
        return logs

    def _beside(self, leader: int, point: Floats) -> Floats:
        """Distances are measured against the leader's as (a - b)(a + b): equal spreads cancel."""
        offset = point - self.means[leader]
        apart = np.einsum("kij,kj->ki", self.whiteners, self.means[leader] - self.means)
        differences = (self.whiteners - self.whiteners[leader]) @ offset + apart
        sums = differences + 2 * self.whiteners[leader] @ offset
        return as_floats(self.constants - (differences * sums).sum(axis=1) / 2)

    def polynomial(self, origin: Floats) -> Floats:
        """For each of k forms, the coefficients of `monomials(x - origin)`."""
        precisions = self.whiteners.mT @ self.whiteners
        offsets = self.means - origin
        linear = np.einsum("kij,kj->ki", precisions, offsets)
        constants = self.constants - 0.5 * (linear * offsets).sum(axis=1)
        i, j = _pairs(len(origin))
        return np.column_stack([-precisions[:, i, j] * np.where(i == j, 0.5, 1), linear, constants])

    def sliced(self, values: Floats) -> "Forms":
        """The same densities on the first two features, with the others held at `values`."""
        held = self.whiteners[:, :, 2:] @ (values - self.means[:, 2:])[..., None]
        axes, whiteners = np.linalg.qr(self.whiteners[:, :, :2])
        within = axes.mT @ held
        means = self.means[:, :2] - np.linalg.solve(whiteners, within)[..., 0]
        return Forms(
            means, whiteners, self.constants - ((held - axes @ within) ** 2).sum((1, 2)) / 2
        )


def _squares(whitened: Floats) -> Floats:
    squares: Floats = np.einsum("...dn,...dn->...n", whitened, whitened)
    return squares


def _distances(maps: Floats, origin: Floats, points: Floats) -> Floats:
    """|map (1, x - origin)|² for each of k maps; shape (k, n).

    With many features the product is nearly all of the work. From a shared origin it is one large
    product for all classes, and in panels it passes over most zeros of the triangular whiteners.
    """
    count, size = maps.shape[:2]
    edges = np.linspace(0, size, size // PANEL_ROWS + 2).astype(int)
    panels = [maps[:, a:b, : b + 1].reshape(-1, b + 1) for a, b in pairwise(edges)]
    step = min(max(BLOCK_VALUES // (count * size), FEWEST_BLOCK_ROWS), len(points)) or 1
    # Long rows are quickest as they lie; short ones, transposed.
    order: Literal["C", "F"] = "F" if size >= LONG_FROM and points.flags.c_contiguous else "C"
    centred, distances = np.ones((size + 1, step), order=order), np.zeros((count, len(points)))
    products = [np.empty((len(panel), step), order=order) for panel in panels]
    for start in range(0, len(points), step):
        block = points[start : start + step]
        np.subtract(block.T, origin[:, None], out=centred[1:, : len(block)])
        for panel, product in zip(panels, products, strict=True):
            parts = np.matmul(panel, centred[: panel.shape[1]], out=product).reshape(
                count, -1, step
            )
            distances[:, start : start + step] += _squares(parts)[:, : len(block)]
    return distances


def monomials(points: Floats) -> Floats:
    """For each point its products, its coordinates and 1: in the plane x², xy, y², x, y, 1."""
    i, j = _pairs(points.shape[1])
    columns = points.T
    return np.vstack([columns[i] * columns[j], columns, np.ones(len(points))])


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
    from scipy.special import poch

    return as_floats(peak * poch(freedom / 2, 0.5) / np.sqrt(freedom / 2))
