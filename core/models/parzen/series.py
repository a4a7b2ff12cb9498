"""Sums of exp(rate · square) for many rates, without an exponential for each square and rate.

The squares fall into narrow bands. Within a band, the exponential is a short power series about
the band's middle. So the powers are summed once, and each rate only weighs those sums.
"""

from math import factorial

import numpy as np

from ...base.arrays import Floats, Integers, as_floats

FEWEST_RATES = 24  # for fewer, plain exponentials are as quick
TERMS = 12  # the sums are then right to ten digits at worst, and usually to fourteen
FAINT = 60  # exp(-FAINT) adds nothing to a sum of at least 1
# Without its last bits, a float keeps its exponent and three binary digits. That is its band.
LAST_BITS = 49
ONE = int(np.float64(1).view(np.int64))


class Series:
    """Its unit is set by the steepest rate. It adds 1 to each square, so that 0 has a band too."""

    def __init__(self, rates: Floats) -> None:
        self.steepest = -rates.min()
        slopes = -rates / self.steepest
        self.furthest = _furthest(rates)
        bands = np.arange(_bands(self.furthest).item() + 1)
        self.middles = (ONE + (bands << LAST_BITS) + (1 << LAST_BITS - 1)).view(np.float64)
        falls = np.outer(self.middles - 1, slopes)
        heights = np.where(falls < 2 * FAINT, np.exp(-falls), 0)
        steps = -(falls.clip(max=2 * FAINT) + slopes)
        self.weights = np.array([heights * steps**n / factorial(n) for n in range(TERMS)])

    @staticmethod
    def pays(rates: Floats, rows: int) -> bool:
        """It needs many rates, and more rows than bands."""
        if len(rates) < FEWEST_RATES:
            return False
        furthest = _furthest(rates)
        return bool(np.isfinite(furthest) and rows > _bands(furthest))

    def sums(self, squares: Floats) -> Floats:
        """Shape (rates, points), from squares of shape (points, rows). Each point's least is 0."""
        scaled = np.fmin(1 + self.steepest * squares, self.furthest)
        bands = _bands(scaled)
        offsets = (scaled / self.middles.take(bands) - 1).ravel()
        shape = len(squares), len(self.middles)
        places = (bands + shape[1] * np.arange(shape[0])[:, None]).ravel()
        powers, sums = np.ones(len(offsets)), np.zeros((len(squares), self.weights.shape[-1]))
        for weights in self.weights:
            sums += np.bincount(places, powers, shape[0] * shape[1]).reshape(shape) @ weights
            powers *= offsets
        return as_floats(sums.T)


@np.errstate(all="ignore")
def _furthest(rates: Floats) -> Floats:
    """The scaled square beyond which even the gentlest rate gives a faint height."""
    return as_floats(1 + FAINT * (rates.min() / rates.max()))


def _bands(values: Floats) -> Integers:
    """Counted from 1 upwards, with eight bands to each doubling."""
    bands: Integers = (values.view(np.int64) - ONE) >> LAST_BITS
    return bands
