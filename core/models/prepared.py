"""A method together with what surrounds it: transforms of the numbers, and the categories."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from ..base.arrays import Floats, Integers, as_floats
from ..base.language import Text
from ..base.progress import each
from ..features.logarithm import Logarithm
from ..features.projections import Projected, Projection
from ..features.scale import Scaling, Standard, stretches
from ..features.transform import Map, Transform
from ..stats.sample import Sample
from . import categories
from .categories import Factor
from .gaussian.model import Gaussians
from .learner import Learner, Sweep, usual_folds
from .likelihoods import ALL_ZERO, Account, Axes, Likelihoods, Seen, Titles, comparable, grid_points

type Scale = Literal["none", "standard"]
NEXT_TO_NOTHING = -500.0  # a log density
MOST_REFITS = 2000
NO_NUMBERS = Text("Categories (naive Bayes)")


@dataclass(frozen=True, eq=False)
class Prepared(Learner):
    """The transforms are fitted with the method, so no fold learns them from its own rows."""

    method: Learner | None  # None if every feature is a category
    log: tuple[str, ...] = ()  # as Sample.name gives them; any that it lacks are passed over
    scale: Scale = "none"
    alpha: float = 1
    projection: Projection | None = None

    @property
    def core(self) -> Learner:
        return self.method or self

    @property
    def _learns_scale(self) -> bool:
        """Whether the scale that is fitted makes any difference."""
        return self.scale != "none" and self.method is not None and self.method.minds_units

    @property
    def _refits_transforms(self) -> bool:
        """Whether leave-one-out has no short cut for them."""
        method = self.method
        has_short_cut = method and method.takes_stretches and not method.most_refits
        return bool(self.projection or (self._learns_scale and not has_short_cut))

    @property
    def most_refits(self) -> int | None:
        own = self.method.most_refits if self.method else None
        if self._refits_transforms:
            return min(own or MOST_REFITS, MOST_REFITS)
        return own

    @property
    def variant(self) -> Text:
        return self.method.variant if self.method else NO_NUMBERS

    def variants(self, dimensions: int) -> Sequence[Learner]:
        if self.method is None:
            return [self]
        return [replace(self, method=one) for one in self.method.variants(dimensions)]

    def on_part(self, classes: list[int] | slice, features: list[int] | slice) -> Self:
        projection = self.projection
        if projection and not isinstance(classes, slice):
            priors = None if projection.priors is None else projection.priors[classes]
            most = len(classes) - 1 if projection.kind in ("fisher", "whitened") else None
            rank = projection.rank and min(projection.rank, most or projection.rank)
            projection = replace(projection, priors=priors, rank=rank)
        method = self.method and self.method.on_part(classes, features)
        return replace(self, method=method, projection=projection)

    def settled(self, sample: Sample) -> Learner:
        return replace(self, method=self.method and self.method.settled(self.numbers(sample)[1]))

    def changed(self, **options: Any) -> Learner:
        own: dict[str, Any] = {
            name: options.pop(name) for name in self.options() if name in options
        }
        method = self.method.changed(**options) if self.method and options else self.method
        return replace(self, method=method, **own)

    def formulas(self) -> list[str]:
        scaling = [r"z_j = (x_j - \bar x_j) / s_j"] if self.scale != "none" else []
        scaling += [r"y = A (x - c)"] if self.projection else []
        return [*scaling, *self.method.formulas()] if self.method else []

    def numbers(self, sample: Sample) -> tuple[list[Map], Sample]:
        """The fitted transforms, and the sample as the method sees it."""
        sample = sample.on_columns(sample.numeric) if sample.levels else sample
        transforms: list[Transform] = []
        if logged := [j for j in sample.numeric if sample.name(j) in self.log]:
            transforms.append(Logarithm(logged, [*map(sample.name, logged)]))
        if self.scale == "standard" and sample.numeric:
            transforms.append(Standard())
        if self.projection and sample.numeric:
            transforms.append(self.projection)
        maps: list[Map] = []
        for transform in transforms:
            maps.append(transform.fit(sample))
            names = maps[-1].renamed([*map(sample.name, sample.numeric)])
            sample = replace(sample, rows=maps[-1].apply(sample.rows), features=names)
        return maps, sample

    def fit(self, sample: Sample) -> Likelihoods:
        maps, numbers = self.numbers(sample)
        whole = self._around(sample, maps, self.method.fit(numbers) if self.method else None)
        match whole:  # Gaussians of standard scores are Gaussians of the features too
            case Combined(inner=Gaussians(means, matrices), maps=[Scaling() as scale], factors=[]):
                units = np.outer(scale.deviations, scale.deviations)
                return Gaussians(scale.undo(means), matrices * units)
        return whole

    def _around(self, sample: Sample, maps: list[Map], inner: Likelihoods | None) -> Combined:
        factors = [Factor.of(sample, column, self.alpha) for column in sample.levels]
        return Combined(sample.numeric, maps, inner, factors)

    def _for_leaving_out(self, sample: Sample) -> tuple[list[Map], Sample]:
        maps, numbers = self.numbers(sample)
        if self._learns_scale and isinstance(scaling := maps[-1], Scaling):
            numbers = replace(numbers, stretches=stretches(numbers.rows, scaling))
        return maps, numbers

    def leave_one_out(self, sample: Sample) -> Floats:
        method = self.method
        if self._refits_transforms:
            return super().leave_one_out(sample)
        maps, numbers = self._for_leaving_out(sample)
        logs = method.leave_one_out(numbers) if method else np.zeros(1)
        return self._around(sample, maps, None).left_out(logs, sample, np.arange(len(sample.rows)))

    def stops(self, sample: Sample) -> dict[str, Floats]:
        stops = self.method.stops(self.numbers(sample)[1]) if self.method else {}
        return stops | ({"alpha": categories.ALPHAS} if sample.levels else {})

    def sweep(self, sample: Sample, option: str, values: Sequence[Any]) -> Sweep:
        if option == "alpha" or self.method is None:
            return self._alphas(sample, values)
        maps, numbers = self._for_leaving_out(sample)
        inner = self.method.sweep(numbers, option, values)
        whole, left_out = self._around(sample, maps, None), inner.left_out
        sweep = Sweep(
            [replace(whole, inner=one) for one in inner.fits],
            lambda points: whole.with_factors(inner.at(whole.mapped(points)), points),
            lambda axes: whole.grids(inner.on_grid, axes),
            left_out and (lambda chosen: whole.left_out(left_out(chosen), sample, chosen)),
        )
        if not (self.projection and left_out):
            return sweep

        def by_folds(chosen: Integers) -> Floats:
            folds, logs = (
                usual_folds(sample),
                np.empty((len(values), len(sample.groups), len(chosen))),
            )
            for fold in each(np.unique(folds[chosen]).tolist()):
                rest, tested = sample.without(folds == fold).compact(), folds[chosen] == fold
                fitting = [
                    min(value, len(rest.rows)) if option == "k" else value for value in values
                ]
                logs[..., tested] = self.sweep(rest, option, fitting).at(
                    sample.rows[chosen[tested]]
                )
            return logs

        return sweep._replace(left_out=by_folds, by_folds=True)

    def _alphas(self, sample: Sample, values: Sequence[float]) -> Sweep:
        """The method's part is worked out once for all values."""
        maps, numbers = self.numbers(sample)
        inner = self.method.fit(numbers) if self.method else None
        fits = [replace(self, alpha=alpha)._around(sample, maps, inner) for alpha in values]

        def at(points: Floats) -> Floats:
            logs = fits[0].of_numbers(points)
            return np.array([one.with_factors(logs, points) for one in fits])

        def on_grid(axes: Axes) -> Floats:
            logs = inner.on_grid(fits[0].mapped_axes(axes)) if inner else np.zeros(1)
            return np.array([one.grids(lambda _axes: logs, axes) for one in fits])

        def left_out(chosen: Integers) -> Floats:
            logs = np.zeros(1)
            if self.method:
                logs = self.method.leave_one_out(self._for_leaving_out(sample)[1])[:, chosen]
            return np.array([one.left_out(logs, sample, chosen) for one in fits])

        return Sweep(fits, at, on_grid, None if self.most_refits else left_out)


@dataclass(frozen=True, eq=False)
class Combined(Likelihoods):
    """The method's density of the transformed numbers, times a factor for each category."""

    cuts_own_blocks = True

    numeric: list[int]  # the columns that hold numbers
    maps: list[Map]
    inner: Likelihoods | None
    factors: list[Factor]

    @property
    def dimensions(self) -> int:
        return len(self.numeric) + len(self.factors)

    @property
    def has_density(self) -> bool:
        return self.inner is None or self.inner.has_density

    @property
    def is_smooth(self) -> bool:
        return self.inner is None or self.inner.is_smooth

    @property
    def projection(self) -> Projected | None:
        """With one, a grid has an axis for each coordinate, and then one for each category."""
        return next((one for one in self.maps if isinstance(one, Projected)), None)

    def mapped(self, points: Floats) -> Floats:
        points = points[:, self.numeric]
        for one in self.maps:
            points = one.apply(points)
        return points

    def mapped_axes(self, axes: Axes) -> Axes:
        """Any other transform treats each feature by itself, so a grid stays a grid."""
        if self.projection:
            return axes[: self.projection.rank]
        longest = max(map(len, axes))
        table = self.mapped(np.column_stack([np.resize(axis, longest) for axis in axes]))
        return [column[: len(axes[j])] for j, column in zip(self.numeric, table.T, strict=True)]

    def of_numbers(self, points: Floats) -> Floats:
        return self.inner.log_densities(self.mapped(points)).T if self.inner else np.zeros(1)

    def with_factors(self, logs: Floats, points: Floats) -> Floats:
        if not self.factors:
            return logs
        return comparable(logs + sum(factor.logs(points) for factor in self.factors))

    def left_out(self, logs: Floats, sample: Sample, chosen: Integers) -> Floats:
        if not self.factors:
            return logs
        points, codes = sample.rows[chosen], sample.codes()[chosen]
        return comparable(logs + sum(factor.left_out(points, codes) for factor in self.factors))

    def log_densities(self, points: Floats) -> Floats:
        return self.with_factors(self.of_numbers(points), points).T

    def on_grid(self, axes: Axes) -> Floats:
        return self.grids(self.inner.on_grid if self.inner else lambda _axes: np.zeros(1), axes)

    def grids(self, of_numbers: Callable[[Axes], Floats], axes: Axes) -> Floats:
        """Densities in the features' own units. Every category is held at one level."""
        logs, points = of_numbers(self.mapped_axes(axes)), grid_points(axes)
        if self.factors and self.numeric:  # as at a point: with no density, the categories decide
            logs = np.where(np.isneginf(logs.max(axis=-2, keepdims=True)), NEXT_TO_NOTHING, logs)
        held = points[:1]
        if self.projection:
            held = np.zeros((1, self.dimensions))
            held[0, [factor.column for factor in self.factors]] = points[0, self.projection.rank :]
        else:
            numbers = points[:, self.numeric]
            for one in self.maps:
                logs, numbers = logs + one.log_slope(numbers), one.apply(numbers)
        return as_floats(logs + sum(factor.logs(held) for factor in self.factors))

    def account(self, point: Floats, titles: Titles, seen: Seen = None) -> Account:
        own = Account([])
        if self.inner:
            names = [titles.features[j] for j in self.numeric]
            own = self.inner.account(
                self.mapped(point[None])[0], titles._replace(features=names), seen
            )
        remark = [Text("This is after the transforms.")] if self.maps and own.sentences else []
        sentences = [
            *own.sentences,
            *remark,
            *(factor.account(point, titles) for factor in self.factors),
        ]
        logs = self.of_numbers(point[None]) + sum(f.logs(point[None]) for f in self.factors)
        if np.isneginf(logs).all():
            sentences.insert(0, ALL_ZERO)
        return Account(sentences, [*map(self._undone, own.strokes)])

    def parameters(self) -> dict[str, Any]:
        found = self.inner.parameters() if self.inner else {}
        tables = [
            {"column": f.column, "levels": f.levels, "counts": f.counts[:, :-1].tolist()}
            | {"probabilities": f.probabilities[:, :-1].tolist(), "alpha": f.alpha}
            for f in self.factors
        ]
        return found | ({"categories": tables} if tables else {})

    def outlines(self, seen: Seen = None) -> list[tuple[int, Floats]]:
        found = self.inner.outlines(seen) if self.inner else []
        return [(index, self._undone(line)) for index, line in found]

    def _undone(self, line: Floats) -> Floats:
        for one in reversed(self.maps):
            line = one.undo(line)
        return line


def core_of(likelihoods: Likelihoods) -> Likelihoods | None:
    """The method's own fit, to the numbers as they are after the transforms."""
    return likelihoods.inner if isinstance(likelihoods, Combined) else likelihoods
