"""The error of a model with three or more classes, by draws that gather near its boundaries.

Classes that lie far apart hardly ever draw a point of their own on the wrong side. So half of the
draws come from between each pair of classes, and every draw is weighted by how likely it was.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...base.progress import each
from ...stats.losses import decide
from .model import Model
from .quadratic import Ratio

DRAWS = 300_000
FEWEST_DRAWS = 200  # from one source
NEGLIGIBLE = math.log(1e-6)  # of a pair's bound, beside the largest


class Between(NamedTuple):
    """The Gaussian that is proportional to (P₁p₁)^(1-β) (P₂p₂)^β, at Chernoff's β."""

    first: int
    second: int
    beta: float
    log_bound: float  # ln of that product's integral: Chernoff's bound for the pair
    log_halfway: float  # the same at β = ½: Bhattacharyya's bound


def between_pairs(model: Model) -> list[Between]:
    """For each pair of classes that have priors above 0."""
    pairs, logs = [], model.log_priors
    for first, second in each([*combinations(np.flatnonzero(model.priors).tolist(), 2)]):
        ratio, rounds = Ratio.of(model.forms, first, second), []
        low, high = 0.0, 1.0
        for _ in range(4):  # the logarithm is convex in β: narrow in on its least
            betas = np.linspace(low, high, 101).clip(1e-12, 1 - 1e-12)
            values = ratio.cumulant(betas).real + (1 - betas) * logs[first] + betas * logs[second]
            rounds.append(values)
            low, high = betas[np.clip(values.argmin() + np.array([-1, 1]), 0, 100)]
        pairs.append(Between(first, second, betas[values.argmin()], values.min(), rounds[0][50]))
    return pairs


def simulated_error(model: Model) -> tuple[float, float]:
    """The chance of a mistake and its standard error, from a fixed seed."""
    if not (pairs := between_pairs(model)):
        return 0, 0
    scale = max(pair.log_bound for pair in pairs)  # sums are kept relative to it
    pairs = [pair for pair in pairs if pair.log_bound > scale + NEGLIGIBLE]
    bounds = np.exp([pair.log_bound - scale for pair in pairs])
    # A class's own Gaussian lies between that class and itself.
    own = [Between(c, c, 0, model.log_priors[c], 0) for c in np.flatnonzero(model.priors).tolist()]
    sources = [*pairs, *own]
    draws = DRAWS / 2 / max(model.means.shape[1] / 10, len(sources) / 10, 1)
    shares = np.append(bounds / bounds.sum(), model.priors[model.priors > 0])
    counts = np.maximum(draws * shares, FEWEST_DRAWS).astype(int)

    # Each source's count times its density is exp(mixing · scores + offset).
    mixing = np.zeros((len(sources), len(model.classes)))
    for row, source in zip(mixing, sources, strict=True):
        row[source.first] += 1 - source.beta
        row[source.second] += source.beta
    offsets = (np.log(counts) - [source.log_bound for source in sources])[:, None]

    random = np.random.default_rng(0)
    value = variance = 0.0
    for source, count in each([*zip(sources, counts.tolist(), strict=True)]):
        noise = random.standard_normal((count, model.means.shape[1]))
        scores = model.forms.log_density(_points(model, source, noise)) + model.log_priors[:, None]
        log_drawn = _log_sum(mixing @ np.nan_to_num(scores, neginf=-1e300) + offsets)
        scores[decide(scores, model.losses), np.arange(count)] = -np.inf
        mistakes = np.exp(scores - log_drawn - scale).sum(axis=0)
        value += mistakes.sum()
        variance += count * mistakes.var(ddof=1)
    return float(value * math.exp(scale)), math.sqrt(variance) * math.exp(scale)


def _points(model: Model, source: Between, noise: Floats) -> Floats:
    """Draws from a source, worked out in the standard units of its first class."""
    (mean, other_mean), (whitener, other) = (part[list(source[:2])] for part in model.forms[:2])
    to_features = np.linalg.inv(whitener)
    relative = other @ to_features
    precision = (1 - source.beta) * np.eye(len(mean)) + source.beta * relative.T @ relative
    centre = np.linalg.solve(precision, source.beta * relative.T @ other @ (other_mean - mean))
    spread = np.linalg.inv(np.linalg.cholesky(precision)) @ to_features.T
    points: Floats = mean + to_features @ centre + noise @ spread
    return points


def _log_sum(logs: Floats) -> Floats:
    top = logs.max(axis=0)
    total: Floats = top + np.log(np.exp(logs - top).sum(axis=0))
    return total
