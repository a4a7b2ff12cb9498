"""The classifier at each stop of a method's slider, and the choice of the best stop."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..base.arrays import Floats, Integers
from ..models.classifier import Classifier
from ..models.learner import Sweep, option_values
from ..models.mixture.learner import Mixtures, Score
from ..models.parzen.learner import STOPS, Parzen
from ..models.prepared import Prepared, core_of
from ..models.tuning import Tuning
from ..stats.losses import decide
from ..work.settings import Settings, Stage
from ..work.study import Study
from .classification import Classification
from .rules import with_rule

# On a large table, a slider's errors are counted on a sample of the rows.
MOST_JUDGED_ROWS = 10_000
MOST_WINDOWS = 650_000_000  # that are worked out for all the stops of Parzen's width
TUNED_OPTIONS = ("width", "k")


@dataclass(frozen=True, eq=False)
class Swept:
    """A sweep, with its scores of the judged rows. Each has shape (values, k, rows)."""

    values: list[Any]
    sweep: Sweep
    points: Floats
    judged: Integers

    @cached_property
    def training(self) -> Floats:
        return self.sweep.at(self.points[self.judged])

    @cached_property
    def unseen(self) -> Floats | None:
        """By leave-one-out, where that is quick."""
        return self.sweep.left_out(self.judged) if self.sweep.left_out else None

    @property
    def nbytes(self) -> int:
        return 32 * len(self.values) * len(self.judged)


def judged_rows(result: Classification) -> Integers:
    count, most = len(result.data.values), MOST_JUDGED_ROWS
    if isinstance(result.learner.core, Parzen):
        most = min(most, MOST_WINDOWS // (STOPS * count))
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def whatever(study: Study, option: str) -> Study:
    """The study under which results are kept that hold for every value of this option."""
    usual = Settings()
    names = [option, "iterations"] if option == "components" else [option]
    return study.changed(**{name: getattr(usual, name) for name in names})


def stops_of(result: Classification) -> dict[str, Floats]:
    compute = partial(result.learner.stops, result.data.sample)
    return whatever(result.study, "iterations").remembered("stops", Stage.FIT, compute)


def value_of(result: Classification, option: str) -> Any:
    """An option's value now, also where the settings leave it to a default."""
    value = getattr(result.learner if option == "alpha" else result.learner.core, option)
    if option == "iterations":
        last = int(stops_of(result)[option][-1])
        return last if value is None else min(value, last)
    return value


def swept(result: Classification, option: str) -> Swept:
    def compute() -> Swept:
        values = option_values(option, stops_of(result)[option])
        sweep = result.learner.sweep(result.data.sample, option, values)
        return Swept(values, sweep, result.data.values, judged_rows(result))

    return whatever(result.study, option).remembered(("sweep", option), Stage.FIT, compute)


def present(result: Classification) -> Swept:
    """The fit that the settings ask for, as a sweep of one value."""

    def compute() -> Swept:
        sweep = Sweep.of([result.model.likelihoods])
        quick = tuned_option(result) or (not result.learner.most_refits and "alpha")
        if (option := str(quick)) in stops_of(result):
            sweep = result.learner.sweep(result.data.sample, option, [value_of(result, option)])
        return Swept([None], sweep, result.data.values, judged_rows(result))

    return result.study.remembered("present", Stage.FIT, compute)


def models_of(result: Classification, found: Swept) -> list[Classifier] | None:
    """The classifier at each stop. None if each would need refits to find its threshold."""
    models = [replace(result.model.coded, likelihoods=one) for one in found.sweep.fits]
    if result.study.settings.rule != "hold":
        return models
    if found.unseen is None:
        return None
    codes = result.data.codes[found.judged]
    return [
        _ruled(result, model, logs, codes) for model, logs in zip(models, found.unseen, strict=True)
    ]


def _ruled(result: Classification, model: Classifier, logs: Floats, codes: Integers) -> Classifier:
    return with_rule(model, result.study.settings, lambda: (logs, codes))


def tuned_option(result: Classification) -> str | None:
    """The option whose leave-one-out error is quick to find at every stop."""
    if result.learner.core.most_refits or not result.plotted:
        return None
    return next((name for name in TUNED_OPTIONS if name in result.learner.core.options()), None)


def tuning(result: Classification) -> Tuning | None:
    """As `tune` gives it, under the study's priors and rule. None if the method has no width or k.

    >>> tuning(classify(open_study("data/iris.csv", features="all", method="knn"))).n
    150
    """
    if (option := tuned_option(result)) is None:
        return None
    model, found = result.model, swept(result, option)

    def rule(logs: Floats, codes: Integers) -> Callable[[Floats], Integers]:
        losses = _ruled(result, model, logs, codes).losses
        return lambda scored: decide(scored + model.log_priors[:, None], losses)

    def compute() -> Tuning:
        return Tuning(
            result.learner,
            result.data.sample,
            option,
            found.values,
            rule,
            found.judged,
            found.unseen,
            found.sweep.by_folds,
        )

    return whatever(result.study, option).remembered("tuning", Stage.DECISION, compute)


def component_scores(result: Classification) -> dict[int, list[Score]]:
    """For each number of a mixture's components, how well it fits each class."""
    found, sample = swept(result, "components"), result.data.sample
    if isinstance(result.learner, Prepared):
        sample = result.learner.numbers(sample)[1]
    return {
        count: [fitted.score(c, sample.rows[group]) for c, group in enumerate(sample.groups)]
        for count, fitted in zip(found.values, map(core_of, found.sweep.fits), strict=True)
        if isinstance(fitted, Mixtures)
    }
