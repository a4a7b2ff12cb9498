"""The library's functions that fit a method to arrays and data frames."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Literal, overload

import numpy as np

from ..base.arrays import Floats
from ..base.declared import checked_fields
from ..base.language import Refusal
from ..features.projections import KIND_TITLES, Kind, Projected, Projection
from ..stats.inputs import read_rows
from ..stats.losses import decide
from ..stats.priors import GivenPriors
from ..stats.sample import Sample
from .classifier import Classifier, normalised
from .gaussian.learner import Covariance
from .gaussian.model import Model
from .learner import Learner, option_values
from .methods import (
    Keywords,
    fit_classifier,
    learner_of,
    projection_of,
    require_applying,
    require_classes,
)
from .tuning import Tuning

TUNABLE = ("k", "width", "components", "alpha")


def _prepared(
    X: Any, y: Any, options: dict[str, Any], usual: dict[str, Any]
) -> tuple[Learner, Sample]:
    """`usual` holds the arguments that the caller's function names, and `options` the others."""
    if not options:
        sample = Sample.of(X, y)
    else:
        log, categories = _listed(options.pop("log", ())), _listed(options.pop("categories", ()))
        sample = Sample.of(X, y, categories)
        usual |= checked_fields(Keywords, options)
        require_applying(options, usual["method"])
        usual["log"] = [sample.name(sample.column(one)) for one in log]
    return learner_of(sample, usual).settled(sample), sample


def _listed(columns: Any) -> list[Any]:
    return [columns] if isinstance(columns, str | int) else list(columns)


@overload
def fit(
    X: Any,
    y: Any,
    priors: GivenPriors = None,
    covariance: Covariance = "full",
    ddof: int = 0,
    shrinkage: float = 0,
    method: Literal["gaussian", "nearest-mean"] = "gaussian",
) -> Model: ...


@overload
def fit(
    X: Any,
    y: Any,
    priors: GivenPriors = None,
    covariance: Covariance = "full",
    ddof: int = 0,
    shrinkage: float = 0,
    method: str = "gaussian",
    **options: Any,
) -> Classifier: ...


def fit(
    X: Any,
    y: Any,
    priors: GivenPriors = None,
    covariance: Covariance = "full",
    ddof: int = 0,
    shrinkage: float = 0,
    method: str = "gaussian",
    **options: Any,
) -> Classifier:
    """Fit a classifier. Every row is used; nothing is cleaned.

    X has shape (n, d) and may be any data frame; y has shape (n,). `priors` is None for the
    classes' shares, "equal", a mapping from class to prior, or a sequence in sorted class order.
    Covariances divide by N - ddof, and `shrinkage` from 0 to 1 pulls them towards the pooled
    variances. Raises `Refusal`, a ValueError, if a class cannot be fitted.

    The `options` are the command's: `width`, `window`, `width_rule`, `k`, `reduction`,
    `components`, `iterations`, `alpha`, `scale`, `project` and `rank`; and `log` and `categories`,
    which list columns by name, or by position from 0. A column of words is a category anyway.

    >>> model = fit([1, 2, 3, 7, 8, 9], ["a", "a", "a", "b", "b", "b"])
    >>> model.means.tolist(), model.predict([4, 6]).tolist()
    ([[2.0], [8.0]], ['a', 'b'])
    >>> fit([1, 2, 3, 7, 8, 9], [0, 0, 0, 1, 1, 1], method="knn", k=4).predict_proba([4]).round(2)
    array([[0.75, 0.25]])
    """
    usual = {"covariance": covariance, "ddof": ddof, "shrinkage": shrinkage}
    learner, sample = _prepared(X, y, options, usual | {"method": method, "priors": priors})
    return fit_classifier(learner, sample, priors)


def leave_one_out(
    X: Any,
    y: Any,
    priors: GivenPriors = None,
    covariance: Covariance = "full",
    ddof: int = 0,
    shrinkage: float = 0,
    method: str = "gaussian",
    **options: Any,
) -> Floats:
    """Each row's posteriors under the model fitted to all other rows; shape (n, classes).

    The arguments are those of `fit`. The priors stay those of the whole sample.

    >>> leave_one_out([1, 2, 3, 7, 8, 9], [0, 0, 0, 1, 1, 1]).argmax(axis=1).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    usual = {"covariance": covariance, "ddof": ddof, "shrinkage": shrinkage}
    learner, sample = _prepared(X, y, options, usual | {"method": method, "priors": priors})
    log_priors = fit_classifier(learner, sample, priors).log_priors
    return normalised(learner.leave_one_out(sample) + log_priors[:, None]).T


def tune(X: Any, y: Any, priors: GivenPriors = None, method: str = "knn", **options: Any) -> Tuning:
    """Leave-one-out at each of several values of `k`, `width`, `components` or `alpha`.

    The other options are those of `fit`. With no list of values, those of the slider are tried.
    The result has the `values`, the number of `errors` at each, the `best` value, and the `honest`
    error of choosing in this way.

    >>> found = tune([1, 2, 3, 7, 8, 9], [0, 0, 0, 1, 1, 1], method="knn", k=[1, 3, 5])
    >>> found.errors.tolist(), found.best
    ([0, 0, 6], 3)
    """
    lists = {n: list(options.pop(n)) for n in TUNABLE if isinstance(options.get(n), Iterable)}
    usual = {n: options.pop(n) for n in ("covariance", "ddof", "shrinkage") if n in options}
    learner, sample = _prepared(X, y, options, usual | {"method": method, "priors": priors})
    if not lists:
        stops = learner.stops(sample)
        lists = {name: option_values(name, stops[name]) for name in list(stops)[:1]}
    known = [*learner.core.options(), *(["alpha"] if sample.levels else [])]
    if len(lists) != 1 or not all(values and name in known for name, values in lists.items()):
        raise Refusal(
            "Give a list of values for one option of the method, such as k=range(1, 52) for knn "
            "or width=[0.5, 1] for parzen."
        )
    [(option, values)] = lists.items()
    values = [checked_fields(Keywords, {option: value})[option] for value in values]
    model = fit_classifier(learner.changed(**{option: values[0]}), sample, priors)
    rule = partial(_by_minimum_error, model.log_priors[:, None])
    found = Tuning(learner, sample, option, values, rule, np.arange(len(sample.rows)))
    len(found.errors)  # so that any refusal comes now
    return found


def _by_minimum_error(log_priors: Floats, *_unseen: object) -> Any:
    return lambda logs: decide(logs + log_priors, None)


def project(
    X: Any,
    y: Any = None,
    kind: Kind = "fisher",
    rank: int | None = None,
    ddof: int = 0,
    priors: GivenPriors = None,
) -> Projected:
    """Fit a projection: "fisher", "within", "whitened", or "pca", which needs no `y`.

    The result has the `centre`, the `axes` as rows, their `eigenvalues`, and `apply(X)`.

    >>> project([[1, 0], [2, 1], [3, 0], [7, 1], [8, 0], [9, 1]], [0, 0, 0, 1, 1, 1]).axes.shape
    (1, 2)
    """
    if kind not in KIND_TITLES or rank is not None:
        checked_fields(Keywords, {"project": kind, "rank": rank})
    if kind == "pca":
        if (rows := read_rows(X).values).ndim != 2 or not rows.size:
            raise Refusal("X must have one row for each case and one column for each feature.")
        return Projection(kind, rank, ddof).principal(rows)
    sample = Sample.of(X, y)
    require_classes(sample)
    if sample.levels:
        raise Refusal(
            "X must be a table of numbers. Remove its text and gaps, or read the file with load()."
        )
    return projection_of(
        sample, {"project": kind, "rank": rank, "ddof": ddof, "priors": priors}
    ).fit(sample)
