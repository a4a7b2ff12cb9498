"""Expectation–maximisation, for many training sets and several starts at once.

A slider needs every iteration, and leave-one-out a fit for every row. scikit-learn's
GaussianMixture gives one result at a time; benchmarks/methods.py shows what that would cost.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...base.progress import listener
from ...stats.monomials import monomials, product_places
from ..gaussian.forms import Forms

STARTS = 8
TRIAL_ITERATIONS = 15  # each start runs so long, and then the likeliest goes on
MOST_TRIAL_ROWS = 2000
MOST_ITERATIONS = 200
SETTLED_BELOW = 1e-6  # the gain in the mean log-likelihood of a row
FLOOR = 1e-6  # added to each variance, as a share of the class's own, so that none reaches 0
COLLAPSED_BELOW = 10 * FLOOR


class Components(NamedTuple):
    """Of M components. Leading axes, where there are any, hold many mixtures."""

    weights: Floats  # (..., M)
    means: Floats  # (..., M, d)
    covariances: Floats  # (..., M, d, d)

    def at(self, index: object) -> Components:
        return Components(*(part[index] for part in self))  # type: ignore[call-overload]

    def weighted_logs(self, points: Floats) -> Floats:
        """ln (weight × density); shape (..., M, n), for points of shape (..., 1, n, d)."""
        logs = Forms.of(self.means, self.covariances).log_density(points)
        return logs + np.log(self.weights)[..., None]


def iterations(rows: Floats, count: int) -> Iterator[Components]:
    """The state of EM from the best start, before each iteration and after the last.

    `rows` has shape (sets, n, d), in sorted order within each set. No feature is constant.
    """
    centres, units = rows.mean(axis=1, keepdims=True), rows.std(axis=1, keepdims=True)
    scores = (rows - centres) / units
    state = _best_start(scores[:, :: -(-scores.shape[1] // MOST_TRIAL_ROWS)], count)
    terms, before = _terms(scores), np.full(len(rows), -np.inf)
    moving, progress = np.arange(len(rows)), listener.get()
    for iteration in range(MOST_ITERATIONS + 1):
        yield Components(
            state.weights[:, 0].copy(),
            state.means[:, 0] * units + centres,
            state.covariances[:, 0] * units[..., None] * units[..., None, :],
        )
        progress(iteration / MOST_ITERATIONS)
        stepped, likelihoods = _step(state.at(moving), terms)
        if not (gains := np.abs(likelihoods[:, 0] - before) > SETTLED_BELOW).any():
            return
        if not gains.all():
            moving, terms, stepped = moving[gains], terms[gains], stepped.at(gains)
        before = likelihoods[gains, 0]
        for part, new in zip(state, stepped, strict=True):
            part[moving] = new


def _best_start(scores: Floats, count: int) -> Components:
    """Shape (sets, 1, M). A start whose component shrinks onto a few rows wins only if all do."""
    sets, _rows, size = scores.shape
    starts = Components(
        np.full((sets, STARTS, count), 1 / count),
        _seeds(scores, count),
        np.tile(np.eye(size) / count, (sets, STARTS, count, 1, 1)),
    )
    state, terms = starts, _terms(scores)
    for _ in range(TRIAL_ITERATIONS):
        state, likelihoods = _step(state, terms)
    collapsed = np.linalg.eigvalsh(state.covariances)[..., 0].min(axis=-1) < COLLAPSED_BELOW
    best = (likelihoods.round(9) - 1e3 * collapsed).argmax(axis=1)
    return starts.at((np.arange(sets)[:, None], best[:, None]))


def _seeds(scores: Floats, count: int) -> Floats:
    """Rows drawn with a fixed seed, each the likelier the further it is from those before."""
    odds, sets = np.ones((len(scores), STARTS, scores.shape[1])), np.arange(len(scores))[:, None]
    seeds = []
    for place, lots in enumerate(np.random.default_rng(0).random((count, STARTS, 1))):
        running = odds.cumsum(axis=-1)
        seeds.append(scores[sets, (running < lots * running[..., -1:]).sum(axis=-1)])
        squares = ((scores.mT[:, None] - seeds[-1][..., None]) ** 2).sum(axis=-2)
        odds = np.minimum(odds, squares) if place else squares
    return np.stack(seeds, axis=2)


def _terms(scores: Floats) -> Floats:
    """Each row's products, values and 1. Both of EM's steps are then one product of matrices."""
    return monomials(scores, np.zeros(scores.shape[-1]))


def _step(state: Components, terms: Floats) -> tuple[Components, Floats]:
    """One iteration for shape (sets, starts, M), and the mean log-likelihood before it."""
    shape, size = state.weights.shape, state.means.shape[-1]
    forms = Forms.of(state.means.reshape(-1, size), state.covariances.reshape(-1, size, size))
    forms = forms._replace(constants=forms.constants + np.log(state.weights.ravel()))
    coefficients = forms.polynomial(np.zeros(size)).reshape(len(terms), -1, terms.shape[1])
    shares = (coefficients @ terms).reshape(*shape, -1)
    top = shares.max(axis=2, keepdims=True)
    shares -= top
    np.exp(shares.clip(-300, 0, out=shares), out=shares)
    totals = shares.sum(axis=2, keepdims=True)
    shares /= totals
    sums = (shares.reshape(len(terms), -1, terms.shape[2]) @ terms.mT).reshape(*shape, -1)
    averages = sums / sums[..., -1:]
    means = averages[..., -1 - size : -1]
    covariances = averages[..., product_places(size)] - means[..., None] * means[..., None, :]
    stepped = Components(sums[..., -1] / terms.shape[2], means, covariances + FLOOR * np.eye(size))
    return stepped, (top + np.log(totals)).mean(axis=(2, 3))
