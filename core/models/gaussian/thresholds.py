"""Decision thresholds on one feature."""

import numpy as np

from ...base.arrays import Floats
from ..classifier import changes_along
from .model import Model

SCAN = np.linspace(-12, 12, 1201)  # standard deviations around each mean


def crossings(means: Floats, variances: Floats, log_weights: Floats) -> Floats:
    """Where the highest weighted density changes class; inputs broadcast to (..., k).

    The result has shape (..., 2k - 2): sorted, and filled up with NaN.
    """
    means, variances, log_weights = np.broadcast_arrays(means, variances, log_weights)
    first, second = np.triu_indices(means.shape[-1], 1)
    levels = log_weights - np.log(variances) / 2
    # g_first - g_second = a t² + b t + c, where t is measured from the first mean.
    gap, precision = means[..., second] - means[..., first], 1 / variances[..., second]
    a = (precision - 1 / variances[..., first]) / 2
    a[np.abs(a) < 1e-13 * precision] = 0
    b = -gap * precision
    c = levels[..., first] - levels[..., second] + gap**2 * precision / 2
    with np.errstate(all="ignore"):
        half = -(b + np.copysign(np.sqrt(b**2 - 4 * a * c), b)) / 2  # this form cannot cancel
        roots = np.concatenate([means[..., first] + t for t in (half / a, c / half)], axis=-1)
        best = np.full(roots.shape, -np.inf)
        owner = np.zeros(roots.shape, dtype=np.intp)
        for index in range(means.shape[-1]):
            offsets = roots - means[..., index, None]
            score = levels[..., index, None] - offsets**2 / variances[..., index, None] / 2
            owner[score > best] = index
            best = np.fmax(best, score)
    on_top = (owner == np.tile(first, 2)) | (owner == np.tile(second, 2))
    found: Floats = np.sort(np.where(np.isfinite(roots) & on_top, roots, np.nan), axis=-1)
    return found[..., : 2 * means.shape[-1] - 2]


def thresholds(model: Model) -> Floats:
    """Every value at which the decision of a one-feature model changes, in rising order."""
    means, variances = model.means[:, 0], model.covariances[:, 0, 0]
    if model.log_weights is not None:
        found = crossings(means, variances, model.log_weights)
        return np.unique(found[np.isfinite(found)])
    # Under a general loss table no formula gives them.
    return changes_along(
        model.decide, np.unique(means[:, None] + np.sqrt(variances)[:, None] * SCAN)
    )
