"""Classification -> how good it is."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from .classification import Classification, fit_key, recipe_for
from .language import Refusal, Text
from .sandbox import truth_of
from .settings import Method
from .stats import theory
from .stats.arrays import Floats, Integers
from .stats.fitting import fit_moments
from .stats.losses import decide
from .stats.normality import Normality, normality
from .stats.rates import Errors, count_errors
from .stats.recipe import COVARIANCES, Covariance
from .stats.validation import fold_likelihoods, left_out_likelihoods, stratified_folds
from .study import Study
from .tables.cleaning.dataset import Dataset
from .tables.cleaning.holdout import true_codes

Progress: TypeAlias = Callable[[float], object]  # told the share of the work that is done

ALL_SUBSETS_UP_TO = 6  # features; with more, subsets grow one best feature at a time
MOST_GREEDY_FEATURES = 8
MOST_FOLDS = 100
SIGNIFICANCE = 0.05


def part_of(progress: Progress, place: int, parts: int) -> Progress:
    """For one of several equal pieces of work under one bar."""
    return lambda share: progress((place + share) / parts)


class Scored(NamedTuple):
    """Labelled rows, scored under one method."""

    data: Dataset
    codes: Integers
    likelihoods: Floats  # (k, n)
    decisions: Integers

    @property
    def errors(self) -> Errors:
        return count_errors(self.decisions, self.codes)


def methods(study: Study) -> list[Method]:
    usual: list[Method] = ["training", "leave_one_out", "k_fold"]
    return [*usual, "test"] if study.has_test else usual


def method_of(study: Study) -> Method:
    """The one behind the confusion matrix and ROC."""
    return study.settings.method if study.settings.method in methods(study) else "leave_one_out"


def positive_class(result: Classification) -> int:
    classes, wanted = result.data.classes, result.study.settings.positive
    return classes.index(wanted) if wanted in classes else 0


def scored(result: Classification, method: Method) -> Scored:
    """Every method keeps the priors and losses of the whole model."""
    study, model, data = result.study, result.model, result.data
    settings = study.settings
    if method == "test" and (test := study.test):
        decisions = model.decide(test.X)
        return Scored(test, true_codes(test, data), model.forms.compared(test.X), decisions)

    def compute() -> Floats:
        if method == "leave_one_out":
            return left_out_likelihoods(data.sample, data.moments, result.recipe, model)
        if method == "k_fold":
            folds = stratified_folds(data.sample, fold_count(result), settings.seed)
            return fold_likelihoods(data.sample, result.recipe, folds)
        return model.forms.log_density(data.X)

    key = (method, data.features, fit_key(settings), settings.folds, settings.seed)
    likelihoods = study.remembered(key, compute)
    decisions = decide(likelihoods + model.log_priors[:, None], model.losses)
    return Scored(data, data.codes, likelihoods, decisions)


def fold_count(result: Classification) -> int:
    return min(result.study.settings.folds, len(result.data.X))


class Overview(NamedTuple):
    measured: dict[Method, Errors | Text]  # a Text says why there is no figure
    folds: int
    baseline: Errors  # of always guessing the largest class
    largest: str
    model_error: theory.ModelError
    bounds: theory.Bounds  # on the minimum error, whatever the rule
    true_error: float | None  # the Bayes error of the model from which a sample was drawn
    shared_rows: int  # the test rows that equal a training row
    set_aside: bool  # whether the test rows are the table's own
    test_baseline: Errors | None  # of the same guess, on the test rows


def overview(result: Classification) -> Overview:
    measured: dict[Method, Errors | Text] = {}
    for method in methods(result.study):
        try:
            measured[method] = scored(result, method).errors
        except Refusal as refusal:
            measured[method] = refusal.text
    counts, model = result.data.counts, result.model
    own, bounds = result.study.remembered(
        ("theory", result.key), lambda: (theory.bayes_error(model), theory.error_bounds(model))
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
    key = ("truth", study.settings.drawn, study.features, truth.classes.tolist())
    return study.remembered(key, lambda: theory.bayes_error(truth).value)


class Candidate(NamedTuple):
    features: tuple[str, ...]
    covariance: Covariance
    errors: Errors


class Ranking(NamedTuple):
    candidates: list[Candidate]  # the best first; among equals, the simplest
    unfitted: int
    exhaustive: bool


def rank(result: Classification, progress: Progress) -> Ranking:
    """Feature subsets and covariance kinds by leave-one-out error, under the minimum-error rule.

    All are judged on the same rows: those that are usable for every measurement.
    """
    study, data = result.study, result.study.overview
    whole, size = recipe_for(study, data.features), len(data.features)
    exhaustive = size <= ALL_SUBSETS_UP_TO
    depth = size if exhaustive else min(size, MOST_GREEDY_FEATURES)
    total = 2**size - 1 if exhaustive else sum(range(size - depth + 1, size + 1))
    found: list[Candidate] = []
    tried = unfitted = 0

    def attempt(subset: tuple[int, ...]) -> Iterator[Candidate | None]:
        names, columns = tuple(data.features[j] for j in subset), list(subset)
        sample = data.sample._replace(rows=data.X[:, columns], features=names)
        moments = data.moments.subset(subset)
        priors = whole.mean_priors and whole.mean_priors.part(slice(None), columns)
        for kind in COVARIANCES if len(subset) > 1 else COVARIANCES[:2]:  # the rest equal "full"
            recipe = replace(whole, covariance=kind, mean_priors=priors)
            try:
                model = fit_moments(sample, moments, recipe, study.settings.priors)
                scores = (
                    left_out_likelihoods(sample, moments, recipe, model) + model.log_priors[:, None]
                )
                yield Candidate(names, kind, count_errors(decide(scores, None), data.codes))
            except Refusal:
                yield None

    best: tuple[int, ...] = ()
    for count in range(1, depth + 1):
        grown = (tuple(sorted((*best, j))) for j in range(size) if j not in best)
        level = []
        for subset in combinations(range(size), count) if exhaustive else grown:
            outcomes = list(attempt(subset))
            level += [(c.errors.errors, subset) for c in outcomes if c]
            found += filter(None, outcomes)
            unfitted += outcomes.count(None)
            progress((tried := tried + 1) / total)
        if not level:
            break
        best = min(level)[1]
    simplicity = ("spherical", "diagonal", "shared", "full")
    found.sort(key=lambda c: (c.errors.errors, len(c.features), simplicity.index(c.covariance)))
    return Ranking(found, unfitted, exhaustive)


class NormalityCheck(NamedTuple):
    results: dict[tuple[str, str], Normality]  # by feature and class
    doubtful: list[tuple[str, str]]  # rejected by Holm's method, which allows for the many tests


def check_normality(data: Dataset) -> NormalityCheck:
    results = {
        (feature, name): normality(data.X[group, j])
        for j, feature in enumerate(data.features)
        for name, group in zip(data.classes, data.groups, strict=True)
    }
    tested = sorted((r.p_value, key) for key, r in results.items() if not np.isnan(r.p_value))
    doubtful = []
    for place, (p_value, key) in enumerate(tested):
        if p_value * (len(tested) - place) >= SIGNIFICANCE:
            break
        doubtful.append(key)
    return NormalityCheck(results, doubtful)
