"""Array types, and the checks that turn a caller's arrays or data frames into them."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..language import Refusal

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]


def frozen(values: ArrayLike, dtype: type | None = float) -> NDArray[Any]:
    """A copy that cannot be written to."""
    array: NDArray[Any] = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


def column_names(X: ArrayLike) -> tuple[str, ...] | None:
    """The column names of a data frame; None for a bare array."""
    columns = list(getattr(X, "columns", ()))
    return tuple(columns) if columns and all(isinstance(c, str) for c in columns) else None


def as_floats(X: ArrayLike) -> Floats:
    try:
        return np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise Refusal(
            "X must be a table of numbers. Remove its text and gaps, or read the file with load()."
        ) from error


def require_finite(rows: Floats) -> None:
    if (bad := np.argwhere(~np.isfinite(rows))).size:
        raise Refusal(
            "Row {row}, column {column} of X is not a finite number. Remove or correct that row.",
            row=int(bad[0, 0]) + 1,
            column=int(bad[0, 1]) + 1,
        )


def as_points(X: ArrayLike, features: Sequence[str] | None, dimensions: int) -> Floats:
    """Rows to be scored, shape (n, dimensions). A data frame's columns are matched by name."""
    points = as_floats(X)
    if features and (names := column_names(X)):
        if missing := [feature for feature in features if feature not in names]:
            raise Refusal("X has no column {names}. Give it the model's features.", names=missing)
        points = points[:, [names.index(feature) for feature in features]]
    if points.ndim < 2:
        points = points.reshape(-1, 1) if dimensions == 1 else points.reshape(1, -1)
    if points.ndim != 2 or points.shape[1] != dimensions:
        raise Refusal(
            "A point needs {needed} values, one for each feature, but has {given}.",
            needed=dimensions,
            given=points.shape[-1],
        )
    return points


def group_rows(y: ArrayLike, rows: int) -> tuple[NDArray[Any], list[Integers]]:
    """The sorted classes in `y`, and the row indices of each.

    One comparison pass a class is several times faster than sorting a column of strings.
    """
    labels = np.asarray(y)
    if labels.shape not in {(rows,), (rows, 1)}:
        raise Refusal(
            "X has {rows} rows but y has {labels} labels. Give one label for each row.",
            rows=rows,
            labels=labels.size,
        )
    labels = labels.ravel()
    groups: list[Integers] = []
    waiting = np.ones(rows, dtype=bool)
    while rows and waiting[first := waiting.argmax()]:
        try:
            same = labels == labels[first]
            missing = not same[first] or labels[first] is None
        except TypeError:  # pandas' NA refuses to be compared
            missing = True
        if missing:
            raise Refusal("y has a missing label. Remove that row, or give it a class.")
        groups.append(same.nonzero()[0])
        if len(groups[-1]) == 1:
            raise Refusal(
                "Class {name} has only one row. Add rows to it, or leave it out.",
                name=str(labels[first]),
            )
        waiting &= ~same
    classes = labels[[group[0] for group in groups]]
    try:
        order = classes.argsort()
    except TypeError as error:
        raise Refusal("y mixes text and numbers. Write every label in one way.") from error
    return classes[order], [groups[index] for index in order]
