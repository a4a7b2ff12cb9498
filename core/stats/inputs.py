"""The one door for a caller's data: arrays, lists, masked arrays, and any kind of data frame."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import narwhals

from ..base.arrays import Floats, Integers, as_floats
from ..base.language import Refusal
from .levels import Levels, as_cells, encoded

type Names = tuple[Any, ...]  # of columns; most often strings


class Rows(NamedTuple):
    values: NDArray[Any]  # (n, d), or (n,) as the caller gave them
    names: Names | None


def read_rows(
    X: Any, wanted: Names | None = None, convert: Callable[[Any], NDArray[Any]] = as_floats
) -> Rows:
    """If the columns have names and `wanted` is given, only those columns, in that order."""
    if type(X) is np.ndarray and not X.dtype.names:
        return Rows(convert(X), None)
    if isinstance(X, list | tuple) and not hasattr(X, "_fields"):
        if X and isinstance(X[0], np.ma.MaskedArray):
            return Rows(convert(np.ma.array(X)), None)
        if not (X and _entries(X[0], wanted)):
            return Rows(convert(X), None)
        rows = [read_rows(row, wanted or tuple(_entries(X[0], None) or ()), convert) for row in X]
        return Rows(convert([row.values for row in rows]), rows[0].names)
    if entries := _entries(X, wanted):
        names = _chosen(tuple(entries), wanted)
        return Rows(convert([convert(entries[name]) for name in names]).T, names)

    try:
        frame = narwhals.from_native(X, eager_only=True, pass_through=True)
    except narwhals.exceptions.DuplicateError as error:
        raise _repeated(list(X.columns)) from error
    if not isinstance(frame, narwhals.DataFrame):
        return Rows(convert(X), None)
    own = tuple(frame.columns)
    names = _chosen(own, wanted)
    return Rows(
        convert((frame if names == own else frame[:, [*map(own.index, names)]]).to_numpy()), names
    )


def _entries(X: Any, wanted: Names | None) -> Mapping[Hashable, Any] | None:
    """Values by name: a dict, a record array, or one row of a frame as a Series or named tuple."""
    if isinstance(X, Mapping):
        return X
    if names := getattr(getattr(X, "dtype", None), "names", None):
        return {name: X[name] for name in names}
    if hasattr(X, "column_names"):  # Arrow, which may have stored pandas' index as a column
        index = (X.schema.pandas_metadata or {}).get("index_columns", ())
        if len(set(X.column_names)) < len(X.column_names):
            raise _repeated(X.column_names)
        return {name: X[name] for name in X.column_names if name not in index}
    # pandas renames a field that is no identifier to _1, _2 and so on.
    if hasattr(X, "_asdict") and wanted and any(f in wanted or f[0] == "_" for f in X._fields):
        entries: Mapping[Hashable, Any] = X._asdict()
        return entries
    is_series = hasattr(X, "iloc") and X.ndim == 1
    # For a single feature, a Series is most often its column.
    if (
        is_series
        and wanted
        and (len(wanted) > 1 or (isinstance(wanted[0], str) and wanted[0] in X))
    ):
        if X.index.has_duplicates:
            raise _repeated(list(X.index))
        return dict(X.items())
    return None


def _chosen(names: Names, wanted: Names | None) -> Names:
    """Columns that pandas only numbered have no names to match, unless both sides are numbered."""
    if wanted is None or not (missing := [name for name in wanted if name not in names]):
        return wanted or names
    if len(missing) == len(wanted) and any(s == tuple(range(len(s))) for s in (names, wanted)):
        return names
    raise Refusal("X has no column {names}. Give it the model's features.", names=missing)


def _repeated(names: Sequence[object]) -> Refusal:
    return Refusal(
        "X has the column {name} more than once. Give each column a name of its own.",
        name=str(next(name for name in names if names.count(name) > 1)),
    )


def read_points(X: Any, features: Names | None, dimensions: int, levels: Levels) -> Floats:
    """Rows to be scored, shape (n, dimensions). Named columns are matched to the features."""
    points = read_rows(X, features, as_cells if levels else as_floats).values
    if points.ndim < 2:
        points = points.reshape(-1, 1) if dimensions == 1 else points.reshape(1, -1)
    if points.ndim != 2 or points.shape[1] != dimensions:
        raise wrong_size(dimensions, points.shape[-1])
    return encoded(points, levels) if levels else points


def wrong_size(needed: int, given: int) -> Refusal:
    return Refusal(
        "A point needs {needed} values, one for each feature, but has {given}.",
        needed=needed,
        given=given,
    )


def _read_labels(y: Any) -> NDArray[Any]:
    """A label that is masked becomes None, where NumPy would use it."""
    if isinstance(y, np.ma.MaskedArray) and np.ma.is_masked(y):
        return np.array(y.tolist(), dtype=object)
    return np.asarray(y)


def _is_spelled_nan(label: object) -> bool:
    """Among words, NumPy spells NaN out."""
    return isinstance(label, str) and label == "nan"


def _not_labels() -> Refusal:
    return Refusal("y must be a single column of labels, each a word or a number.")


def group_rows(y: Any, rows: int) -> tuple[NDArray[Any], list[Integers]]:
    """The sorted classes in `y`, and the row indices of each.

    One comparison pass a class is several times faster than sorting a column of strings.
    """
    if (labels := _read_labels(y)).dtype.kind == "c":
        raise _not_labels()
    if labels.size != rows:
        raise Refusal(
            "X has {rows} rows but y has {labels} labels. Give one label for each row.",
            rows=rows,
            labels=labels.size,
        )
    if labels.ndim > 1 and rows not in labels.shape:
        raise _not_labels()
    labels = labels.ravel()
    groups: dict[int, Integers] = {}  # by their first rows
    is_grouped, first, waiting = np.zeros(rows, dtype=bool), 0, rows
    while waiting:
        try:
            same = labels == (label := labels[first])
            missing = not same[first] or label is None or _is_spelled_nan(label)
        except TypeError:  # pandas' NA refuses to be compared
            missing = True
        except ValueError as error:
            raise _not_labels() from error
        if missing:
            raise Refusal("y has a missing label. Remove that row, or give it a class.")
        groups[first] = group = same.nonzero()[0]
        if len(group) == 1:
            raise Refusal(
                "Class {name} has only one row. Add rows to it, or leave it out.",
                name=str(label),
            )
        if waiting := max(waiting - len(group), 0):
            is_grouped |= same
            first = int(is_grouped.argmin())
    try:
        firsts = sorted(groups, key=labels.item)
    except TypeError as error:
        raise Refusal("y mixes text and numbers. Write every label in one way.") from error
    return labels.take(firsts), [*map(groups.__getitem__, firsts)]
