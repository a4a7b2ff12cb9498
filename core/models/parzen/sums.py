"""The sum of the windows of one class's rows, for several widths at once.

Each function gives logarithms, of shape (widths, points). A window's height is 1 at its centre.
"""

from collections.abc import Callable
from functools import reduce
from typing import Literal

import numpy as np
lazy from scipy.spatial import KDTree

from ...base.arrays import Floats, Integers, as_floats, count_in_rows
from ...base.cores import in_blocks
from ...base.progress import each
from ..likelihoods import Axes, grid_points, log_of
from .series import Series

type Window = Literal["gaussian", "box"]

BLOCK_PAIRS = 60_000  # of a point and a row; so many stay in the CPU's cache
GRID_BLOCK_ROWS = 1000
FACE = 0.5 * (1 + 1e-9)  # a row on a cube's face counts, however its distance was rounded
# Distances from matrix products lose digits when the rows lie more widths than this apart.
PRODUCTS_WITHIN = 3000
NEGLIGIBLE = -340.0  # a log height whose square is still a normal float, and so quick to multiply


def window_sums(
    window: Window,
    rows: Floats,
    widths: Floats,
    points: Floats,
    own: Integers | None = None,
    stretches: Floats | None = None,
) -> Floats:
    """Each point passes over its `own` row, and measures each feature with its own stretch."""
    measure = _measure(window, rows, float(widths.min()), points, stretches)
    sums, rates = np.empty((len(widths), len(points))), -0.5 / widths**2
    series = Series(rates) if window == "gaussian" and Series.pays(rates, len(rows)) else None

    def work(block: slice) -> None:
        with np.errstate(over="ignore", invalid="ignore"):  # a Classifier refuses such points
            distances = measure(block)
            if own is not None:
                distances[np.arange(len(distances)), own[block]] = np.inf
            if window == "box":
                sums[:, block] = _boxes(distances, widths)
            else:
                sums[:, block] = _bells(distances, rates, series)

    in_blocks(work, len(points), max(BLOCK_PAIRS // len(rows), 1))
    return sums


def _boxes(distances: Floats, widths: Floats) -> Floats:
    counts = [count_in_rows(distances <= FACE * h) for h in widths]
    return log_of(np.array(counts, dtype=float))


def _bells(squares: Floats, rates: Floats, series: Series | None) -> Floats:
    """Heights are taken beside the nearest row's, so that no sum underflows."""
    nearest = squares.min(axis=1, keepdims=True)
    squares -= nearest
    sums = series.sums(squares) if series else _exponential_sums(squares, rates)
    return as_floats(np.log(sums) + rates[:, None] * nearest[:, 0])


def _exponential_sums(squares: Floats, rates: Floats) -> Floats:
    heights = squares if len(rates) == 1 else np.empty_like(squares)
    furthest, ones = squares.max(), np.ones(squares.shape[1])
    sums = np.empty((len(rates), len(squares)))
    for rate, total in zip(rates, sums, strict=True):
        np.multiply(squares, rate, out=heights)
        if rate * furthest < NEGLIGIBLE:  # exp is many times slower where it underflows
            heights.clip(NEGLIGIBLE, 0, out=heights)
        np.matmul(np.exp(heights, out=heights), ones, out=total)
    return sums


def _measure(
    window: Window, rows: Floats, width: float, points: Floats, stretches: Floats | None
) -> Callable[[slice], Floats]:
    """For a block of points, each row's largest difference (box) or squared distance."""
    factors = np.ones((len(points), 1)) if stretches is None else stretches
    if window == "gaussian" and np.ptp(rows, axis=0).max() * factors.max(initial=1) < (
        PRODUCTS_WITHIN * width
    ):
        centre = rows.mean(axis=0)
        x, y, weights = points - centre, (rows - centre).T, factors**2
        squares = (y**2).sum(axis=0) if stretches is None else y**2
        with np.errstate(over="ignore"):
            left = np.column_stack([(weights * x**2).sum(axis=1), -2 * weights * x, weights])
        right = np.vstack([np.ones(len(rows)), y, squares])
        return lambda block: left[block] @ right

    columns, factors = np.ascontiguousarray(rows.T), np.broadcast_to(factors, points.shape)

    def by_differences(block: slice) -> Floats:
        total = np.zeros((len(points[block]), len(rows)))
        for x, y, factor in zip(points[block].T, columns, factors[block].T, strict=True):
            gaps = x[:, None] - y
            if stretches is not None:
                gaps *= factor[:, None]
            if window == "box":
                np.maximum(total, np.abs(gaps, out=gaps), out=total)
            else:
                total += np.square(gaps, out=gaps)
        return total

    return by_differences


def grid_sums(window: Window, rows: Floats, widths: Floats, axes: Axes) -> Floats:
    """A window is a product over the features, so a whole plane is one product of matrices."""
    moving = [j for j, axis in enumerate(axes) if len(axis) > 1]
    if len(moving) != 2:
        return window_sums(window, rows, widths, grid_points(axes))
    sums = np.zeros((len(widths), *(len(axes[j]) for j in moving)))
    for start in each(range(0, len(rows), GRID_BLOCK_ROWS)):
        block = rows[start : start + GRID_BLOCK_ROWS]
        gaps = [np.abs(axis[:, None] - column) for axis, column in zip(axes, block.T, strict=True)]
        held = [gap for j, gap in enumerate(gaps) if j not in moving]
        across, up = (gaps[j] for j in moving)
        if window == "box":
            up = reduce(np.maximum, held, up)
        else:
            across, up = across**2, up**2 + sum(gap**2 for gap in held)
        for total, width in zip(sums, widths, strict=True):
            total += _heights(window, across, width) @ _heights(window, up, width).T
    logs = log_of(sums.reshape(len(widths), -1))
    if window == "gaussian" and (faint := logs < 0.9 * NEGLIGIBLE).any():
        # So many widths away from all rows, the nearest one makes nearly the whole sum.
        nodes = faint.any(axis=0)
        nearest = -0.5 * (KDTree(rows).query(grid_points(axes)[nodes])[0] / widths[:, None]) ** 2
        logs[faint] = nearest[faint[:, nodes]]
    return logs


def _heights(window: Window, gaps: Floats, width: float) -> Floats:
    if window == "box":
        return (gaps <= FACE * width).astype(float)
    heights: Floats = gaps * (-0.5 / width**2)
    np.exp(heights.clip(NEGLIGIBLE, 0, out=heights), out=heights)
    return heights
