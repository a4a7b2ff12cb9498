"""Study -> the classifier on the chosen features."""

from dataclasses import dataclass, replace

import numpy as np

from .display import digits_for, number
from .estimation import estimate
from .lazy import lazy
from .settings import Settings
from .stats.arrays import Floats
from .stats.bayesian import MeanPosterior, MeanPriors
from .stats.fitting import fit_moments
from .stats.model import Model
from .stats.rates import Errors, count_errors
from .stats.recipe import Recipe
from .stats.theory import neyman_pearson
from .study import Study
from .tables.cleaning.dataset import Dataset
from .tables.cleaning.holdout import shared_rows, true_codes


@dataclass(frozen=True, eq=False)
class Classification:
    study: Study
    recipe: Recipe
    model: Model  # with Bayesian means and the decision rule, where the settings ask for them

    @property
    def data(self) -> Dataset:
        return self.study.dataset

    @property
    def key(self) -> tuple[object, ...]:
        """What determines the model, given the cleaned table."""
        settings = self.study.settings
        rule = (
            self.model.priors.tolist(),
            self.model.losses is not None and self.model.losses.tolist(),
        )
        return self.data.features, *fit_key(settings), *rule

    def posterior(self, index: int, priors: MeanPriors) -> MeanPosterior:
        """The update of one class under these priors."""
        moments = self.data.moments
        covariance = self.recipe.covariances(moments)[index]
        return priors.update(
            moments.means[index], covariance, moments.counts[index], self.recipe.ddof
        )

    def plausible_models(self, count: int) -> list[Model]:
        """Seeded draws from the posterior; none for a maximum-likelihood fit."""
        if not (priors := self.recipe.mean_priors):
            return []
        random = np.random.default_rng(0)
        posteriors = [
            self.posterior(index, priors.part(index)) for index in range(len(self.data.classes))
        ]
        draws = (zip(*(p.draw(random) for p in posteriors), strict=True) for _ in range(count))
        return [replace(self.model, means=np.array(m), covariances=np.array(c)) for m, c in draws]

    @property
    def slice(self) -> Floats:
        """The values at which the plot holds the features after the first two."""
        data, chosen = self.data, self.study.settings.slice
        values = []
        for name, column in zip(data.features[2:], data.X.T[2:], strict=True):
            mean = float(column.mean())
            values.append(
                chosen.get(name, float(number(mean, digits_for(mean, column.std() or 1, 3))))
            )
        return np.array(values)

    @lazy
    def training(self) -> Errors:
        return count_errors(self.model.decide(self.data.X), self.data.codes)

    @lazy
    def test(self) -> Errors | None:
        if (test := self.study.test) is None:
            return None
        return count_errors(self.model.decide(test.X), true_codes(test, self.data))

    @lazy
    def shared_rows(self) -> int:
        """How many test rows equal a training row."""
        return shared_rows(test, self.data) if (test := self.study.test) else 0


def fit_key(settings: Settings) -> tuple[object, ...]:
    """The settings that shape the Gaussians."""
    return (
        settings.covariance,
        settings.ddof,
        settings.shrinkage,
        settings.bayesian and (settings.beliefs, settings.unknown_variance),
    )


def recipe_for(study: Study, features: tuple[str, ...]) -> Recipe:
    settings = study.settings
    recipe = Recipe(settings.covariance, settings.ddof, settings.shrinkage)
    if not settings.bayesian:
        return recipe
    assumed = np.array([[e.assumed for e in estimate(study, name)] for name in features])
    return replace(
        recipe, mean_priors=MeanPriors(*assumed.T[: 4 if settings.unknown_variance else 2])
    )


def classify(study: Study) -> Classification:
    data = study.dataset
    moments = data.moments
    recipe = recipe_for(study, data.features)
    model = fit_moments(data.sample, moments, recipe, study.settings.priors)
    return Classification(study, recipe, with_rule(model, study.settings))


def with_rule(model: Model, settings: Settings) -> Model:
    classes = tuple(model.classes.tolist())
    if settings.rule == "risk":
        return model.with_losses(loss_table(settings, classes))
    if settings.rule == "hold":
        return neyman_pearson(model, held_class(settings, classes), settings.held_rate)
    return model


def loss_table(settings: Settings, classes: tuple[str, ...]) -> Floats:
    """Decided by true. By default a right decision costs 0 and a wrong one 1."""
    return np.array(
        [[settings.losses.get((d, t), d != t) for t in classes] for d in classes], float
    )


def held_class(settings: Settings, classes: tuple[str, ...]) -> int:
    return classes.index(settings.held) if settings.held in classes else 0
