"""Gaussian likelihoods, and the classifier that shows their parameters."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.special import chdtri

from ...base.arrays import FEWEST_BLOCK_ROWS, Floats, as_floats, frozen, require_finite
from ...base.language import Text
from ..classifier import Classifier
from ..likelihoods import Axes, Likelihoods, Scorer, grid_points
from .forms import Forms, standardise
from .quadratic import chi_square_tail
from .scoring import QuickScorer

# A point is like no class if fewer than this share of every class's own points lie as far out.
ATYPICAL_BELOW = 0.001
FAR_FROM_ALL = Text("far from every class")


@dataclass(frozen=True, eq=False)
class Gaussians(Likelihoods):
    means: Floats  # (k, d)
    covariances: Floats  # (k, d, d)

    def __post_init__(self) -> None:
        for name in ("means", "covariances"):
            object.__setattr__(self, name, frozen(getattr(self, name)))

    @property
    def dimensions(self) -> int:
        return int(self.means.shape[1])

    @cached_property
    def forms(self) -> Forms:
        return Forms.of(self.means, self.covariances)

    def log_densities(self, points: Floats) -> Floats:
        return self.forms.compared(points).T

    def scorer(self, log_priors: Floats) -> Scorer:
        deviations = standardise(self.covariances)[0]
        return QuickScorer(self, log_priors, self.forms, deviations)

    def parameters(self) -> dict[str, Any]:
        return {"means": self.means.tolist(), "covariances": self.covariances.tolist()}

    def on_grid(self, axes: Axes) -> Floats:
        """With many features, holding all but two of them first is much quicker."""
        if len(axes) < 3 or max(map(len, axes[2:])) > 1:
            return self.forms.log_density(grid_points(axes))
        return self.forms.sliced(np.concatenate(axes[2:])).log_density(grid_points(axes[:2]))


@dataclass(frozen=True, eq=False)
class Model(Classifier):
    """A classifier with one Gaussian for each of k classes, in d dimensions.

    It has `classes` (k,), `means` (k, d), `covariances` (k, d, d) and `priors` (k,).

    >>> model = Model.of(["a", "b"], [[0.0], [2.0]], [[[1.0]], [[1.0]]], [0.5, 0.5])
    >>> model.predict_proba([1]).tolist(), model.explain([3]).winner
    ([[0.5, 0.5]], 1)
    >>> model.with_losses([[0, 1], [100, 0]]).predict([3]).tolist()
    ['a']
    >>> model.typicality([2, 9]).round(3).tolist()
    [1.0, 0.0]
    """

    likelihoods: Gaussians

    @classmethod
    def of(
        cls, classes: ArrayLike, means: ArrayLike, covariances: ArrayLike, priors: ArrayLike
    ) -> Self:
        gaussians = Gaussians(as_floats(means), as_floats(covariances))
        return cls(np.asarray(classes), gaussians, as_floats(priors))

    @property
    def means(self) -> Floats:
        return self.likelihoods.means

    @property
    def covariances(self) -> Floats:
        return self.likelihoods.covariances

    @property
    def forms(self) -> Forms:
        return self.likelihoods.forms

    def typicality(self, X: ArrayLike) -> Floats:
        """For each row of X, the share of its nearest class that lies further out; shape (n,).

        That is the chi-square tail of its least squared Mahalanobis distance. Posteriors cannot
        tell a point that is like no class, since they always sum to 1.
        """
        require_finite(points := self._points(X))
        least = np.empty(len(points))
        for start in range(0, len(points), FEWEST_BLOCK_ROWS):
            rows = slice(start, start + FEWEST_BLOCK_ROWS)
            with np.errstate(over="ignore", invalid="ignore"):
                halves = self.forms.constants[:, None] - self.forms.log_density(points[rows])
            least[rows] = 2 * np.nan_to_num(halves, nan=np.inf).min(axis=0).clip(0, 1e300)
        return chi_square_tail(least, points.shape[1])


def far_beyond(dimensions: int) -> float:
    """The squared Mahalanobis distance at which typicality falls to ATYPICAL_BELOW."""
    return float(chdtri(dimensions, ATYPICAL_BELOW))
