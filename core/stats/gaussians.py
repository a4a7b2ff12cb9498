"""Gaussian log densities as quadratic forms: the one scoring path behind every decision."""

from typing import NamedTuple, Self

import numpy as np

from .arrays import Floats


class Forms(NamedTuple):
    """A stack of log densities: ln p(x) = constant - |whitener (x - mean)|² / 2."""

    means: Floats  # (k, d)
    whiteners: Floats  # (k, d, d), lower triangular
    constants: Floats  # (k,)

    @classmethod
    def of(cls, means: Floats, covariances: Floats) -> Self:
        # Factoring the correlation matrix keeps features with very different units accurate.
        deviations, correlations = standardise(covariances)
        factors = np.linalg.cholesky(correlations)
        whiteners = np.tril(np.linalg.inv(factors)) / deviations[..., None, :]
        half_log_precision = np.log(whiteners.diagonal(axis1=-2, axis2=-1)).sum(axis=-1)
        return cls(means, whiteners, half_log_precision - means.shape[-1] / 2 * np.log(2 * np.pi))

    def log_density(self, points: Floats) -> Floats:
        """Shape (k, n), for points of shape (n, d)."""
        whitened = self.whiteners @ (np.ascontiguousarray(points.T) - self.means[:, :, None])
        result: Floats = np.einsum("kdn,kdn->kn", whitened, whitened)
        result *= -0.5
        result += self.constants[:, None]
        return result

    def polynomial(self, origin: Floats) -> Floats:
        """In two dimensions, the coefficients of `monomials(x - origin)`; shape (k, 6)."""
        precisions = self.whiteners.mT @ self.whiteners
        offsets = self.means - origin
        linear = np.einsum("kij,kj->ki", precisions, offsets)
        constants = self.constants - 0.5 * (linear * offsets).sum(axis=1)
        squares = -precisions[:, [0, 0, 1], [0, 1, 1]] * [0.5, 1, 0.5]
        return np.column_stack([squares, linear, constants])


def monomials(points: Floats) -> Floats:
    """x², xy, y², x, y and 1 for each point; shape (6, n)."""
    x, y = points.T
    return np.stack([x * x, x * y, y * y, x, y, np.ones_like(x)])


def standardise(covariances: Floats) -> tuple[Floats, Floats]:
    """Standard deviations and correlation matrices."""
    deviations = np.sqrt(covariances.diagonal(axis1=-2, axis2=-1))
    return deviations, covariances / deviations[..., :, None] / deviations[..., None, :]


def normal_density(x: Floats, mean: float, variance: float) -> Floats:
    forms = Forms.of(np.array([[mean]]), np.array([[[variance]]]))
    return np.exp(forms.log_density(x[:, None]))[0]  # type: ignore[no-any-return]
