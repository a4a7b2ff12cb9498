"""The error of a model on data that really follows it, and bounds on that error."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, frozen
from ...base.language import Refusal
from ..classifier import Classifier
from .model import Model
from .quadratic import Ratio
from .simulation import between_pairs, simulated_error
from .thresholds import thresholds


@dataclass(frozen=True, eq=False)
class ModelError:
    """`float()` of it gives the error probability."""

    value: float
    standard_error: float  # 0 if the value is exact

    def __float__(self) -> float:
        return self.value


HELD_RATE_LIMITS = (1e-6, 1 - 1e-6)


class Bounds(NamedTuple):
    bhattacharyya: float
    chernoff: float


def bayes_error(model: Model) -> ModelError:
    """Exact for two classes or one feature; otherwise simulated, with a fixed seed.

    >>> round(float(bayes_error(from_parameters([0, 2], [1, 1]))), 4)
    0.1587
    """
    if len(model.classes) == 2 or model.means.shape[1] == 1:
        return ModelError(float(model.priors @ class_errors(model)), 0)
    return ModelError(*simulated_error(model))


def class_errors(model: Model) -> Floats:
    """Each class's exact chance of being misclassified, for two classes or one feature."""
    if len(model.classes) == 2 and (weights := model.log_weights) is not None:
        first, second = (Ratio.of(model.forms, true, 1 - true) for true in (0, 1))
        lead = weights[0] - weights[1]
        if first.deviation < 1e-12:  # the same Gaussian twice: a tie goes to the first class
            return frozen([lead < 0, lead >= 0])
        return frozen([first.exceeds(lead), second.exceeds(-lead)])
    means, deviations = model.means[:, 0], np.sqrt(model.covariances[:, 0, 0])
    errors = np.zeros(len(means))
    for low, high in pairwise([-math.inf, *thresholds(model), math.inf]):
        inside = np.clip(means[0], low, high) if math.isinf(high - low) else (low + high) / 2
        if inside in (low, high):
            inside += deviations.max() if inside == low else -deviations.max()
        masses = [
            _mass((low - m) / s, (high - m) / s) for m, s in zip(means, deviations, strict=True)
        ]
        errors += np.where(np.arange(len(means)) == model.decide([inside])[0], 0, masses)
    return errors


def _mass(low: float, high: float) -> float:
    """The standard normal's mass between two values. The nearer tail keeps small ones exact."""
    low, high = (low, high) if low > 0 else (-high, -low)
    return (math.erfc(low / math.sqrt(2)) - math.erfc(high / math.sqrt(2))) / 2


def error_bounds(model: Model) -> Bounds:
    """Upper bounds on the minimum error. For more than two classes, summed over all pairs."""
    pairs = between_pairs(model)
    bhattacharyya = sum(math.exp(pair.log_halfway) for pair in pairs)
    chernoff = sum(math.exp(pair.log_bound) for pair in pairs)
    return Bounds(min(bhattacharyya, 1), min(chernoff, 1))


def holding_losses(priors: Floats, held: int, log_thresholds: Floats) -> Floats:
    """The loss tables under which class `held` loses just where the other's likelihood ratio
    exceeds a threshold. Shape (..., 2, 2), for priors (..., 2) and thresholds (...)."""
    odds = np.exp(log_thresholds.clip(-600, 600)) * priors[..., 1 - held] / priors[..., held]
    losses = np.zeros((*np.shape(odds), 2, 2))
    losses[..., 1 - held, held] = odds
    losses[..., held, 1 - held] = 1
    return losses


def require_two_classes(model: Classifier) -> None:
    if len(model.classes) != 2:
        raise Refusal("The Neyman–Pearson rule needs two classes. Switch the others off.")


def neyman_pearson(model: Model, held: int, rate: float) -> Model:
    """The model that misclassifies class `held` at `rate`, and the other as seldom as it can."""
    require_two_classes(model)
    if not HELD_RATE_LIMITS[0] <= rate <= HELD_RATE_LIMITS[1]:
        raise Refusal("The error rate to hold must be between 0.000001 and 0.999999.")
    ratio = Ratio.of(model.forms, held, 1 - held)
    if ratio.deviation < 1e-12 or not model.priors.all():
        raise Refusal("The Neyman–Pearson rule needs two classes that differ, with priors above 0.")
    return replace(model, losses=holding_losses(model.priors, held, ratio.threshold(rate)))
