"""What a Gaussian fit needs to know about each class."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..base.arrays import BLOCK_VALUES, FEWEST_BLOCK_ROWS, Floats, Integers, require_finite
from ..base.language import Refusal
from ..base.progress import in_blocks

NEAR_ZERO = 3  # ranges; a mean within so many costs under three digits if it is not taken off
NOTHING_LEFT = 1e-11  # of a scatter, once a point is taken out


class Moments(NamedTuple):
    """Of k classes. Leading axes, where there are any, hold many training sets at once."""

    counts: Integers  # (..., k)
    means: Floats  # (..., k, d)
    scatters: Floats  # (..., k, d, d): sums of (x - mean)(x - mean)ᵀ

    @classmethod
    def of(cls, rows: Floats, groups: Sequence[Integers]) -> Self:
        """Each group holds the row indices of one class, with shape (..., its count)."""
        shape, dimensions = (*groups[0].shape[:-1], len(groups)), rows.shape[1]
        means = np.empty((*shape, dimensions))
        scatters = np.empty((*shape, dimensions, dimensions))
        with np.errstate(over="ignore", invalid="ignore"):
            for index, group in enumerate(groups):
                means[..., index, :], scatters[..., index, :, :] = _of_class(rows, group)
        if not np.isfinite(scatters).all():
            require_finite(rows)
            raise Refusal("Some values are too large to be squared. Use a larger unit.")
        return cls(np.array([group.shape[-1] for group in groups]), means, scatters)

    def subset(self, features: Sequence[int]) -> "Moments":
        chosen = list(features)
        return Moments(
            self.counts, self.means[..., chosen], self.scatters[..., chosen, :][..., chosen]
        )

    def without(self, points: Floats, codes: Integers) -> "Moments":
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


def _of_class(rows: Floats, group: Integers) -> tuple[Floats, Floats]:
    """The mean and scatter. A large class is taken in blocks that stay in the CPU's cache."""
    # Measuring from the first row gives a constant feature a scatter of exactly zero.
    first, count = rows[group[..., 0]], group.shape[-1]
    step = count if group.ndim > 1 else max(BLOCK_VALUES // rows.shape[1], FEWEST_BLOCK_ROWS)
    for start in range(0, count, step):
        part = group[..., start : start + step]
        if rows.flags.c_contiguous:
            members = rows.take(part, axis=0).mT
        else:
            members = np.moveaxis(rows.T.take(part, axis=1), 0, -2)
        centred, size = np.subtract(members, first[..., None], order="C"), part.shape[-1]
        offset = centred.sum(axis=-1) / size
        centred -= offset[..., None]
        if not start:
            mean, scatter = offset, centred @ centred.mT
            continue
        gap, share = offset - mean, size / (start + size)  # Chan's rule for joining two samples
        scatter += centred @ centred.mT + start * share * np.outer(gap, gap)
        mean += share * gap
    return first + mean, scatter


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
