"""The one way in which priors and losses turn any method's likelihoods into decisions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import BLOCK_VALUES, FEWEST_BLOCK_ROWS, Floats, Integers, frozen, require_finite
from ..base.language import Refusal
from ..base.progress import each
from ..stats.inputs import Names, read_points, wrong_size
from ..stats.levels import Levels
from ..stats.losses import TIE_BREAK, checked_losses, decide, log_stakes, merits_of
from .likelihoods import Likelihoods, Scorer

MANY_FEATURES = 8  # from here on, likelihoods are expected to cut their own work into blocks
OWN_BLOCK_VALUES = 2_000_000


class Verdict(NamedTuple):
    """Why a point gets its class. The two terms add up to g(winner) - g(runner_up)."""

    winner: int
    runner_up: int
    posteriors: Floats
    likelihood_term: float  # ln p(x | winner) / p(x | runner_up)
    prior_term: float  # ln P(winner) / P(runner_up)
    # Under minimum error, the winner loses below this prior if the others keep their proportions.
    flip_prior: float
    risks: Floats  # the conditional risk of each decision


@dataclass(frozen=True, eq=False)
class Classifier:
    """Likelihoods, priors and losses for k classes, in sorted class order. Immutable.

    >>> model = fit([["sun"], ["sun"], ["rain"], ["rain"]], ["out", "out", "in", "in"])
    >>> model.predict([["rain"]]).tolist(), model.explain(["sun"]).posteriors.round(2).tolist()
    (['in'], [0.25, 0.75])
    """

    classes: NDArray[Any]  # (k,)
    likelihoods: Likelihoods
    priors: Floats  # (k,)
    features: Names | None = None
    losses: Floats | None = None  # (k, k), decided by true; None for the minimum-error rule
    levels: Levels = field(default_factory=dict)  # of the features that are categories

    def __post_init__(self) -> None:
        object.__setattr__(self, "classes", frozen(self.classes, None))
        object.__setattr__(self, "priors", frozen(self.priors))
        if self.losses is not None:
            object.__setattr__(self, "losses", frozen(self.losses))

    def with_losses(self, losses: ArrayLike) -> Self:
        """Decide by minimum risk; losses[i][j] is for deciding class i when the truth is j."""
        return replace(self, losses=checked_losses(losses, self.classes.tolist()))

    @property
    def coded(self) -> Self:
        """The same classifier for rows in which each category is given as its level's index."""
        return replace(self, levels={}) if self.levels else self

    @cached_property
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):
            return frozen(np.log(self.priors))

    @cached_property
    def log_weights(self) -> Floats | None:
        """Offsets to the log densities whose highest sum is the decision, if any such exist."""
        if self.losses is None:
            return self.log_priors
        stakes = log_stakes(self.losses)
        return None if stakes is None else self.log_priors + stakes

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row of X; shape (n,)."""
        decided: NDArray[Any] = self.classes[self.decide(X)]
        return decided

    def decide(self, X: ArrayLike) -> Integers:
        """For each row of X, the index in `classes` of the class decided on."""
        points = self._points(X)
        decisions = np.empty(len(points), dtype=np.intp)
        for rows in self._blocks(points):
            scores = np.empty((len(self.classes), len(decisions[rows])))
            _fill(scores, self._scorer.put_scores, points, rows)
            decisions[rows] = decide(scores, self.losses)
        return decisions

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Posterior probabilities; shape (n, k), with columns in the order of `classes`."""
        points = self._points(X)
        posteriors = np.empty((len(self.classes), len(points)))
        for rows in self._blocks(points):
            _fill(posteriors[:, rows], self._scorer.put_posteriors, points, rows)
        return posteriors.T

    def explain(self, point: ArrayLike) -> Verdict:
        """The decision at one point, split into what the data and the priors contribute."""
        if len(points := self._points(point)) != 1:
            raise wrong_size(points.shape[1], points.size)
        posteriors = self.coded.predict_proba(points)[0]
        likelihoods = self.likelihoods.log_densities(points)[0]
        risks = 1 - posteriors if self.losses is None else self.losses @ posteriors
        merits = merits_of((likelihoods + self.log_priors)[:, None], self.losses)[:, 0]
        winner, runner_up = map(int, np.argsort(-merits, kind="stable")[:2])
        likelihood_term = float(likelihoods[winner] - likelihoods[runner_up])
        likelihood_term = 0.0 if abs(likelihood_term) < TIE_BREAK else likelihood_term
        prior_term = float(self.log_priors[winner] - self.log_priors[runner_up])
        with np.errstate(divide="ignore", invalid="ignore"):
            share = self.priors[runner_up] / np.delete(self.priors, winner).sum()
            flip_prior = float(np.exp(-np.logaddexp(0, likelihood_term - np.log(share))))
        flip_prior = flip_prior if self.losses is None else np.nan
        return Verdict(
            winner, runner_up, posteriors, likelihood_term, prior_term, flip_prior, risks
        )

    def _points(self, X: ArrayLike) -> Floats:
        return read_points(X, self.features, self.likelihoods.dimensions, self.levels)

    def _blocks(self, points: Floats) -> Iterable[slice]:
        count, features = len(self.classes), self.likelihoods.dimensions
        size = max(
            2 * BLOCK_VALUES // (count * (max(features, 2) if features < MANY_FEATURES else 1)),
            FEWEST_BLOCK_ROWS,
        )
        if self.likelihoods.cuts_own_blocks:
            size = OWN_BLOCK_VALUES // count
        blocks = [slice(start, start + size) for start in range(0, len(points), size)]
        return each(blocks) if len(blocks) > 1 else blocks

    @cached_property
    def _scorer(self) -> Scorer:
        return self.likelihoods.scorer(self.log_priors)


@np.errstate(over="ignore", invalid="ignore")
def _fill(out: Floats, put: Callable[[Floats, Floats], bool], points: Floats, rows: slice) -> None:
    if not put(points[rows], out):
        require_finite(points)
        raise Refusal("A point is too far from every class to be scored. Check its values.")


def normalised(scores: Floats) -> Floats:
    """Posteriors from log joint probabilities of shape (k, n), which it overwrites."""
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores


def changes_along(decisions_at: Callable[[Floats], Integers], grid: Floats) -> Floats:
    """The values at which a decision changes, found by halving the steps of a rising grid."""
    decisions = decisions_at(grid)
    changes = np.flatnonzero(np.diff(decisions))
    low, high = grid[changes], grid[changes + 1]
    for _ in range(50 if len(changes) else 0):
        middle = (low + high) / 2
        before = decisions_at(middle) == decisions[changes]
        low, high = np.where(before, middle, low), np.where(before, high, middle)
    return high
