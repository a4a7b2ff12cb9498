"""What a Gaussian fit needs to know about each class."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..language import Refusal
from .arrays import Floats, Integers, require_finite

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
                if rows.flags.c_contiguous:
                    members = rows.take(group, axis=0).mT
                else:
                    members = np.moveaxis(rows.T.take(group, axis=1), 0, -2)
                # Measuring from the first row gives a constant feature a scatter of exactly zero.
                centred = np.subtract(members, members[..., :1], order="C")
                offset = centred.sum(axis=-1) / group.shape[-1]
                centred -= offset[..., None]
                means[..., index, :] = members[..., 0] + offset
                scatters[..., index, :, :] = centred @ centred.mT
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
