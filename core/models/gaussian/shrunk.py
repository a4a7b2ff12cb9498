"""Leave-one-out under shrinkage, at the cost of a few products for each row.

Without a row, a shrunk covariance is A - r uuᵀ - E: u is the row less its class's mean, and E is
a small diagonal matrix. The rank-one part is exact. E goes into a series, and a row is left to an
exact refit unless the series is proven to be within TOLERANCE of the log density.
"""

import numpy as np

from ...base.arrays import BLOCK_VALUES, Floats, as_floats
from ...base.progress import each
from ...stats.sample import Sample
from .forms import Forms
lazy from .learner import Gaussian

TOLERANCE = 1e-8
LEAST_LEFT = 1e-3  # of the spread in any direction; with less, digits would be lost


def shrunk_leave_one_out(sample: Sample, learner: Gaussian) -> Floats:
    """Shape (k, n), with NaN where a row needs a refit."""
    counts, means, scatters = sample.moments
    amount, divisors = learner.shrinkage, counts - learner.ddof
    logs, pooled = np.full((len(counts), len(sample.rows)), np.nan), scatters.sum(axis=0)
    if divisors.min() < 2:
        return logs
    target = amount * pooled.diagonal() / (divisors.sum() - 1)
    is_shared = learner.covariance == "shared"
    blocks = sample.blocks(max(2 * BLOCK_VALUES // sample.rows.shape[1], 200))
    for scored, is_own in each([(c, own) for c in range(len(counts)) for own in (True, False)]):
        weight = (1 - amount) / (divisors.sum() - 1 if is_shared else divisors[scored] - is_own)
        matrix = weight * (pooled if is_shared else scatters[scored]) + np.diag(target)
        is_full = learner.covariance in ("full", "shared")
        forms = Forms.of(means[scored], matrix) if is_full else None
        for true, rows in each([block for block in blocks if (block[0] == scored) == is_own]):
            stretch = counts[true] / (counts[true] - 1)
            own = sample.rows[rows] - means[true]
            offsets = stretch * own if is_own else sample.rows[rows] - means[scored]
            lowered = amount * stretch / (divisors.sum() - 1) * own**2
            taken = weight * stretch * (is_own or is_shared)
            if forms:
                largest = (lowered / target).max(axis=1)
                logs[scored, rows] = _by_series(forms, offsets, own, taken, lowered, largest)
            else:
                logs[scored, rows] = _by_variances(
                    matrix.diagonal(), lowered + taken * own**2, offsets, learner
                )
    return logs


def _dot(first: Floats, second: Floats) -> Floats:
    return as_floats(np.einsum("nd,nd->n", first, second))


def _by_variances(whole: Floats, lost: Floats, offsets: Floats, learner: Gaussian) -> Floats:
    if learner.covariance == "spherical":
        whole, lost = np.full_like(whole, whole.mean()), lost.mean(axis=1, keepdims=True)
    variances = whole - lost
    variances[variances < LEAST_LEFT * whole] = np.nan
    return as_floats(-(np.log(2 * np.pi * variances) + offsets**2 / variances).sum(axis=1) / 2)


def _by_series(
    forms: Forms, offsets: Floats, own: Floats, taken: float, lowered: Floats, largest: Floats
) -> Floats:
    """`largest` bounds the eigenvalues of A⁻¹E, in whose powers the series runs."""
    precision = forms.whiteners.T @ forms.whiteners

    def terms(vectors: Floats) -> tuple[Floats, Floats]:
        first = vectors @ precision
        return first, (lowered * first) @ precision

    def product(vectors: Floats, left: tuple[Floats, ...], right: tuple[Floats, ...]) -> Floats:
        """aᵀ(A - E)⁻¹b, to the third power of E."""
        rest = _dot(lowered * left[0], right[0] + right[1]) + _dot(lowered * left[1], right[1])
        return _dot(vectors, right[0]) + rest

    squared = _dot(lowered @ precision**2, lowered)  # tr (A⁻¹E)²
    size, outer = np.minimum(largest, np.sqrt(squared)), terms(offsets)
    distances = product(offsets, outer, outer)
    log_volume = -(lowered @ precision.diagonal()) - squared / 2
    error = squared * size / 3 + size**4 * distances
    if taken:
        inner = terms(own)
        left = 1 - taken * product(own, inner, inner)
        left[left < LEAST_LEFT] = np.nan
        distances += taken * product(own, inner, outer) ** 2 / left
        log_volume += np.log(left)
        error += size**4 * (1 + 2 * distances) / left
    logs = forms.constants - (log_volume + distances) / 2
    trusted: Floats = np.where((error < TOLERANCE) & (size < 0.5), logs, np.nan)
    return trusted
