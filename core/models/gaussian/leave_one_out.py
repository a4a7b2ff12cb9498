"""Leave-one-out for Gaussians, without fitting again for each row."""

import numpy as np

from ...base.arrays import Floats, Integers
from ...base.cores import on_each
from ...base.progress import each
from ...stats.moments import Moments
from ...stats.sample import Sample
from .forms import Forms
from .shrunk import shrunk_leave_one_out
from .wide import is_wide, wide_leave_one_out
lazy from .learner import Gaussian

BLOCK_VALUES = 200_000
# A row that leaves less than this of its class's spread in some direction is refitted without
# the short cut, which would lose digits there.
SHORT_CUT_ABOVE = 1e-5


def quick_leave_one_out(sample: Sample, learner: Gaussian) -> Floats:
    """ln p(x | class) without x among the training rows; (k, n). NaN where x needs a refit."""
    fitted = learner.fit(sample)
    if learner.mean_priors is None and not learner.shrinkage:
        return _by_short_cut(sample, learner, fitted.forms)
    codes, likelihoods = sample.codes(), np.full((len(sample.groups), len(sample.rows)), np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        if learner.mean_priors is None:
            quick = wide_leave_one_out if is_wide(sample, learner) else shrunk_leave_one_out
            likelihoods = quick(sample, learner)
        left = np.flatnonzero(np.isnan(likelihoods.sum(axis=0)))
        size = max(BLOCK_VALUES // fitted.covariances.size, 1)
        for start in each(range(0, len(left), size)):
            rows = left[start : start + size]
            likelihoods[:, rows] = _downdated(
                sample.rows[rows], codes[rows], sample.moments, learner
            )
    return likelihoods


def _by_short_cut(sample: Sample, learner: Gaussian, forms: Forms) -> Floats:
    likelihoods = np.empty((len(sample.groups), len(sample.rows)))
    counts, blocks = sample.counts, sample.blocks(max(BLOCK_VALUES // forms.means.size, 16))

    @np.errstate(divide="ignore", invalid="ignore")
    def work(block: tuple[int, Integers | slice]) -> None:
        true, rows = block
        whitened = forms.whiten(sample.rows[rows])
        likelihoods[:, rows] = _short_cut(whitened, true, counts, learner, forms.constants)

    on_each(work, blocks, len(sample.rows) * forms.means.size)
    return likelihoods


def _short_cut(
    whitened: Floats, true: int, counts: Integers, learner: Gaussian, constants: Floats
) -> Floats:
    """Taking out a row lowers its class's scatter by rank one. NaN where little would be left.

    `whitened` has shape (k, d, n), for rows of the `true` class.
    """
    dimensions, is_shared = whitened.shape[1], learner.covariance == "shared"
    stretch = counts[true] / (counts[true] - 1)  # x - (mean without x) = stretch · (x - mean)
    divisor = (counts - learner.ddof).sum() if is_shared else counts[true] - learner.ddof
    shrink = (divisor - 1) / divisor
    distances: Floats = np.einsum("kdn,kdn->kn", whitened, whitened)

    # The scatter shrinks along one direction, along each feature, or evenly along all of them.
    squares = whitened[true] ** 2 if learner.covariance == "diagonal" else distances[true, None]
    spread = dimensions if learner.covariance == "spherical" else 1
    left = 1 - squares * (stretch / divisor / spread)
    if left.min() < SHORT_CUT_ABOVE:
        left[left < SHORT_CUT_ABOVE] = np.nan
    own = shrink * stretch**2 * (squares / left).sum(axis=0)
    if is_shared:  # all classes have one volume, which is left out
        along = np.einsum("kdn,dn->kn", whitened, whitened[true])
        distances += along**2 * (stretch / divisor / left)
        distances *= shrink
    else:
        own += spread * np.log(left).sum(axis=0) - dimensions * np.log(shrink)
    distances[true] = own
    distances *= -0.5
    return distances if is_shared else distances + constants[:, None]


def _downdated(points: Floats, codes: Integers, moments: Moments, learner: Gaussian) -> Floats:
    """Where no short cut applies, each row gets forms of its own."""
    without = moments.without(points, codes)
    forms, usable = learner.batch_forms(without)
    likelihoods = forms.log_density(points[:, None, None, :])[..., 0]
    likelihoods[~usable] = np.nan
    return likelihoods.T
