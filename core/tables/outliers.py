"""Wild and unusual values among one class's values in one column."""

import numpy as np

from ..stats.arrays import Flags, Floats

MIN_VALUES = 20
UNUSUAL_SIGMAS = 3


def wild(values: Floats) -> Flags:
    """Grow the middle 90% outward through every gap of at most twice its span; flag the rest."""
    if len(values) < MIN_VALUES:
        return np.zeros(len(values), dtype=bool)
    ordered = np.sort(values)
    low = max(len(ordered) // 20, 1)
    high = len(ordered) - 1 - low
    with np.errstate(over="ignore"):
        while span := ordered[high] - ordered[low]:
            below = np.flatnonzero(np.diff(ordered[: low + 1]) > 2 * span)
            above = np.flatnonzero(np.diff(ordered[high:]) > 2 * span)
            grown = (
                below[-1] + 1 if len(below) else 0,
                high + above[0] if len(above) else len(ordered) - 1,
            )
            if grown == (low, high):
                outside: Flags = (values < ordered[low]) | (values > ordered[high])
                return outside
            low, high = grown
    return np.zeros(len(values), dtype=bool)


def unusual(values: Floats, ddof: int = 0) -> Flags:
    if len(values) <= ddof:
        return np.zeros(len(values), dtype=bool)
    with np.errstate(over="ignore", invalid="ignore"):
        squares = values - values.mean()
        squares *= squares
        beyond: Flags = squares > UNUSUAL_SIGMAS**2 * squares.sum() / (len(values) - ddof)
    return beyond
