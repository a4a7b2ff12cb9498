"""Keeping fewer rows: Wilson's editing, and Hart's condensing."""

import numpy as np

from ...base.arrays import Flags, Floats, Integers
from ...base.progress import listener
from .search import SAME, LeftOut, Search


def edited(rows: Floats, codes: Integers, classes: int, k: int) -> Flags:
    """The rows to which the vote of their k neighbours gives their own class."""
    search = Search.of(rows, codes, classes)
    votes = search.votes(rows, np.array([k]), LeftOut(search.place_of, codes)).counts[0]
    kept: Flags = votes.argmax(axis=0) == codes
    return kept


def condensed(rows: Floats, codes: Integers) -> Flags:
    """Go through the rows again and again, and keep each that those kept so far get wrong.

    They are sorted and then shuffled with a fixed seed, so their order in the file plays no part.
    """
    order = np.lexsort([codes, *rows.T])[np.random.default_rng(0).permutation(len(rows))]
    columns, codes = np.ascontiguousarray(rows[order].T), codes[order]
    # Each row's squared distance to the nearest kept row of its own class, and of any other.
    own, other = np.full((2, len(rows)), np.inf)
    kept, latest, progress = np.zeros(len(rows), dtype=bool), -1, listener.get()
    while len(wrong := np.flatnonzero((other <= own * (1 + SAME)) & ~kept)):
        latest = int(wrong[wrong.searchsorted(latest) % len(wrong)])
        kept[latest] = True
        squares = ((columns - columns[:, latest, None]) ** 2).sum(axis=0)
        is_same = codes == codes[latest]
        np.minimum(own, squares, out=own, where=is_same)
        np.minimum(other, squares, out=other, where=~is_same)
        progress(0)  # nobody can tell how many are still to come
    return kept[order.argsort()]
