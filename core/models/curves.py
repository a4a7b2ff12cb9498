"""Each class's errors against the training size, for one split or hundreds at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from ..base.arrays import Flags, Floats, Integers
from ..base.cores import on_each
from ..base.language import Refusal, Text
from ..base.progress import each
from ..stats.moments import marked
from ..stats.sample import Sample
from .learner import Learner
from .likelihoods import Likelihoods
from .mistakes import mistakes

# Which rows of each class are trained on: the first N, all but the first N, or N at random.
type Split = Literal["first", "held", "random"]
# Which are tested: all, those trained on, those not trained on, a range within each class, or
# the separate test rows.
type Score = Literal["all", "training", "rest", "range", "test"]
# Gives the loss table by which one fit to a sample decides, under some priors.
type LossRule = Callable[[Likelihoods, Sample, Floats], Floats]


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
    sample = sample.compact()
    together = learner.sets_at_once(sample)
    batches = -(-protocol.repeats // together) if protocol.split == "random" else 1
    all_orders = _orders(sample, protocol, together)
    for _batch in each(range(batches if parts else 0)):
        orders = next(all_orders)
        for size, found in each(list(parts.items())):
            trained = [o[:, size:] if protocol.split == "held" else o[:, :size] for o in orders]
            found.append(_outcome(sample, learner, priors, rule, size, trained, protocol, test))
    return [
        _merged(parts[size]) if size in parts else Outcome(size, reason=reasons[size])
        for size in sizes
    ]


def _orders(sample: Sample, protocol: Protocol, together: int) -> Iterator[list[Integers]]:
    """Each class's rows in the order of each split, in batches that bound the memory.

    The splits depend neither on the sizes asked for nor on the batches. A batch overwrites the
    one before it.
    """
    if protocol.split != "random":
        yield [group[None, :] for group in sample.groups]
        return
    randoms = [np.random.default_rng([protocol.seed, c]) for c in range(len(sample.groups))]
    orders = [np.empty((min(together, protocol.repeats), n), dtype=np.intp) for n in sample.counts]

    def shuffle(index: int) -> None:
        for order in orders[index]:
            order[:] = sample.groups[index]
            randoms[index].shuffle(order)

    for start in range(0, protocol.repeats, together):
        orders = [own[: protocol.repeats - start] for own in orders]
        on_each(shuffle, range(len(orders)), len(sample.rows))
        yield orders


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
    fits = learner.fit_each(sample, trained)
    if not fits.usable.any():
        return Outcome(size, reason=fits.reason)
    if not fits.usable.all():
        trained = [rows[fits.usable] for rows in trained]
    with np.errstate(divide="ignore"):
        log_priors = np.log(priors)
    # For each set of priors, the loss table of each fit.
    losses = None
    if rule:
        tables = []
        for place in each(range(len(trained[0]))):
            groups = [rows[place] for rows in trained]
            own, fitted = replace(sample, groups=groups), fits.likelihoods(place)
            try:
                tables.append([rule(fitted, own, shares) for shares in priors])
            except Refusal as refusal:
                return Outcome(size, reason=refusal.text)
        losses = np.swapaxes(tables, 0, 1)

    errors, tested, overlap = [], [], False
    for index, (group, rows) in enumerate(zip(sample.groups, trained, strict=True)):
        span = slice(group[0], group[-1] + 1)
        points, is_trained = sample.rows[span], marked(rows, span)
        if protocol.score == "test" and test:
            points = test[index]
            is_trained = np.zeros((len(rows), len(points)), dtype=bool)
        is_tested = _tested(protocol, is_trained)
        errors.append(mistakes(fits, log_priors, losses, points, index, is_tested))
        tested.append(np.count_nonzero(is_tested[0]))
        overlap |= protocol.score != "rest" and bool((is_tested & is_trained).any())
    return Outcome(size, np.stack(errors, axis=-1), np.array(tested), overlap, fits.reason)


def _tested(protocol: Protocol, is_trained: Flags) -> Flags:
    if protocol.score in ("training", "rest"):
        return is_trained if protocol.score == "training" else ~is_trained
    first, last = protocol.rows if protocol.score == "range" else (1, None)
    is_tested = np.zeros(is_trained.shape[1], dtype=bool)
    is_tested[first - 1 : last] = True
    return np.broadcast_to(is_tested, is_trained.shape)
