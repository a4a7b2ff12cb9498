"""Which columns are measurements, and which of them are the features to start with."""

from collections.abc import Collection, Sequence

import numpy as np

from ...base.language import Refusal
from ..cells import BLANK
from ..units import split_header
from ..vocabulary import HEIGHT, IDENTIFIER, WEIGHT, fold
from .column import Column
from .roles import holds_labels, is_bookkeeping, is_named_class
from .table import Table

TOY_ROWS = 20


def numeric_columns(table: Table, label: str) -> list[str]:
    """The columns that could be features."""
    return [
        name
        for name, column in table.columns.items()
        if name not in (label, table.part_column) and column.is_numeric
    ]


def category_columns(table: Table, label: str, ignored: Collection[str] = ()) -> list[str]:
    """The columns of a few repeated words, which could be features as categories."""
    return [
        name
        for name, column in table.columns.items()
        if name not in (label, table.part_column, *ignored)
        if not (column.is_numeric or column.is_identifier or is_bookkeeping(column))
        if holds_labels(column)
    ]


def measurements(table: Table, label: str, ignored: Collection[str] = ()) -> list[str]:
    """Varied numbers, without those that only say when or how a row was recorded."""
    names = [name for name in varied_columns(table, label) if name not in ignored]
    return [name for name in names if not is_bookkeeping(table.columns[name])] or names


def varied_columns(table: Table, label: str) -> list[str]:
    """Numeric columns without the counters, yes/no answers and tables beside the data.

    Where fewer than two would remain, the last two kinds are kept.
    """
    labelled = table.columns[label].sample.codes != BLANK
    names = [n for n in numeric_columns(table, label) if not table.columns[n].is_identifier]

    def is_measured(column: Column) -> bool:
        values = column.sample_values[labelled]
        values = values[np.isfinite(values)]
        varied = len(np.unique(values)) > 2 or column.term is not None
        coded = is_named_class(column) or column.value_labels
        return 2 * len(values) > int(labelled.sum()) and varied and not coded

    measured = [name for name in names if is_measured(table.columns[name])]
    if len(measured) >= 2:
        return measured
    if len(table) < TOY_ROWS:  # there, 1, 2, 3 under a heading such as x is a feature
        named = (n for n in numeric_columns(table, label) if table.columns[n].named)
        measured = [n for n in named if n in measured or not IDENTIFIER.search(fold(n))] or measured
    return [*measured, *(n for n in names if n not in measured)]


def default_features(table: Table, label: str, names: Sequence[str]) -> tuple[str, ...]:
    """Of these measurements: height and weight if they are there, otherwise the first two."""
    if not names:
        raise Refusal(
            "{files} has no column of numbers besides {column}. Add a measurement, or choose "
            "another class column.",
            files=table.files,
            column=label,
        )
    # The shortest heading is the thing itself: `身高` rather than `父亲身高`.
    plainest = sorted(names, key=lambda name: len(split_header(name)[0]))
    terms = [table.columns[name].term for name in plainest]
    preferred = [plainest[terms.index(term)] for term in (HEIGHT, WEIGHT) if term in terms]
    return tuple(preferred if len(preferred) == 2 else names[:2])
