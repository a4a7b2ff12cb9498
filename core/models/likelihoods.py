"""What a fitted method must provide: an estimate of p(x | class) for each of k classes."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..base.arrays import Floats, Integers, as_floats
from ..base.language import Text
from ..stats.losses import handicaps

CIRCLE = np.column_stack([f(np.linspace(0, 2 * np.pi, 49)) for f in (np.cos, np.sin)])
ALL_ZERO = Text("Every density is 0 here, so the priors decide.")

# A grid: for each feature, the values that it takes. A feature that is held has just one.
type Axes = Sequence[Floats]
# The two axes of a picture, shape (2, d). None stands for the first two features.
type Seen = Floats | None


class Titles(NamedTuple):
    """What the reader calls the things of a sample."""

    classes: Sequence[str]
    features: Sequence[str]
    rows: Integers  # each row's number in its sheet

    def by_class(self, values: Iterable[str]) -> str:
        return " · ".join(map("{} {}".format, self.classes, values, strict=True))


class Account(NamedTuple):
    """How one point's likelihoods come about."""

    sentences: list[Text]
    strokes: Sequence[Floats] = ()  # lines that show it, each of shape (corners, d)


class Likelihoods(ABC):
    cuts_own_blocks: ClassVar[bool] = False  # whether it is quickest given many points at once

    @property
    @abstractmethod
    def dimensions(self) -> int: ...

    @abstractmethod
    def log_densities(self, points: Floats) -> Floats:
        """Shape (n, k), for points of shape (n, d). Each row may be off by a constant."""

    def scorer(self, log_priors: Floats) -> Scorer:
        return Scorer(self, log_priors)

    @property
    def has_density(self) -> bool:
        """Whether `on_grid` gives real densities, and not only their ratios."""
        return True

    @property
    def is_smooth(self) -> bool:
        """Whether the posteriors change without jumps, and so have contours worth drawing."""
        return True

    def on_grid(self, axes: Axes) -> Floats:
        """Shape (k, nodes), with the nodes in the order of `grid_points`."""
        return self.log_densities(grid_points(axes)).T

    def parameters(self) -> dict[str, Any]:
        """What was fitted, as plain data."""
        return {}

    def account(self, point: Floats, titles: Titles, seen: Seen = None) -> Account:
        return Account([])

    def outlines(self, seen: Seen = None) -> list[tuple[int, Floats]]:
        """Lines that show the fit itself, each with its class."""
        return []


@dataclass(frozen=True, eq=False)
class Scorer:
    """Each method fills `out`, of shape (k, n), and says whether every point could be scored."""

    likelihoods: Likelihoods
    log_priors: Floats

    def put_scores(self, points: Floats, out: Floats) -> bool:
        """g(x) = ln p(x | class) + ln P(class), less each point's highest."""
        np.add(self.likelihoods.log_densities(points).T, self.log_priors[:, None], out=out)
        out -= (highest := out.max(axis=0))
        return bool(np.isfinite(highest).all())

    def put_posteriors(self, points: Floats, out: Floats) -> bool:
        is_scored = self.put_scores(points, out)
        np.exp(out, out=out)
        out /= out.sum(axis=0)
        return is_scored


def grid_points(axes: Axes) -> Floats:
    """Shape (nodes, d). The last feature changes fastest."""
    sizes = [len(axis) for axis in axes]
    total, runs = int(np.prod(sizes)), np.cumprod([1, *sizes[:0:-1]])[::-1]
    return np.column_stack(
        [np.resize(np.repeat(axis, run), total) for axis, run in zip(axes, runs, strict=True)]
    )


def comparable(logs: Floats) -> Floats:
    """Log densities of shape (..., k, n) that may be 0 or tie, made ready for the priors.

    Where every density is 0 they become equal, so that the priors decide. A tie leans to the
    earlier class, so that the largest posterior is the decision, but too little to move a risk.
    """
    if (is_empty := logs.max(axis=-2, keepdims=True) == -np.inf).any():
        logs = np.where(is_empty, 0, logs)
    return logs - handicaps(logs.shape[-2])[:, None] / 100


def log_of(values: Floats | Integers) -> Floats:
    """The logarithm of 0 is minus infinity, without a warning."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def around(point: Floats, outline: Floats) -> Floats:
    """An outline of shape (corners, 2), moved to a point in the plane of its first two values."""
    moved = np.tile(point, (len(outline), 1))
    moved[:, :2] += outline[:, : len(point)]
    return moved


def shadow(centre: Floats, covariance: Floats, seen: Seen) -> Floats:
    """The points of an ellipsoid at one standard deviation that make its outline in a picture."""
    axes = np.eye(len(centre))[:2] if seen is None else seen
    whitener = np.linalg.inv(np.linalg.cholesky(axes @ covariance @ axes.T))
    return as_floats(centre + CIRCLE[:, : len(axes)] @ whitener @ axes @ covariance)
