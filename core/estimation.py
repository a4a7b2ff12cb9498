"""Study -> each class's maximum-likelihood and Bayesian estimates for one feature."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .language import Refusal, Text
from .settings import Belief
from .stats.arrays import Flags, Floats, as_floats
from .stats.bayesian import MeanPosterior, NormalWishart, credible_reach, update_mean
from .stats.fitting import fit_moments
from .stats.recipe import Recipe
from .study import Study

# Products of two such numbers stay far from overflow and underflow.
SMALLEST, LARGEST = 1e-100, 1e100
FREEDOM_LIMITS = (0.1, 1e9)
CONFLICT_SIGMAS = 3


class Assumed(NamedTuple):
    """A Belief with its defaults filled in."""

    prior_mean: float
    prior_variance: float
    known_variance: float  # with an unknown variance, the guess at it
    freedom: float
    rows: int


class Estimate(NamedTuple):
    """One class, one feature."""

    name: str
    values: Floats  # in the order of the sheet
    mean: float
    variance: float  # with the divisor of the settings
    default: Assumed
    assumed: Assumed
    unknown_variance: bool

    @property
    def spread(self) -> float:
        """A standard deviation by which to scale sliders and digits; never 0."""
        return float(self.default.known_variance**0.5)

    def sample_mean(self, rows: ArrayLike) -> Floats:
        """The mean of the first N values, for each N in `rows`."""
        counts = np.asarray(rows, dtype=np.intp)
        if (counts == len(self.values)).all():
            return np.full(counts.shape, self.mean)
        sums: Floats = (self.values - self.mean).cumsum()[counts - 1]
        return self.mean + sums / counts

    def posterior(self, **stops: Floats) -> MeanPosterior:
        """The update under the assumed values, or with one of them replaced by an array."""
        given = {name: as_floats(value) for name, value in (self.assumed._asdict() | stops).items()}
        mean, variance, known = (given[name][..., None] for name in Assumed._fields[:3])
        rows, sample_mean = given["rows"], self.sample_mean(given["rows"])[..., None]
        if not self.unknown_variance:
            return update_mean(mean, variance[..., None], sample_mean, known[..., None], rows)
        squares = ((self.values - self.mean) ** 2).cumsum()[rows.astype(np.intp) - 1]
        scatter = np.maximum(squares - rows * (sample_mean[..., 0] - self.mean) ** 2, 0)
        prior = NormalWishart.believing(mean, variance, known, given["freedom"])
        return prior.update(sample_mean, scatter[..., None, None], rows).summary(rows)

    def conflict(self, **stops: Floats) -> Flags:
        """Whether the sample mean lies where the prior all but rules it out."""
        given = self.assumed._asdict() | stops
        spread = np.sqrt(given["prior_variance"] + given["known_variance"] / given["rows"])
        return np.asarray(
            np.abs(self.sample_mean(given["rows"]) - given["prior_mean"]) > CONFLICT_SIGMAS * spread
        )


def estimate(study: Study, feature: str) -> list[Estimate]:
    data = study.using([feature])
    counts, means, scatters = moments = data.moments
    unknown, ddof = study.settings.unknown_variance, study.settings.ddof
    # A guess at a variance comes from all classes, so that it exists even if one is constant.
    model = fit_moments(data.sample, moments, Recipe("shared" if unknown else "full", ddof), None)
    pooled_mean = float(counts @ means[:, 0] / counts.sum())
    pooled_scatter = scatters.sum() + counts @ (means[:, 0] - pooled_mean) ** 2
    estimates = []
    for index, name in enumerate(data.classes):
        size, pooled_variance = int(counts[index]), float(pooled_scatter / counts.sum())
        variance = float(scatters[index, 0, 0] / (size - ddof))
        default = Assumed(
            pooled_mean, pooled_variance, float(model.covariances[index, 0, 0]), 1, size
        )
        belief = study.settings.beliefs.get((feature, name), Belief())
        check_belief(belief, name)
        assumed = default._replace(**{k: v for k, v in asdict(belief).items() if v is not None})
        assumed = assumed._replace(rows=min(assumed.rows, size))
        values = data.X[data.groups[index], 0]
        estimates.append(
            Estimate(name, values, float(means[index, 0]), variance, default, assumed, unknown)
        )
    return estimates


def estimate_all(
    study: Study, features: Iterable[str]
) -> tuple[dict[str, list[Estimate]], list[Text]]:
    """By feature; and why the others have none."""
    estimates, faults = {}, []
    for name in dict.fromkeys(features):
        try:
            estimates[name] = estimate(study, name)
        except Refusal as refusal:
            faults.append(refusal.text)
    return estimates, faults


def check_belief(belief: Belief, name: str) -> None:
    for variance in (belief.prior_variance, belief.known_variance):
        if variance is not None and not SMALLEST <= variance <= LARGEST:
            raise Refusal(
                "A variance of {value:g} for class {name} cannot be used. Give a positive number "
                "between 1e-100 and 1e100.",
                value=variance,
                name=name,
            )
    if belief.prior_mean is not None and not abs(belief.prior_mean) <= LARGEST:
        raise Refusal("The prior mean of class {name} is too large. Give a smaller one.", name=name)
    if belief.freedom is not None and not FREEDOM_LIMITS[0] <= belief.freedom <= FREEDOM_LIMITS[1]:
        raise Refusal("Give a number from 0.1 to 1e9.")
    if belief.rows is not None and belief.rows < 1:
        raise Refusal("Class {name} must use at least one row.", name=name)


def with_interval(study: Study, feature: str, name: str, low: float, high: float) -> Study:
    """The prior of someone who is 95% sure that a class's mean lies between two values."""
    if not low < high:
        raise Refusal("Give two numbers, the smaller first.")
    belief = study.settings.beliefs.get((feature, name), Belief())
    reach = credible_reach((belief.freedom or 1) if study.settings.unknown_variance else None)
    belief = replace(
        belief,
        prior_mean=(low + high) / 2,
        prior_variance=float(np.square(min(high - low, LARGEST) / 2 / reach)),
    )
    check_belief(belief, name)
    return study.changed(beliefs={**study.settings.beliefs, (feature, name): belief})
