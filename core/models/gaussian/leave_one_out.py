"""Leave-one-out for Gaussians, without fitting again for each row."""

from typing import TYPE_CHECKING

import numpy as np

from ...base.arrays import Floats, Integers
from ...base.progress import each
from ...stats.moments import Moments
from ...stats.sample import Sample
from .forms import Forms
from .shrunk import shrunk_leave_one_out

if TYPE_CHECKING:
    from .learner import Gaussian

BLOCK_VALUES = 200_000
# A row that leaves less than this of its class's spread in some direction is refitted without
# the short cut, which would lose digits there.
SHORT_CUT_ABOVE = 1e-5


def quick_leave_one_out(sample: Sample, learner: "Gaussian") -> Floats:
    """ln p(x | class) without x among the training rows; (k, n). NaN where x needs a refit."""
    codes, fitted = sample.codes(), learner.fit(sample)
    likelihoods = np.full((len(sample.groups), len(codes)), np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        if learner.mean_priors is None and not learner.shrinkage:
            size = max(BLOCK_VALUES // fitted.means.size, 16)
            for start in each(range(0, len(codes), size)):
                block = slice(start, start + size)
                likelihoods[:, block] = _short_cut(
                    sample.rows[block], codes[block], sample.moments, learner, fitted.forms
                )
            return likelihoods
        if learner.mean_priors is None:
            likelihoods = shrunk_leave_one_out(sample, learner)
        left = np.flatnonzero(np.isnan(likelihoods.sum(axis=0)))
        size = max(BLOCK_VALUES // fitted.covariances.size, 1)
        for start in each(range(0, len(left), size)):
            rows = left[start : start + size]
            likelihoods[:, rows] = _downdated(
                sample.rows[rows], codes[rows], sample.moments, learner
            )
    return likelihoods


def _short_cut(
    points: Floats, codes: Integers, moments: Moments, learner: "Gaussian", forms: Forms
) -> Floats:
    """Taking out a row lowers its class's scatter by rank one. NaN where little would be left."""
    columns, dimensions = np.arange(len(codes)), points.shape[1]
    whitened = forms.whiten(points)  # (k, d, n)
    own = whitened[codes, :, columns]  # (n, d)
    distances = np.einsum("kdn,kdn->kn", whitened, whitened)
    counts = moments.counts[codes]
    stretch = counts / (counts - 1)  # x - (mean without x) = stretch · (x - mean)
    divisor = (
        (moments.counts - learner.ddof).sum()
        if learner.covariance == "shared"
        else counts - learner.ddof
    )
    shrink = (divisor - 1) / divisor

    # The scatter shrinks along one direction, along each feature, or evenly along all of them.
    squares = own**2 if learner.covariance == "diagonal" else distances[codes, columns][:, None]
    spread = dimensions if learner.covariance == "spherical" else 1
    left = 1 - squares * (stretch / divisor / spread)[:, None]
    left[left < SHORT_CUT_ABOVE] = np.nan
    own_distance = shrink * stretch**2 * (squares / left).sum(axis=1)
    if learner.covariance == "shared":
        along = np.einsum("kdn,nd->kn", whitened, own)
        others = -shrink * (distances + stretch / divisor * along**2 / left[:, 0]) / 2
        own_constant = 0
    else:
        others = forms.constants[:, None] - distances / 2
        log_volume = spread * np.log(left).sum(axis=1) - dimensions * np.log(shrink)
        own_constant = forms.constants[codes] - log_volume / 2
    likelihoods: Floats = others
    likelihoods[codes, columns] = own_constant - own_distance / 2
    return likelihoods


def _downdated(points: Floats, codes: Integers, moments: Moments, learner: "Gaussian") -> Floats:
    """Where no short cut applies, each row gets forms of its own."""
    without = moments.without(points, codes)
    forms, usable = learner.batch_forms(without)
    likelihoods = forms.log_density(points[:, None, None, :])[..., 0]
    likelihoods[~usable] = np.nan
    return likelihoods.T
