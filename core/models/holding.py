"""Neyman and Pearson's rule for a method without exact theory: a threshold from rows' scores."""

import numpy as np

from ..base.arrays import Floats, Integers, as_floats

LARGEST_LOG_RATIO = 500.0


def log_ratios(logs: Floats, held: int) -> Floats:
    """ln p(x | other) - ln p(x | held), for log densities of shape (2, n)."""
    return as_floats((logs[1 - held] - logs[held]).round(9))


def held_thresholds(logs: Floats, codes: Integers, held: int, rates: Floats) -> Floats:
    """The lowest thresholds that at most these shares of the held class's ratios exceed.

    Each lies midway to the next ratio, so that rounding decides no row. A row at which the held
    class has no density exceeds every threshold, so a small rate may be out of reach.
    """
    ratios = log_ratios(logs, held)
    own = np.sort(ratios[codes == held])
    last_kept = own[len(own) - 1 - np.floor(rates * len(own) + 1e-9).astype(np.intp)]
    finite = np.unique(ratios[np.isfinite(ratios)].clip(-LARGEST_LOG_RATIO, LARGEST_LOG_RATIO))
    finite = finite if len(finite) else np.zeros(1)
    steps = np.concatenate([finite[:1] - 2, finite, finite[-1:] + 2])
    above = finite.searchsorted(last_kept, "right") + 1
    return as_floats((steps[above - 1] + steps[above]) / 2)


def missed_shares(logs: Floats, codes: Integers, held: int, thresholds: Floats) -> Floats:
    """The error rates of the held class and of the other, at each threshold; shape (2, ...)."""
    ratios = log_ratios(logs, held)
    own, other = (np.sort(ratios[part]) for part in (codes == held, codes != held))
    return np.array(
        [1 - own.searchsorted(thresholds) / len(own), other.searchsorted(thresholds) / len(other)]
    )
