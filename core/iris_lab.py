"""Error against training size: for each pair of classes and for all, under several protocols."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from .classification import Classification
from .evaluation import Progress, part_of
from .language import Refusal, Text
from .settings import Lab
from .stats.arrays import Floats
from .stats.curves import Outcome, Protocol, Score, Split, learning_curve
from .stats.priors import resolve_priors
from .study import Study

MOST_SIZES = 30
MOST_PRIOR_SETS = 4
MOST_REPEATS = 2000
MOST_PAIRED_CLASSES = 5
MOST_LAB_FEATURES = 10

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


def sizes_of(result: Classification) -> tuple[int, ...]:
    """By default six, from about the fewest that can be fitted to 80% of the smallest class."""
    most = max(int(0.8 * result.data.counts.min()), 1)
    spread = np.geomspace(min(len(result.data.features) + 2, most), most, 6).round().astype(int)
    return result.study.settings.lab.sizes or tuple(np.unique(spread).tolist())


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
    return [Protocol(*pair, rows_of(result), lab.repeats, settings.seed) for pair in lab.protocols]


def class_groups(classes: int) -> list[tuple[int, ...]]:
    pairs = combinations(range(classes), 2) if 2 < classes <= MOST_PAIRED_CLASSES else ()
    return [*pairs, tuple(range(classes))]


def curves(result: Classification, protocol: Protocol, progress: Progress) -> list[Curve]:
    groups = class_groups(len(result.data.classes))
    return [
        curve(result, group, protocol, part_of(progress, place, len(groups)))
        for place, group in enumerate(groups)
    ]


def all_curves(result: Classification) -> list[tuple[Protocol, Curve]]:
    """Error against training size, under each protocol, for each pair of classes and for all."""
    protocols = protocols_of(result)
    return [(p, found) for p in protocols for found in curves(result, p, lambda _share: None)]


def curve(
    result: Classification, classes: tuple[int, ...], protocol: Protocol, progress: Progress
) -> Curve:
    """Under the minimum-error rule, fitted to these classes alone."""
    sample, recipe, chosen = result.data.sample, result.recipe, list(classes)
    sample = sample._replace(
        groups=[sample.groups[c] for c in classes], classes=sample.classes[chosen]
    )
    recipe = replace(recipe, mean_priors=recipe.mean_priors and recipe.mean_priors.part(chosen))
    typed = result.study.settings.lab.priors
    priors = np.array(
        [_priors_for(given, len(classes)) for given in typed]
        or [result.model.priors[chosen].tolist()]
    )
    priors /= priors.sum(axis=1, keepdims=True)
    sizes = sizes_of(result)

    def compute() -> Curve:
        outcomes = learning_curve(sample, recipe, priors, sizes, protocol, progress)
        return Curve(classes, priors, outcomes)

    return result.study.remembered(("curve", result.key, classes, protocol, sizes, typed), compute)


def _priors_for(given: Sequence[float], classes: int) -> Sequence[float]:
    """A set typed for another number of classes keeps its sense: equal, or favouring the first."""
    if len(given) == classes:
        return given
    if len(set(given)) == 1:
        return [1] * classes
    return [given[0], *[(1 - given[0]) / (classes - 1)] * (classes - 1)]


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,，;；、]+", text) if word]


def read_sizes(text: str) -> tuple[int, ...]:
    words = _words(text)
    if len(words) > MOST_SIZES or not all(w.isdecimal() and len(w) < 9 and int(w) for w in words):
        raise Refusal(
            "Give up to {most} whole numbers above 0, such as 5, 15, 20.", most=MOST_SIZES
        )
    return tuple(sorted(set(map(int, words))))


def read_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,8})\s*[-–—:：~～]\s*(\d{1,8})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise Refusal("Give the first and last row within each class, such as 26-50.")
    return int(match[1]), int(match[2])


def read_priors(text: str) -> tuple[tuple[float, ...], ...]:
    problem = Refusal(
        "Give up to {most} sets of priors, such as 0.5/0.5, 0.7/0.3.", most=MOST_PRIOR_SETS
    )
    try:
        sets = [
            tuple(map(float, word.split("/"))) for word in _words(re.sub(r"\s*[/／]\s*", "/", text))
        ]
    except ValueError as error:
        raise problem from error
    if len(sets) > MOST_PRIOR_SETS or any(len(given) < 2 or not min(given) > 0 for given in sets):
        raise problem
    for given in sets:
        resolve_priors(given, np.arange(1, len(given) + 1), np.ones(len(given), dtype=np.intp))
    return tuple(dict.fromkeys(sets))


def check_lab(lab: Lab) -> None:
    """For a Lab that did not come through the readers above."""
    read_sizes(" ".join(map(str, lab.sizes)))
    read_priors(" ".join("/".join(map(str, given)) for given in lab.priors))
    read_range("{}-{}".format(*lab.rows or (1, 1)))
    if not 1 <= lab.repeats <= MOST_REPEATS or len(set(lab.protocols)) < len(lab.protocols):
        raise Refusal("Give a whole number from {least} to {most}.", least=1, most=MOST_REPEATS)
