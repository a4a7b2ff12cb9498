"""Error against training size: for each pair of classes and for all, under several protocols."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.display import number
from ..base.language import Refusal, Text
from ..base.progress import each
from ..models.curves import Outcome, Protocol, Score, Split, learning_curve
from ..tables.cleaning.holdout import true_codes
from ..work.settings import Lab, Stage
from ..work.study import Study
from .classification import Classification, classify
from .rules import loss_rule

MOST_PAIRED_CLASSES = 5
MOST_LAB_FEATURES = 10
BAND = (5, 95)  # percentiles over the random splits


USUAL_REPEATS, FEWEST_REPEATS = 200, 10
USUAL_SCORED_ROWS = 10_000_000  # over all the splits of one size
HELD_REPEATS = 20  # under Neyman–Pearson, each split needs a search for its threshold

SPLITS: dict[Split, Text] = {
    "first": Text("The first N rows train"),
    "held": Text("The first N rows are held out and the rest train"),
    "random": Text("N random rows train"),
}
SCORES: dict[Score, Text] = {
    "all": Text("all rows are tested"),
    "training": Text("the training rows are tested"),
    "rest": Text("the rows not trained on are tested"),
    "range": Text("a range of rows is tested"),
    "test": Text("the test rows are tested"),
}

HANDOUT = Lab(
    sizes=(5, 15, 20, 30, 40, 45, 50),
    protocols=(
        ("first", "all"),
        ("first", "training"),
        ("first", "rest"),
        ("first", "range"),
        ("held", "rest"),
        ("random", "all"),
    ),
    priors=((0.5, 0.5), (0.7, 0.3)),
    rows=(26, 50),
)


class Curve(NamedTuple):
    classes: tuple[int, ...]  # indices into the model's classes
    priors: Floats  # (sets, len(classes))
    outcomes: list[Outcome]


def with_handout(study: Study) -> Study:
    """The whole lab: all measurements, and covariances that divide by N - 1 as MATLAB's do."""
    features = tuple(study.measurements[:MOST_LAB_FEATURES])
    return study.changed(lab=HANDOUT, features=features, ddof=1, view="sizes")


def sizes_of(study: Study) -> tuple[int, ...]:
    """By default six, from about the fewest that can be fitted to 80% of the smallest class."""
    most = max(int(0.8 * study.dataset.counts.min()), 1)
    spread = np.geomspace(min(len(study.features) + 2, most), most, 6).round().astype(int)
    return study.settings.lab.sizes or tuple(np.unique(spread).tolist())


def repeats_of(study: Study) -> int:
    """By default 200, but fewer where each split is slow."""
    usual = HELD_REPEATS if study.settings.rule == "hold" else USUAL_REPEATS
    if not classify(study).learner.has_theory:
        usual = min(max(USUAL_SCORED_ROWS // len(study.dataset.used), FEWEST_REPEATS), usual)
    return study.settings.lab.repeats or usual


def rows_of(result: Classification) -> tuple[int, int]:
    most = int(result.data.counts.min())
    return result.study.settings.lab.rows or (most // 2 + 1, most)


def protocol_title(protocol: Protocol) -> Text:
    tested = SCORES[protocol.score]
    if protocol.score == "range":
        tested = Text(
            "rows {first} to {last} are tested", first=protocol.rows[0], last=protocol.rows[1]
        )
    return Text("{split}; {score}", split=SPLITS[protocol.split], score=tested)


def protocols_of(result: Classification) -> list[Protocol]:
    settings = result.study.settings
    lab = settings.lab
    repeats = repeats_of(result.study)
    return [Protocol(*pair, rows_of(result), repeats, settings.seed) for pair in lab.protocols]


def class_groups(classes: int) -> list[tuple[int, ...]]:
    pairs = combinations(range(classes), 2) if 2 < classes <= MOST_PAIRED_CLASSES else ()
    return [*pairs, tuple(range(classes))]


def curves(result: Classification, protocol: Protocol) -> list[Curve]:
    return [
        curve(result, group, protocol) for group in each(class_groups(len(result.data.classes)))
    ]


def all_curves(result: Classification) -> list[tuple[Protocol, Curve]]:
    """Error against training size, under each protocol, for each pair of classes and for all.

    An outcome's `errors` has shape (sets of priors, splits, classes).

    >>> study = open_study("data/iris.csv", lab=Lab(sizes=(10,), repeats=5))
    >>> [curve.outcomes[0].errors.shape for _protocol, curve in all_curves(classify(study))]
    [(1, 5, 2), (1, 5, 2), (1, 5, 2), (1, 5, 3)]
    """
    return [(p, found) for p in each(protocols_of(result)) for found in curves(result, p)]


def curve(result: Classification, classes: tuple[int, ...], protocol: Protocol) -> Curve:
    """The error against N for these classes alone, under the study's rule."""
    whole, settings, chosen = result.data.sample, result.study.settings, list(classes)
    sample = replace(
        whole, groups=[whole.groups[c] for c in classes], classes=whole.classes[chosen]
    )
    sets = settings.lab.priors or [result.model.priors.tolist()]
    priors = np.array([_priors_for(given, classes, len(whole.classes)) for given in sets])
    priors /= priors.sum(axis=1, keepdims=True)

    learner = result.learner.on_part(chosen, slice(None))

    def compute() -> Curve:
        rule = loss_rule(learner, settings)
        sizes, tested = sizes_of(result.study), None
        if protocol.score == "test" and (test := result.study.test):
            truth = true_codes(test, result.data)
            tested = [test.values[truth == index] for index in classes]
        return Curve(
            classes,
            priors,
            learning_curve(sample, learner, priors, sizes, protocol, rule, tested),
        )

    return result.study.remembered(("curve", classes, protocol), Stage.EVALUATION, compute)


def _priors_for(given: Sequence[float], classes: Sequence[int], total: int) -> Sequence[float]:
    """The priors of these classes. A set of two keeps its sense: equal, or favouring the first."""
    if len(given) == total:
        return [given[index] for index in classes]
    if len(set(given)) == 1:
        return [1.0] * len(classes)
    if len(given) != 2:
        raise Refusal(
            "The priors to compare, {priors}, do not fit {count} classes. Give two, or one for "
            "each class.",
            priors=prior_title(given),
            count=total,
        )
    if len(classes) == 2:
        return given
    return [given[0], *[(1 - given[0]) / (len(classes) - 1)] * (len(classes) - 1)]


def prior_title(priors: Sequence[float]) -> str:
    return "/".join(number(prior, 2) for prior in priors)
