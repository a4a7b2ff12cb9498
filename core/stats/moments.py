"""What a Gaussian fit needs to know about each class."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from ..base.arrays import BLOCK_VALUES, FEWEST_BLOCK_ROWS, Flags, Floats, Integers, require_finite
from ..base.cores import SHARED_FROM_VALUES, in_blocks, on_each
from ..base.language import Refusal
from .monomials import pays, product_places, summed

NEAR_ZERO = 3  # ranges; a mean within so many costs under three digits if it is not taken off
LARGE_SHARE = 1 / 8  # of a class
FEW_DIGITS_LOST = 0.01  # a scatter over the sum of squares that it is taken from
NOTHING_LEFT = 1e-11  # of a scatter, once a point is taken out


class Moments(NamedTuple):
    """Of k classes. Leading axes, where there are any, hold many training sets at once."""

    counts: Integers  # (..., k)
    means: Floats  # (..., k, d)
    scatters: Floats  # (..., k, d, d): sums of (x - mean)(x - mean)ᵀ

    @classmethod
    def of(cls, rows: Floats, groups: Sequence[Integers]) -> Self:
        """Each group holds the row indices of one class, with shape (..., its count)."""
        sizes = [group.shape[-1] for group in groups]
        counts = np.array(sizes)
        is_small = groups[0].ndim == 1 and all(sizes) and rows.size <= BLOCK_VALUES
        means, scatters = _together(rows, groups, counts) if is_small else _apart(rows, groups)
        if np.count_nonzero(np.isfinite(scatters)) < scatters.size:
            require_finite(rows)
            raise Refusal("Some values are too large to be squared. Use a larger unit.")
        return cls(counts, means, scatters)

    def of_set(self, place: int) -> Moments:
        """One of many training sets that are equally large."""
        return Moments(self.counts, self.means[place], self.scatters[place])

    def subset(self, features: Sequence[int]) -> Moments:
        chosen = list(features)
        return Moments(
            self.counts, self.means[..., chosen], self.scatters[..., chosen, :][..., chosen]
        )

    def without(self, points: Floats, codes: Integers) -> Moments:
        """For each of n points, the moments with that point taken out of its class."""
        own = codes[:, None] == np.arange(len(self.counts))
        offsets = (points[:, None, :] - self.means) * own[:, :, None]
        counts = self.counts - own
        outer = offsets[..., :, None] * offsets[..., None, :]
        scatters = self.scatters - (self.counts / counts)[..., None, None] * outer
        # Where the point made all of a feature's scatter, only rounding is left.
        left = scatters.diagonal(axis1=-2, axis2=-1) > NOTHING_LEFT * self.scatters.diagonal(
            axis1=-2, axis2=-1
        )
        scatters *= left[..., :, None] & left[..., None, :]
        return Moments(counts, self.means - offsets / counts[..., None], scatters)


@np.errstate(over="ignore", invalid="ignore")
def _together(rows: Floats, groups: Sequence[Integers], counts: Integers) -> tuple[Floats, Floats]:
    """All classes in one pass. With few rows, the calls to NumPy cost more than its sums."""
    edges = [0, *accumulate(map(len, groups))]
    starts = np.array(edges[:-1])
    centred = rows.take(np.concatenate(groups), axis=0)
    firsts = centred.take(starts, axis=0)
    centred -= firsts.repeat(counts, axis=0)
    offsets = np.add.reduceat(centred, starts) / counts[:, None]
    centred -= offsets.repeat(counts, axis=0)
    scatters = np.empty((len(groups), rows.shape[1], rows.shape[1]))
    for index in range(len(groups)):
        own = centred[edges[index] : edges[index + 1]]
        own.T.dot(own, out=scatters[index])
    return firsts + offsets, scatters


def _apart(rows: Floats, groups: Sequence[Integers]) -> tuple[Floats, Floats]:
    # Threads gain nothing on a single training set.
    values = groups[0].size * rows.shape[1] if groups[0].ndim > 1 else 0
    means, scatters = zip(*on_each(partial(_of_class, rows), groups, values), strict=True)
    return np.stack(means, axis=-2), np.stack(scatters, axis=-3)


@np.errstate(over="ignore", invalid="ignore")
def _of_class(rows: Floats, group: Integers) -> tuple[Floats, Floats]:
    """The mean and scatter. A large class is taken in blocks that stay in the CPU's cache."""
    if group.ndim > 1:
        if _are_large(rows, group):
            return _of_large_sets(rows, group)
        if group.shape[1] * rows.shape[1] <= BLOCK_VALUES // 4:
            return _of_block(rows, group)
        means, scatters = zip(*(_of_class(rows, one) for one in group), strict=True)
        return np.array(means), np.array(scatters)
    step = max(BLOCK_VALUES // rows.shape[1], FEWEST_BLOCK_ROWS)
    mean, scatter = _of_block(rows, group[:step])
    for start in range(step, len(group), step):
        part = group[start : start + step]
        own_mean, own_scatter = _of_block(rows, part)
        gap, share = own_mean - mean, len(part) / (start + len(part))  # Chan's rule for joining
        scatter += own_scatter + start * share * np.outer(gap, gap)
        mean += share * gap
    return mean, scatter


def _of_block(rows: Floats, group: Integers) -> tuple[Floats, Floats]:
    if rows.flags.c_contiguous:
        members = rows.take(group, axis=0).mT
    else:
        members = np.moveaxis(rows.T.take(group, axis=1), 0, -2)
    # Measuring from the first row gives a constant feature a scatter of exactly zero.
    centred = np.subtract(members, first := members[..., :1], order="C")
    offset = np.add.reduce(centred, axis=-1, keepdims=True) / group.shape[-1]
    centred -= offset
    return (first + offset)[..., 0], centred @ centred.mT


def _are_large(rows: Floats, sets: Integers) -> bool:
    """Whether the sets are so many, and so large, that one pass over their class is quicker."""
    count, size = sets.shape
    return pays(count, size, rows.shape[1]) and size > LARGE_SHARE * np.ptp(sets[0])


def _of_large_sets(rows: Floats, sets: Integers) -> tuple[Floats, Floats]:
    """Each set's sums of monomials, in one pass over the rows, where picking them out is slow."""
    count, size = sets.shape[1], rows.shape[1]
    span, origin = slice(sets.min(), sets.max() + 1), np.median(rows[sets[0, :99]], axis=0)
    is_chosen = marked(sets, span).view(np.uint8)
    sums = summed(
        lambda block, terms: is_chosen[:, block].astype(float) @ terms.T,
        rows[span],
        origin,
        len(sets),
    )
    squares, offsets = sums[:, product_places(size)], sums[:, -1 - size : -1] / count
    means, scatters = origin + offsets, squares - count * offsets[:, :, None] * offsets[:, None, :]
    keeps_digits = (scatters >= FEW_DIGITS_LOST * squares).diagonal(axis1=1, axis2=2).all(axis=1)
    for place in np.flatnonzero(~keeps_digits):
        means[place], scatters[place] = _of_class(rows, sets[place])
    return means, scatters


def marked(sets: Integers, span: slice) -> Flags:
    """For each set of indices, which places of the span it holds."""
    marks = np.zeros((len(sets), span.stop), dtype=bool)

    def mark(part: slice) -> None:
        for row, own in zip(marks[part], sets[part], strict=True):  # quicker than put_along_axis
            row[own] = True

    in_blocks(mark, len(sets), max(SHARED_FROM_VALUES // sets.shape[1], 1))
    return marks[:, span]


def overall(rows: Floats) -> tuple[Floats, Floats]:
    """The mean and scatter of all rows, in one pass on all cores."""
    size = rows.shape[1]
    step = max(2 * BLOCK_VALUES // size, FEWEST_BLOCK_ROWS)
    # Measured from near the mean, no digits cancel; and a constant feature gives exactly zero.
    some = rows[:: len(rows) // 64 + 1] - rows[0]
    origin = rows[0] + some.sum(axis=0) / len(some)
    if is_near_zero := (np.abs(origin) < NEAR_ZERO * np.ptp(some, axis=0)).all():
        origin = np.zeros(size)
    sums, ones = np.empty((-(-len(rows) // step), size + 1, size)), np.ones(min(step, len(rows)))

    def work(block: slice) -> None:
        with np.errstate(over="ignore", invalid="ignore"):
            part = rows[block] if is_near_zero else rows[block] - origin
            own = sums[block.start // step]
            own[0], own[1:] = ones[: len(part)] @ part, part.T @ part

    in_blocks(work, len(rows), step)
    if not np.isfinite(total := sums.sum(axis=0)).all():
        require_finite(rows)
    offset = total[0] / len(rows)
    return origin + offset, total[1:] - total[0, :, None] * offset
