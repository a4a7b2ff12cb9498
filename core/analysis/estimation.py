"""Study -> each class's maximum-likelihood and Bayesian estimates for one feature."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Flags, Floats, as_floats
from ..base.language import Refusal, Text
from ..models.gaussian.bayesian import MeanPosterior, NormalWishart, credible_reach, update_mean
from ..models.gaussian.learner import Gaussian
from ..models.gaussian.model import Model
from ..models.methods import fit_classifier
from ..work.settings import LARGEST, Belief
from ..work.study import Study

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
        names = ("prior_mean", "prior_variance", "known_variance")
        mean, variance, known = (given[name][..., None] for name in names)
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
    """One Estimate for each class. The feature is named as `load` takes it.

    >>> [round(e.mean, 3) for e in estimate(open_study("data/iris.csv"), "petal length")]
    [1.462, 4.26, 5.552]
    """
    feature = study.table.find(feature).name
    if study.labelled.is_category(feature):
        raise Refusal(
            "{feature} is a category, so it has no mean. Choose another.", feature=feature
        )
    data = study.using([feature])
    counts, means, scatters = data.moments
    unknown, ddof = study.settings.unknown_variance, study.settings.ddof
    # A guess at a variance comes from all classes, so that it exists even if one is constant.
    model = cast(
        Model, fit_classifier(Gaussian("shared" if unknown else "full", ddof), data.sample, None)
    )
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
        assumed = default._replace(**{k: v for k, v in asdict(belief).items() if v is not None})
        assumed = assumed._replace(rows=min(assumed.rows, size))
        values = data.values[data.groups[index], 0]
        estimates.append(
            Estimate(name, values, float(means[index, 0]), variance, default, assumed, unknown)
        )
    return estimates


def estimate_all(
    study: Study, features: Iterable[str]
) -> tuple[dict[str, list[Estimate]], list[Text]]:
    """The estimates of each feature that has them, and the reasons why the others have none."""
    estimates, faults = {}, []
    for name in study.numeric(dict.fromkeys(features)):
        try:
            estimates[name] = estimate(study, name)
        except Refusal as refusal:
            faults.append(refusal.text)
    return estimates, faults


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
    return study.changed(beliefs={**study.settings.beliefs, (feature, name): belief})


def mentioned_columns(study: Study) -> list[str]:
    """Every feature and measurement that the report mentions."""
    return list(dict.fromkeys([*study.all_measurements.features, *worked_features(study)]))


def worked_features(study: Study) -> list[str]:
    """The features that get histograms and formulas. By default, those that have a prior."""
    settings = study.settings
    believed = [feature for feature, _class in settings.beliefs]
    for wanted in (settings.report.features, [*filter(None, [settings.estimated]), *believed]):
        if found := study.numeric(
            n for n in study.table.columns if n in wanted and n != study.label
        ):
            return found
    return study.numeric([*study.features, *study.measurements])[:1]
