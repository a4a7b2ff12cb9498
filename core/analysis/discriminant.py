"""How the chosen features tell the classes apart: projections, and Fisher's method in full."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from ..base.arrays import Floats, Integers
from ..base.language import Refusal, Text
from ..base.progress import each
from ..features.projections import Kind, Projected
from ..features.transform import Map
from ..models.gaussian.learner import SINGULAR_BELOW, Gaussian
from ..models.methods import projection_of, require_classes
from ..models.prepared import Prepared
from ..stats.discriminant import Scatters
from ..stats.moments import Moments
from ..stats.priors import resolve_priors
from ..stats.rates import Errors
from ..stats.sample import Sample
from ..work.settings import Stage
from ..work.study import Study
from .classification import classify
from .evaluation import scored

MOST_RANKS = 20
MOST_WRITTEN_PAIRS = 6
type Threshold = Literal["midpoint", "weighted", "bayes"]
THRESHOLD_TITLES: dict[Threshold, Text] = {
    "midpoint": Text("The midpoint of the projected means"),
    "weighted": Text("Their mean, weighted by the rows"),
    "bayes": Text("The Bayes threshold, with the priors"),
}


@dataclass(frozen=True, eq=False)
class Measured:
    """The study's features that are numbers, after any logarithm and scale."""

    study: Study
    maps: list[Map]
    sample: Sample

    def mapped(self, rows: Floats) -> Floats:
        """Rows of all the features, as in `Dataset.values`."""
        rows = rows[:, self.study.dataset.sample.numeric]
        for one in self.maps:
            rows = one.apply(rows)
        return rows

    @property
    def priors(self) -> Floats:
        return resolve_priors(self.study.priors, self.sample.classes, self.sample.counts)

    @cached_property
    def scatters(self) -> Scatters:
        return Scatters.of(self.sample.moments)

    def projected(self, kind: Kind) -> Projected:
        """With the usual rank."""
        study = self.study.changed(project=kind, rank=None)
        projection = projection_of(self.sample, vars(study.settings) | {"priors": study.priors})
        return study.remembered("axes", Stage.FIT, lambda: projection.fit(self.sample))

    def require_regular(self) -> None:
        require_regular(self.sample)


def require_regular(sample: Sample) -> None:
    """Raises a Refusal that names the columns, if the within-class scatter has no inverse."""
    scatters = Scatters.of(sample.moments)
    if scatters.freedoms[1] < len(scatters.within):
        raise Refusal(
            "{features} features need at least {needed} rows here, but there are {rows}. Use fewer "
            "features, or a projection.",
            features=len(scatters.within),
            needed=len(scatters.within) + len(sample.groups),
            rows=int(sample.counts.sum()),
        )
    units = np.sqrt(scatters.within.diagonal())
    units = np.where(units, units, np.inf)
    values, axes = np.linalg.eigh(scatters.within / units / units[:, None])
    if (involved := np.abs(axes[:, values < SINGULAR_BELOW]).max(axis=1, initial=0) > 1e-4).any():
        raise Refusal(
            "Within the classes, {features} are constant or linear functions of one another. "
            "Leave some out, or use a projection.",
            features=[sample.name(j) for j in np.flatnonzero(involved).tolist()],
        )


def measured(study: Study) -> Measured:
    data, settings = study.dataset, study.settings
    len(data.moments)  # names a class that has too few rows
    if not data.sample.numeric:
        raise Refusal("Every feature is a category. Choose a measurement to project.")
    require_classes(data.sample)
    maps, sample = study.remembered(
        ("measured", settings.log, settings.scale),
        Stage.FEATURES,
        lambda: Prepared(None, settings.log, settings.scale).numbers(data.sample),
    )
    return Measured(study, maps, sample)


def projection(study: Study, kind: Kind | None = None) -> Projected:
    """The `axes` and `eigenvalues` of a kind of projection; by default the study's, or Fisher's.

    >>> projection(open_study("data/iris.csv", features="all")).eigenvalues.round(3).tolist()
    [32.192, 0.285]
    """
    return measured(study).projected(kind or study.settings.project or "fisher")


class FisherLine(NamedTuple):
    """Fisher's method for two classes, as textbooks work it. The first class projects higher."""

    classes: tuple[int, int]
    within: Floats  # S_w = S₁ + S₂
    gap: Floats  # m₁ - m₂
    w: Floats  # S_w⁻¹ (m₁ - m₂)
    projected_means: Floats
    thresholds: dict[Threshold, float]

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.w)) or 1

    def errors(self, rule: Threshold, rows: Floats, codes: Integers) -> Errors:
        """Among the rows of its two classes."""
        own = np.isin(codes, self.classes)
        is_first = rows[own] @ self.w >= self.thresholds[rule]
        return Errors(int(own.sum()), int((is_first != (codes[own] == self.classes[0])).sum()))


def fisher_line(sample: Sample, pair: tuple[int, int], priors: Floats, ddof: int) -> FisherLine:
    """The Bayes threshold takes the projections to be normal, with their pooled variance."""
    chosen = list(pair)
    both = replace(sample, groups=[sample.groups[c] for c in pair])
    whole = sample.moments
    moments = Moments(whole.counts[chosen], whole.means[chosen], whole.scatters[chosen])
    vars(both)["moments"] = moments
    require_regular(both)
    scatters, gap = Scatters.of(moments), moments.means[0] - moments.means[1]
    w = scatters.solve(gap[:, None])[:, 0]
    means, counts = moments.means @ w, moments.counts
    shift = np.log(priors[pair[0]] / priors[pair[1]]) / (counts.sum() - 2 * ddof)
    thresholds: dict[Threshold, float] = {
        "midpoint": means.mean(),
        "weighted": counts @ means / counts.sum(),
        "bayes": means.mean() - shift,
    }
    return FisherLine(pair, scatters.within, gap, w, means, thresholds)


def fisher_lines(study: Study) -> list[FisherLine]:
    """One for each pair of classes, up to six. Each has `w` and its `thresholds`.

    >>> len(fisher_lines(open_study("data/iris.csv", features="all")))
    3
    """
    found = measured(study)
    pairs = list(combinations(range(len(found.sample.groups)), 2))[:MOST_WRITTEN_PAIRS]
    return [fisher_line(found.sample, pair, found.priors, study.settings.ddof) for pair in pairs]


def has_own_covariances(sample: Sample) -> bool:
    """Whether every class has one that is not singular."""
    gaussian = Gaussian()
    return not gaussian.irregular(sample.moments, gaussian.covariances(sample.moments)).any()


def errors_by_rank(study: Study, kind: Kind | None) -> dict[int, Errors | Text]:
    """The study's method in k folds, each of which fits the projection again.

    With no `kind`, the one entry is for the features themselves.
    """
    found: dict[int, Errors | Text] = {}
    most = len(projection(study, kind).axes) if kind else 1
    ranks = np.unique(
        np.geomspace(1, most, 2 * MOST_RANKS).round() if most > MOST_RANKS else range(1, most + 1)
    )
    for rank in each(ranks.astype(int).tolist()):
        own = study.changed(project=kind, rank=rank if kind else None, width=None, bayesian=False)
        try:
            found[rank] = study.remembered(
                ("by rank", kind, rank),
                Stage.DECISION,
                lambda own=own: scored(classify(own), "k_fold").errors,  # type: ignore[misc]
            )
        except Refusal as refusal:
            found[rank] = refusal.text
    return found
