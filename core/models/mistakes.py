"""How many rows of one class each of many fits gets wrong."""

from functools import reduce

import numpy as np

from ..base.arrays import BLOCK_VALUES, Flags, Floats, Integers, count_in_rows
from ..base.progress import each
from ..stats.losses import decide
from ..stats.monomials import pays, summed
from .gaussian.forms import Forms
from .learner import Fits
from .likelihoods import TIE_BREAK


def mistakes(
    fits: Fits, log_priors: Floats, losses: Floats | None, points: Floats, true: int, tested: Flags
) -> Integers:
    """Shape (sets of priors, fits). `tested` says, for each fit, which of the points count."""
    is_plain = losses is None and np.isfinite(log_priors).all()
    if fits.forms and is_plain and pays(len(tested), *points.shape):
        return _by_polynomials(fits.forms, log_priors, points, true, tested)
    counts = np.empty((len(log_priors), len(tested)), dtype=np.intp)
    together = max(BLOCK_VALUES // (log_priors.shape[1] * points.size), 1)
    for start in each(range(0, len(tested), together)):
        part = slice(start, start + together)
        likelihoods = fits.log_densities(part, points)  # (fits, k, n)
        for place, logs in enumerate(log_priors):
            scores = likelihoods + logs[:, None]
            if losses is None:
                own = scores[:, true, None]
                # As in a Classifier, a tie goes to the earlier class.
                wrong = (scores[:, :true] >= own).any(axis=1)
                wrong |= (scores[:, true + 1 :] > own).any(axis=1)
            else:
                wrong = np.array([*map(decide, scores, losses[place, part])]) != true
            counts[place, part] = count_in_rows(wrong & tested[part])
    return counts


def _by_polynomials(
    forms: Forms, log_priors: Floats, points: Floats, true: int, tested: Flags
) -> Integers:
    """A rival's lead on the true class is a polynomial, so one product gives those of all fits."""
    origin = forms.means[:, true].mean(axis=0)
    scores = forms.polynomial(origin).swapaxes(0, 1)  # (k, fits, terms)
    leads = np.tile((scores - scores[true])[:, None], (1, len(log_priors), 1, 1))
    offsets = log_priors.T - TIE_BREAK * np.arange(len(scores))[:, None]
    leads[..., -1] += (offsets - offsets[true])[..., None]
    rivals = np.delete(leads, true, axis=0).reshape(-1, scores.shape[-1])

    def in_block(block: slice, terms: Floats) -> Integers:
        is_ahead = (rivals @ terms > 0).reshape(len(scores) - 1, len(log_priors), len(tested), -1)
        return count_in_rows(reduce(np.logical_or, is_ahead) & tested[:, block])

    return summed(in_block, points, origin, len(rivals))
