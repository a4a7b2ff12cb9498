"""The Gaussian Bayes classifier."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..language import Refusal
from ..lazy import lazy
from .arrays import Floats, Integers, as_points, frozen, require_finite
from .gaussians import Forms

# Rows are scored in blocks of about this many intermediate values, which stay in the CPU's cache.
BLOCK_VALUES = 48_000
MIN_BLOCK_ROWS = 512


class Verdict(NamedTuple):
    """Why a point gets its class. The two terms add up to g(winner) - g(runner_up)."""

    winner: int
    runner_up: int
    posteriors: Floats
    likelihood_term: float  # ln p(x | winner) / p(x | runner_up)
    prior_term: float  # ln P(winner) / P(runner_up)
    flip_prior: float  # the winner loses below this prior, if the others keep their proportions


@dataclass(frozen=True, eq=False)
class Model:
    """One Gaussian and one prior for each of k classes, in sorted class order. Immutable."""

    classes: NDArray[Any]  # (k,)
    means: Floats  # (k, d)
    covariances: Floats  # (k, d, d)
    priors: Floats  # (k,)
    features: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "classes", frozen(self.classes, None))
        for name in ("means", "covariances", "priors"):
            object.__setattr__(self, name, frozen(getattr(self, name)))

    @lazy
    def forms(self) -> Forms:
        return Forms.of(self.means, self.covariances)

    @lazy
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):
            return frozen(np.log(self.priors))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row of X; shape (n,)."""
        return self.classes[self.decide(X)]

    def decide(self, X: ArrayLike) -> Integers:
        """For each row of X, the index in `classes` of its most probable class."""
        points = self._points(X)
        decisions = np.empty(len(points), dtype=np.intp)
        for rows, scores in self._scores(points):
            decisions[rows] = scores.argmax(axis=0)
        return decisions

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Posterior probabilities; shape (n, k), with columns in the order of `classes`."""
        points = self._points(X)
        posteriors = np.empty((len(self.classes), len(points)))
        for rows, scores in self._scores(points):
            np.exp(scores, out=scores)
            np.divide(scores, scores.sum(axis=0), out=posteriors[:, rows])
        return posteriors.T

    def explain(self, point: ArrayLike) -> Verdict:
        """The decision at one point, split into what the data and the priors contribute."""
        points = self._points(np.reshape(point, (1, -1)))
        posteriors = self.predict_proba(points)[0]
        likelihoods = self.forms.log_density(points)[:, 0]
        winner, runner_up = map(int, np.argsort(-likelihoods - self.log_priors, kind="stable")[:2])
        likelihood_term = float(likelihoods[winner] - likelihoods[runner_up])
        prior_term = float(self.log_priors[winner] - self.log_priors[runner_up])
        with np.errstate(divide="ignore", invalid="ignore"):
            share = self.priors[runner_up] / np.delete(self.priors, winner).sum()
            flip_prior = float(np.exp(-np.logaddexp(0, likelihood_term - np.log(share))))
        return Verdict(winner, runner_up, posteriors, likelihood_term, prior_term, flip_prior)

    def _points(self, X: ArrayLike) -> Floats:
        return as_points(X, self.features, self.means.shape[1])

    def _scores(self, points: Floats) -> Iterator[tuple[slice, Floats]]:
        """g(x) = ln p(x | class) + ln P(class), less each row's best; blocks of shape (k, rows)."""
        size = max(BLOCK_VALUES // self.means.size, MIN_BLOCK_ROWS)
        for start in range(0, len(points), size):
            rows = slice(start, start + size)
            with np.errstate(over="ignore", invalid="ignore"):
                scores = self.forms.log_density(points[rows])
                scores += self.log_priors[:, None]
            best = scores.max(axis=0)
            if not np.isfinite(best).all():
                require_finite(points)
                raise Refusal("A point is too far from every class to be scored. Check its values.")
            scores -= best
            yield rows, scores
