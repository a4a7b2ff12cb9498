"""Study -> each class's maximum-likelihood and Bayesian estimates for one feature."""

from dataclasses import asdict
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .language import Refusal
from .settings import Belief
from .stats.arrays import Floats
from .stats.bayesian import MeanPosterior, update_mean
from .stats.fitting import fit_moments
from .stats.recipe import Recipe
from .study import Study

# Products of two such numbers stay far from overflow and underflow.
SMALLEST, LARGEST = 1e-100, 1e100


class Assumed(NamedTuple):
    """A Belief with its defaults filled in."""

    prior_mean: float
    prior_variance: float
    known_variance: float
    rows: int


class Estimate(NamedTuple):
    """One class, one feature."""

    name: str
    values: Floats  # in the order of the sheet
    mean: float
    variance: float  # with the divisor of the settings
    default: Assumed
    assumed: Assumed

    def sample_mean(self, rows: ArrayLike) -> Floats:
        """The mean of the first N values, for each N in `rows`."""
        counts = np.asarray(rows, dtype=np.intp)
        if (counts == len(self.values)).all():
            return np.full(counts.shape, self.mean)
        sums: Floats = (self.values - self.mean).cumsum()[counts - 1]
        return self.mean + sums / counts

    def posterior(self, **stops: Floats) -> MeanPosterior:
        """The update under the assumed values, or with one of them replaced by an array."""
        given = self.assumed._asdict() | stops
        return update_mean(
            np.asarray(given["prior_mean"])[..., None],
            np.asarray(given["prior_variance"])[..., None],
            self.sample_mean(given["rows"])[..., None],
            np.asarray(given["known_variance"])[..., None, None],
            given["rows"],
        )


def estimate(study: Study, feature: str) -> list[Estimate]:
    data = study.using([feature])
    counts, means, scatters = moments = data.moments
    model = fit_moments(data.sample, moments, Recipe(ddof=study.settings.ddof), None)
    pooled_mean = float(counts @ means[:, 0] / counts.sum())
    pooled_scatter = scatters.sum() + counts @ (means[:, 0] - pooled_mean) ** 2
    estimates = []
    for index, name in enumerate(data.classes):
        variance, size = float(model.covariances[index, 0, 0]), int(counts[index])
        default = Assumed(pooled_mean, float(pooled_scatter / counts.sum()), variance, size)
        belief = study.settings.beliefs.get((feature, name), Belief())
        check_belief(belief, name)
        assumed = default._replace(**{k: v for k, v in asdict(belief).items() if v is not None})
        assumed = assumed._replace(rows=min(assumed.rows, size))
        values = data.X[data.groups[index], 0]
        estimates.append(Estimate(name, values, float(means[index, 0]), variance, default, assumed))
    return estimates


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
    if belief.rows is not None and belief.rows < 1:
        raise Refusal("Class {name} must use at least one row.", name=name)
