"""The natural logarithm of some features, which draws a long right tail in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..base.arrays import Floats
from ..base.language import Refusal
from ..stats.sample import Sample


@dataclass(frozen=True)
class Logarithm:
    columns: list[int]
    names: list[str]  # of those columns

    def fit(self, sample: Sample) -> Self:
        """It learns nothing from the rows."""
        return self

    def apply(self, points: Floats) -> Floats:
        values = points[:, self.columns]
        if (bad := np.argwhere(values <= 0)).size:
            raise Refusal(
                "{feature} has the value {value:g}, which has no logarithm. Use values above 0, "
                "or take no logarithm of it.",
                feature=self.names[bad[0, 1]],
                value=float(values[tuple(bad[0])]),
            )
        return self._with(points, np.log(values))

    def renamed(self, features: Sequence[str]) -> tuple[str, ...]:
        return tuple(f"ln {n}" if j in self.columns else n for j, n in enumerate(features))

    def undo(self, points: Floats) -> Floats:
        return self._with(points, np.exp(points[:, self.columns].clip(max=700)))

    def log_slope(self, points: Floats) -> Floats:
        slopes: Floats = -np.log(points[:, self.columns]).sum(axis=1)
        return slopes

    def _with(self, points: Floats, values: Floats) -> Floats:
        changed = points.copy()
        changed[:, self.columns] = values
        return changed
