"""Decision regions and boundaries as outlines, for figures that the browser does not paint."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy from contourpy import contour_generator

from ..base.arrays import Floats
from ..models.classifier import Classifier, normalised
from ..models.likelihoods import Axes, comparable
from ..stats.losses import regrets

NODES = (241, 161)
FAR = 1e6  # a class's lead over its rival is cut off here, to keep it finite

type Path = list[list[float | None]]  # x and y; None lifts the pen


class Regions:
    """A classifier over a rectangle of two of its features."""

    def __init__(self, model: Classifier, axes: Axes, logs: Floats) -> None:
        self.x, self.y = axes
        logs = comparable(logs)
        logs = np.maximum(logs, logs.max(axis=0) - FAR)
        self.merits = logs + model.log_priors[:, None]
        self.posteriors = normalised(self.merits.copy())
        if model.losses is not None:
            self.merits = -np.log(regrets(model.losses) @ self.posteriors + 1e-300)
        self.second, self.best = np.partition(self.merits, -2, axis=0)[-2:]

    def boundary(self) -> Path:
        """The outlines of all classes but the last, whose outline they already include."""
        return self._lines((self._lead(index) for index in range(len(self.merits) - 1)), [0])

    def contours(self, index: int, posteriors: Sequence[float]) -> Path:
        return self._lines([self.posteriors[index]], posteriors)

    def area(self, index: int) -> Path:
        """Where a class is decided on. Holes wind the other way round."""
        polygons, offsets = self._contoured(self._lead(index)).filled(0, 2 * FAR)
        return _path(
            ring
            for points, starts in zip(polygons, offsets, strict=True)
            for ring in np.split(points, starts[1:-1])
        )

    def _lead(self, index: int) -> Floats:
        own = self.merits[index]
        lead: Floats = np.minimum(own - np.where(own == self.best, self.second, self.best), FAR)
        return lead

    def _lines(self, surfaces: Iterable[Floats], levels: Sequence[float]) -> Path:
        traced = map(self._contoured, surfaces)
        return _path(line for each in traced for level in levels for line in each.lines(level))

    def _contoured(self, heights: Floats) -> Any:
        return contour_generator(self.x, self.y, heights.reshape(len(self.x), len(self.y)).T)


def _path(pieces: Iterable[ArrayLike]) -> Path:
    points = [point for piece in pieces for point in (*np.asarray(piece).tolist(), [None, None])]
    return [[point[j] for point in points] for j in range(2)]
