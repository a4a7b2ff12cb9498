"""The maximum of the logistic likelihood.

A `design` holds 1 and the standard scores, shape (1 + d, n); `truth` marks the classes, (k, n).
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ...base.arrays import BLOCK_VALUES, Floats
from ...base.progress import each

# Where the likelihood is this flat in some direction, it rises for ever along it.
FLAT_BELOW = 1e-9
MOST_STEPS = 100
THINNING, FEWEST_THINNED_ROWS = 16, 100  # every so many rows; and of those, for each coefficient
MOST_LEFT_OUT_STEPS, SETTLED_BELOW = 15, 1e-10


class Optimum(NamedTuple):
    coefficients: Floats
    curvature: Floats  # the negative Hessian there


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

    def judged(coefficients: Floats) -> tuple[float, Floats]:
        logs = _log_posteriors(coefficients @ design)
        cost = coefficients.ravel() @ ridge @ coefficients.ravel() / 2
        return float(np.vdot(truth, logs) - cost), np.exp(logs[1:].clip(-300))

    coefficients, (height, posteriors) = start, judged(start)
    for _ in range(MOST_STEPS):
        blocks = np.empty((others, size, others, size))
        for a, b in combinations_with_replacement(range(others), 2):
            weights = posteriors[a] * ((a == b) - posteriors[b])
            blocks[a, :, b] = blocks[b, :, a] = design * weights @ design.T
        curvature = blocks.reshape(ridge.shape) + ridge
        eigenvalues, axes = np.linalg.eigh(curvature)
        if eigenvalues[0] < FLAT_BELOW and not penalty:
            return None
        slope = ((truth[1:] - posteriors) @ design.T).ravel() - ridge @ coefficients.ravel()
        step = (axes @ (slope @ axes / eigenvalues.clip(FLAT_BELOW))).reshape(start.shape)
        if np.abs(step).max() < 1e-7 * max(np.abs(coefficients).max(), 1):
            return Optimum(coefficients + step, curvature)
        while (tried := judged(coefficients + step))[0] < height - 1e-10 * (1 - height):
            step /= 2
        coefficients, (height, posteriors) = coefficients + step, tried
    return None


def _log_posteriors(scores: Floats) -> Floats:
    """Shape (k, n), from the scores of all classes but the first."""
    logs = np.vstack([np.zeros(scores.shape[1]), scores])
    logs -= logs.max(axis=0)
    logs -= np.log(np.exp(logs.clip(-300)).sum(axis=0))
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
