"""Scoring each row with a model that was fitted without it."""

import numpy as np
from numpy.typing import ArrayLike

from ..language import Refusal, Text
from .arrays import Flags, Floats, Integers
from .fitting import Sample, fit_moments
from .gaussians import Forms
from .model import Model, normalised
from .moments import Moments
from .priors import GivenPriors
from .recipe import Covariance, Recipe

BLOCK_VALUES = 200_000
# A row that leaves less than this of its class's spread in some direction is refitted without
# the short cut, which would lose digits there.
SHORT_CUT_ABOVE = 1e-5


def leave_one_out(
    X: ArrayLike,
    y: ArrayLike,
    priors: GivenPriors = None,
    covariance: Covariance = "full",
    ddof: int = 0,
    shrinkage: float = 0,
) -> Floats:
    """Each row's posteriors under the model fitted to all other rows; shape (n, classes).

    The arguments are those of `fit`. The priors stay those of the whole sample.
    """
    sample, recipe = Sample.of(X, y), Recipe(covariance, ddof, shrinkage)
    moments = Moments.of(sample.rows, sample.groups)
    model = fit_moments(sample, moments, recipe, priors)
    return normalised(
        left_out_likelihoods(sample, moments, recipe, model) + model.log_priors[:, None]
    ).T


def left_out_likelihoods(sample: Sample, moments: Moments, recipe: Recipe, model: Model) -> Floats:
    """ln p(x | class) without x among the training rows, up to a constant for each; (k, n)."""
    codes = sample.codes()
    closed = not recipe.shrinkage and recipe.mean_priors is None
    values = model.means.size if closed else model.covariances.size
    size = max(BLOCK_VALUES // values, 16)
    likelihoods = np.empty((len(moments.counts), len(codes)))
    for start in range(0, len(codes), size):
        rows = slice(start, start + size)
        with np.errstate(divide="ignore", invalid="ignore"):
            likelihoods[:, rows] = (_short_cut if closed else _downdated)(
                sample.rows[rows], codes[rows], moments, recipe, model
            )
    for row in np.flatnonzero(np.isnan(likelihoods).any(axis=0)):
        without = sample._replace(groups=[group[group != row] for group in sample.groups])
        refitted = _refit(without, recipe, Text("one row"))
        likelihoods[:, row] = refitted.forms.compared(sample.rows[[row]])[:, 0]
    return likelihoods


def _short_cut(
    points: Floats, codes: Integers, moments: Moments, recipe: Recipe, model: Model
) -> Floats:
    """Taking out a row lowers its class's scatter by rank one. NaN where little would be left."""
    forms, columns, dimensions = model.forms, np.arange(len(codes)), points.shape[1]
    whitened = forms.whiten(points)  # (k, d, n)
    own = whitened[codes, :, columns]  # (n, d)
    distances = np.einsum("kdn,kdn->kn", whitened, whitened)
    counts = moments.counts[codes]
    stretch = counts / (counts - 1)  # x - (mean without x) = stretch · (x - mean)
    divisor = (
        (moments.counts - recipe.ddof).sum()
        if recipe.covariance == "shared"
        else counts - recipe.ddof
    )
    shrink = (divisor - 1) / divisor

    # The scatter shrinks along one direction, along each feature, or evenly along all of them.
    squares = own**2 if recipe.covariance == "diagonal" else distances[codes, columns][:, None]
    spread = dimensions if recipe.covariance == "spherical" else 1
    left = 1 - squares * (stretch / divisor / spread)[:, None]
    left[left < SHORT_CUT_ABOVE] = np.nan
    own_distance = shrink * stretch**2 * (squares / left).sum(axis=1)
    if recipe.covariance == "shared":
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


def _downdated(
    points: Floats, codes: Integers, moments: Moments, recipe: Recipe, _model: Model
) -> Floats:
    """Shrinkage and Bayesian means change more than one rank: each row gets its own forms."""
    without = moments.without(points, codes)
    forms, usable = batch_forms(without, recipe)
    likelihoods = forms.log_density(points[:, None, None, :])[..., 0]
    likelihoods[~usable] = np.nan
    return likelihoods.T


def batch_forms(moments: Moments, recipe: Recipe) -> tuple[Forms, Flags]:
    """The forms of many training sets, shape (sets, k), and which sets could be fitted."""
    covariances = recipe.covariances(moments)
    faulty = recipe.irregular(moments, covariances)
    covariances[faulty] = np.eye(covariances.shape[-1])
    return Forms.of(*recipe.gaussians(moments, covariances)), np.logical_and.reduce(
        ~faulty, axis=-1
    )


def fold_likelihoods(sample: Sample, recipe: Recipe, folds: Integers) -> Floats:
    """ln p(x | class) under the model fitted to the other folds; shape (k, n)."""
    likelihoods = np.empty((len(sample.groups), len(folds)))
    for fold in range(folds.max() + 1):
        without = sample._replace(groups=[group[folds[group] != fold] for group in sample.groups])
        rows = np.flatnonzero(folds == fold)
        model = _refit(without, recipe, Text("one fold"))
        likelihoods[:, rows] = model.forms.compared(sample.rows[rows])
    return likelihoods


def stratified_folds(sample: Sample, count: int, seed: int) -> Integers:
    """Each class's rows are shuffled and dealt out in turn; the fold of each row."""
    if not 2 <= count <= len(sample.rows):
        raise Refusal("The number of folds must be from 2 to {most}.", most=len(sample.rows))
    random = np.random.default_rng(seed)
    folds = np.empty(len(sample.rows), dtype=np.intp)
    folds[np.concatenate([random.permutation(g) for g in sample.groups])] = (
        np.arange(len(folds)) % count
    )
    return folds


def _refit(sample: Sample, recipe: Recipe, missing: Text) -> Model:
    try:
        return fit_moments(sample, Moments.of(sample.rows, sample.groups), recipe, None)
    except Refusal as refusal:
        raise Refusal(
            "Without {missing}: {reason}", missing=missing, reason=refusal.text
        ) from refusal
