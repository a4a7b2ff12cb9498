"""How many rows of one class each of many fits gets wrong."""

import numpy as np

from ..base.arrays import BLOCK_VALUES, Flags, Floats, Integers, count_in_rows, in_any
from ..base.progress import each
from ..stats.losses import handicaps, log_stakes, merits_of
from ..stats.monomials import bulk, pays, summed
from .gaussian.forms import Forms
from .learner import Fits


def mistakes(
    fits: Fits, log_priors: Floats, losses: Floats | None, points: Floats, true: int, tested: Flags
) -> Integers:
    """Shape (sets of priors, fits). `tested` says, for each fit, which of the points count.

    `losses` has shape (sets of priors, fits, k, k).
    """
    counts = np.empty((len(log_priors), len(tested)), dtype=np.intp)
    together = max(BLOCK_VALUES // (log_priors.shape[1] * points.size), 1)
    parts = [slice(start, start + together) for start in range(0, len(tested), together)]
    if fits.forms and pays(len(tested), *points.shape) and np.isfinite(log_priors).all():
        origin, reach = bulk(points)
        loses_digits = in_any(~fits.forms.keep_digits(origin, reach).T)
        if not loses_digits.all():
            counts = _by_polynomials(fits.forms, origin, log_priors, losses, points, true, tested)
        parts = [part for part in parts if loses_digits[part].any()]
    for part in each(parts):
        scores = fits.log_densities(part, points) + log_priors[:, None, :, None]
        merits = merits_of(scores, None if losses is None else losses[:, part])
        counts[:, part] = count_in_rows(_is_beaten(merits, true) & tested[part])
    return counts


def _is_beaten(merits: Floats, true: int) -> Flags:
    """From merits of shape (..., k, n). As in a Classifier, a tie goes to the earlier class."""
    own = merits[..., true, None, :]
    by_earlier, by_later = merits[..., :true, :] >= own, merits[..., true + 1 :, :] > own
    return np.asarray(by_earlier.any(axis=-2) | by_later.any(axis=-2))


def _by_polynomials(
    forms: Forms,
    origin: Floats,
    log_priors: Floats,
    losses: Floats | None,
    points: Floats,
    true: int,
    tested: Flags,
) -> Integers:
    """A score is a polynomial, so one product gives those of all fits."""
    classes, offsets = log_priors.shape[1], log_priors[:, None]
    if losses is not None and (stakes := log_stakes(losses)) is not None:
        offsets, losses = offsets + stakes, None
    if losses is None:
        offsets = offsets - handicaps(classes)
    scores = np.tile(forms.polynomial(origin), (len(log_priors), 1, 1, 1))
    scores[..., -1] += offsets
    leads = scores - scores[:, :, true, None]  # on the true class; (priors, fits, k, terms)
    rivals = np.moveaxis(np.delete(leads, true, axis=2), 2, 0).reshape(-1, leads.shape[-1])

    def is_wrong(terms: Floats) -> Flags:
        if losses is None:
            is_ahead = (rivals @ terms > 0).reshape(classes - 1, *leads.shape[:2], -1)
            return in_any(is_ahead)
        every = (leads.reshape(-1, len(terms)) @ terms).reshape(*leads.shape[:3], -1)
        return _is_beaten(merits_of(every, losses), true)

    def in_block(block: slice, terms: Floats) -> Integers:
        return count_in_rows(is_wrong(terms) & tested[:, block])

    return summed(in_block, points, origin, len(rivals) * (1 if losses is None else 4))
