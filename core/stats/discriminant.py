"""The classical tests and criteria of how far classes lie apart, from their moments."""

from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
lazy from scipy.special import chdtrc, fdtrc

from ..base.arrays import Floats, Integers, as_floats
from .moments import Moments


class Scatters(NamedTuple):
    """Sums of squares and products."""

    counts: Integers
    within: Floats
    between: Floats

    @classmethod
    def of(cls, moments: Moments) -> Self:
        counts, means, scatters = moments
        offsets = means - counts @ means / counts.sum()
        return cls(counts, scatters.sum(axis=0), counts * offsets.T @ offsets)

    @property
    def freedoms(self) -> tuple[int, int]:
        """Between the classes, and within them."""
        return len(self.counts) - 1, int(self.counts.sum()) - len(self.counts)

    @property
    def pooled(self) -> Floats:
        return self.within / self.freedoms[1]

    def solve(self, right: Floats) -> Floats:
        """S_w⁻¹ times a matrix, worked out in standard units so that no feature is lost."""
        units = np.sqrt(self.within.diagonal())[:, None]
        return as_floats(np.linalg.solve(self.within / units / units.T, right / units) / units)


class FTest(NamedTuple):
    value: float
    freedoms: tuple[float, float]

    @property
    def p_value(self) -> float:
        return float(fdtrc(*self.freedoms, self.value))


class ChiSquare(NamedTuple):
    value: float
    freedom: int

    @property
    def p_value(self) -> float:
        return float(chdtrc(self.freedom, self.value))


def each_feature(scatters: Scatters) -> list[tuple[float, FTest]]:
    """Wilks' Λ and the one-way analysis of variance."""
    between, within = scatters.freedoms
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = scatters.between.diagonal() / scatters.within.diagonal()
    return [(1 / (1 + r), FTest(r * within / between, (between, within))) for r in ratios.tolist()]


def wilks(eigenvalues: Floats, scatters: Scatters) -> tuple[float, FTest]:
    """Λ for all the features, with Rao's F."""
    size, (between, within) = len(scatters.within), scatters.freedoms
    log_inverse, squares = float(np.log1p(eigenvalues).sum()), size**2 + between**2 - 5
    root = ((size**2 * between**2 - 4) / squares) ** 0.5 if squares > 0 else 1
    first = size * between
    second = root * (within - (size - between + 1) / 2) - first / 2 + 1
    value = float(np.expm1(log_inverse / root)) * second / first
    return float(np.exp(-log_inverse)), FTest(value, (first, second))


def sequential_wilks(eigenvalues: Floats, scatters: Scatters) -> list[tuple[float, ChiSquare]]:
    """Λ and Bartlett's χ², for each function together with all later ones."""
    size, classes = len(scatters.within), len(scatters.counts)
    logs = np.log1p(eigenvalues)[::-1].cumsum()[::-1]
    factor = scatters.counts.sum() - 1 - (size + classes) / 2
    return [
        (float(np.exp(-log)), ChiSquare(factor * log, (size - place) * (classes - 1 - place)))
        for place, log in enumerate(logs)
    ]


class BoxM(NamedTuple):
    m: float
    chi_square: ChiSquare  # as R and SAS print it
    f: FTest  # as SPSS does


def box_m(moments: Moments) -> BoxM:
    """Whether the classes share one covariance. Each must have one that is not singular."""
    freedoms, size = moments.counts - 1.0, moments.means.shape[1]
    total, others = freedoms.sum(), len(freedoms) - 1
    own = np.linalg.slogdet(moments.scatters / freedoms[:, None, None])[1]
    m = max(
        float(total * np.linalg.slogdet(moments.scatters.sum(0) / total)[1] - freedoms @ own), 0
    )
    first = others * size * (size + 1) // 2
    c1 = (
        ((1 / freedoms).sum() - 1 / total)
        * (2 * size**2 + 3 * size - 1)
        / (6 * (size + 1) * others)
    )
    c2 = ((freedoms**-2).sum() - total**-2) * (size - 1) * (size + 2) / (6 * others)
    second = (first + 2) / max(abs(c2 - c1**2), 1e-300)
    if c2 > c1**2:
        f = m * (1 - c1 - first / second) / first
    else:
        room = second / (1 - c1 + 2 / second) - m
        f = second * m / (first * room) if room > 0 else np.inf
    return BoxM(m, ChiSquare(m * (1 - c1), first), FTest(f, (first, second)))


def bhattacharyya_distances(means: Floats, covariances: Floats) -> Floats:
    """For each pair of classes in turn."""
    distances = []
    for pair in map(list, combinations(range(len(means)), 2)):
        gap, middle = np.subtract(*means[pair]), covariances[pair].mean(axis=0)
        shapes = np.linalg.slogdet(middle)[1] - np.linalg.slogdet(covariances[pair])[1].mean()
        distances.append(gap @ np.linalg.solve(middle, gap) / 8 + shapes / 2)
    return as_floats(distances)
