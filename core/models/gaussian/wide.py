"""Leave-one-out under shrinkage, where there are fewer rows than features.

A shrunk covariance is then a diagonal matrix plus one of low rank. By Woodbury's identity, each
row needs only a factor as large as the number of rows.
"""

import numpy as np

from ...base.arrays import Floats
from ...base.progress import each
from ...stats.sample import Sample
lazy from .learner import Gaussian

LEAST_LEFT = 1e-5  # of a variance or a distance; with less, digits would be lost


def is_wide(sample: Sample, learner: Gaussian) -> bool:
    counts = sample.counts
    rank = counts.sum() if learner.covariance == "shared" else counts.max()
    return bool(
        learner.covariance in ("full", "shared")
        and learner.shrinkage > LEAST_LEFT
        and learner.ddof + 1 < counts.min()
        and rank < sample.rows.shape[1]
    )


def wide_leave_one_out(sample: Sample, learner: Gaussian) -> Floats:
    """Shape (k, n), with NaN where a row needs a refit."""
    means, codes = sample.moments.means, sample.codes()
    centred = [sample.rows[g] - mean for g, mean in zip(sample.groups, means, strict=True)]
    squares = np.array([(own**2).sum(axis=0) for own in centred])
    logs = np.full((len(means), len(codes)), np.nan)
    for row in each(range(len(codes))):
        true, parts, offsets = codes[row], list(centred), sample.rows[row] - means
        others = centred[true][sample.groups[true] != row]
        parts[true] = others - (shift := others.mean(axis=0))
        offsets[true] -= shift
        pooled = np.delete(squares, true, axis=0).sum(axis=0) + (parts[true] ** 2).sum(axis=0)
        if (pooled < LEAST_LEFT * squares.sum(axis=0)).any():
            continue
        divisors = np.array([len(part) - learner.ddof for part in parts])
        diagonal = learner.shrinkage * pooled / divisors.sum()
        if learner.covariance == "shared":
            weight = (1 - learner.shrinkage) / divisors.sum()
            logs[:, row] = _log_densities(diagonal, weight, np.vstack(parts), offsets)
            continue
        for index, weight in enumerate((1 - learner.shrinkage) / divisors):
            [logs[index, row]] = _log_densities(diagonal, weight, parts[index], offsets[[index]])
    return logs


def _log_densities(diagonal: Floats, weight: float, centred: Floats, offsets: Floats) -> Floats:
    """Under the covariance diag(diagonal) + weight · centredᵀ centred."""
    units = diagonal**-0.5
    scaled, offsets = centred * (weight**0.5 * units), offsets * units
    inner = scaled @ scaled.T + np.eye(len(scaled))
    along, whole = scaled @ offsets.T, (offsets**2).sum(axis=1)
    distances = whole - (along * np.linalg.solve(inner, along)).sum(axis=0)
    log_volume = np.log(2 * np.pi * diagonal).sum() + np.linalg.slogdet(inner)[1]
    logs: Floats = np.where(distances < LEAST_LEFT * whole, np.nan, -(log_volume + distances) / 2)
    return logs
