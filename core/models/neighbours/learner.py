"""The vote of the k nearest rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from ...base.arrays import Floats, Integers, as_floats
from ...base.language import Refusal, Text
from ...stats.sample import Sample
from ..learner import ONE_ROW, Learner, Sweep, without
from ..likelihoods import Account, Likelihoods, Seen, Titles, comparable, grid_points, log_of
from .reduction import condensed, edited
from .search import TREE_UP_TO, LeftOut, Search

type Reduction = Literal["none", "edit", "condense", "both"]
REDUCTION_TITLES: dict[Reduction, Text] = {
    "none": Text("All rows"),
    "edit": Text("Edited (Wilson)"),
    "condense": Text("Condensed (Hart)"),
    "both": Text("Edited, then condensed"),
}

MOST_K = 2000
MOST_STOPS = 67
MOST_EDITED_STOPS = 15
# Time grows with the square of the rows when they are condensed, or have too many features for a
# tree.
MOST_CONDENSED_ROWS = 20_000
MOST_WIDE_ROWS = 100_000
MOST_NAMED_ROWS = 15
MOST_STROKES = 100


@dataclass(frozen=True, eq=False)
class Neighbours(Learner):
    title = Text("k nearest neighbours")
    about = Text("A point's k nearest rows, by Euclidean distance over {features}, vote on it.")
    takes_stretches = True

    k: int = 5
    reduction: Reduction = "none"  # after any other, the one nearest row that is kept decides

    @property
    def most_refits(self) -> int | None:
        return None if self.reduction == "none" else 1000

    def fit(self, sample: Sample) -> Voters:
        kept, classes = sample.used, len(sample.groups)
        codes = np.repeat(np.arange(classes), sample.counts)
        self._require_fitting(len(kept), sample.rows.shape[1])
        if self.reduction in ("edit", "both"):
            _require_rows(self.k, len(kept) - 1)
            stays = edited(sample.rows[kept], codes, classes, self.k)
            kept, codes = kept[stays], codes[stays]
            if not len(kept):
                raise Refusal("Editing leaves no row. Choose another k, or keep all rows.")
        if self.reduction in ("condense", "both"):
            stays = condensed(sample.rows[kept], codes)
            kept, codes = kept[stays], codes[stays]
        k = self.k if self.reduction == "none" else 1
        _require_rows(k, len(kept))
        return Voters(Search.of(sample.rows[kept], codes, classes), k, kept, sample.sizes)

    def _require_fitting(self, rows: int, features: int) -> None:
        if self.reduction in ("condense", "both") and rows > MOST_CONDENSED_ROWS:
            raise Refusal(
                "Condensing takes up to {most:,} rows. Use fewer, or keep all rows.",
                most=MOST_CONDENSED_ROWS,
            )
        if features > TREE_UP_TO and rows > MOST_WIDE_ROWS:
            raise Refusal(
                "With more than {features} features, k nearest neighbours take up to {most:,} "
                "rows. Use fewer features or rows.",
                features=TREE_UP_TO,
                most=MOST_WIDE_ROWS,
            )

    def formulas(self) -> list[str]:
        return [
            r"p(x \mid \omega_i) = \frac{k_i}{N_i V}, \quad "
            r"P(\omega_i \mid x) \propto P(\omega_i) \frac{k_i}{N_i}"
        ]

    def stops(self, sample: Sample) -> dict[str, Floats]:
        """One or two rows fewer than the sample, so that any row can be left out."""
        if self.reduction == "condense":
            return {}
        most = MOST_STOPS if self.reduction == "none" else MOST_EDITED_STOPS
        return {"k": np.arange(1.0, min(most, max(len(sample.used) - 2, 1)) + 1)}

    def sweep(self, sample: Sample, option: str, values: Sequence[Any]) -> Sweep:
        if self.reduction != "none":
            return super().sweep(sample, option, values)
        ks = np.array(values, dtype=np.intp)
        fitted = replace(self, k=int(ks.max())).fit(sample)
        return Sweep(
            [replace(fitted, k=k) for k in ks.tolist()],
            lambda points: fitted.shares(ks, points),
            lambda axes: fitted.shares(ks, grid_points(axes)),
            lambda chosen: fitted.left_out(ks, sample, chosen),
        )

    def leave_one_out(self, sample: Sample) -> Floats:
        if self.reduction != "none":
            return super().leave_one_out(sample)
        every = np.arange(len(sample.rows))
        return as_floats(self.fit(sample).left_out(np.array([self.k]), sample, every)[0])


def _require_rows(k: int, rows: int) -> None:
    if k > rows:
        raise Refusal(
            "There are {rows} rows to vote, which is fewer than k = {k}. Choose a smaller k.",
            rows=rows,
            k=k,
        )


@dataclass(frozen=True, eq=False)
class Voters(Likelihoods):
    """Where a function takes `ks`, its result has shape (values of k, classes, n)."""

    cuts_own_blocks = True

    search: Search
    k: int
    kept: Integers  # the rows of the sample that the search holds
    sizes: Integers  # see Sample.sizes

    @property
    def dimensions(self) -> int:
        return int(self.search.places.shape[1])

    @property
    def has_density(self) -> bool:
        return False

    @property
    def is_smooth(self) -> bool:
        return False

    def log_densities(self, points: Floats) -> Floats:
        return as_floats(self.shares(np.array([self.k]), points)[0].T)

    def shares(self, ks: Integers, points: Floats, own: LeftOut | None = None) -> Floats:
        """ln (kᵢ / Nᵢ). The volume is the same for all classes, and so is left out."""
        return comparable(log_of(self.search.votes(points, ks, own).counts / self.sizes[:, None]))

    def left_out(self, ks: Integers, sample: Sample, chosen: Integers) -> Floats:
        try:
            _require_rows(int(ks.max()), len(self.kept) - 1)
        except Refusal as refusal:
            raise without(ONE_ROW, refusal) from refusal
        places = np.empty(len(sample.rows), dtype=np.intp)
        places[self.kept] = self.search.place_of
        own = LeftOut(places, sample.codes(), sample.stretches).at(chosen)
        return self.shares(ks, sample.rows[chosen], own)

    def parameters(self) -> dict[str, Any]:
        return {"k": self.k, "kept": self.search.counts.sum(axis=1).tolist()}

    def account(self, point: Floats, titles: Titles, seen: Seen = None) -> Account:
        search = self.search
        votes = search.votes(point[None], np.array([self.k]))
        distances = np.linalg.norm(search.places - point, axis=1)[search.place_of]
        near = np.flatnonzero(distances <= search.tied_with(votes.reach[0]))
        near = near[distances[near].argsort(kind="stable")]
        rows = [str(row) for row in titles.rows[self.kept[near[:MOST_NAMED_ROWS]]]]
        sentences = [
            Text(
                "Vote: {votes}. Nearest rows: {rows}.",
                votes=titles.by_class(map(str, votes.counts[0, :, 0])),
                rows=rows + ["…"] * (len(near) > len(rows)),
            )
        ]
        if len(near) > self.k:
            sentences.append(Text("{count} rows are as near as the k-th.", count=len(near)))
        ends = search.places[np.unique(search.place_of[near[:MOST_STROKES]])]
        return Account(sentences, [np.array([point, end]) for end in ends])


def neighbour_densities(rows: Floats, ks: Integers, points: Floats) -> Floats:
    """k / (N V) for the rows of one class, where the ball V just holds k; (values of k, n)."""
    search, size = Search.of(rows, np.zeros(len(rows), dtype=np.intp), 1), rows.shape[1]
    unit_ball = math.pi ** (size / 2) / math.gamma(size / 2 + 1)
    with np.errstate(divide="ignore"):
        volumes = unit_ball * search.votes(points, ks).reach ** size
        return as_floats(ks[:, None] / (len(rows) * volumes))
