"""The distribution of the log-likelihood ratio of two Gaussians: a generalised chi-square."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from scipy.optimize.elementwise import find_root

from ...base.arrays import Floats, as_floats
from .forms import Forms

# The tail is a contour integral along a ray from the saddle point, summed at log-spaced radii.
_STEP = 0.1
_RADII = np.exp(np.arange(-30, 52, _STEP))
_LEAN = np.pi / 8  # from the vertical; within π/4, so that purely linear terms still decay
_NEGLIGIBLE = -34  # ln of a term's size beside the saddle's


def diagonalise(true: Forms, other: Forms) -> tuple[Floats, Floats, Floats]:
    """The squares, slopes and constant of `other` - `true`, in the standard units of `true`."""
    relative = np.linalg.solve(true.whiteners.mT, other.whiteners.mT).mT
    offset = np.einsum("...ij,...j->...i", other.whiteners, true.means - other.means)
    axes, stretches, _ = np.linalg.svd(relative)
    squares = (1 - stretches**2) / 2
    squares[np.abs(squares) < 1e-14] = 0
    slopes = -stretches * np.einsum("...i,...ij->...j", offset, axes)
    return squares, slopes, other.constants - true.constants - (offset**2).sum(axis=-1) / 2


class Ratio(NamedTuple):
    """Σ squares·z² + slopes·z + constant, for independent standard normal z."""

    squares: Floats
    slopes: Floats
    constant: float

    @classmethod
    def of(cls, forms: Forms, true: int, other: int) -> Self:
        """ln p(x | other) - ln p(x | true), where x is drawn from class `true`."""
        squares, slopes, constant = diagonalise(forms.at(true), forms.at(other))
        return cls(squares, slopes, float(constant))

    @property
    def deviation(self) -> float:
        return float(np.sqrt((2 * self.squares**2 + self.slopes**2).sum()))

    def cumulant(self, s: ArrayLike) -> NDArray[np.inexact]:
        """ln E[exp(s · ratio)], for real or complex s."""
        s = np.asarray(s)
        total: NDArray[np.inexact] = self.constant * s
        for square, slope in zip(self.squares, self.slopes, strict=True):
            room = 1 - 2 * square * s
            total = total + (slope * s) ** 2 / (2 * room) - np.log(room) / 2
        return total

    def exceeds(self, thresholds: ArrayLike) -> Floats:
        """P(ratio > threshold), as the integral of exp(K(s) - s·threshold) / (2πi s) over s."""
        given = np.asarray(thresholds, dtype=float)
        if self.deviation < 1e-12:  # two equal Gaussians
            return (given < -1e-12).astype(float)
        levels = np.nan_to_num(given, posinf=1e30, neginf=-1e30).reshape(-1, 1)
        saddle, width = self._saddle(levels)
        peak = self.cumulant(saddle) - saddle * levels - np.log(saddle)
        sums, sizes = [], []
        with np.errstate(over="ignore", invalid="ignore"):
            for lean in (_LEAN, -_LEAN):
                steps = width * _RADII * np.exp(1j * (np.pi / 2 + lean))
                s = saddle + steps
                terms = self.cumulant(s) - s * levels - np.log(s) - peak + np.log(steps / width)
                ended = np.logical_or.accumulate((terms.real < _NEGLIGIBLE) & (_RADII > 1), axis=1)
                terms = np.where(ended, 0, np.exp(terms))
                sums.append(terms.imag.sum(axis=1))
                sizes.append(np.nan_to_num(np.abs(terms).sum(axis=1), nan=np.inf))
            # On one side the integrand decays; on the other it may grow and cancel.
            total = np.where(sizes[0] <= sizes[1], *sums)
            scale = (np.exp(peak) * width)[:, 0] * _STEP / np.pi
            tails: Floats = np.where(scale > 0, np.nan_to_num(total * scale), 0)
        return tails.clip(0, 1).reshape(given.shape)

    def _saddle(self, levels: Floats) -> tuple[Floats, Floats]:
        """Where the integrand is least on the real axis, and the width of its peak there."""
        unit = 1 / self.deviation
        low, high = np.full_like(levels, -90), np.full_like(levels, 30)
        for _ in range(42):
            middle = (low + high) / 2
            s = 1 / (2 * max(self.squares.max(), 0) + np.exp(-middle) / unit)
            room = 1 - 2 * self.squares * s
            slopes = self.squares / room + self.slopes**2 * s * (1 - self.squares * s) / room**2
            rising = self.constant + slopes.sum(axis=1, keepdims=True) - levels - 1 / s > 0
            low, high = np.where(rising, low, middle), np.where(rising, middle, high)
        bends = 2 * (self.squares / room) ** 2 + self.slopes**2 / room**3
        return s, 1 / np.sqrt(bends.sum(axis=1, keepdims=True) + 1 / s**2)

    def threshold(self, rates: ArrayLike) -> Floats:
        """The thresholds that the ratio exceeds with each probability."""
        given = np.asarray(rates, dtype=float)
        # Cantelli's inequality brackets every quantile.
        mean = self.constant + self.squares.sum()
        odds = np.sqrt((1 - given) / given)
        bracket = (mean - self.deviation / odds, mean + self.deviation * odds)
        close = {"fatol": 1e-11, "xatol": 1e-12 * self.deviation}
        found: Floats = find_root(
            lambda x, rate: self.exceeds(x) - rate, bracket, args=(given,), tolerances=close
        ).x
        return found


def chi_square_tail(squares: Floats, freedom: int) -> Floats:
    """P(χ² > squares), as a finite sum. Importing SciPy's would double the command's start-up."""
    halves = np.maximum(squares / 2, 1e-300)
    tails = np.array([math.erfc(h**0.5) for h in halves.tolist()]) if freedom % 2 else 0 * halves
    for power in np.arange(freedom % 2 / 2, freedom / 2):
        tails += np.exp(power * np.log(halves) - halves - math.lgamma(power + 1))
    return as_floats(np.minimum(tails, 1))
