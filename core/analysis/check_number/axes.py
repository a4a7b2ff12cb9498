"""The ways in which Fisher's w, its threshold and an eigenvalue are worked out."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np

from ...base.arrays import Floats
from ...base.language import Refusal, Text
from ...features.projections import KIND_TITLES, Kind
from ...models.methods import projection_of
from ...models.prepared import Prepared
from ...stats.priors import resolve_priors
from ...stats.sample import Sample
from ...work.study import Study
from ..discriminant import THRESHOLD_TITLES, fisher_line
from .models import divisors, scales
from .rows import Causes, Ways
from .typed import Value

UNIT = Text("w scaled to length 1")


def _samples(study: Study, sample: Sample) -> Iterator[tuple[Causes, Sample, str]]:
    if not sample.numeric:
        raise Refusal("Every feature is a category. Choose a measurement to project.")
    for causes, scale in scales(study.settings.scale):
        yield causes, Prepared(None, study.settings.log, scale).numbers(sample)[1], scale


def fisher_values(study: Study, whole: Sample, wants_w: bool) -> Iterator[tuple[Causes, Value]]:
    if len(whole.groups) != 2:
        raise Refusal("This number is for two classes. Switch the others off.")
    priors = resolve_priors(study.priors, whole.classes, whole.counts)
    for first, sample, _scale in _samples(study, whole):
        line = fisher_line(sample, (0, 1), priors, study.settings.ddof)
        counts, _means, scatters = sample.moments
        matrices: Ways[Floats] = [((), line.within)]
        for ddof, name in ((0, "N"), (1, "N − 1")):
            summed = Text("S_w as the sum of the covariances, with divisor {divisor}", divisor=name)
            pooled = Text("S_w as the pooled covariance, with divisor {divisor}", divisor=name)
            matrices.append(((summed,), (scatters / (counts - ddof)[:, None, None]).sum(axis=0)))
            matrices += [] if wants_w else [((pooled,), line.within / (counts.sum() - 2 * ddof))]
        for second, matrix in matrices:
            w = np.linalg.solve(matrix, line.gap)
            if wants_w:
                yield (*first, *second), tuple(w.tolist())
                continue
            means = sample.moments.means @ w
            shift = (
                (line.thresholds["midpoint"] - line.thresholds["bayes"])
                * (w @ line.within @ w)
                / (w @ line.gap)
            )
            rules: Ways[float] = [
                ((), means.mean()),
                ((THRESHOLD_TITLES["weighted"],), counts @ means / counts.sum()),
                ((THRESHOLD_TITLES["bayes"],), means.mean() - shift),
            ]
            lengths: Ways[float] = [((), 1), ((UNIT,), float(np.linalg.norm(w)))]
            for (third, value), (fourth, length) in product(rules, lengths):
                yield (*first, *second, *third, *fourth), float(value / length)


def eigenvalues(study: Study, whole: Sample, place: int) -> Iterator[tuple[Causes, Value]]:
    """Of the model's projection; by default of the principal components."""
    own: Kind = study.settings.project or "pca"
    kinds: Ways[Kind] = [((), own)]
    kinds += [((title,), kind) for kind, title in KIND_TITLES.items() if kind != own]
    options = list(product(_samples(study, whole), kinds, divisors(study.settings.ddof)))
    for (first, sample, scale), (second, kind), (third, ddof) in options:
        causes = (*first, *second, *third)
        # On standard scores, the other divisor is N - 1 beside a standard deviation that has N.
        given = {"project": kind, "rank": place, "priors": study.priors}
        given |= {"ddof": int(bool(third)) if scale != "none" and kind == "pca" else ddof}
        with suppress(*([Refusal] if causes else [])):
            found = projection_of(sample, given).fit(sample)
            yield causes, float(found.eigenvalues[place - 1])
            yield (
                (*causes, Text("its share of the sum of all eigenvalues")),
                float(found.shares[place - 1]),
            )
