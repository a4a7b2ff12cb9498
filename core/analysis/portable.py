"""A Gaussian or logistic classifier as plain tables, from which another program can score rows."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.language import Refusal
from ..features.logarithm import Logarithm
from ..features.projections import Projected
from ..features.scale import Scaling
from ..models.gaussian.model import Gaussians
from ..models.likelihoods import log_of
from ..models.logistic.learner import Linear
from ..models.prepared import Combined, core_of
from ..stats.losses import regrets
from .classification import Classification

NO_CHANCE = -1e4  # stands for the logarithm of 0


class Portable(NamedTuple):
    """With z = x - centre for the numbers, after any logarithm, a class's score is

    constant + z · slopes - |z · matrix - offsets|² / 2 + the sum of its levels' terms.
    """

    classes: tuple[str, ...]
    features: tuple[str, ...]
    numeric: list[int]
    logged: list[bool]  # for each of those
    centre: Floats  # (d,)
    constants: Floats  # (k,), with the log priors
    slopes: Floats  # (k, d)
    matrices: Floats  # (k, d, r); r is 0 for a logistic model
    offsets: Floats  # (k, r)
    # By column: the levels, and their terms of shape (levels + 1, k), the last for any other level.
    levels: dict[int, tuple[tuple[str, ...], Floats]]
    regrets: Floats | None  # decided by true, unless the largest posterior wins


def is_portable(result: Classification) -> bool:
    return isinstance(core_of(result.model.likelihoods), Gaussians | Linear | None)


def portable(result: Classification) -> Portable:
    if not is_portable(result):
        raise Refusal(
            "Only Gaussian and logistic models can be written as formulas. Choose one of those, "
            "or score a file."
        )
    data, model, likelihoods = result.data, result.model, result.model.likelihoods
    maps, factors = (
        (likelihoods.maps, likelihoods.factors) if isinstance(likelihoods, Combined) else ([], [])
    )
    numeric, count = data.sample.numeric, len(data.classes)
    rows = data.values[:, numeric]
    if maps and isinstance(maps[0], Logarithm):
        rows = maps[0].apply(rows)
    # The other transforms are linear: they take the centre to `origin`, and z to z · turn.
    centre = rows.mean(axis=0)
    origin, turn = centre[None], np.eye(len(numeric))
    for one in maps:
        if isinstance(one, Scaling | Projected):
            origin, turn = one.apply(origin), one.apply_to_steps(turn)
    constants, slopes = model.log_priors.copy(), np.zeros((count, len(numeric)))
    matrices, offsets = np.zeros((count, len(numeric), 0)), np.zeros((count, 0))
    match core_of(likelihoods):
        case Gaussians(forms=forms):
            constants += forms.constants
            matrices, offsets = turn @ forms.whiteners.mT, -forms.whiten(origin)[..., 0]
        case Linear() as linear:
            constants += linear.log_densities(origin)[0]
            slopes[1:] = linear.coefficients[:, 1:] @ turn.T
    return Portable(
        data.classes,
        data.features,
        numeric,
        [result.is_logged(j) for j in numeric],
        centre,
        constants,
        slopes,
        matrices,
        offsets,
        {f.column: (f.levels, log_of(f.probabilities).T.clip(NO_CHANCE)) for f in factors},
        None if model.losses is None else regrets(model.losses),
    )
