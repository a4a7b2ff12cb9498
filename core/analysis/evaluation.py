"""Classification -> how good it is."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Integers
from ..base.language import Refusal, Text, _
from ..models.contest import Contest
from ..models.gaussian import theory
from ..models.learner import ONE_FOLD
from ..stats.losses import decide
from ..stats.rates import Errors, Roc, count_errors, roc
from ..stats.sample import stratified_folds
from ..tables.cleaning.dataset import Dataset
from ..tables.cleaning.holdout import true_codes
from ..work.sandbox import truth_of
from ..work.settings import ScoredBy, Stage
from ..work.study import Study
from .classification import Classification


class Scored(NamedTuple):
    """Labelled rows, scored in one way."""

    way: ScoredBy
    data: Dataset
    codes: Integers
    likelihoods: Floats  # (k, n)
    decisions: Integers

    @property
    def errors(self) -> Errors:
        return count_errors(self.decisions, self.codes)


def ways_to_score(study: Study) -> list[ScoredBy]:
    usual: list[ScoredBy] = ["training", "leave_one_out", "k_fold"]
    return [*usual, "test"] if study.has_test else usual


def chosen_rows(result: Classification) -> Scored:
    """The rows behind the confusion matrix and ROC: the user's choice, or the best there are."""
    ways, wanted = ways_to_score(result.study), result.study.settings.scored_by
    for way in (wanted, "test", "leave_one_out", "k_fold"):
        if way in ways:
            with suppress(Refusal):
                return scored(result, way)
    return scored(result, "training")


def way_title(way: ScoredBy, folds: int) -> str:
    return {
        "training": _("Training rows"),
        "leave_one_out": _("Leave-one-out"),
        "k_fold": _("{folds}-fold, stratified", folds=folds),
        "test": _("Test rows"),
    }[way]


def positive_class(result: Classification) -> int:
    classes, wanted = result.data.classes, result.study.settings.positive
    return classes.index(wanted) if wanted in classes else 0


def scored(result: Classification, way: ScoredBy) -> Scored:
    """The rows scored in one way. Refits keep the priors and losses of the whole model."""
    study, model, data = result.study, result.model, result.data
    if way == "test" and (test := study.test):
        logs = model.likelihoods.log_densities(test.values).T
        return Scored(
            way,
            test,
            true_codes(test, data),
            logs,
            decide(logs + model.log_priors[:, None], model.losses),
        )

    def compute() -> Floats:
        if way == "leave_one_out":
            return result.learner.leave_one_out(data.sample)
        if way == "k_fold":
            folds = stratified_folds(data.sample, fold_count(result), study.settings.seed)
            return result.learner.cross_validate(data.sample, folds, ONE_FOLD)
        return model.likelihoods.log_densities(data.values).T

    logs = study.remembered(way, Stage.FOLDS, compute)
    return Scored(
        way, data, data.codes, logs, decide(logs + model.log_priors[:, None], model.losses)
    )


def roc_curve(result: Classification) -> Roc:
    """The `positive` class against the rest. `false_alarms` and `hits` have shape (points,).

    >>> round(roc_curve(classify(open_study("data/iris.csv", positive="virginica"))).area, 2)
    0.87
    """
    rows, index = chosen_rows(result), positive_class(result)
    return roc(roc_contest(result, rows, index).leads, rows.codes == index)


def roc_contest(result: Classification, rows: Scored, index: int) -> Contest:
    if (positive := rows.codes == index).all() or not positive.any():
        raise Refusal(
            "ROC needs rows both in and outside class {name}. Choose other rows.",
            name=result.data.classes[index],
        )
    return Contest(replace(result.model, losses=None), index, rows.codes, rows.likelihoods)


def fold_count(result: Classification) -> int:
    return min(result.study.settings.folds, len(result.data.values))


class Overview(NamedTuple):
    measured: dict[ScoredBy, Errors | Text]  # a Text says why there is no figure
    folds: int
    baseline: Errors  # of always guessing the largest class
    largest: str
    model_error: theory.ModelError | None  # None for a method that has no theory
    bounds: theory.Bounds | None  # on the minimum error, whatever the rule
    true_error: float | None  # the Bayes error of the model from which a sample was drawn
    shared_rows: int  # the test rows that equal a training row
    set_aside: bool  # whether the test rows are the table's own
    test_baseline: Errors | None  # of the same guess, on the test rows


def overview(result: Classification) -> Overview:
    """The errors `measured` in each way, the `model_error`, and its `bounds`.

    >>> overview(classify(open_study("data/iris.csv", features="all"))).measured["leave_one_out"]
    Errors(n=150, errors=4)
    """
    measured: dict[ScoredBy, Errors | Text] = {}
    for way in ways_to_score(result.study):
        try:
            measured[way] = scored(result, way).errors
        except Refusal as refusal:
            measured[way] = refusal.text
    counts, model = result.data.counts, result.gaussians
    own = bounds = None
    if model and result.learner.has_theory:
        own, bounds = result.study.remembered(
            "theory",
            Stage.DECISION,
            lambda: (theory.bayes_error(model), theory.error_bounds(model)),
        )
    baseline = Errors(int(counts.sum()), int(counts.sum() - counts.max()))
    guessed = None
    if isinstance(measured.get("test"), Errors) and (test := result.study.test):
        guessed = count_errors(np.array([counts.argmax()]), true_codes(test, result.data))
    return Overview(
        measured,
        fold_count(result),
        baseline,
        result.data.classes[counts.argmax()],
        own,
        bounds,
        true_error(result.study),
        result.shared_rows if guessed else 0,
        not result.study.test_files,
        guessed,
    )


def true_error(study: Study, classes: Sequence[str] | None = None) -> float | None:
    if (truth := truth_of(study, classes)) is None:
        return None
    key = ("truth", study.settings.drawn, truth.classes.tolist())
    return study.remembered(key, Stage.FEATURES, lambda: theory.bayes_error(truth).value)
