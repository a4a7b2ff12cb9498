"""Bayesian estimation of a Gaussian's mean, with its covariance known or unknown.

Any leading axes of the inputs, such as a slider's stops, lead in the results too.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.special import stdtrit

from ...base.arrays import Floats, as_floats
from ...stats.rates import CREDIBLE_Z
from .forms import standardise


def credible_reach(freedom: ArrayLike | None) -> Floats:
    """How many scale units a 95% interval reaches: of Student's t, or for None of the normal."""
    if freedom is None:
        return as_floats(CREDIBLE_Z)
    return as_floats(stdtrit(freedom, 0.975))


class MeanPosterior(NamedTuple):
    """With an unknown covariance, the two covariances here are the scales of Student's t."""

    mean: Floats  # μ_N, (..., d)
    covariance: Floats  # Σ_N, (..., d, d)
    predictive_covariance: Floats  # Σ + Σ_N, (..., d, d)
    data_weight: Floats  # (..., d): the share of each coordinate's precision that the data gives
    freedom: Floats | None = None  # ν_N, (...); None if the covariance is known

    def interval(self) -> tuple[Floats, Floats]:
        """The 95% credible interval of the mean; with an unknown variance, in one dimension."""
        scales = np.sqrt(self.covariance.diagonal(axis1=-2, axis2=-1))
        half = credible_reach(self.freedom)[..., None] * scales
        return self.mean - half, self.mean + half

    def draw(self, random: np.random.Generator) -> tuple[Floats, Floats]:
        """One mean and covariance that the posterior of a single class finds plausible."""
        covariance, spread = self.predictive_covariance - self.covariance, self.covariance
        if self.freedom is not None:
            # Bartlett's factor of a Wishart draw of the precision.
            size = len(self.mean)
            factor = np.tril(random.standard_normal((size, size)), -1)
            factor += np.diag(np.sqrt(random.chisquare(self.freedom - np.arange(size))))
            root = np.linalg.solve(factor, np.linalg.cholesky(self.freedom * covariance).T)
            covariance, spread = root.T @ root, root.T @ root * spread[0, 0] / covariance[0, 0]
        return self.mean + np.linalg.cholesky(spread) @ random.standard_normal(
            len(spread)
        ), covariance


def diagonal(variances: Floats) -> Floats:
    return variances[..., None] * np.eye(variances.shape[-1])


def update_mean(
    prior_mean: Floats,
    prior_covariance: Floats,
    sample_mean: Floats,
    covariance: Floats,
    rows: ArrayLike,
) -> MeanPosterior:
    """Update the prior N(μ₀, Σ₀) with the mean of N rows whose covariance Σ is known.

    With the gain K = Σ₀ (Σ₀ + Σ/N)⁻¹, μ_N = μ₀ + K (x̄ - μ₀) and Σ_N = K Σ/N. This equals the
    textbook's sum of precisions, and stays exact for very narrow and very wide priors.
    """
    sampling = covariance / np.asarray(rows)[..., None, None]  # Σ/N
    deviations, correlations = standardise(sampling + prior_covariance)
    inverse = np.linalg.inv(correlations) / deviations[..., :, None] / deviations[..., None, :]
    gain = prior_covariance @ inverse
    mean = sample_mean + (sampling @ inverse @ (prior_mean - sample_mean)[..., None])[..., 0]
    spread = gain @ sampling
    spread = (spread + spread.mT) / 2
    weight = np.broadcast_to(gain.diagonal(axis1=-2, axis2=-1), mean.shape)
    spread = np.broadcast_to(spread, (*mean.shape, mean.shape[-1]))
    return MeanPosterior(mean, spread, covariance + spread, weight)


class NormalWishart(NamedTuple):
    """Σ ~ inverse-Wishart(ν, Ψ) and μ ~ N(mean, Σ/κ). In one dimension: normal-inverse-gamma."""

    mean: Floats  # (..., d)
    rows: Floats  # κ, (...)
    freedom: Floats  # ν, (...)
    scatter: Floats  # Ψ, (..., d, d)

    @classmethod
    def believing(cls, mean: Floats, variance: Floats, guess: Floats, freedom: ArrayLike) -> Self:
        """From each feature's prior mean and variance, a guess at its own variance, and the
        number of rows that the guess is worth. Each further feature adds one such row."""
        total = as_floats(freedom) + mean.shape[-1] - 1
        return cls(
            mean, (guess / variance).mean(axis=-1), total, total[..., None, None] * diagonal(guess)
        )

    def update(self, sample_mean: Floats, scatter: Floats, rows: ArrayLike) -> NormalWishart:
        count = as_floats(rows)
        total, offset = self.rows + count, self.mean - sample_mean
        pull = (self.rows / total)[..., None] * offset
        surprise = count[..., None, None] * pull[..., :, None] * offset[..., None, :]
        return NormalWishart(
            sample_mean + pull, total, self.freedom + count, self.scatter + scatter + surprise
        )

    def summary(self, rows: ArrayLike) -> MeanPosterior:
        """After `rows` rows. Ψ/ν, the inverse of the expected precision, stands for Σ."""
        covariance = self.scatter / self.freedom[..., None, None]
        spread = covariance / self.rows[..., None, None]
        mean = np.broadcast_to(self.mean, spread.shape[:-1])
        weight = np.broadcast_to((as_floats(rows) / self.rows)[..., None], mean.shape)
        return MeanPosterior(
            mean,
            spread,
            covariance + spread,
            weight,
            np.broadcast_to(self.freedom, mean.shape[:-1]),
        )


class MeanPriors(NamedTuple):
    """The priors of a classifier's means, each of shape (k, d)."""

    means: Floats
    variances: Floats
    # Where the covariances are unknown too: a guess at each variance, and its worth in rows.
    guesses: Floats | None = None
    freedom: Floats | None = None

    def part(
        self, classes: int | slice | list[int], features: slice | list[int] = slice(None)
    ) -> MeanPriors:
        means, variances = (array[classes][..., features] for array in (self.means, self.variances))
        if self.guesses is None or self.freedom is None:
            return MeanPriors(means, variances)
        return MeanPriors(
            means, variances, *(a[classes][..., features] for a in (self.guesses, self.freedom))
        )

    def update(
        self, sample_mean: Floats, covariance: Floats, rows: ArrayLike, ddof: int
    ) -> MeanPosterior:
        if self.guesses is None or self.freedom is None:
            return update_mean(self.means, diagonal(self.variances), sample_mean, covariance, rows)
        prior = NormalWishart.believing(
            self.means, self.variances, self.guesses, self.freedom.mean(axis=-1)
        )
        scatter = covariance * np.maximum(np.asarray(rows) - ddof, 1)[..., None, None]
        return prior.update(sample_mean, scatter, rows).summary(rows)
