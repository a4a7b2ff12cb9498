"""Wild and unusual values among one class's values in one column."""

import numpy as np

from ..stats.arrays import Flags, Floats

MIN_VALUES = 20
UNUSUAL_SIGMAS = 3


def wild(values: Floats) -> Flags:
    """Grow the middle 90% outward through every gap of at most twice its span; flag the rest."""
    if len(values) < MIN_VALUES:
        return np.zeros(len(values), dtype=bool)
    ordered = np.sort(values) / 4  # so that twice a span cannot overflow
    low = max(len(ordered) // 20, 1)
    high = len(ordered) - 1 - low
    if ordered[high] == ordered[low]:
        return np.zeros(len(values), dtype=bool)
    gaps = np.diff(ordered)
    while True:
        walls = np.flatnonzero(gaps > 2 * (ordered[high] - ordered[low]))
        grown = (
            int(walls[walls < low].max(initial=-1)) + 1,
            int(walls[walls >= high].min(initial=len(gaps))),
        )
        if grown == (low, high):
            outside: Flags = (values / 4 < ordered[low]) | (values / 4 > ordered[high])
            return outside
        low, high = grown


def unusual(values: Floats) -> Flags:
    if not len(values):
        return np.zeros(0, dtype=bool)
    with np.errstate(over="ignore", invalid="ignore"):
        beyond: Flags = np.abs(values - values.mean()) > UNUSUAL_SIGMAS * values.std()
    return beyond
