"""What a slider, a button or a click on the live plot does to the settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..base.display import digits_for, number
from ..base.language import Refusal
from ..features.logarithm import Logarithm
from ..models.learner import WHOLE_OPTIONS
from ..stats.losses import with_loss_ratio
from ..stats.priors import resolve_priors, with_prior
from ..work import survey_lab
from ..work.carrying import with_renames
from ..work.checks import without_stale_choices
from ..work.sandbox import edited
from ..work.sandbox_presets import sandbox_of
from ..work.settings import LARGEST, Belief, Point, Smoothing
from ..work.study import Study
from .classification import classify
from .estimation import estimate
from .rules import loss_table
from .sweeps import present, stops_of, tuning, whatever

MOST_POINTS = 1000


def points_of(study: Study) -> tuple[Point, ...]:
    """The points to classify, with values in the order of the features."""
    key = tuple(sorted(study.features))
    if (stored := study.settings.points.get(key)) is None:
        return survey_lab.starting_points(study)
    points = (tuple(point[key.index(name)] for name in study.features) for point in stored)
    return tuple(point for point in points if not _fault(study, point))


def _fault(study: Study, point: Point) -> Refusal | None:
    """A point waits unseen while one of its levels is gone, or a value has no logarithm."""
    features = study.features
    logged = [j for j in study.dataset.sample.numeric if features[j] in study.settings.log]
    try:
        Logarithm(logged, [features[j] for j in logged]).apply(study.dataset.coded([point]))
    except Refusal as refusal:
        return refusal
    return None


def apply_edit(study: Study, target: Sequence[str], value: Any) -> Study:
    """A target names its class and feature, so a late edit never lands on another one."""
    beliefs = dict(study.settings.beliefs)
    match target:
        case ["sandbox", *rest]:
            return study.changed(sandbox=edited(sandbox_of(study.settings), rest, value))
        case ["class_prior", name, *kept] if {name, *kept} <= {
            *study.dataset.classes
        } and 0 < value < 1:
            classes = study.dataset.classes
            current = resolve_priors(study.priors, np.array(classes), study.dataset.counts)
            priors = with_prior(current, classes.index(name), value, [*map(classes.index, kept)])
            return study.changed(priors=dict(zip(classes, priors.tolist(), strict=True)))
        case ["class_priors", ("empirical" | "equal") as preset]:
            return study.changed(priors=preset)
        case ["loss_ratio", first, second] if (first, second) == study.dataset.classes:
            table = loss_table(study.settings, (first, second))
            loss = float(with_loss_ratio(table, value)[1, 0])
            return _fitting(study.changed(losses={**study.settings.losses, (second, first): loss}))
        case ["bayesian"]:
            return _fitting(study.changed(bayesian=True))
        case ["held_rate"]:
            return _fitting(study.changed(held_rate=float(value)))
        case ["slice", feature] if isinstance(value, str) or abs(value) <= LARGEST:
            return study.changed(slice={**study.settings.slice, feature: value})
        case ["option", option] if option in stops_of(classify(study)):
            return _with_option(
                study, option, int(value) if option in WHOLE_OPTIONS and not value % 1 else value
            )
        case ["smoothing", feature, field] if field in vars(Smoothing()):
            own = study.settings.smoothing.get(feature, Smoothing())
            chosen: Any = int(value) if field in ("k", "rows", "components") else value
            own = replace(own, **{field: chosen})
            own = replace(own, width=None) if field in ("window", "width_rule") else own
            return study.changed(smoothing={**study.settings.smoothing, feature: own})
        case ["default_smoothing", feature]:
            return study.changed(smoothing={**study.settings.smoothing, feature: Smoothing()})
        case ["angle", *named]:
            return study.changed(angle=named[0] if named else value)
        case ["features", *names] if set(names) <= set(study.table.columns):
            return _fitting(study.changed(features=tuple(names)))
        case ["least_error"] if found := tuning(classify(study)):
            # A value that was typed between the stops, or beyond them, may be better still.
            now = present(classify(study)).unseen
            if now is None or found.errors.min() <= found.errors_of(now)[0]:
                return _with_option(study, found.option, found.best)
        case ["belief", feature, name, field] if field in vars(Belief()):
            given: Any = int(value) if field == "rows" else float(value)
            belief = replace(beliefs.get((feature, name), Belief()), **{field: given})
            return study.changed(beliefs=beliefs | {(feature, name): belief})
        case ["default_beliefs", *features]:
            return study.changed(beliefs={k: b for k, b in beliefs.items() if k[0] not in features})
        case ["strong_beliefs", *features]:
            for feature in set(features) & set(study.features):
                for e in estimate(study, feature):
                    # As narrow as the likelihood and on top of it, so that a drag starts from
                    # the boundary that is there and moves each mean half as far as the prior.
                    belief = beliefs.get((feature, e.name), Belief())
                    beliefs[feature, e.name] = replace(
                        belief,
                        prior_mean=float(number(e.mean, digits_for(e.mean, e.spread, 4))),
                        prior_variance=float(number(e.spread**2 / len(e.values), 3)),
                    )
            return study.changed(beliefs=beliefs)
        case ["lab_beliefs"] if usual := survey_lab.usual_beliefs(study):
            return study.changed(beliefs=beliefs | usual, estimated=next(iter(usual))[0])
        case ["points", *features]:
            earlier = study.settings.points.get(tuple(sorted(features)), ())
            if len(value) > max(MOST_POINTS, len(earlier)):
                raise Refusal(
                    "Up to {most:,} points are kept. For more, score a file on Evaluate.",
                    most=MOST_POINTS,
                )
            if not all(isinstance(x, str) or abs(x) <= LARGEST for point in value for x in point):
                raise Refusal("A point is too far from every class to be scored. Check its values.")
            for point in value if tuple(features) == study.features else ():
                if refusal := _fault(study, tuple(point)):
                    raise refusal
            order = np.argsort(features).tolist()
            stored = tuple(tuple(point[j] for j in order) for point in value)
            return study.changed(points={**study.settings.points, tuple(sorted(features)): stored})
    return study


def _with_option(study: Study, option: str, value: float) -> Study:
    """EM's last stop stands for running until it settles, as it does for new components."""
    if option == "iterations" and value >= stops_of(classify(study))[option][-1]:
        return whatever(study, option)
    return _fitting(whatever(study, option).changed(**{option: value}))


def _fitting(study: Study) -> Study:
    return classify(study).study


def with_classes(study: Study, wanted: Sequence[str]) -> Study:
    """Switch off every class but these."""
    renames = {}
    for label, name in class_choices(study).items():
        if name != label or name not in wanted or label in study.labelled.labels.gaps:
            renames[label] = name if name in wanted else None
    return with_renames(study, renames)


def class_choices(study: Study) -> dict[str, str]:
    """Each label's class, as it is or would be when switched on."""
    renames, found = study.settings.cleaning.renames, study.labelled.labels.found
    return {
        label: renames.get(label) or label
        for label in found
        if found[label] > 1 or label in renames
    }


def with_rows(study: Study, wanted: Mapping[int, bool]) -> Study:
    """Leave rows out, or take them back in whatever made them look doubtful."""
    if not wanted:
        return study
    cleaning = study.settings.cleaning
    taken = {row for row, use in wanted.items() if use}
    cleaning = replace(cleaning, dropped=frozenset({*cleaning.dropped, *wanted} - taken))
    study = study.changed(cleaning=cleaning)
    if doubtful := taken - _in_use(study):
        study = study.changed(cleaning=replace(cleaning, restored=cleaning.restored | doubtful))
    if unusable := doubtful - _in_use(study):
        raise Refusal(
            "Row {row} lacks a class or a number. Correct its marked cell to use it.",
            row=int(study.table.rows[min(unusable)]),
        )
    return study


def _in_use(study: Study) -> set[int]:
    return set(np.flatnonzero(study.rows_in_use).tolist())


def with_class_off(study: Study, name: str) -> Study:
    return without_stale_choices(
        with_classes(study, [n for n in study.labelled.classes if n != name])
    )
