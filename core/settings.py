"""Every choice that a user makes, in one frozen value that pages and the command share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .stats.curves import Score, Split
from .stats.priors import Priors
from .stats.recipe import Covariance
from .tables.cleaning.labelled import Cleaning
from .tables.layout.reading import Reading

Point: TypeAlias = tuple[float, ...]
# Minimum error, minimum risk, or Neyman and Pearson's rule, which holds one class's error rate.
Rule: TypeAlias = Literal["error", "risk", "hold"]
Method: TypeAlias = Literal["training", "leave_one_out", "k_fold", "test"]
View: TypeAlias = Literal["errors", "mistakes", "roc", "sizes", "ranking", "normality", "scoring"]
Section: TypeAlias = Literal[
    "data", "conventions", "histograms", "likelihood", "bayesian", "model", "boundary", "points",
    "errors", "roc", "normality", "sizes", "discussion", "rows",
]  # fmt: skip


@dataclass(frozen=True)
class Belief:
    """What is assumed about one class's mean of one feature. None takes the default."""

    prior_mean: float | None = None  # μ₀; by default the mean of all classes pooled
    prior_variance: float | None = None  # σ₀²; by default the variance of all classes pooled
    known_variance: float | None = None  # σ²; by default the class's own variance
    freedom: float | None = (
        None  # ν₀: the rows that σ² is worth if it is only a guess; by default 1
    )
    rows: int | None = None  # N; by default all of the class's rows


@dataclass(frozen=True)
class Lab:
    """The experiments with training size. Empty values take defaults that suit the data."""

    sizes: tuple[int, ...] = ()
    protocols: tuple[tuple[Split, Score], ...] = (("random", "rest"),)
    priors: tuple[tuple[float, ...], ...] = ()  # sets to compare; by default the model's
    rows: tuple[int, int] | None = None  # the range tested within each class
    repeats: int = 200


@dataclass(frozen=True)
class Sandbox:
    """A model given by its parameters, and how it is shown."""

    means: tuple[Point, ...]
    covariances: tuple[tuple[Point, ...], ...]
    priors: tuple[float, ...]
    frame: tuple[tuple[float, float], ...]  # each axis's range, which holds still while means move
    slice: Point = ()
    losses: tuple[Point, ...] | None = None  # decided by true
    points: tuple[Point, ...] = ()
    preset: str | None = None


@dataclass(frozen=True)
class Drawn:
    """How a simulated sample was drawn."""

    truth: Sandbox
    rows: int
    seed: int


@dataclass(frozen=True)
class Report:
    """What goes into the report. Empty values take defaults that suit the data."""

    sections: tuple[Section, ...] | None = None
    features: tuple[str, ...] = ()  # those that get histograms and written-out estimates
    language: Literal["en", "zh"] | None = None  # by default the page's
    title: str = ""
    names: str = ""


@dataclass(frozen=True)
class Settings:
    # The data. Columns are given by header or 1-based position; None and () ask for a guess.
    reading: Reading = field(default_factory=Reading)
    corrections: Mapping[tuple[int, str], str] = field(default_factory=dict)  # by row and column
    label: str | None = None
    cleaning: Cleaning = field(default_factory=Cleaning)
    features: tuple[str, ...] = ()
    test_classes: Mapping[str, str] = field(default_factory=dict)  # test label -> class
    # Rows to set aside for testing, such as "Year=2005". None lets the file say, and "" is none.
    test_where: str | None = None
    test_share: float | None = None  # of each class, drawn by the seed

    # The model.
    priors: Priors | Mapping[str, float] = "empirical"
    covariance: Covariance = "full"
    ddof: int = 0
    shrinkage: float = 0
    rule: Rule = "error"
    losses: Mapping[tuple[str, str], float] = field(default_factory=dict)  # by decided and true
    held: str | None = None  # the class whose error rate is held; by default the first
    held_rate: float = 0.05
    bayesian: bool = False
    unknown_variance: bool = False
    beliefs: Mapping[tuple[str, str], Belief] = field(default_factory=dict)  # by feature and class
    # Keyed by the features in sorted order, which is also the order of each point's values.
    points: Mapping[tuple[str, ...], tuple[Point, ...]] = field(default_factory=dict)

    # The evaluation.
    folds: int = 10
    seed: int = 0
    lab: Lab = field(default_factory=Lab)

    # Given models.
    sandbox: Sandbox | None = None  # None until it is first changed
    drawn: Drawn | None = None  # if the data is a sample from a sandbox

    report: Report = field(default_factory=Report)

    # The view.
    view: View = "errors"  # of the Evaluate page
    method: Method = "leave_one_out"  # behind the confusion matrix and ROC
    positive: str | None = None  # the class of the ROC curve; by default the first
    slice: Mapping[str, float] = field(default_factory=dict)  # by default each feature's mean
    overlays: bool = False  # the boundaries of the other kinds of covariance
    uncertainty: bool = False  # boundaries drawn from the posterior
    estimated: str | None = None  # the feature on the Estimate page
    apart: bool = False
    density: bool = True
    ellipses: bool = False
