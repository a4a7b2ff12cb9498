"""Class priors: positive shares that sum to 1."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Floats, Integers, as_floats
from ..base.language import Refusal

type Priors = Literal["empirical", "equal"]
type GivenPriors = Priors | Mapping[Any, float] | ArrayLike | None

# Typed priors such as 0.33, 0.33, 0.33 may miss 1 by this much; they are then rescaled.
ROUNDING = 0.0101


def resolve_priors(
    priors: GivenPriors,
    classes: NDArray[Any],
    counts: Integers,
) -> Floats:
    """Priors in class order. Classes that a mapping omits share the rest by their counts."""
    if priors is None or isinstance(priors, str):
        if priors not in (None, "empirical", "equal"):
            raise Refusal("Priors must be empirical, equal, or a number for each class.")
        if priors == "equal":
            return np.full(len(classes), 1 / len(classes))
        return counts / float(sum(counts.tolist()))
    if hasattr(priors, "items"):  # a mapping, or a pandas Series indexed by class
        shares = _from_mapping(dict(priors.items()), classes.tolist(), counts)
    else:
        shares = np.asarray(priors, dtype=float)
    if shares.shape != classes.shape:
        raise Refusal(
            "There are {classes} classes but {priors} priors. Give one prior for each class.",
            classes=len(classes),
            priors=shares.size,
        )
    if (bad := ~((shares >= 0) & (shares <= 1))).any():
        raise Refusal(
            "The prior of class {name} is {value:g}. Give a number between 0 and 1.",
            name=str(classes[bad.argmax()]),
            value=float(shares[bad.argmax()]),
        )
    if abs((total := float(shares.sum())) - 1) > ROUNDING:
        raise Refusal("The priors sum to {total:g}. Make them sum to 1.", total=total)
    return shares / total


def _from_mapping(given: dict[Any, float], classes: list[Any], counts: Integers) -> Floats:
    if unknown := [str(name) for name in given if name not in classes]:
        raise unknown_class(unknown[0], [str(name) for name in classes])
    shares = np.array([given.get(name, 0) for name in classes], dtype=float)
    omitted = np.array([name not in given for name in classes])
    if omitted.any() and -ROUNDING <= 1 - shares.sum() < 1e-9:
        raise Refusal(
            "The priors that are given sum to 1, which leaves nothing for {classes}. Give each "
            "class a prior, or switch the others off.",
            classes=[str(name) for name in classes if name not in given],
        )
    if omitted.any():
        shares[omitted] = max(1 - shares.sum(), 0) * counts[omitted] / counts[omitted].sum()
    return shares


def unknown_class(name: str, classes: list[str]) -> Refusal:
    return Refusal("There is no class {name}. Choose from: {classes}.", name=name, classes=classes)


def shift_prior(priors: Floats, index: int, values: Floats) -> Floats:
    """Give one class each of `values` while the others keep their proportions; shape (n, k)."""
    others = priors.copy()
    others[index] = 0
    shifted: Floats = (1 - values)[:, None] * (others / others.sum())
    shifted[:, index] = values
    return shifted


def with_prior(priors: Floats, index: int, value: float, kept: Sequence[int] = ()) -> Floats:
    """Give one class a prior. The `kept` classes, the latest last, keep theirs if they can."""
    kept = [other for other in kept if other != index]
    while kept and (len(kept) > len(priors) - 2 or value + priors[kept].sum() > 1 - 1e-9):
        kept = kept[1:]
    free = ~np.isin(np.arange(len(priors)), [index, *kept])
    changed = np.where(free, priors * (1 - value - priors[kept].sum()) / priors[free].sum(), priors)
    changed[index] = value
    return as_floats([float(f"{prior:.14g}") for prior in changed])


def prior_shifts(priors: Floats, index: int, values: Floats) -> Floats:
    """What `shift_prior` adds to that class's score, beside the scores of the others."""
    return as_floats(np.log(values / (1 - values) * np.delete(priors, index).sum() / priors[index]))
