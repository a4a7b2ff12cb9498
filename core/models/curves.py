"""Each class's errors against the training size, for one split or hundreds at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..base.arrays import Flags, Floats, Integers
from ..base.language import Refusal, Text
from ..base.progress import each
from ..stats.losses import decide
from ..stats.sample import Sample
from .learner import Fits, Learner
from .likelihoods import Likelihoods

# Which rows of each class are trained on: the first N, all but the first N, or N at random.
Split: TypeAlias = Literal["first", "held", "random"]
# Which are tested: all, those trained on, those not trained on, a range within each class, or
# the separate test rows.
Score: TypeAlias = Literal["all", "training", "rest", "range", "test"]
# Gives the loss table by which one fit to a sample decides, under some priors.
LossRule: TypeAlias = Callable[[Likelihoods, Sample, Floats], Floats]

BLOCK_VALUES = 60_000  # scored at once
BATCH_VALUES = 2_000_000  # fitted at once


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
    sample: Sample,
    learner: Learner,
    priors: Floats,
    sizes: Sequence[int],
    protocol: Protocol,
    rule: LossRule | None = None,
    test: Sequence[Floats] | None = None,
) -> list[Outcome]:
    """`priors` has shape (sets, k); all sets are tried on the same splits.

    Without a `rule`, each fit decides by minimum error. `test` holds each class's test rows.
    """
    reasons = {size: _impossible(sample, size, protocol, test) for size in sizes}
    parts: dict[int, list[Outcome]] = {size: [] for size in sizes if not reasons[size]}
    batches = -(-protocol.repeats // _together(sample)) if protocol.split == "random" else 1
    all_orders = _orders(sample, protocol)
    for _batch in each(range(batches if parts else 0)):
        orders = next(all_orders)
        for size, found in each(list(parts.items())):
            trained = [o[:, size:] if protocol.split == "held" else o[:, :size] for o in orders]
            found.append(_outcome(sample, learner, priors, rule, size, trained, protocol, test))
    return [
        _merged(parts[size]) if size in parts else Outcome(size, reason=reasons[size])
        for size in sizes
    ]


def _together(sample: Sample) -> int:
    return max(BATCH_VALUES // sample.rows.size, 1)


def _orders(sample: Sample, protocol: Protocol) -> Iterator[list[Integers]]:
    """Each class's rows in the order of each split, in batches that bound the memory.

    The splits depend neither on the sizes asked for nor on the batches.
    """
    places = [np.arange(len(group))[None, :] for group in sample.groups]
    if protocol.split != "random":
        yield places
        return
    randoms = [np.random.default_rng([protocol.seed, index]) for index in range(len(places))]
    together = _together(sample)
    for start in range(0, protocol.repeats, together):
        count = min(together, protocol.repeats - start)
        yield [
            random.permuted(np.tile(rows, (count, 1)), axis=1)
            for random, rows in zip(randoms, places, strict=True)
        ]


def _merged(batches: Sequence[Outcome]) -> Outcome:
    reason = next((batch.reason for batch in batches if batch.reason), None)
    if not (errors := [batch.errors for batch in batches if batch.errors is not None]):
        return batches[0]._replace(reason=Text("Cannot be fitted: {reason}", reason=reason))
    tested = next(batch.tested for batch in batches if batch.tested is not None)
    overlap = any(batch.overlap for batch in batches)
    return Outcome(batches[0].size, np.concatenate(errors, axis=1), tested, overlap, reason)


def _impossible(
    sample: Sample, size: int, protocol: Protocol, test: Sequence[Floats] | None
) -> Text | None:
    if protocol.score == "test":
        if test is None:
            return Text("There are no test rows. Open a test file, or set rows aside.")
        if not min(counts := [*map(len, test)]):
            return Text(
                "No test row is of class {name}.", name=str(sample.classes[counts.index(0)])
            )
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
    learner: Learner,
    priors: Floats,
    rule: LossRule | None,
    size: int,
    trained: list[Integers],
    protocol: Protocol,
    test: Sequence[Floats] | None,
) -> Outcome:
    fits = learner.fit_each(
        sample, [g[rows] for g, rows in zip(sample.groups, trained, strict=True)]
    )
    if not fits.usable.any():
        return Outcome(size, reason=fits.reason)
    trained = [rows[fits.usable] for rows in trained]
    with np.errstate(divide="ignore"):
        log_priors = np.log(priors)
    # For each set of priors, the loss table of each fit.
    losses = None
    if rule:
        tables = []
        for place in each(range(len(trained[0]))):
            groups = [g[rows[place]] for g, rows in zip(sample.groups, trained, strict=True)]
            own, fitted = replace(sample, groups=groups).compact(), fits.likelihoods(place)
            try:
                tables.append([rule(fitted, own, shares) for shares in priors])
            except Refusal as refusal:
                return Outcome(size, reason=refusal.text)
        losses = np.swapaxes(tables, 0, 1)

    errors, tested, overlap = [], [], False
    for index, (group, rows) in enumerate(zip(sample.groups, trained, strict=True)):
        is_trained = np.zeros((len(rows), len(group)), dtype=bool)
        np.put_along_axis(is_trained, rows, True, axis=1)
        points = sample.rows[group]
        if protocol.score == "test" and test:
            points = test[index]
            is_trained = np.zeros((len(rows), len(points)), dtype=bool)
        places = np.arange(1, len(points) + 1)
        is_tested = {
            "all": np.ones_like(is_trained),
            "test": np.ones_like(is_trained),
            "training": is_trained,
            "rest": ~is_trained,
            "range": np.broadcast_to(
                (protocol.rows[0] <= places) & (places <= protocol.rows[1]), is_trained.shape
            ),
        }[protocol.score]
        errors.append(_mistakes(fits, log_priors, losses, points, index, is_tested))
        tested.append(np.count_nonzero(is_tested[0]))
        overlap |= bool((is_tested & is_trained).any())
    return Outcome(size, np.stack(errors, axis=-1), np.array(tested), overlap, fits.reason)


def _mistakes(
    fits: Fits, log_priors: Floats, losses: Floats | None, points: Floats, true: int, tested: Flags
) -> Integers:
    """How many of one class's tested rows each fit gets wrong; shape (sets of priors, fits)."""
    counts = np.empty((len(log_priors), len(tested)), dtype=np.intp)
    together = max(BLOCK_VALUES // (log_priors.shape[1] * points.size), 1)
    for start in each(range(0, len(tested), together)):
        part = slice(start, start + together)
        likelihoods = fits.log_densities(part, points)  # (fits, k, n)
        for place, logs in enumerate(log_priors):
            scores = likelihoods + logs[:, None]
            if losses is None:
                own = scores[:, true, None]
                # As in a Classifier, a tie goes to the earlier class.
                wrong = (scores[:, :true] >= own).any(axis=1)
                wrong |= (scores[:, true + 1 :] > own).any(axis=1)
            else:
                wrong = np.array([*map(decide, scores, losses[place, part])]) != true
            counts[place, part] = np.count_nonzero(wrong & tested[part], axis=1)
    return counts
