"""Every choice that a user makes, each declared once.

A declaration gives a setting's type, limits, default and stage. From it come the check of each
value, the keys of the caches, the JSON of saved work and links, and the report's script.
"""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, fields
from enum import IntEnum, auto
from typing import Annotated, Any, Literal

from ..base.declared import Named, Within
from ..base.language import Text
from ..features.projections import Kind
from ..models.curves import Score, Split
from ..models.gaussian.learner import Covariance
from ..models.gaussian.theory import HELD_RATE_LIMITS
from ..models.methods import METHODS, Alpha, ComponentCount, Iterations, K, Rank, Width
from ..models.neighbours.learner import Reduction
from ..models.parzen.learner import WidthRule
from ..models.parzen.sums import Window
from ..models.prepared import Scale
from ..stats.losses import LARGEST_LOSS
from ..stats.priors import Priors
from ..tables.cleaning.labelled import Cleaning
from ..tables.layout.reading import Reading
from ..tables.limits import MAX_ROWS

# Products of two such numbers stay far from overflow and underflow.
SMALLEST, LARGEST = 1e-100, 1e100
FREEDOM_LIMITS = (0.1, 1e9)
MOST_REPEATS = 2000
LARGEST_SEED = 2**63

type ClassName = Annotated[str, Named.CLASS]
type ColumnName = Annotated[str, Named.COLUMN]
type Value = Annotated[float, Within(-LARGEST, LARGEST)]
type Variance = Annotated[float, Within(SMALLEST, LARGEST)]
type Prior = Annotated[float, Within(1e-300, 1)]
type Count = Annotated[int, Within(1, 10**8)]
type Numbers = tuple[Value, ...]
type Point = tuple[str | Value, ...]  # a category is given by the name of its level
# Minimum error, minimum risk, or Neyman and Pearson's rule, which holds one class's error rate.
type Rule = Literal["error", "risk", "hold"]
# The rows behind an error rate.
type ScoredBy = Literal["training", "leave_one_out", "k_fold", "test"]
RULE_TITLES: dict[Rule, Text] = {
    "error": Text("Minimum error"),
    "risk": Text("Minimum risk"),
    "hold": Text("Neyman–Pearson"),
}
MethodName: Any = Literal[tuple(METHODS)]
type View = Literal[
    "errors", "mistakes", "roc", "tuning", "sizes", "ranking", "normality", "scoring"
]
type PlaneKind = Literal["fisher", "pca", "slice"]
type Featured = Literal["fisher", "axes", "separability", "rank", "discriminant", "ranking"]
type Compared = Literal["overlaid", "apart", "confusions", "curves", "sizes"]
type Section = Literal[
    "data", "conventions", "histograms", "likelihood", "bayesian", "densities", "separability",
    "fisher", "axes", "discriminant", "model", "boundary", "points", "errors", "roc", "tuning",
    "rank", "normality", "sizes", "compare", "discussion", "rows",
]  # fmt: skip


@dataclass(frozen=True)
class Belief:
    """What is assumed about one class's mean of one feature. None takes the default.

    >>> Belief(prior_mean=4500, prior_variance=10_000).known_variance is None
    True
    """

    prior_mean: Value | None = None  # μ₀; by default the mean of all classes pooled
    prior_variance: Variance | None = None  # σ₀²; by default the variance of all classes pooled
    known_variance: Variance | None = None  # σ²; by default the class's own variance
    # ν₀: the rows that σ² is worth if it is only a guess; by default 1.
    freedom: Annotated[float, Within(*FREEDOM_LIMITS)] | None = None
    rows: Count | None = None  # N; by default all of the class's rows


@dataclass(frozen=True)
class Lab:
    """The experiments with training size. Empty values take defaults that suit the data.

    >>> Lab(sizes=(5, 15), protocols=(("first", "all"),)).repeats is None
    True
    """

    sizes: tuple[Count, ...] = ()
    protocols: tuple[tuple[Split, Score], ...] = (("random", "rest"),)
    priors: tuple[tuple[Prior, ...], ...] = ()  # sets to compare; by default the model's
    rows: tuple[Count, Count] | None = None  # the range tested within each class
    repeats: Annotated[int, Within(1, MOST_REPEATS)] | None = None  # 200, or fewer on many rows


@dataclass(frozen=True)
class Rival:
    """One of the methods that are compared. Its options are settings, written as text.

    >>> Rival("knn", {"k": "5", "scale": "standard"}).size is None
    True
    """

    method: MethodName
    options: Mapping[str, str] = field(default_factory=dict)
    log: tuple[ColumnName, ...] = ()
    features: tuple[ColumnName, ...] = ()  # by default the study's
    size: Annotated[int, Within(2, MAX_ROWS)] | None = None  # training rows of each class


@dataclass(frozen=True)
class Smoothing:
    """How one feature's density is estimated on the Estimate page. None takes the default."""

    width: Width | None = None
    window: Window = "gaussian"
    width_rule: WidthRule = "fixed"
    k: K | None = None
    components: ComponentCount = 2
    rows: Count | None = None


@dataclass(frozen=True)
class Sandbox:
    """A model given by its parameters, and how it is shown."""

    means: tuple[Numbers, ...]
    covariances: tuple[tuple[Numbers, ...], ...]
    priors: tuple[float, ...]
    frame: tuple[tuple[float, float], ...]  # each axis's range, which holds still while means move
    slice: Numbers = ()
    losses: tuple[Numbers, ...] | None = None  # decided by true
    points: tuple[Numbers, ...] = ()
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
    features: tuple[ColumnName, ...] = ()  # those that get histograms and written-out estimates
    language: Literal["en", "zh"] | None = None  # by default the page's
    title: str = ""
    names: str = ""


class Stage(IntEnum):
    """The steps from files to pages. A setting affects its own stage and all later ones."""

    READING = auto()
    CORRECTIONS = auto()
    SPLIT = auto()
    LABEL = auto()
    CLEANING = auto()
    FEATURES = auto()
    TEST = auto()
    FIT = auto()
    FOLDS = auto()
    DECISION = auto()
    EVALUATION = auto()
    VIEW = auto()  # changes what is shown, but no result


def setting(stage: Stage, default: Any) -> Any:
    return field(default_factory=lambda: copy(default), metadata={"stage": stage})


@dataclass(frozen=True)
class Settings:
    # The data. Columns are given by header or 1-based position; None and () ask for a guess.
    reading: Reading = setting(Stage.READING, Reading())
    corrections: Mapping[tuple[int, ColumnName], str] = setting(Stage.CORRECTIONS, {})
    # Rows to set aside for testing, such as "Year=2005". None lets the file say, and "" is none.
    test_where: str | None = setting(Stage.SPLIT, None)
    test_share: float | None = setting(Stage.SPLIT, None)  # of each class
    seed: Annotated[int, Within(0, LARGEST_SEED)] = setting(Stage.SPLIT, 0)
    label: str | None = setting(Stage.LABEL, None)
    cleaning: Cleaning = setting(Stage.CLEANING, Cleaning())
    # Columns of numbers that are only codes. Columns of words are categories anyway.
    categories: tuple[ColumnName, ...] = setting(Stage.CLEANING, ())
    features: tuple[str, ...] = setting(Stage.FEATURES, ())
    # By the test file's label; None leaves its rows out.
    test_classes: Mapping[str, ClassName | None] = setting(Stage.TEST, {})

    # The likelihoods. A method's options have the names of its Learner's fields.
    method: MethodName = setting(Stage.FIT, "gaussian")
    covariance: Covariance = setting(Stage.FIT, "full")
    ddof: Literal[0, 1] = setting(Stage.FIT, 0)
    shrinkage: Annotated[float, Within(0, 1)] = setting(Stage.FIT, 0.0)
    bayesian: bool = setting(Stage.FIT, False)
    unknown_variance: bool = setting(Stage.FIT, False)
    beliefs: Mapping[tuple[ColumnName, ClassName], Belief] = setting(Stage.FIT, {})
    width: Width | None = setting(Stage.FIT, None)
    window: Window = setting(Stage.FIT, "gaussian")
    width_rule: WidthRule = setting(Stage.FIT, "fixed")
    k: K = setting(Stage.FIT, 5)
    reduction: Reduction = setting(Stage.FIT, "none")
    components: ComponentCount = setting(Stage.FIT, 2)
    iterations: Iterations | None = setting(Stage.FIT, None)
    alpha: Alpha = setting(Stage.FIT, 1.0)
    log: tuple[ColumnName, ...] = setting(Stage.FIT, ())
    scale: Scale = setting(Stage.FIT, "none")
    project: Kind | None = setting(Stage.FIT, None)
    rank: Rank | None = setting(Stage.FIT, None)

    # The decision.
    priors: Priors | Mapping[ClassName, Prior] = setting(Stage.DECISION, "empirical")
    rule: Rule = setting(Stage.DECISION, "error")
    # By the class decided on and the true class.
    losses: Mapping[tuple[ClassName, ClassName], Annotated[float, Within(0, LARGEST_LOSS)]] = (
        setting(Stage.DECISION, {})
    )
    held: ClassName | None = setting(Stage.DECISION, None)  # whose error rate is held
    held_rate: Annotated[float, Within(*HELD_RATE_LIMITS)] = setting(Stage.DECISION, 0.05)

    # The evaluation.
    folds: Annotated[int, Within(2, MAX_ROWS)] = setting(Stage.FOLDS, 10)
    rivals: tuple[Rival, ...] | None = setting(Stage.EVALUATION, None)  # by default the usual ones
    # Those among which Best features searches; by default all measurements.
    allowed: tuple[ColumnName, ...] = setting(Stage.EVALUATION, ())
    lab: Lab = setting(Stage.EVALUATION, Lab())
    # Behind the confusion matrix and ROC; by default the test rows, or else leave-one-out.
    scored_by: ScoredBy | None = setting(Stage.EVALUATION, None)
    positive: ClassName | None = setting(Stage.EVALUATION, None)  # the class of the ROC curve

    # Keyed by the features in sorted order, which is also the order of each point's values.
    points: Mapping[tuple[ColumnName, ...], tuple[Point, ...]] = setting(Stage.VIEW, {})
    sandbox: Sandbox | None = setting(Stage.VIEW, None)  # None until it is first changed
    drawn: Drawn | None = setting(Stage.VIEW, None)  # if the data is a sample from a sandbox
    report: Report = setting(Stage.VIEW, Report())
    view: View = setting(Stage.VIEW, "errors")  # of the Evaluate page
    slice: Mapping[ColumnName, str | Value] = setting(Stage.VIEW, {})  # by default the means
    overlays: bool = setting(Stage.VIEW, False)  # the boundaries of the method's other variants
    uncertainty: bool = setting(Stage.VIEW, False)  # boundaries drawn from the posterior
    estimated: ColumnName | None = setting(Stage.VIEW, None)  # the feature on the Estimate page
    # Whether it shows densities that need not be normal; by default, as the method suggests.
    free_densities: bool | None = setting(Stage.VIEW, None)
    smoothing: Mapping[ColumnName, Smoothing] = setting(Stage.VIEW, {})
    compared: Compared = setting(Stage.VIEW, "overlaid")  # the view of the Compare page
    featured: Featured = setting(Stage.VIEW, "fisher")  # the view of the Features page
    # Of the line that turns there, in degrees; or the axis that it lies along.
    angle: Literal["fisher", "pca"] | Annotated[float, Within(0, 180)] = setting(
        Stage.VIEW, "fisher"
    )
    axes: Kind | None = setting(Stage.VIEW, None)  # those that it shows; by default the model's
    plane: PlaneKind | None = setting(Stage.VIEW, None)  # on Classify; by default the most faithful
    apart: bool = setting(Stage.VIEW, False)
    density: bool = setting(Stage.VIEW, True)
    ellipses: bool = setting(Stage.VIEW, False)


STAGES: dict[str, Stage] = {each.name: each.metadata["stage"] for each in fields(Settings)}
