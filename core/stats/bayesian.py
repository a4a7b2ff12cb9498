"""Bayesian estimation of a Gaussian's mean when its covariance is known."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .gaussians import standardise

CREDIBLE_Z = NormalDist().inv_cdf(0.975)


class MeanPosterior(NamedTuple):
    """Any leading axes of the inputs, such as a slider's stops, lead here too."""

    mean: Floats  # μ_N, (..., d)
    covariance: Floats  # Σ_N, (..., d, d)
    predictive_covariance: Floats  # Σ + Σ_N, (..., d, d)
    data_weight: Floats  # (..., d): the share of each coordinate's precision that the data gives

    def interval(self) -> tuple[Floats, Floats]:
        """The 95% credible interval of each coordinate."""
        half = CREDIBLE_Z * np.sqrt(self.covariance.diagonal(axis1=-2, axis2=-1))
        return self.mean - half, self.mean + half


def update_mean(
    prior_mean: Floats,
    prior_variance: Floats,
    sample_mean: Floats,
    covariance: Floats,
    rows: ArrayLike,
) -> MeanPosterior:
    """Update the prior N(μ₀, diag σ₀²) with the mean of N rows whose covariance Σ is known.

    With the gain K = Σ₀ (Σ₀ + Σ/N)⁻¹, μ_N = μ₀ + K (x̄ - μ₀) and Σ_N = K Σ/N. This equals the
    textbook's sum of precisions, and stays exact for very narrow and very wide priors.
    """
    sampling = covariance / np.asarray(rows)[..., None, None]  # Σ/N
    total = sampling + prior_variance[..., None] * np.eye(sample_mean.shape[-1])
    deviations, correlations = standardise(total)
    inverse = np.linalg.inv(correlations) / deviations[..., :, None] / deviations[..., None, :]
    gain = prior_variance[..., None] * inverse
    mean = sample_mean + (sampling @ inverse @ (prior_mean - sample_mean)[..., None])[..., 0]
    spread = gain @ sampling
    spread = (spread + spread.mT) / 2
    weight = np.broadcast_to(gain.diagonal(axis1=-2, axis2=-1), mean.shape)
    spread = np.broadcast_to(spread, (*mean.shape, mean.shape[-1]))
    return MeanPosterior(mean, spread, covariance + spread, weight)
