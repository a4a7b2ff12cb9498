"""Fisher's linear discriminant."""

import numpy as np

from ...base.arrays import Floats
from .model import Model


def fisher_direction(model: Model, counts: Floats) -> Floats:
    """The projection that best separates the means of a model with a shared covariance.

    It has unit variance within the classes, and the first class projects lowest of the first two.
    """
    whitener = model.forms.whiteners[0]
    spread = (model.means - counts @ model.means / counts.sum()) @ whitener.T
    direction: Floats = (
        np.linalg.svd(np.sqrt(counts)[:, None] * spread, full_matrices=False)[2][0] @ whitener
    )
    return direction if direction @ (model.means[1] - model.means[0]) >= 0 else -direction
