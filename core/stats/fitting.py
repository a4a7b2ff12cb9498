"""Making a Model: from labelled rows, or from given parameters."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..language import Refusal
from .arrays import Floats, Integers, as_floats
from .gaussians import standardise
from .inputs import Names, group_rows, read_rows
from .model import Model
from .moments import Moments
from .priors import GivenPriors, resolve_priors
from .recipe import SINGULAR_BELOW, Covariance, Recipe


class Sample(NamedTuple):
    """Labelled rows."""

    rows: Floats  # (n, d)
    groups: Sequence[Integers]  # each class's rows
    classes: NDArray[Any]  # sorted
    features: Names | None

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike) -> Self:
        rows, names = read_rows(X)
        if rows.ndim == 1:
            rows = rows[:, None]
        if rows.ndim != 2 or rows.size == 0:
            raise Refusal("X must have one row for each case and one column for each feature.")
        classes, groups = group_rows(y, len(rows))
        return cls(rows, groups, classes, names)

    def codes(self) -> Integers:
        """Each row's class, as an index."""
        codes = np.empty(len(self.rows), dtype=np.intp)
        for index, group in enumerate(self.groups):
            codes[group] = index
        return codes


def fit(
    X: ArrayLike,
    y: ArrayLike,
    priors: GivenPriors = None,
    covariance: Covariance = "full",
    ddof: int = 0,
    shrinkage: float = 0,
) -> Model:
    """Fit one Gaussian to each class. Every row is used; nothing is cleaned.

    X has shape (n, d) and y shape (n,); X may be any data frame. `priors` is None for the
    classes' shares, "equal", a mapping from class to prior, or a sequence in sorted class order.
    Covariances divide by N - ddof, and `shrinkage` from 0 to 1 pulls them towards the pooled
    variances. Raises `Refusal`, a ValueError, if a class cannot be fitted.
    """
    sample = Sample.of(X, y)
    moments = Moments.of(sample.rows, sample.groups)
    return fit_moments(sample, moments, Recipe(covariance, ddof, shrinkage), priors)


def fit_moments(sample: Sample, moments: Moments, recipe: Recipe, priors: GivenPriors) -> Model:
    if len(sample.classes) < 2:
        raise Refusal(
            "There is only one class, {name}. Add the rows of a second class, or choose another "
            "class column.",
            name=str(sample.classes[0]),
        )
    covariances = recipe.covariances(moments)
    if recipe.irregular(moments, covariances).any():
        raise recipe.refusal(moments, sample.classes.tolist(), sample.features)
    shares = resolve_priors(priors, sample.classes, moments.counts)
    return Model(sample.classes, *recipe.gaussians(moments, covariances), shares, sample.features)


def from_parameters(
    means: Sequence[ArrayLike] | Floats,
    covariances: Sequence[ArrayLike] | Floats,
    priors: GivenPriors = None,
    classes: Sequence[Any] | None = None,
) -> Model:
    """A model with the given Gaussians, and equal priors unless given.

    In one dimension, plain numbers serve as means and variances. The classes are 0, 1, 2 and so
    on, unless `classes` names them in sorted order.
    """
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
    return Model(names, vectors, matrices, shares)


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
