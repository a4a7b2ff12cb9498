"""Counting each class's rows among a point's nearest, for several values of k at once.

Every row that is as near as the k-th counts, so the order of the rows never matters.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
lazy from scipy.spatial import KDTree

from ...base.arrays import Flags, Floats, Integers, require_finite
from ...base.cores import in_blocks
from ...base.language import Refusal

TREE_UP_TO = 10  # features; with more, comparing every pair is quicker
FEW_PAIRS = 500_000  # of a point and a place; so few are not worth loading the tree's library
BLOCK_VALUES = 150_000
BLOCK_PAIRS = 1_000_000
FEWEST_BLOCK_POINTS = 500  # fewer are not worth a thread
GROUP = 8  # places, of which the search without a tree first looks only at the nearest
SPARE_BITS = 29  # that double precision has beyond single
# Distances that differ by less than this share are equal, as 5.1 - 4.9 and 4.9 - 4.7 are.
SAME = 1e-9


class Votes(NamedTuple):
    counts: Integers  # (values of k, classes, n)
    reach: Floats  # (values of k, n): the distance to the k-th row


class LeftOut(NamedTuple):
    """For points that are rows of the search, and must not count themselves."""

    places: Integers
    codes: Integers
    stretches: Floats | None = None  # see Sample

    def at(self, some: Integers) -> LeftOut:
        stretches = None if self.stretches is None else self.stretches[some]
        return LeftOut(self.places[some], self.codes[some], stretches)


@dataclass(frozen=True, eq=False)
class Search:
    """Equal rows share one place, so that rounded data costs no more than any other."""

    places: Floats  # (places, d), in sorted order
    counts: Integers  # (classes, places)
    place_of: Integers  # each row's place

    @classmethod
    def of(cls, rows: Floats, codes: Integers, classes: int) -> Self:
        require_finite(rows)
        order = np.argsort(rows[:, 0])
        if (np.diff(rows[order, 0]) == 0).any():
            order = np.lexsort(rows.T[::-1])
        ordered = rows[order]
        is_new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
        place_of = np.empty(len(rows), dtype=np.intp)
        place_of[order] = is_new.cumsum() - 1
        total = int(is_new.sum())
        counts = np.bincount(codes * total + place_of, minlength=classes * total)
        return cls(ordered[is_new], counts.reshape(classes, total).astype(np.int32), place_of)

    @cached_property
    def rounding(self) -> float:
        """How far the rounding of the values themselves can move a distance."""
        return float(1e-15 * np.abs(self.places).max())

    def tied_with(self, distances: Floats) -> Floats:
        """The largest distances that count as equal to these."""
        return distances * (1 + SAME) + self.rounding

    def votes(self, points: Floats, ks: Integers, left_out: LeftOut | None = None) -> Votes:
        require_finite(points)
        if np.abs(points).max(initial=0) > 1e150:
            raise Refusal("A point is too far from every class to be scored. Check its values.")
        shape = len(ks), len(self.counts), len(points)
        found = Votes(np.empty(shape, dtype=np.int32), np.empty(shape[::2]))
        is_small = len(points) * len(self.places) <= FEW_PAIRS and "_tree" not in vars(self)
        has_tree = points.shape[1] <= TREE_UP_TO and not is_small
        nearest = self._by_tree if has_tree else self._by_products
        _ = self._tree if has_tree else self._products  # made before the threads need it
        first_try = int(ks.max()) + (1 if has_tree else 3) + (left_out is not None)

        def work(block: slice) -> None:
            waiting, wanted = np.arange(*block.indices(len(points))), first_try
            while len(waiting):  # until no place beyond those found can tie with the k-th row
                wanted, unsure = min(wanted, len(self.places)), []
                for some in np.array_split(waiting, len(waiting) * wanted // BLOCK_PAIRS + 1):
                    own = left_out and left_out.at(some)
                    distances, places, beyond = nearest(points[some], wanted)
                    if own and own.stretches is not None:
                        distances, places = self._sorted(points[some], places, own.stretches)
                        beyond = beyond * own.stretches.min(axis=1)
                    counts, reach = self._count(distances, places, ks, own)
                    found.counts[..., some], found.reach[:, some] = counts, reach
                    unsure.append(self.tied_with(reach.max(axis=0)) >= beyond)
                is_open: Flags = np.concatenate(unsure) & (wanted < len(self.places))
                waiting, wanted = waiting[is_open], 2 * wanted + 4

        size = BLOCK_VALUES // (first_try * max(len(self.counts), 4))
        if not has_tree:
            size = min(size, max(BLOCK_PAIRS // len(self.places), 32))
        in_blocks(
            work, len(points), max(min(size, max(-(-len(points) // 2), FEWEST_BLOCK_POINTS)), 1)
        )
        return found

    def _count(
        self, distances: Floats, places: Integers, ks: Integers, own: LeftOut | None
    ) -> tuple[Integers, Floats]:
        """From each point's nearest places, in rising order of distance."""
        distances, places = distances.T.copy(), places.T.copy()  # sums then run along whole rows
        running = self.counts.take(places, axis=1)  # (classes, nearest, n)
        if own:
            step, point = np.nonzero(places == own.places)
            running[own.codes[point], step, point] -= 1
        if len(ks) == 1:  # the same in fewer steps
            kth = np.count_nonzero(_running(running.sum(axis=0)) < ks[0], axis=0)
            reach = np.append(distances, np.full((1, len(kth)), np.inf), axis=0)[
                kth, np.arange(len(kth))
            ]
            running *= distances <= self.tied_with(reach)
            return running.sum(axis=1)[None], reach[None]
        _running(running.swapaxes(0, 1))
        totals, points = running.sum(axis=0), np.arange(places.shape[1])
        # The last place that is as near as each one.
        last = np.arange(len(places))[:, None].repeat(len(points), axis=1)
        last[:-1][distances[1:] <= self.tied_with(distances[:-1])] = len(places) - 1
        last = np.minimum.accumulate(last[::-1])[::-1]
        kth = np.array([(totals[: k + 1] < k).sum(axis=0, dtype=np.int32) for k in ks.tolist()])
        is_short = kth == len(places)
        kth = last[kth - is_short, points]
        reach = np.where(is_short, np.inf, distances[kth, points])
        return running[:, kth, points].swapaxes(0, 1), reach

    @cached_property
    def _tree(self) -> Any:
        return KDTree(
            self.places, leafsize=12 if self.places.shape[1] < 5 else 32, balanced_tree=False
        )

    def _by_tree(self, points: Floats, count: int) -> tuple[Floats, Integers, Floats]:
        """The nearest places, their distances, and a distance within which there is no other."""
        distances, places = (a.reshape(-1, count) for a in self._tree.query(points, count))
        return distances, places, distances[:, -1]

    @cached_property
    def _products(self) -> tuple[Floats, float, Any]:
        """The places in single precision, within a ball of radius 1, and filled up to groups."""
        centre = self.places.mean(axis=0)
        squares = ((self.places - centre) ** 2).sum(axis=1)
        radius = float(squares.max() ** 0.5) or 1
        table = np.zeros((len(centre) + 1, -(-len(squares) // GROUP) * GROUP), dtype=np.float32)
        table[-1] = 1e30
        table[:, : len(squares)] = [*(-2 * (self.places - centre).T / radius), squares / radius**2]
        return centre, radius, table

    def _by_products(self, points: Floats, count: int) -> tuple[Floats, Integers, Floats]:
        """As `_by_tree`. Rough distances pick the places, whose exact ones are then worked out."""
        centre, radius, table = self._products
        scaled = (points - centre) / radius
        squares, groups = (scaled**2).sum(axis=1), table.shape[1] // GROUP
        if count == len(self.places) or squares.max() > 1e20:
            every = np.broadcast_to(np.arange(len(self.places)), (len(points), len(self.places)))
            distances, places = self._sorted(points, every)
            return distances[:, :count], places[:, :count], distances[:, count - 1]
        rough = np.column_stack([scaled, np.ones(len(points))]).astype(np.float32) @ table
        places = np.broadcast_to(np.arange(table.shape[1]), rough.shape)
        if count < groups:  # the nearest places lie in the groups whose nearest are nearest
            best = _lowest(rough.reshape(len(points), GROUP, groups).min(axis=1), count)
            places = (best[..., None] + groups * np.arange(GROUP)).reshape(len(points), -1)
            rough = _picked(rough, places)
        chosen = _lowest(rough, count)
        doubt = 2e-7 * len(table) * (1 + 2 * squares**0.5)
        beyond = _picked(rough, chosen[:, -1:])[:, 0] + squares - doubt
        distances, places = self._sorted(points, _picked(places, chosen))
        return distances, places, radius * beyond.clip(0) ** 0.5

    def _sorted(
        self, points: Floats, places: Integers, stretches: Floats | None = None
    ) -> tuple[Floats, Integers]:
        distances = np.empty(places.shape)
        step = max(BLOCK_PAIRS // (places.shape[1] * points.shape[1]), 1)
        for start in range(0, len(points), step):
            block = slice(start, start + step)
            gaps = self.places.take(places[block], axis=0)
            gaps -= points[block, None]
            if stretches is not None:
                gaps *= stretches[block, None]
            distances[block] = np.sqrt(np.einsum("nmd,nmd->nm", gaps, gaps))
        order = distances.argsort(axis=1)
        return _picked(distances, order), _picked(places, order)


def _picked[Entry: np.generic](table: NDArray[Entry], columns: Integers) -> NDArray[Entry]:
    """From each row, its own columns. It is quicker than `np.take_along_axis`."""
    starts = table.shape[1] * np.arange(len(table))[:, None]
    picked: NDArray[Entry] = table.take(starts + columns)
    return picked


def _lowest(values: NDArray[np.float32], count: int) -> Integers:
    """The columns of each row's lowest values, with the highest of them last.

    Widening to double precision leaves each number's last bits empty, so they can carry its
    column. Partitioning those numbers is two or three times quicker than `argpartition`.
    """
    widened = values.astype(np.float64)
    bits = widened.view(np.int64)
    bits |= np.arange(values.shape[1])
    widened.partition(count - 1, axis=1)
    columns: Integers = bits[:, :count] & (2**SPARE_BITS - 1)
    return columns


def _running(values: Integers) -> Integers:
    """Sums along the first axis, in place. For a short axis this beats NumPy's cumsum."""
    if len(values) > values[0].size:
        return np.cumsum(values, axis=0, out=values)
    for before, row in pairwise(values):
        row += before
    return values
