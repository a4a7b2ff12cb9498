"""Several methods on the same rows and the same folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Integers, as_floats
from ..base.language import Refusal, Text
from ..base.progress import each
from ..features.projections import WEIGHED_BY_PRIORS
from ..models.classifier import Classifier
from ..models.curves import Outcome, Protocol, learning_curve
from ..models.learner import ONE_FOLD, Learner
from ..models.likelihoods import Likelihoods
from ..models.methods import classifier_of, fit_classifier
from ..stats.losses import decide
from ..stats.rates import Errors, count_errors
from ..stats.sample import Sample, stratified_folds
from ..stats.scores import holm, log_loss, mean_area, paired_test
from ..tables.cleaning.holdout import shared_rows, true_codes
from ..work.rivals import rival_of, study_for
from ..work.settings import Rival, ScoredBy, Stage
from ..work.study import Study
from .classification import learner_for, swamping
from .evaluation import ways_to_score
from .rules import held_class, loss_rule, unseen_scores, with_rule
from .training_size import sizes_of

MOST_ROWS_FOR_WINDOWS = 10_000  # beyond, Parzen is not among the usual rivals
CURVE_REPEATS = 20


class Judged(NamedTuple):
    """Rows that were scored in one way."""

    logs: Floats  # log densities, (k, n)
    codes: Integers


@dataclass(frozen=True, eq=False)
class Entry:
    """One rival's fit, with its rows as scored in each way, or why they could not be."""

    rival: Rival
    learner: Learner
    columns: list[int]  # its features, among those of all rivals
    model: Classifier
    judged: dict[ScoredBy, Judged | Text]

    def rows(self, way: ScoredBy) -> Judged | None:
        return found if isinstance(found := self.judged.get(way), Judged) else None

    def scores(self, rows: Judged) -> Floats:
        return rows.logs + self.model.log_priors[:, None]

    def decisions(self, rows: Judged) -> Integers:
        return decide(self.scores(rows), self.model.losses)

    def errors(self, way: ScoredBy) -> Errors | None:
        rows = self.rows(way)
        return rows and count_errors(self.decisions(rows), rows.codes)


class Standing(NamedTuple):
    """A rival on the rows by which all are ranked."""

    entry: Entry
    rows: Judged
    errors: Errors
    cost: float  # the error rate, the mean loss, or the error rate of the class that is not held
    area: float
    log_loss: float
    p_value: float  # against the best, allowing for the number of rivals; NaN for it


@dataclass(frozen=True, eq=False)
class Comparison:
    study: Study  # with the features of all rivals, and so with the rows that they share
    rivals: Sequence[Rival]
    entries: list[Entry | Text]  # a Text says why a rival cannot be fitted

    @property
    def folds(self) -> int:
        return min(self.study.settings.folds, len(self.study.dataset.used))

    @cached_property
    def way(self) -> ScoredBy:
        """The test rows, unless some were trained on; else the folds."""
        test, data = self.study.test, self.study.dataset
        return "test" if test and not shared_rows(test, data) else "k_fold"

    @cached_property
    def standings(self) -> dict[int, Standing]:
        """By the rival's place in the list."""
        scored = {
            place: (entry, rows, self._costs(entry, rows))
            for place, entry in enumerate(self.entries)
            if isinstance(entry, Entry) and (rows := entry.rows(self.way))
        }
        best = min(scored, key=lambda place: scored[place][2].sum(), default=0)
        others = [place for place in scored if place != best]
        tests = holm(np.array([paired_test(scored[best][2], scored[place][2]) for place in others]))
        p_values = dict(zip(others, tests.tolist(), strict=True))
        return {
            place: Standing(
                entry,
                rows,
                count_errors(entry.decisions(rows), rows.codes),
                float(costs.mean()) if len(costs) else 0,
                mean_area(entry.scores(rows), rows.codes),
                log_loss(entry.scores(rows), rows.codes),
                p_values.get(place, np.nan),
            )
            for place, (entry, rows, costs) in scored.items()
        }

    def _costs(self, entry: Entry, rows: Judged) -> Floats:
        """Row by row, what the rule tries to keep small."""
        settings, decisions = self.study.settings, entry.decisions(rows)
        if settings.rule == "risk":
            return as_floats(np.asarray(entry.model.losses)[decisions, rows.codes])
        wrong = as_floats(decisions != rows.codes)
        if settings.rule == "hold":
            return as_floats(wrong[rows.codes != held_class(settings, self.study.dataset.classes)])
        return wrong

    def curve(self, entry: Entry) -> list[Outcome]:
        """Error against training size, on the test rows or else on those not trained on."""
        data, settings = self.study.dataset, self.study.settings
        sample, tested = data.sample.on_columns(entry.columns), None
        if self.way == "test" and (test := self.study.test):
            truth = true_codes(test, data)
            tested = [test.values[truth == c][:, entry.columns] for c in range(len(data.classes))]
        protocol = Protocol(
            "random", "test" if tested else "rest", (1, 1), CURVE_REPEATS, settings.seed
        )
        learner = entry.learner.method if isinstance(entry.learner, FewRows) else entry.learner
        rule = loss_rule(learner, settings)
        sizes, priors = sizes_of(self.study), entry.model.priors[None]
        return self.study.remembered(
            ("rival's curve", entry.rival, entry.columns, sizes),
            Stage.DECISION,
            lambda: learning_curve(sample, learner, priors, sizes, protocol, rule, tested),
        )


@dataclass(frozen=True, eq=False)
class FewRows(Learner):
    """A method that trains on so many rows of each class, drawn with a seed."""

    method: Learner
    size: int
    seed: int

    @property
    def core(self) -> Learner:
        return self.method.core

    def drawn(self, sample: Sample) -> Sample:
        if (counts := sample.counts).min() < self.size:
            name = str(sample.classes[counts.argmin()])
            raise Refusal("Class {name} has only {rows} rows.", name=name, rows=int(counts.min()))
        lots = np.random.default_rng(self.seed).random(len(sample.rows))
        groups = [group[lots[group].argsort()[: self.size]] for group in sample.groups]
        return replace(sample, groups=groups, whole=None).compact()

    def fit(self, sample: Sample) -> Likelihoods:
        return self.method.fit(self.drawn(sample))


def rivals_of(study: Study) -> tuple[Rival, ...]:
    """The visitor's own list, or the usual methods that suit the data."""
    if study.settings.rivals is not None:
        return study.settings.rivals
    data, log = study.dataset, study.settings.log
    if not (numeric := data.sample.numeric):
        return tuple(Rival("gaussian", {"alpha": alpha}) for alpha in ("1", "0.1", "0"))
    plain = study_for(study, Rival("knn", log=log))
    is_swamped = swamping(learner_for(plain, data.features), data.sample)
    scale = {"scale": "standard"} if is_swamped else {}
    kinds = ["shared", "diagonal"] if len(numeric) > 1 else ["shared"]
    rivals = [Rival("gaussian"), *(Rival("gaussian", {"covariance": kind}) for kind in kinds)]
    rivals += [Rival("parzen", scale)] if len(data.used) <= MOST_ROWS_FOR_WINDOWS else []
    rivals = [replace(one, log=log) for one in (*rivals, Rival("knn", scale), Rival("logistic"))]
    return (*rivals, *([] if rival_of(study) in rivals else [rival_of(study)]))


def compare(study: Study) -> Comparison:
    """The study's `rivals`, or the usual ones. Each of the `entries` has `errors(way)`.

    >>> rivals = (Rival("gaussian"), Rival("knn", {"k": "1"}))
    >>> found = compare(open_study("data/iris.csv", features="all", rivals=rivals))
    >>> [entry.errors("leave_one_out").errors for entry in found.entries]
    [4, 6]
    """
    rivals, own = rivals_of(study), study.features
    features = tuple(dict.fromkeys(name for rival in rivals for name in rival.features or own))
    # Without the study's own model, so that making another one current discards no result.
    shared = study_for(study, Rival("gaussian")).changed(features=features or own)
    len(shared.dataset.moments)
    entries: list[Entry | Text] = []
    for rival in each(rivals):
        try:
            entries.append(_entry(shared, rival, rival.features or own))
        except Refusal as refusal:
            entries.append(refusal.text)
    return Comparison(shared, rivals, entries)


def _entry(shared: Study, rival: Rival, features: tuple[str, ...]) -> Entry:
    data, settings = shared.dataset, shared.settings
    columns = [*map(data.features.index, features)]
    sample = data.sample.on_columns(columns)
    method = learner_for(study_for(shared, rival), features).settled(sample)
    learner = FewRows(method, rival.size, settings.seed) if rival.size else method
    trained = learner.drawn(sample) if isinstance(learner, FewRows) else sample

    priors = shared.priors if rival.options.get("project") in WEIGHED_BY_PRIORS else None

    def kept[Result](name: str, stage: Stage, compute: Callable[[], Result]) -> Result:
        return shared.remembered((name, rival, columns, priors), stage, compute)

    fitted = kept("fit", Stage.FIT, lambda: fit_classifier(method, trained, None).likelihoods)

    def judged(way: ScoredBy) -> Judged:
        if way == "test" and (test := shared.test):
            return Judged(fitted.log_densities(test.values[:, columns]).T, true_codes(test, data))
        if way == "k_fold":
            folds = stratified_folds(sample, min(settings.folds, len(data.used)), settings.seed)
            return Judged(learner.cross_validate(sample, folds, ONE_FOLD), data.codes)
        if way == "leave_one_out":
            return Judged(method.leave_one_out(trained), trained.codes())
        return Judged(fitted.log_densities(trained.rows).T, trained.codes())

    def in_each_way() -> dict[ScoredBy, Judged | Text]:
        found: dict[ScoredBy, Judged | Text] = {}
        for way in each(ways_to_score(shared)):
            try:
                found[way] = judged(way)
            except Refusal as refusal:
                found[way] = refusal.text
        return found

    scores, unseen = kept("scores", Stage.FOLDS, in_each_way), unseen_scores(method, trained)
    model = classifier_of(fitted, sample, shared.priors).coded
    model = with_rule(model, settings, unseen and (lambda: kept("unseen", Stage.FIT, unseen)))
    return Entry(rival, learner, columns, model, scores)
