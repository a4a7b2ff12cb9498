"""Parzen windows of a chosen shape and width."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from ...base.arrays import Floats, Integers, as_floats, require_finite
from ...base.display import number
from ...base.language import Refusal, Text
from ...base.progress import each
from ...stats.sample import Sample
from ..learner import Learner, Sweep
from ..likelihoods import (
    ALL_ZERO,
    Account,
    Axes,
    Likelihoods,
    Seen,
    Titles,
    around,
    comparable,
    shadow,
)
from .sums import Window, grid_sums, window_sums

# The width is h itself, or the h₁ of h = h₁/√N, where N counts the class's rows.
type WidthRule = Literal["fixed", "sqrt"]

MOST_ROWS = 50_000  # scoring them all takes time with the square of their number
STOPS = 67  # one for every three pixels of the slider
REACH = 12  # the slider runs from the usual width divided by this, to that width times this
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) / 2
WINDOW_TITLES: dict[Window, Text] = {"gaussian": Text("Gaussian"), "box": Text("Box")}


@dataclass(frozen=True, eq=False)
class Parzen(Learner):
    title = Text("Parzen windows")
    about = Text("Each class's density over {features} is the mean of windows on its rows.")
    takes_stretches = True

    width: float | None = None  # by default Scott's rule
    window: Window = "gaussian"
    width_rule: WidthRule = "fixed"

    @property
    def most_refits(self) -> None:
        return None

    def fit(self, sample: Sample) -> Windows:
        if sample.counts.sum() > MOST_ROWS:
            raise Refusal(
                "Parzen windows take up to {most:,} rows, since every row is compared with every "
                "other. Use fewer rows, or k nearest neighbours.",
                most=MOST_ROWS,
            )
        require_finite(sample.rows)
        _require_rows(sample, 1)
        rows = [sample.rows[group] for group in sample.groups]
        return Windows(self.settled(sample), rows, sample.sizes)

    def settled(self, sample: Sample) -> Parzen:
        return self if self.width else replace(self, width=self.usual_width(sample))

    def usual_width(self, sample: Sample) -> float:
        """Scott's rule, for the mean variance within the classes and their mean size."""
        counts, _means, scatters = sample.moments
        variance = np.trace(scatters.sum(axis=0)) / counts.sum() / sample.rows.shape[1]
        width = (variance or 1) ** 0.5 * counts.mean() ** (-1 / (sample.rows.shape[1] + 4))
        width *= 12**0.5 if self.window == "box" else 1  # a cube of the same variance
        width *= counts.mean() ** 0.5 if self.width_rule == "sqrt" else 1
        return float(f"{width:.2g}")

    def formulas(self) -> list[str]:
        shape = {
            "gaussian": r"\varphi(u) = {(2\pi)}^{-d/2} e^{-u^\top u / 2}",
            "box": r"\varphi(u) = 1 \iff \max_j {\left|u_j\right|} \le \tfrac12",
        }[self.window]
        return [
            r"p(x \mid \omega_i) = \frac1{N_i h^d} {\sum_k \varphi\left(\frac{x - x_k}h\right)}",
            shape + (r", \quad h = h_1 / \sqrt{N_i}" if self.width_rule == "sqrt" else ""),
        ]

    def stops(self, sample: Sample) -> dict[str, Floats]:
        """From well below what suits the narrowest feature, to well above the usual width."""
        spreads = sample.moments.scatters.sum(axis=0).diagonal()
        narrowest = sample.on_columns([int(np.where(spreads, spreads, np.inf).argmin())])
        usual = self.usual_width(sample)
        lower = np.geomspace(
            min(usual, 2 * self.usual_width(narrowest)) / REACH, usual, STOPS // 2 + 1
        )
        widths = [*lower, *np.geomspace(usual, usual * REACH, STOPS // 2 + 1)]
        return {"width": np.unique([float(f"{width:.3g}") for width in widths])}

    def sweep(self, sample: Sample, option: str, values: Sequence[Any]) -> Sweep:
        fitted, widths = self.fit(sample), as_floats(values)
        return Sweep(
            [replace(fitted, learner=replace(self, width=width)) for width in values],
            lambda points: fitted.compared(fitted.densities(widths, points)),
            partial(fitted.grids, widths),
            partial(fitted.left_out, widths, sample),
        )

    def leave_one_out(self, sample: Sample) -> Floats:
        fitted = self.fit(sample)
        return as_floats(fitted.left_out(fitted.width, sample, np.arange(len(sample.rows)))[0])


def _require_rows(sample: Sample, least: int) -> None:
    if (counts := sample.counts).min() < least:
        name = str(sample.classes[counts.argmin()])
        raise Refusal("No row of class {name} is left to train on.", name=name)


@dataclass(frozen=True, eq=False)
class Windows(Likelihoods):
    """Where a function takes `widths`, its result has shape (widths, k, n)."""

    cuts_own_blocks = True

    learner: Parzen
    rows: list[Floats]  # of each class
    sizes: Integers  # see Sample.sizes

    @property
    def dimensions(self) -> int:
        return int(self.rows[0].shape[1])

    @property
    def is_smooth(self) -> bool:
        return self.learner.window != "box"

    @property
    def width(self) -> Floats:
        return np.array([self.learner.width], dtype=float)

    @property
    def class_widths(self) -> list[float]:
        return [self._h(self.width, len(rows)).item() for rows in self.rows]

    def log_densities(self, points: Floats) -> Floats:
        return as_floats(self.compared(self.densities(self.width, points))[0].T)

    def on_grid(self, axes: Axes) -> Floats:
        return as_floats(self.grids(self.width, axes)[0])

    def compared(self, logs: Floats) -> Floats:
        return comparable(logs) if self.learner.window == "box" else logs

    def densities(self, widths: Floats, points: Floats) -> Floats:
        require_finite(points)
        classes = each(range(len(self.rows)))
        return np.stack([self._of_class(index, widths, points) for index in classes], axis=1)

    def grids(self, widths: Floats, axes: Axes) -> Floats:
        logs = []
        for index in each(range(len(self.rows))):
            h = self._h(widths, count := len(self.rows[index]))
            sums = grid_sums(self.learner.window, self.rows[index], h, axes)
            logs.append(sums - self._log_divisor(index, h, count))
        return np.stack(logs, axis=1)

    def left_out(self, widths: Floats, sample: Sample, chosen: Integers) -> Floats:
        _require_rows(sample, 2)
        codes, points = sample.codes()[chosen], sample.rows[chosen]
        logs = np.empty((len(widths), len(self.rows), len(chosen)))
        for index in each(range(len(self.rows))):
            places = np.zeros(len(sample.rows), dtype=np.intp)
            places[sample.groups[index]] = np.arange(len(self.rows[index]))
            is_own = codes == index
            for part, own in each([(~is_own, None), (is_own, places[chosen[is_own]])]):
                stretches = None if sample.stretches is None else sample.stretches[chosen[part]]
                logs[:, index, part] = self._of_class(index, widths, points[part], own, stretches)
        return self.compared(logs)

    def _of_class(
        self,
        index: int,
        widths: Floats,
        points: Floats,
        own: Integers | None = None,
        stretches: Floats | None = None,
    ) -> Floats:
        count = len(self.rows[index]) - (own is not None)
        h = self._h(widths, count)
        sums = window_sums(self.learner.window, self.rows[index], h, points, own, stretches)
        return sums - self._log_divisor(index, h, count)

    def _h(self, widths: Floats, count: int) -> Floats:
        return widths / count**0.5 if self.learner.width_rule == "sqrt" else widths

    def _log_divisor(self, index: int, h: Floats, count: int) -> Floats:
        """ln (N hᵈ), and the normal's own constant. A box counts rows, as neighbours do."""
        if self.learner.window == "box":
            return as_floats(np.log(self.sizes[index]) + self.dimensions * np.log(h[:, None]))
        return as_floats(np.log(count) + self.dimensions * np.log(h[:, None] * (2 * np.pi) ** 0.5))

    def parameters(self) -> dict[str, Any]:
        return vars(self.learner) | {"class_widths": self.class_widths}

    def account(self, point: Floats, titles: Titles, seen: Seen = None) -> Account:
        logs = self.densities(self.width, point[None])[0, :, 0]
        densities = titles.by_class(number(value, 4) for value in np.exp(logs.clip(max=700)))
        text = Text("Densities from the window: {densities}.", densities=densities)
        widths, strokes = dict.fromkeys(self.class_widths), []
        if self.learner.window == "gaussian":
            strokes = [shadow(point, h**2 * np.eye(len(point)), seen) for h in widths]
        elif seen is None:  # from any other side, a cube is no square
            strokes = [around(point, h * SQUARE) for h in widths]
        return Account([ALL_ZERO if np.isneginf(logs).all() else text], strokes)
