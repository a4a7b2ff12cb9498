"""Which features, and which variant of the method, make the fewest mistakes."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ..base.language import Refusal
from ..base.progress import listener
from ..models.learner import Learner
from ..models.methods import fit_classifier
from ..stats.losses import decide
from ..stats.rates import Errors, count_errors
from ..work.settings import Stage
from ..work.study import Study
from .classification import learner_for, with_rule

ALL_SUBSETS_UP_TO = 6  # features; with more, subsets grow one best feature at a time


MOST_GREEDY_FEATURES = 8


class Candidate(NamedTuple):
    features: tuple[str, ...]
    learner: Learner
    errors: Errors


class Ranking(NamedTuple):
    candidates: list[Candidate]  # the best first; among equals, the simplest
    unfitted: int
    exhaustive: bool


def rank(study: Study) -> Ranking:
    """By leave-one-out error under the study's priors and rule.

    All are judged on the same rows: those that are usable for every measurement.
    """
    return study.remembered("ranking", Stage.DECISION, lambda: _rank(study))


def _rank(study: Study) -> Ranking:
    data, settings = study.all_measurements, study.settings
    whole, size = learner_for(study, data.features), data.moments.means.shape[1]
    exhaustive = size <= ALL_SUBSETS_UP_TO
    depth = size if exhaustive else min(size, MOST_GREEDY_FEATURES)
    total = 2**size - 1 if exhaustive else sum(range(size - depth + 1, size + 1))
    found: list[Candidate] = []
    tried = unfitted = 0

    def attempt(subset: tuple[int, ...]) -> Iterator[Candidate | None]:
        names, sample = tuple(data.features[j] for j in subset), data.sample.on_columns(subset)
        for learner in whole.on_part(slice(None), list(subset)).variants(len(subset)):
            try:
                model = with_rule(fit_classifier(learner, sample, study.priors), settings)
                scores = learner.leave_one_out(sample) + model.log_priors[:, None]
                yield Candidate(
                    names, learner, count_errors(decide(scores, model.losses), data.codes)
                )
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
            listener.get()((tried := tried + 1) / total)
        if not level:
            break
        best = min(level)[1]
    simplicity = [learner.variant.template for learner in whole.variants(size)]
    found.sort(
        key=lambda c: (
            c.errors.errors,
            len(c.features),
            simplicity.index(c.learner.variant.template),
        )
    )
    return Ranking(found, unfitted, exhaustive)
