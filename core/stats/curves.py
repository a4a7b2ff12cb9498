"""Each class's errors against the training size, for one split or hundreds at once."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..language import Text
from .arrays import Flags, Floats, Integers
from .fitting import Sample
from .gaussians import Forms
from .moments import Moments
from .recipe import Recipe
from .validation import batch_forms

# Which rows of each class are trained on: the first N, all but the first N, or N at random.
Split: TypeAlias = Literal["first", "held", "random"]
# Which are tested: all, those trained on, those not trained on, or a range within each class.
Score: TypeAlias = Literal["all", "training", "rest", "range"]

BLOCK_VALUES = 60_000


class Protocol(NamedTuple):
    split: Split = "first"
    score: Score = "all"
    rows: tuple[int, int] = (1, 1)  # the range, counted from 1 and inclusive
    repeats: int = 200
    seed: int = 0


class Outcome(NamedTuple):
    """One training size."""

    size: int
    errors: Integers | None = None  # (sets of priors, splits that could be fitted, k)
    tested: Integers | None = None  # (k,): the rows of each class that were tested
    overlap: bool = False  # whether training rows are among them
    reason: Text | None = None  # why no split, or not every split, has a result


def learning_curve(
    sample: Sample, recipe: Recipe, priors: Floats, sizes: Sequence[int], protocol: Protocol
) -> Iterator[Outcome]:
    """`priors` has shape (sets, k); all sets are tried on the same splits."""
    counts = [len(group) for group in sample.groups]
    orders = [np.arange(count)[None, :] for count in counts]
    if protocol.split == "random":
        orders = [
            _shuffled(count, max(sizes), protocol, index) for index, count in enumerate(counts)
        ]
    with np.errstate(divide="ignore"):
        log_priors = np.log(priors)
    for size in sizes:
        if reason := _impossible(sample, size, protocol):
            yield Outcome(size, reason=reason)
            continue
        trained = [o[:, size:] if protocol.split == "held" else o[:, :size] for o in orders]
        yield _outcome(sample, recipe, log_priors, size, trained, protocol)


def _shuffled(count: int, most: int, protocol: Protocol, index: int) -> Integers:
    """The first `most` places of each shuffle. They do not depend on which sizes are asked for."""
    random = np.random.default_rng([protocol.seed, index])
    together = max(BLOCK_VALUES // count, 1)
    blocks = (
        min(together, protocol.repeats - start) for start in range(0, protocol.repeats, together)
    )
    return np.vstack(
        [
            random.permuted(np.tile(np.arange(count), (n, 1)), axis=1)[:, :most].copy()
            for n in blocks
        ]
    )


def _impossible(sample: Sample, size: int, protocol: Protocol) -> Text | None:
    rows, name = min(
        (len(g), str(name)) for g, name in zip(sample.groups, sample.classes, strict=True)
    )
    if rows < max(size, protocol.rows[1] if protocol.score == "range" else 0):
        return Text("Class {name} has only {rows} rows.", name=name, rows=rows)
    if rows == size and protocol.split == "held":
        return Text("No row of class {name} is left to train on.", name=name)
    if rows == size and protocol.score == "rest":
        return Text("No row of class {name} is left to test.", name=name)
    return None


def _outcome(
    sample: Sample,
    recipe: Recipe,
    log_priors: Floats,
    size: int,
    trained: list[Integers],
    protocol: Protocol,
) -> Outcome:
    moments = Moments.of(
        sample.rows, [g[rows] for g, rows in zip(sample.groups, trained, strict=True)]
    )
    forms, usable = batch_forms(moments, recipe)
    reason = None
    if not usable.all():
        first = Moments(
            moments.counts, moments.means[usable.argmin()], moments.scatters[usable.argmin()]
        )
        reason = recipe.refusal(first, sample.classes.tolist(), sample.features).text
        if not usable.any():
            return Outcome(size, reason=Text("Cannot be fitted: {reason}", reason=reason))
        forms, trained = (
            forms.at(usable),
            [rows[usable] for rows in trained],
        )

    errors, tested, overlap = [], [], False
    for index, (group, rows) in enumerate(zip(sample.groups, trained, strict=True)):
        is_trained = np.zeros((len(rows), len(group)), dtype=bool)
        np.put_along_axis(is_trained, rows, True, axis=1)
        places = np.arange(1, len(group) + 1)
        is_tested = {
            "all": np.ones_like(is_trained),
            "training": is_trained,
            "rest": ~is_trained,
            "range": np.broadcast_to(
                (protocol.rows[0] <= places) & (places <= protocol.rows[1]), is_trained.shape
            ),
        }[protocol.score]
        errors.append(_mistakes(forms, log_priors, sample.rows[group], index, is_tested))
        tested.append(np.count_nonzero(is_tested[0]))
        overlap |= bool((is_tested & is_trained).any())
    return Outcome(size, np.stack(errors, axis=-1), np.array(tested), overlap, reason)


def _mistakes(
    forms: Forms, log_priors: Floats, points: Floats, true: int, tested: Flags
) -> Integers:
    """How many of one class's tested rows each fit gets wrong; shape (sets of priors, fits)."""
    counts = np.empty((len(log_priors), len(tested)), dtype=np.intp)
    together = max(BLOCK_VALUES // (forms.means[0].size * len(points)), 1)
    for start in range(0, len(tested), together):
        fits = slice(start, start + together)
        likelihoods = forms.at(fits).log_density(points)  # (fits, k, n)
        for place, logs in enumerate(log_priors):
            scores = likelihoods + logs[:, None]
            own = scores[:, true, None]
            # As in a Model, a tie goes to the earlier class.
            wrong = (scores[:, :true] >= own).any(axis=1) | (scores[:, true + 1 :] > own).any(
                axis=1
            )
            counts[place, fits] = np.count_nonzero(wrong & tested[fits], axis=1)
    return counts
