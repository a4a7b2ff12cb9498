"""Array types, and the checks that an array holds numbers."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .language import Refusal

type Floats = NDArray[np.float64]
type Integers = NDArray[np.intp]
type Flags = NDArray[np.bool_]

BLOCK_VALUES = 48_000  # a block of this many numbers stays in the CPU's cache
FEWEST_BLOCK_ROWS = 2000


def frozen(values: ArrayLike, dtype: type | None = float) -> NDArray[Any]:
    """A copy that cannot be written to."""
    array: NDArray[Any] = np.array(values, dtype=dtype)
    array.setflags(write=False)
    return array


def as_floats(X: ArrayLike) -> Floats:
    """A masked value becomes NaN."""
    try:
        if isinstance(X, np.ma.MaskedArray):
            X = np.where(np.ma.getmaskarray(X), np.nan, X.data)
        return np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise Refusal(
            "X must be a table of numbers. Remove its text and gaps, or read the file with load()."
        ) from error


def count_in_rows(flags: Flags) -> Integers:
    """Several times quicker than `np.count_nonzero` along the last axis."""
    counts: Integers = np.bitwise_count(np.packbits(flags, axis=-1)).sum(axis=-1, dtype=np.intp)
    return counts


def in_any(arrays: Iterable[NDArray[Any]]) -> Flags:
    """Where any of them is not zero. Unlike `np.any`, it does not copy them all first."""
    return reduce(np.logical_or, (array.astype(bool, copy=False) for array in arrays))


def require_finite(rows: Floats) -> None:
    if not np.isfinite(rows).all():
        bad = np.argwhere(~np.isfinite(rows))
        raise Refusal(
            "Row {row}, column {column} of X is not a finite number. Remove or correct that row.",
            row=int(bad[0, 0]) + 1,
            column=int(bad[0, 1]) + 1,
        )
