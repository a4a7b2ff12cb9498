"""Mahalanobis distances in many dimensions, as products of triangular matrices with the points."""

from itertools import pairwise
from typing import Literal

import numpy as np

from ...base.arrays import Floats

LONG_FROM = 36  # features
PANEL_ROWS = 24
BLOCK_VALUES, FEWEST_BLOCK_ROWS = 400_000, 1000


class Triangles:
    """|Tz|² with z = (1, x - origin), for k matrices T that are lower triangular after one column.

    From a shared origin they make one large product. Cut into panels, it passes over most of the
    zeros.
    """

    def __init__(self, matrices: Floats, origin: Floats) -> None:
        count, size = matrices.shape[:2]
        panels = size // PANEL_ROWS + 1
        edges = [size * place // panels for place in range(panels + 1)]
        self._panels = [
            (a, b, matrices[:, a:b, : b + 1].reshape(-1, b + 1)) for a, b in pairwise(edges)
        ]
        self._step = max(BLOCK_VALUES // (size + count * edges[1]), FEWEST_BLOCK_ROWS)
        self._origin = origin[:, None]

    def put(self, points: Floats, out: Floats) -> None:
        """The distances of the points; `out` has shape (k, n)."""
        size = len(self._origin) + 1
        # Long rows are quickest as they lie; short ones, transposed.
        order: Literal["C", "F"] = "F" if size > LONG_FROM and points.flags.c_contiguous else "C"
        for start in range(0, len(points), self._step):
            block, own = points[start : start + self._step], out[:, start : start + self._step]
            z = np.empty((size, len(block)), order=order)
            z[0] = 1
            np.subtract(block.T, self._origin, out=z[1:])
            for first, end, panel in self._panels:
                product = np.matmul(panel, z[: end + 1], order=order).reshape(
                    len(out), end - first, -1
                )
                if first:
                    own += np.einsum("kdn,kdn->kn", product, product)
                else:
                    np.einsum("kdn,kdn->kn", product, product, out=own)
