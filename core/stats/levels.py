"""A caller's columns of categories. In a table of numbers, each level stands as its index."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, as_floats
from ..base.language import Refusal

MOST_LEVELS = 200
# By column, the levels in sorted order. One past the last stands for a level never trained on.
type Levels = Mapping[int, tuple[str, ...]]


def as_cells(X: Any) -> NDArray[np.object_]:
    return np.array(X, dtype=object)


def level_name(cell: object) -> str:
    """1 and 1.0 are one level."""
    if cell is None or str(cell).strip() in ("", "nan", "<NA>"):
        raise Refusal("A category has a gap. Remove that row, or read the file with load().")
    is_number = isinstance(cell, Real) and not isinstance(cell, bool)
    return f"{cell:.15g}" if is_number else str(cell)


def holds_words(cells: NDArray[np.object_]) -> bool:
    """Whether there is text, and no number. One word among numbers is a slip."""
    for cell in cells:
        with suppress(TypeError, ValueError):
            if np.isfinite(float(cell)):
                return False
    return any(isinstance(cell, str) for cell in cells)


def levels_of(cells: NDArray[np.object_], column: str) -> tuple[str, ...]:
    levels = tuple(sorted(set(map(level_name, cells))))
    require_few_levels(len(levels), len(cells), column)
    return levels


def require_few_levels(levels: int, rows: int, column: str) -> None:
    if levels > MOST_LEVELS or levels == rows:
        raise Refusal(
            "{column} is no measurement, and has too many different values to be a category: "
            "{levels:,} in {rows:,} rows. Choose another feature.",
            column=column,
            levels=levels,
            rows=rows,
        )


def encoded(cells: NDArray[np.object_], levels: Levels) -> Floats:
    """Shape (n, d), as `cells`."""
    columns: list[Sequence[Any]] = list(cells.T)
    for column, names in levels.items():
        index = {name: place for place, name in enumerate(names)}
        columns[column] = [index.get(level_name(cell), len(names)) for cell in columns[column]]
    return np.column_stack([as_floats(column) for column in columns])
