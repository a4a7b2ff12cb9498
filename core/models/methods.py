"""The list of methods, their options, and the making of a classifier from one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from ..base.declared import Within, types_of
from ..base.language import Refusal
from ..features.projections import WEIGHED_BY_PRIORS, Kind, Projection
from ..stats.priors import GivenPriors, resolve_priors
from ..stats.sample import Sample
from .classifier import Classifier
from .gaussian.learner import Gaussian
from .gaussian.model import Gaussians, Model
from .learner import Learner
from .likelihoods import Likelihoods
from .logistic.learner import Logistic
from .mixture.em import MOST_ITERATIONS
from .mixture.learner import MOST_COMPONENTS, Mixture
from .nearest_mean import NearestMean
from .neighbours.learner import MOST_K, Neighbours, Reduction
from .parzen.learner import Parzen, WidthRule
from .parzen.sums import Window
from .prepared import Prepared, Scale

METHODS: dict[str, type[Learner]] = {
    "gaussian": Gaussian,
    "nearest-mean": NearestMean,
    "parzen": Parzen,
    "knn": Neighbours,
    "mixture": Mixture,
    "logistic": Logistic,
}

Width = Annotated[float, Within(1e-100, 1e100)]
K = Annotated[int, Within(1, MOST_K)]
ComponentCount = Annotated[int, Within(1, MOST_COMPONENTS)]
Iterations = Annotated[int, Within(0, MOST_ITERATIONS)]
Rank = Annotated[int, Within(1, 10_000)]
Alpha = Annotated[float, Within(0, 1e6)]


@dataclass(frozen=True)
class Keywords:
    """The types of the further options that the library's functions take."""

    width: Width | None
    window: Window
    width_rule: WidthRule
    k: K
    reduction: Reduction
    components: ComponentCount
    iterations: Iterations | None
    alpha: Alpha
    scale: Scale
    project: Kind | None
    rank: Rank | None


def learner_of(sample: Sample, options: Mapping[str, Any]) -> Learner:
    """The `method` takes the options that it has, and passes over the others."""
    if (name := options["method"]) not in METHODS:
        raise Refusal(
            "There is no method {name}. Choose from: {names}.", name=name, names=[*METHODS]
        )
    kind = METHODS[name]
    method = kind(**{own: options[own] for own in kind.options() if own in options})
    log = tuple(options.get("log", ()))
    log = log and tuple(one for one in log if one in map(sample.name, sample.numeric))
    scale = options.get("scale", "none")
    projection = (
        projection_of(sample, options) if options.get("project") and sample.numeric else None
    )
    is_bare = not (log or sample.levels or projection)
    if is_bare and isinstance(method, Gaussian) and not method.minds_units:
        scale = "none"  # it would come to the same, and lose the Gaussian's theory
    if is_bare and scale == "none":
        return method
    return Prepared(
        method if sample.numeric else None, log, scale, options.get("alpha", 1), projection
    )


def projection_of(sample: Sample, options: Mapping[str, Any]) -> Projection:
    kind, priors, ddof = options["project"], options.get("priors"), options.get("ddof", 0)
    if kind == "pca" and options.get("scale", "none") != "none":
        ddof = 0  # as in the standard scores, which makes their covariance the correlations
    is_weighed = kind in WEIGHED_BY_PRIORS and not (priors is None or str(priors) == "empirical")
    weights = resolve_priors(priors, sample.classes, sample.counts) if is_weighed else None
    return Projection(kind, options.get("rank"), ddof, weights)


def require_classes(sample: Sample) -> None:
    if len(sample.classes) < 2:
        raise Refusal(
            "There is only one class, {name}. Add the rows of a second class, or choose another "
            "class column.",
            name=str(sample.classes[0]),
        )


def fit_classifier(learner: Learner, sample: Sample, priors: GivenPriors) -> Classifier:
    require_classes(sample)
    return classifier_of(learner.fit(sample), sample, priors)


def classifier_of(likelihoods: Likelihoods, sample: Sample, priors: GivenPriors) -> Classifier:
    """A Model, which shows its means and covariances, if the likelihoods are Gaussians."""
    shares = resolve_priors(priors, sample.classes, sample.counts)
    if isinstance(likelihoods, Gaussians):
        return Model(sample.classes, likelihoods, shares, sample.features)
    return Classifier(sample.classes, likelihoods, shares, sample.features, levels=sample.levels)


def applies(option: str, method: str) -> bool:
    """False for an option that only other methods have. Covariance and divisor serve anywhere."""
    owners = [name for name, kind in METHODS.items() if option in kind.options()]
    return option not in types_of(Keywords) or not owners or method in owners


def require_applying(options: Iterable[str], method: str) -> None:
    for option in (name for name in options if not applies(name, method)):
        raise Refusal(
            "The method {method} has no option {option}. Choose the method {other}, or leave it "
            "out.",
            method=method,
            option=option,
            other=next(name for name, kind in METHODS.items() if option in kind.options()),
        )
