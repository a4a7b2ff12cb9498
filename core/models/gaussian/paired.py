"""Scores of many points, at one matrix product for every two classes.

For any two Gaussians there are axes along which the features of both are independent. On those
axes each class's quadratic term is a weighted sum of the same squares. What is left is linear.
"""

from typing import Literal, NamedTuple, Self

import numpy as np

from ...base.arrays import Floats
from .forms import Forms

LONG_FROM = 12  # features
BLOCK_VALUES, BLOCK_ROWS = 400_000, (1000, 8000)


class Paired(NamedTuple):
    """The scores of k classes in p pairs, up to a constant for each point."""

    origin: Floats | None  # None for zero, which saves a pass over the points
    matrix: Floats  # (p·d + k, d): the axes of each pair, and then each class's linear term
    weights: Floats  # (p, 2, 1, d), of the squares along those axes
    last_weights: Floats | None  # (d,), of the features' own squares, for a class with no partner
    constants: Floats  # (k, 1)

    @classmethod
    def of(cls, forms: Forms, origin: Floats, scales: Floats) -> Self:
        """`scales` holds each feature's rough size, so that its unit does not matter."""
        quadratics = precisions = forms.precisions()
        last_weights = None
        if len(precisions) % 2:
            # A term that is added to every class changes nothing. This one makes the last class's
            # quadratic diagonal, and leaves the others positive.
            diagonal = np.abs(precisions[-1]) @ scales / scales
            quadratics = precisions[:-1] - precisions[-1] + np.diag(diagonal)
            last_weights = diagonal / -2
        axes, shares = _shared_axes(quadratics[::2], quadratics[1::2])
        offsets = forms.means - origin
        linear = np.matvec(precisions, offsets)
        return cls(
            origin if origin.any() else None,
            np.vstack([*axes, linear]),
            np.stack([shares, 1 - shares], axis=1)[:, :, None] / -2,
            last_weights,
            (forms.constants - np.vecdot(linear, offsets) / 2)[:, None],
        )

    def put(self, points: Floats, out: Floats) -> None:
        """`out` has shape (k, n)."""
        fewest, most = BLOCK_ROWS
        step = min(max(BLOCK_VALUES // len(self.matrix), fewest), most)
        for start in range(0, len(points), step):
            self._put_block(points[start : start + step], out[:, start : start + step])

    def _put_block(self, points: Floats, out: Floats) -> None:
        pairs, _two, _one, size = self.weights.shape
        columns = (points if self.origin is None else points - self.origin).T
        # Long rows are quickest as they lie; short ones, transposed.
        order: Literal["C", "F"] = "F" if size >= LONG_FROM else "C"
        products = np.matmul(self.matrix, columns, order=order)
        linear = np.add(products[-len(out) :], self.constants, order="C")
        squares = np.square(products, out=products)[: -len(out)].reshape(pairs, 1, size, -1)
        np.matmul(self.weights, squares, out=out[: 2 * pairs].reshape(pairs, 2, 1, -1))
        if self.last_weights is not None:
            np.matmul(self.last_weights, np.square(columns), out=out[-1])
        out += linear


def _shared_axes(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Axes A and shares s such that `first` is Aᵀ diag(s) A and `second` is Aᵀ diag(1 - s) A."""
    factors = np.linalg.cholesky(first + second)
    lengths = np.linalg.norm(factors, axis=-1, keepdims=True)  # takes the units out
    inverses = np.linalg.inv(factors / lengths) / lengths.mT
    shares, turns = np.linalg.eigh(inverses @ first @ inverses.mT)
    return (factors @ turns).mT, shares
