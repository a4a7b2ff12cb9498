"""Which features, and which variant of the method, make the fewest mistakes."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ..base.language import Refusal
from ..base.progress import each
from ..models.learner import Learner
from ..models.methods import fit_classifier, learner_of
from ..models.prepared import NO_NUMBERS
from ..stats.losses import decide
from ..stats.rates import Errors, count_errors
from ..tables.cleaning.dataset import Dataset
from ..work.settings import Stage
from ..work.study import Study
from .classification import learner_for
from .rules import unseen_scores, with_rule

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
    by_folds: bool  # whether ten folds stand in for a leave-one-out that would refit


def rank(study: Study) -> Ranking:
    """By leave-one-out error under the study's priors and rule.

    All are judged on the same rows: those that are usable for every feature that is allowed.
    """
    return study.remembered(
        ("ranking", study.settings.allowed), Stage.DECISION, lambda: _rank(study)
    )


def searched(study: Study) -> Dataset:
    allowed = [name for name in study.settings.allowed if name != study.label]
    return study.using(allowed) if allowed else study.all_measurements


def _rank(study: Study) -> Ranking:
    data, settings = searched(study), study.settings
    whole, size = learner_for(study, data.features), data.moments.means.shape[1]
    by_class = data.sample.compact()  # a class's rows are quicker to read when they lie together
    exhaustive = size <= ALL_SUBSETS_UP_TO
    depth = size if exhaustive else min(size, MOST_GREEDY_FEATURES)
    found: list[Candidate] = []
    unfitted, codes = 0, by_class.codes()

    def attempt(subset: tuple[int, ...]) -> Iterator[Candidate | None]:
        names, sample = tuple(data.features[j] for j in subset), by_class.on_columns(subset)
        own = whole.on_part(slice(None), list(subset))
        for variant in own.variants(len(sample.numeric)) if sample.numeric else [own]:
            try:
                if not getattr(own, "mean_priors", None):  # each needs transforms of its own
                    variant = learner_of(
                        sample,
                        vars(settings)
                        | vars(variant.core)
                        | {"method": settings.method, "priors": study.priors},
                    )
                learner = variant.settled(sample)
                model = fit_classifier(learner, sample, study.priors)
                model = with_rule(model, settings, unseen_scores(learner, sample))
                scores = learner.unseen(sample) + model.log_priors[:, None]
                yield Candidate(names, learner, count_errors(decide(scores, model.losses), codes))
            except Refusal:
                yield None

    best: tuple[int, ...] = ()
    for count in each(range(1, depth + 1)):
        grown = (tuple(sorted((*best, j))) for j in range(size) if j not in best)
        level = []
        for subset in each(list(combinations(range(size), count) if exhaustive else grown)):
            outcomes = list(attempt(subset))
            level += [(c.errors.errors, subset) for c in outcomes if c]
            found += filter(None, outcomes)
            unfitted += outcomes.count(None)
        if not level:
            break
        best = min(level)[1]
    simplicity = [learner.variant.template for learner in whole.variants(size)]
    simplicity.append(NO_NUMBERS.template)
    found.sort(
        key=lambda c: (
            c.errors.errors,
            len(c.features),
            simplicity.index(c.learner.variant.template),
        )
    )
    return Ranking(found, unfitted, exhaustive, bool(whole.most_refits))
