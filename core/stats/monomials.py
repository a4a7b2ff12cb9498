"""The terms of a quadratic. With them, one matrix product serves many fits at once."""

from collections.abc import Callable
from functools import lru_cache, reduce

import numpy as np

from ..base.arrays import Floats, Integers
from ..base.cores import in_blocks

MOST_FEATURES = 30  # with more, a point has too many terms
FEWEST_FITS, FEWEST_ROWS = 5, 1000  # for fewer, making the terms does not pay
BLOCK_VALUES = 400_000
BULK_SAMPLE = 200


pairs = lru_cache(np.triu_indices)  # the two features of each product


def monomials(points: Floats, origin: Floats) -> Floats:
    """Of each point less the origin: in the plane x², xy, y², x, y and 1. (..., terms, n)."""
    *sets, count, size = points.shape
    terms, start = np.empty((*sets, term_count(size), count)), 0
    columns = terms[..., -1 - size : -1, :]
    np.subtract(points.mT, origin[:, None], out=columns)
    terms[..., -1, :] = 1
    for j in range(size):
        products = terms[..., start : start + size - j, :]
        np.multiply(columns[..., j, None, :], columns[..., j:, :], out=products)
        start += size - j
    return terms


@lru_cache
def product_places(size: int) -> Integers:
    """Where among the terms each pair of features has its product; shape (d, d)."""
    i, j = pairs(size)
    places = np.empty((size, size), dtype=np.intp)
    places[i, j] = places[j, i] = np.arange(len(i))
    return places


def term_count(features: int) -> int:
    return (features + 1) * (features + 2) // 2


def pays(fits: int, rows: int, features: int) -> bool:
    return fits >= FEWEST_FITS and rows >= FEWEST_ROWS and features <= MOST_FEATURES


def bulk(points: Floats) -> tuple[Floats, Floats]:
    """An origin among most of the points, and how far they reach. Wild values move neither."""
    some = points[:: len(points) // BULK_SAMPLE + 1]
    origin = np.median(some, axis=0)
    return origin, 2 * np.quantile(np.abs(some - origin), 0.9, axis=0)


def summed[Sum: (Floats, Integers)](
    work: Callable[[slice, Floats], Sum], points: Floats, origin: Floats, fits: int
) -> Sum:
    """The sum of `work` on each block of the points, with the monomials of x - origin there.

    A block stays in the cache, beside the results of so many fits.
    """

    def on_block(block: slice) -> Sum:
        with np.errstate(over="ignore", invalid="ignore"):
            return work(block, monomials(points[block], origin))

    step = max(BLOCK_VALUES // (fits + term_count(len(origin))), 256)
    return reduce(np.add, in_blocks(on_block, max(len(points), 1), step))
