"""The list of methods, and the library's functions that fit one to arrays."""

from typing import Any, cast

from ..base.arrays import Floats
from ..base.language import Refusal
from ..stats.priors import GivenPriors, resolve_priors
from ..stats.sample import Sample
from .classifier import normalised
from .gaussian.learner import Covariance, Gaussian
from .gaussian.model import Gaussians, Model
from .learner import Learner
from .nearest_mean import NearestMean

METHODS: dict[str, type[Learner]] = {
    "gaussian": Gaussian,
    "nearest-mean": NearestMean,
}


def learner_of(method: str, /, **options: Any) -> Learner:
    """Each method takes the options that it has, and passes over the others."""
    if method not in METHODS:
        raise Refusal(
            "There is no method {name}. Choose from: {names}.", name=method, names=[*METHODS]
        )
    kind = METHODS[method]
    return kind(**{name: options[name] for name in kind.options() if name in options})


def fit_classifier(learner: Learner, sample: Sample, priors: GivenPriors) -> Model:
    if len(sample.classes) < 2:
        raise Refusal(
            "There is only one class, {name}. Add the rows of a second class, or choose another "
            "class column.",
            name=str(sample.classes[0]),
        )
    # Every method so far draws itself as Gaussians, which a Model makes public.
    likelihoods = cast(Gaussians, learner.fit(sample))
    shares = resolve_priors(priors, sample.classes, sample.counts)
    return Model(sample.classes, likelihoods, shares, sample.features)


def fit(
    X: Any,
    y: Any,
    priors: GivenPriors = None,
    covariance: Covariance = "full",
    ddof: int = 0,
    shrinkage: float = 0,
    method: str = "gaussian",
) -> Model:
    """Fit a classifier. Every row is used; nothing is cleaned.

    X has shape (n, d) and may be any data frame; y has shape (n,). `priors` is None for the
    classes' shares, "equal", a mapping from class to prior, or a sequence in sorted class order.
    Covariances divide by N - ddof, and `shrinkage` from 0 to 1 pulls them towards the pooled
    variances. Raises `Refusal`, a ValueError, if a class cannot be fitted.

    >>> model = fit([1, 2, 3, 7, 8, 9], ["a", "a", "a", "b", "b", "b"])
    >>> model.means.tolist(), model.predict([4, 6]).tolist()
    ([[2.0], [8.0]], ['a', 'b'])
    """
    learner = learner_of(method, covariance=covariance, ddof=ddof, shrinkage=shrinkage)
    return fit_classifier(learner, Sample.of(X, y), priors)


def leave_one_out(
    X: Any,
    y: Any,
    priors: GivenPriors = None,
    covariance: Covariance = "full",
    ddof: int = 0,
    shrinkage: float = 0,
    method: str = "gaussian",
) -> Floats:
    """Each row's posteriors under the model fitted to all other rows; shape (n, classes).

    The arguments are those of `fit`. The priors stay those of the whole sample.

    >>> leave_one_out([1, 2, 3, 7, 8, 9], [0, 0, 0, 1, 1, 1]).argmax(axis=1).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    learner = learner_of(method, covariance=covariance, ddof=ddof, shrinkage=shrinkage)
    sample = Sample.of(X, y)
    log_priors = fit_classifier(learner, sample, priors).log_priors
    return normalised(learner.leave_one_out(sample) + log_priors[:, None]).T
