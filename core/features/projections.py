"""Linear projections: principal components, two more K-L transforms, and Fisher's axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..base.arrays import Floats, as_floats
from ..base.language import Refusal, Text
from ..stats.moments import overall
from ..stats.sample import Sample

type Kind = Literal["pca", "within", "whitened", "fisher"]
KIND_TITLES: dict[Kind, Text] = {
    "fisher": Text("Fisher's axes"),
    "pca": Text("Principal components"),
    "within": Text("K-L, by the within-class scatter"),
    "whitened": Text("K-L, whitened"),
}
SYMBOLS: dict[Kind, str] = {"fisher": "LD", "pca": "PC", "within": "KL", "whitened": "KL"}
WEIGHED_BY_PRIORS = ("within", "whitened")
NOTHING_BELOW = 1e-11  # an eigenvalue, beside the largest


class Projected(NamedTuple):
    """A fitted projection. It knows all of its axes, the best first, and uses the first `rank`."""

    centre: Floats  # (d,)
    axes: Floats  # one a row
    eigenvalues: Floats
    merits: Floats  # by which the axes are ranked; the eigenvalues, except for `within`
    lifts: Floats  # for each axis, how the features move for one step along it
    rank: int
    symbol: str

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(f"{self.symbol}{place + 1}" for place in range(self.rank))

    @property
    def shares(self) -> Floats:
        return self.merits / (self.merits.sum() or 1)

    def apply(self, points: Floats) -> Floats:
        return self.apply_to_steps(as_floats(points) - self.centre)

    def apply_to_steps(self, steps: Floats) -> Floats:
        along: Floats = steps @ self.axes[: self.rank].T
        return along

    def renamed(self, features: Sequence[str]) -> tuple[str, ...]:
        return self.names

    def undo(self, points: Floats) -> Floats:
        """The likeliest features that have these coordinates."""
        features: Floats = self.centre + points @ self.lifts[: self.rank]
        return features

    def log_slope(self, points: Floats) -> Floats:
        """A projection's densities stay those of its own coordinates."""
        return np.zeros(len(points))


@dataclass(frozen=True, eq=False)
class Projection:
    kind: Kind
    rank: int | None = None  # by default two, or all that tell the class means apart
    ddof: int = 0  # Fisher's axes always take the unbiased pooled covariance, as R and SPSS do
    priors: Floats | None = None  # by default the classes' shares

    def fit(self, sample: Sample) -> Projected:
        if self.kind == "pca":
            is_whole = sum(map(len, sample.groups)) == len(sample.rows)
            return self.principal(sample.rows if is_whole else sample.rows[sample.used])
        counts = sample.counts
        weights = as_floats(counts if self.kind == "fisher" or self.priors is None else self.priors)
        weights = weights / weights.sum()
        # What each class's scatter is multiplied by, in the within-class matrix.
        factors = weights / np.maximum(counts - self.ddof, 1)
        if self.kind == "fisher":
            factors = np.full(len(counts), 1 / max(int(counts.sum()) - len(counts), 1))
        means, spreads, directions, units = _within(sample, factors, self.kind != "within")
        centre = weights @ means
        between = np.sqrt(weights)[:, None] * (means - centre)  # S_b is this, squared
        if self.kind == "within":
            merits = ((between @ directions.T) ** 2).sum(axis=0) / spreads
            order = np.argsort(-merits, kind="stable")
            axes = directions[order]
            return self._ranked(centre, axes, spreads[order], merits[order], axes, 2)
        roots = np.sqrt(spreads)[:, None]
        whitener = directions / roots / units
        _, singular, turn = np.linalg.svd(between @ whitener.T, full_matrices=False)
        values, turn = singular[: len(counts) - 1] ** 2, turn[: len(counts) - 1]
        if self.kind == "fisher":  # those of the sums of squares
            values *= counts.sum() * factors[0]
        lifts = turn @ (directions * roots * units)
        return self._ranked(centre, turn @ whitener, values, values, lifts, len(values), units)

    def principal(self, rows: Floats) -> Projected:
        if len(rows) < rows.shape[1]:
            centre = rows.mean(axis=0)
            values, axes = _of_few_rows(rows - centre)
        else:
            centre, scatter = overall(rows)
            values, axes = _eigen(scatter)
        values = values / max(len(rows) - self.ddof, 1)
        return self._ranked(centre, axes, values, values, axes, 2)

    def _ranked(
        self,
        centre: Floats,
        axes: Floats,
        eigenvalues: Floats,
        merits: Floats,
        lifts: Floats,
        usual: int,
        units: Floats | float = 1,
    ) -> Projected:
        """An axis may point either way; here its weightiest entry is positive."""
        rank = self.rank or min(usual, len(axes))
        if rank > len(axes):
            raise Refusal(
                "This projection has {count} axes here, so its rank cannot be {rank}. Choose a "
                "smaller rank.",
                count=len(axes),
                rank=rank,
            )
        signs = np.sign(axes[np.arange(len(axes)), np.abs(axes * units).argmax(axis=1), None])
        return Projected(
            centre, signs * axes, eigenvalues, merits, signs * lifts, rank, SYMBOLS[self.kind]
        )


def _within(
    sample: Sample, factors: Floats, standardised: bool
) -> tuple[Floats, Floats, Floats, Floats]:
    """The class means; and the within-class matrix's eigenvalues and axes, in the units given last.

    Directions in which no class varies are passed over, as by a pseudo-inverse.
    """
    if sample.counts.sum() < sample.rows.shape[1]:
        parts = [sample.rows[group] - sample.rows[group[0]] for group in sample.groups]
        offsets = np.array([part.mean(axis=0) for part in parts])
        means = sample.rows[[group[0] for group in sample.groups]] + offsets
        rows = np.vstack(
            [(p - m) * f**0.5 for p, m, f in zip(parts, offsets, factors, strict=True)]
        )
        units = _units(np.einsum("nd,nd->d", rows, rows), standardised)
        return means, *_of_few_rows(rows / units), units
    _counts, means, scatters = sample.moments
    matrix = np.einsum("k,kij->ij", factors, scatters)
    units = _units(matrix.diagonal(), standardised)
    return means, *_eigen(matrix / units / units[:, None]), units


def _units(variances: Floats, standardised: bool) -> Floats:
    return np.where(variances, np.sqrt(variances), 1) if standardised else np.ones(len(variances))


def _eigen(matrix: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues that are above 0, the largest first, and their vectors as rows."""
    if not np.isfinite(matrix).all():
        raise Refusal("Some values are too large to be squared. Use a larger unit.")
    values, vectors = np.linalg.eigh(matrix)
    if values[-1] <= 0:
        raise Refusal("No feature varies, so there is nothing to project. Choose other features.")
    # A small eigenvalue is real if it is not small beside the features that make it up.
    sizes = matrix.diagonal() @ vectors**2
    kept = np.flatnonzero(values > np.maximum(NOTHING_BELOW * sizes, 1e-15 * values[-1]))[::-1]
    return values[kept], vectors.T[kept]


def _of_few_rows(centred: Floats) -> tuple[Floats, Floats]:
    """As `_eigen` of their scatter, from the smaller matrix of the rows' own products."""
    values, vectors = _eigen(centred @ centred.T)
    return values, vectors @ centred / np.sqrt(values)[:, None]
