"""The values that the survey lab's handout gives, and the data to which they apply."""

import numpy as np

from ..tables.vocabulary import FEMALE, HEIGHT, MALE, VITAL_CAPACITY, WEIGHT, term_of
from .settings import Belief, Numbers
from .study import Study

POINTS = ({HEIGHT: 165.0, WEIGHT: 50.0}, {HEIGHT: 175.0, WEIGHT: 55.0})
# Where a header gives no unit, a mean in this range shows centimetres or kilograms.
PLAUSIBLE_MEANS = {HEIGHT: (120, 220), WEIGHT: (30, 100)}

VITAL_CAPACITY_BELIEFS = {
    MALE: Belief(prior_mean=4500, prior_variance=10_000, known_variance=550_000),
    FEMALE: Belief(prior_mean=3500, prior_variance=10_000, known_variance=550_000),
}


def starting_points(study: Study) -> tuple[Numbers, ...]:
    """The lab's points if the features are height in cm and weight in kg."""
    columns = [study.table.columns[name] for name in study.features]
    terms = [column.term for column in columns if column.term]
    if len(columns) != 2 or set(terms) != {HEIGHT, WEIGHT}:
        return ()
    for column, term, values in zip(columns, terms, study.dataset.values.T, strict=True):
        low, high = PLAUSIBLE_MEANS[term]
        if (
            study.dataset.levels
            or column.unit != term.unit
            or not low < np.median(values[:1000]) < high
        ):
            return ()
    return tuple(tuple(point[term] for term in terms) for point in POINTS)


def usual_beliefs(study: Study) -> dict[tuple[str, str], Belief]:
    """The lab's priors for vital capacity; empty if the data lacks that column or the sexes."""
    features = [n for n in study.measurements if study.table.columns[n].term == VITAL_CAPACITY]
    sexes = {name: term_of(name, (MALE, FEMALE)) for name in study.labelled.classes}
    return {
        (feature, name): VITAL_CAPACITY_BELIEFS[sex]
        for feature in features[:1]
        for name, sex in sexes.items()
        if sex
    }
