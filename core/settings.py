"""Every choice that a user makes, in one frozen value that pages and the command share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from .stats.fitting import Covariance
from .stats.priors import Priors
from .tables.dataset import Cleaning
from .tables.reading import Reading

Point: TypeAlias = tuple[float, ...]


@dataclass(frozen=True)
class Belief:
    """What is assumed about one class's mean of one feature. None takes the default."""

    prior_mean: float | None = None  # μ₀; by default the mean of all classes pooled
    prior_variance: float | None = None  # σ₀²; by default the variance of all classes pooled
    known_variance: float | None = None  # σ²; by default the class's own variance
    rows: int | None = None  # N; by default all of the class's rows


@dataclass(frozen=True)
class Settings:
    # The data. Columns are given by header or 1-based position; None and () ask for a guess.
    reading: Reading = field(default_factory=Reading)
    corrections: Mapping[tuple[int, str], str] = field(default_factory=dict)  # by row and column
    label: str | None = None
    cleaning: Cleaning = field(default_factory=Cleaning)
    features: tuple[str, ...] = ()
    test_classes: Mapping[str, str] = field(default_factory=dict)  # test label -> class

    # The model.
    priors: Priors | Mapping[str, float] = "empirical"
    covariance: Covariance = "full"
    ddof: int = 0
    bayesian: bool = False
    beliefs: Mapping[tuple[str, str], Belief] = field(default_factory=dict)  # by feature and class
    # Keyed by the features in sorted order, which is also the order of each point's values.
    points: Mapping[tuple[str, ...], tuple[Point, ...]] = field(default_factory=dict)

    # The view.
    estimated: str | None = None  # the feature on the Estimate page
    apart: bool = False
    density: bool = True
    ellipses: bool = False
