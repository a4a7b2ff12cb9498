"""What a transform must provide."""

from collections.abc import Sequence
from typing import Protocol

from ..base.arrays import Floats
from ..stats.sample import Sample


class Map(Protocol):
    """A transform that has been fitted. Points have shape (n, d)."""

    def apply(self, points: Floats) -> Floats: ...

    def renamed(self, features: Sequence[str]) -> tuple[str, ...]: ...

    def undo(self, points: Floats) -> Floats: ...

    def log_slope(self, points: Floats) -> Floats:
        """What turns a log density of the new features into one of the old; shape (n,)."""
        ...


class Transform(Protocol):
    def fit(self, sample: Sample) -> Map: ...
