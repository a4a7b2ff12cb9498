"""The maximum of the logistic likelihood.

A `design` holds 1 and the standard scores, shape (1 + d, n); `truth` marks the classes, (k, n).
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ...base.arrays import BLOCK_VALUES, FEWEST_BLOCK_ROWS, Floats
from ...base.progress import each

# Where the likelihood is this flat in some direction, it rises for ever along it.
FLAT_BELOW = 1e-9
MOST_STEPS = 100
SYMMETRIC_FROM = 24  # features
THINNING, FEWEST_THINNED_ROWS = 16, 100  # every so many rows; and of those, for each coefficient
MOST_LEFT_OUT_STEPS, SETTLED_BELOW = 15, 1e-10


class Optimum(NamedTuple):
    coefficients: Floats
    curvature: Floats  # the negative Hessian there


class _Surface(NamedTuple):
    """The log likelihood at some coefficients."""

    height: float
    slope: Floats
    curvature: Floats


def maximum(design: Floats, truth: Floats, penalty: float, start: Floats) -> Optimum | None:
    """None if the likelihood has no maximum, which with a penalty it always has.

    On many rows, the first steps are taken on a part of them.
    """
    if design.shape[1] > THINNING * FEWEST_THINNED_ROWS * start.size:
        rough = maximum(design[:, ::THINNING].copy(), truth[:, ::THINNING].copy(), penalty, start)
        if rough and (found := _climb(design, truth, penalty, rough.coefficients)):
            return found
    return _climb(design, truth, penalty, start)


def _climb(design: Floats, truth: Floats, penalty: float, start: Floats) -> Optimum | None:
    others, size = start.shape
    # With more than two classes, slopes are penalised around their mean, so no class is special.
    spread = np.eye(others) - 1 / len(truth) if others > 1 else np.ones((1, 1))
    ridge = np.kron(spread, np.diag([0, *[penalty] * (size - 1)]))

    def judged(coefficients: Floats) -> _Surface:
        height, slope, curvature = _surface(design, truth, coefficients)
        pull = ridge @ coefficients.ravel()
        cost = float(coefficients.ravel() @ pull) / 2
        return _Surface(height - cost, slope - pull, curvature + ridge)

    coefficients, here = start, judged(start)
    for _ in range(MOST_STEPS):
        eigenvalues, axes = np.linalg.eigh(here.curvature)
        if eigenvalues[0] < FLAT_BELOW and not penalty:
            return None
        step = (axes @ (here.slope @ axes / np.maximum(eigenvalues, FLAT_BELOW))).reshape(
            start.shape
        )
        if np.abs(step).max() < 1e-7 * max(np.abs(coefficients).max(), 1):
            return Optimum(coefficients + step, here.curvature)
        lowest = here.height - 1e-10 * (1 - here.height)
        while (here := judged(coefficients + step)).height < lowest:
            step /= 2
        coefficients = coefficients + step
    return None


def _surface(design: Floats, truth: Floats, coefficients: Floats) -> _Surface:
    """In one pass over blocks of rows that stay in the CPU's cache."""
    others, size = coefficients.shape
    height, slope = 0.0, np.zeros(coefficients.shape)
    curvature = np.zeros((others, size, others, size))
    count = max(BLOCK_VALUES // (size + others), FEWEST_BLOCK_ROWS)
    for start in range(0, design.shape[1], count):
        rows, marks = design[:, start : start + count], truth[:, start : start + count]
        logs = _log_posteriors(coefficients @ rows)
        posteriors = np.exp(np.maximum(logs[1:], -300))
        height += float(np.vecdot(marks, logs).sum())
        slope += (marks[1:] - posteriors) @ rows.T
        for a, b in combinations_with_replacement(range(others), 2):
            products = _products(rows, posteriors[a] * np.abs((a == b) - posteriors[b]))
            curvature[a, :, b] += products if a == b else -products
            curvature[b, :, a] = curvature[a, :, b]
    return _Surface(height, slope.ravel(), curvature.reshape(slope.size, slope.size))


def _products(rows: Floats, weights: Floats) -> Floats:
    """Σ w xxᵀ. A large matrix times itself takes half as long as times another."""
    if len(rows) < SYMMETRIC_FROM:
        products: Floats = rows * weights @ rows.T
    else:
        weighed = rows * np.sqrt(weights)
        products = weighed @ weighed.T
    return products


def _log_posteriors(scores: Floats) -> Floats:
    """Shape (k, n), from the scores of all classes but the first."""
    logs = np.zeros((len(scores) + 1, scores.shape[1]))
    logs[1:] = scores
    logs -= logs.max(axis=0)
    logs -= np.log(np.exp(np.maximum(logs, -300)).sum(axis=0))
    return logs


def left_out_scores(design: Floats, truth: Floats, whole: Optimum) -> Floats:
    """Each row's log odds at the maximum without it; (k - 1, n). NaN where that is not found.

    One row hardly changes the curvature, so all rows take their steps with the same one.
    """
    others, count = len(truth) - 1, design.shape[1]
    inverse, scores = np.linalg.inv(whole.curvature), np.full((others, count), np.nan)
    size = max(BLOCK_VALUES // truth.size, 1)
    for start in each(range(0, count, size)):
        rows = np.arange(start, min(start + size, count))
        coefficients = np.tile(whole.coefficients[:, None], (1, len(rows), 1))
        for _ in range(MOST_LEFT_OUT_STEPS):
            with np.errstate(over="ignore", invalid="ignore"):  # such a row is never done
                odds = np.exp(coefficients @ design)
                misses = truth[1:, None] - odds / (1 + odds.sum(axis=0))
            misses[:, np.arange(len(rows)), rows] = 0
            slopes = (misses @ design.T).swapaxes(0, 1).reshape(len(rows), -1)
            steps = (slopes @ inverse).reshape(len(rows), others, -1).swapaxes(0, 1)
            coefficients += steps
            done = np.abs(steps).max(axis=(0, 2)) < SETTLED_BELOW
            scores[:, rows[done]] = (coefficients[:, done] * design.T[rows[done]]).sum(axis=2)
            if done.all():
                break
            rows, coefficients = rows[~done], coefficients[:, ~done]
    return scores
