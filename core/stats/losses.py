"""Loss tables: losses[i, j] is the loss of deciding class i when the truth is class j."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Integers
from ..base.language import Refusal

LARGEST_LOSS = 1e12
# Counts and round values often tie, and rounding must not pick the winner. So each class loses this
# much on the one before it, which gives a tie to the earlier class and is far too little to show.
TIE_BREAK = 1e-10


def checked_losses(given: ArrayLike, classes: Sequence[object]) -> Floats:
    size = len(classes)
    try:
        losses = np.array(given, dtype=float).reshape(size, size)
    except ValueError as error:
        raise Refusal("The loss table needs {size} rows of {size} numbers.", size=size) from error
    if (bad := ~((losses >= 0) & (losses <= LARGEST_LOSS))).any():
        decided, true = (str(classes[index]) for index in np.argwhere(bad)[0].tolist())
        raise Refusal(
            "The loss of deciding {decided} for {true} must be a number from 0 to 1e12.",
            decided=decided,
            true=true,
        )
    if (bad := (regrets(losses) <= 0) & ~np.eye(size, dtype=bool)).any():
        decided, true = (str(classes[index]) for index in np.argwhere(bad)[0].tolist())
        raise Refusal(
            "Deciding {decided} for {true} is a mistake, so it must cost more than deciding "
            "{true}. Raise that loss.",
            decided=decided,
            true=true,
        )
    return losses


def regrets(losses: Floats) -> Floats:
    """What each decision costs beyond the right one. They lead to the same decisions."""
    return losses - losses.diagonal(axis1=-2, axis2=-1)[..., None, :]


def log_stakes(losses: Floats) -> Floats | None:
    """ln of each class's regret, if that is the same whichever class it is mistaken for.

    Minimum risk is then minimum error with each prior multiplied by its stake. That always holds
    for two classes. Of many tables, it must hold for all.
    """
    extra = regrets(losses)
    stakes = extra.max(axis=-2, keepdims=True)
    is_even = (extra == stakes) | np.eye(losses.shape[-1], dtype=bool)
    return np.log(stakes[..., 0, :]) if is_even.all() else None


def handicaps(classes: int) -> Floats:
    """What to take from each class's log score."""
    return TIE_BREAK * np.arange(classes, dtype=float)


def merits_of(scores: Floats, losses: Floats | None) -> Floats:
    """From log joint probabilities of shape (..., k, n), what is highest for the least risk."""
    behind = handicaps(scores.shape[-2])[:, None]
    if losses is None:
        return scores - behind
    shares = scores - scores.max(axis=-2, keepdims=True)
    merits: Floats = -(1 + behind) * regrets(losses) @ np.exp(shares, out=shares)
    return merits


def decide(scores: Floats, losses: Floats | None) -> Integers:
    """The class of least risk, from log joint probabilities of shape (k, n)."""
    merits = merits_of(scores, losses)
    if len(merits) == 2:  # many times quicker than argmax across rows
        return np.asarray(merits[1] > merits[0], dtype=np.intp)
    decisions: Integers = merits.argmax(axis=0)
    return decisions


def loss_ratio(losses: Floats) -> float:
    """For two classes: the regret of missing the first, over that of missing the second."""
    return float(regrets(losses)[1, 0] / regrets(losses)[0, 1])


def with_loss_ratio(losses: Floats, ratios: ArrayLike) -> Floats:
    """The table at each ratio, with only the loss of missing the first class changed."""
    tables = np.tile(losses, (*np.shape(ratios), 1, 1))
    tables[..., 1, 0] = losses[0, 0] + np.asarray(ratios) * regrets(losses)[0, 1]
    return tables
