"""Maximum-likelihood fitting, and the checks that a class can be fitted at all."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..language import Refusal
from .arrays import Floats, Integers, as_floats, column_names, group_rows, require_finite
from .gaussians import standardise
from .model import Model
from .priors import Priors, resolve_priors

Covariance: TypeAlias = Literal["full", "shared", "diagonal", "spherical"]
COVARIANCES: tuple[Covariance, ...] = get_args(Covariance)

# Both tolerances are ratios, so neither depends on the features' units.
CONSTANT_BELOW = 1e-15  # standard deviation / |mean|: what rounding alone can produce
SINGULAR_BELOW = 1e-12  # the smallest eigenvalue of the correlation matrix


class Moments(NamedTuple):
    """What a Gaussian fit needs to know about k classes."""

    counts: Integers  # (k,)
    means: Floats  # (k, d)
    scatters: Floats  # (k, d, d): sums of (x - mean)(x - mean)ᵀ


def fit(
    X: ArrayLike,
    y: ArrayLike,
    priors: Priors | Mapping[Any, float] | ArrayLike | None = None,
    covariance: Covariance = "full",
    ddof: int = 0,
) -> Model:
    """Fit one Gaussian to each class. Every row is used; nothing is cleaned.

    X has shape (n, d) and y shape (n,); either may come from pandas. `priors` is None for the
    classes' shares, "equal", a mapping from class to prior, or a sequence in sorted class order.
    Covariances divide by N - ddof. Raises `Refusal`, a ValueError, if a class cannot be fitted.
    """
    rows = as_floats(X)
    if rows.ndim == 1:
        rows = rows[:, None]
    if rows.ndim != 2 or rows.size == 0:
        raise Refusal("X must have one row for each case and one column for each feature.")
    classes, groups = group_rows(y, len(rows))
    moments = class_moments(rows, groups)
    return fit_moments(moments, classes, column_names(X), priors, covariance, ddof)


def class_moments(rows: Floats, groups: Sequence[Integers]) -> Moments:
    dimensions = rows.shape[1]
    means = np.empty((len(groups), dimensions))
    scatters = np.empty((len(groups), dimensions, dimensions))
    with np.errstate(over="ignore", invalid="ignore"):
        for index, group in enumerate(groups):
            members = rows.take(group, axis=0) if rows.flags.c_contiguous else rows[group]
            # Measuring from the first row gives a constant feature a scatter of exactly zero.
            centred = np.subtract(members.T, members[0][:, None], order="C")
            offset = centred.sum(axis=1) / len(group)
            centred -= offset[:, None]
            means[index] = members[0] + offset
            scatters[index] = centred @ centred.T
    if not np.isfinite(scatters).all():
        require_finite(rows)
        raise Refusal("Some values are too large to be squared. Use a larger unit.")
    return Moments(np.array([len(group) for group in groups]), means, scatters)


def fit_moments(
    moments: Moments,
    classes: NDArray[Any],
    features: tuple[str, ...] | None,
    priors: Priors | Mapping[Any, float] | ArrayLike | None,
    covariance: Covariance,
    ddof: int,
) -> Model:
    if len(classes) < 2:
        raise Refusal(
            "There is only one class, {name}. Add the rows of a second class, or choose another "
            "class column.",
            name=str(classes[0]),
        )
    covariances = class_covariances(moments, covariance, ddof)
    _require_regular(moments, covariances, covariance, classes, features)
    shares = resolve_priors(priors, classes, moments.counts)
    return Model(classes, moments.means, covariances, shares, features)


def class_covariances(moments: Moments, kind: Covariance, ddof: int) -> Floats:
    """Shape (k, d, d). Priors never reweight a shared covariance."""
    if kind not in COVARIANCES:
        raise Refusal("covariance must be one of {kinds}.", kinds=COVARIANCES)
    if ddof not in (0, 1):
        raise Refusal("ddof must be 0 (divide by N) or 1 (divide by N − 1).")
    divisors = moments.counts - ddof
    if kind == "shared":
        pooled = moments.scatters.sum(axis=0) / divisors.sum()
        return np.broadcast_to(pooled, moments.scatters.shape)
    covariances: Floats = moments.scatters / divisors[:, None, None]
    if kind == "full":
        return covariances
    variances = covariances.diagonal(axis1=1, axis2=2)
    if kind == "spherical":
        variances = variances.mean(axis=1, keepdims=True)
    return variances[:, :, None] * np.eye(moments.means.shape[1])


def _require_regular(
    moments: Moments,
    covariances: Floats,
    kind: Covariance,
    classes: NDArray[Any],
    features: tuple[str, ...] | None,
) -> None:
    dimensions = moments.means.shape[1]
    names = features or tuple(f"x{index + 1}" for index in range(dimensions))
    smallest = moments.counts.argmin()
    if kind == "full" and moments.counts[smallest] <= dimensions:
        raise Refusal(
            "Class {name} has {rows} rows, but {features} features need at least {needed}. "
            "Add rows, or use fewer features.",
            name=str(classes[smallest]),
            rows=int(moments.counts[smallest]),
            features=dimensions,
            needed=dimensions + 1,
        )
    deviations = np.sqrt(covariances.diagonal(axis1=1, axis2=2))
    if (constant := deviations <= CONSTANT_BELOW * np.abs(moments.means)).any():
        index, feature = np.argwhere(constant)[0]
        raise Refusal(
            "{feature} is {value:g} in every row of class {name}, so it has no variance. "
            "Choose another feature, or add rows that differ.",
            feature=names[feature],
            value=float(moments.means[index, feature]),
            name=str(classes[index]),
        )
    correlations = standardise(covariances)[1]
    if (singular := np.linalg.eigvalsh(correlations)[:, 0] < SINGULAR_BELOW).any():
        index = singular.argmax()
        dependence = np.linalg.eigh(correlations[index])[1][:, 0]
        raise Refusal(
            "The covariance of class {name} is singular: among {features}, one is a linear "
            "function of the rest. Leave one of them out, or add rows.",
            name=str(classes[index]),
            features=[names[j] for j in np.flatnonzero(np.abs(dependence) > 1e-4)],
        )
