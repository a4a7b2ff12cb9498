"""A Gaussian model from given parameters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Floats, as_floats
from ...base.language import Refusal
from ...stats.priors import GivenPriors, resolve_priors
from .forms import standardise
from .learner import SINGULAR_BELOW
from .model import Model


def from_parameters(
    means: Sequence[ArrayLike] | Floats,
    covariances: Sequence[ArrayLike] | Floats,
    priors: GivenPriors = None,
    classes: Sequence[Any] | None = None,
) -> Model:
    """A model with the given Gaussians, and equal priors unless given.

    In one dimension, plain numbers serve as means and variances. The classes are 0, 1, 2 and so
    on, unless `classes` names them in sorted order. `means` has shape (classes, d) and
    `covariances` (classes, d, d).

    >>> from_parameters([0, 2], [1, 1]).predict([0.9, 1.1]).tolist()
    [0, 1]
    """
    if hasattr(means, "iloc"):  # a data frame is indexed by its columns
        means = np.asarray(means)
    names = np.arange(len(means)) if classes is None else np.array(classes)
    if not len(means) == len(covariances) == len(names) >= 2:
        raise Refusal("Give one mean and one covariance for each of at least two classes.")
    size = np.size(means[0])
    checked = [
        _checked_gaussian(str(name), mean, covariance, size)
        for name, mean, covariance in zip(names, means, covariances, strict=True)
    ]
    shares = resolve_priors(priors, names, np.ones(len(names), dtype=np.intp))
    vectors, matrices = map(np.array, zip(*checked, strict=True))
    return Model.of(names, vectors, matrices, shares)


def _checked_gaussian(
    name: str, mean: ArrayLike, covariance: ArrayLike, size: int
) -> tuple[Floats, Floats]:
    vector = np.ravel(as_floats(mean))
    if len(vector) != size or not size or not np.isfinite(vector).all():
        raise Refusal(
            "The mean of class {name} must be {size} finite numbers.", name=name, size=size
        )
    try:
        matrix = np.atleast_2d(as_floats(covariance))
    except ValueError:
        matrix = np.empty((0, 0))
    if matrix.shape != (size, size) or not np.isfinite(matrix).all():
        raise Refusal(
            "The covariance of class {name} must be {size} rows of {size} finite numbers.",
            name=name,
            size=size,
        )
    if (variances := matrix.diagonal()).min() <= 0:
        raise Refusal(
            "Entry ({row}, {row}) of the covariance of class {name} is a variance, so it must be "
            "above 0.",
            name=name,
            row=int(variances.argmin()) + 1,
        )
    correlations = standardise(matrix)[1]
    if (uneven := np.abs(correlations - correlations.T) > 1e-9).any():
        row, column = (np.argwhere(uneven)[0] + 1).tolist()
        raise Refusal(
            "The covariance of class {name} is not symmetric. Make entry ({row}, {column}) equal "
            "to entry ({column}, {row}).",
            name=name,
            row=row,
            column=column,
        )
    eigenvalues, axes = np.linalg.eigh(correlations)
    if eigenvalues[0] < SINGULAR_BELOW:
        blame = np.triu(-correlations * np.outer(axes[:, 0], axes[:, 0]), 1)
        row, column = (int(place) + 1 for place in np.unravel_index(blame.argmax(), blame.shape))
        raise Refusal(
            "The covariance of class {name} is not positive definite. Bring entry ({row}, "
            "{column}) "
            "and its mirror image nearer to 0.",
            name=name,
            row=row,
            column=column,
        )
    return vector, (matrix + matrix.T) / 2
