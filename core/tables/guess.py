"""Which column holds the class, and which are features."""

import re
from collections import Counter

import numpy as np

from ..language import Refusal
from .cells import BLANK
from .column import Column
from .labels import class_key, read_legend, spellings
from .limits import MAX_CLASSES
from .table import Table
from .vocabulary import (
    CLASS,
    FEMALE,
    HEIGHT,
    IDENTIFIER,
    MALE,
    SEX,
    WEIGHT,
    fold,
    split_unit,
    term_of,
)

MAX_CODE = 10  # whole numbers up to this may be class codes in a column that has no telling name


def class_sizes(column: Column) -> list[int]:
    """The sizes, in the column's sample, of the labels that occur more than once."""
    texts, index = spellings(column.sample)
    sizes: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(index).tolist(), strict=True):
        sizes[text if len(texts) > 4 * MAX_CLASSES else class_key(text)] += count
    return [size for key, size in sizes.items() if key and size > 1]


def _holds_sexes(column: Column) -> bool:
    """Whether both sexes are named, also inside file names such as `boy2011`."""
    words = {re.sub(r"[\d_\W]", "", text) for text in spellings(column.sample)[0][:MAX_CLASSES]}
    return {term_of(word, (MALE, FEMALE)) for word in words} >= {MALE, FEMALE}


def _is_declared(column: Column) -> bool:
    return column.term in (SEX, CLASS) and not column.is_identifier


def _beats_the_files(column: Column, own: list[Column], parts: Column) -> bool:
    """Whether a column at the table's edge tells the measurements apart better than the files."""
    others = [c for c in own if c is not column and c.is_numeric and not c.is_identifier]
    if _holds_sexes(parts) or column not in (own[0], own[-1]) or len(others) < 2:
        return False

    def explained(labels: Column) -> float:
        groups, total = spellings(labels.sample)[1], 0.0
        for other in others[:MAX_CODE]:
            known = np.isfinite(other.sample_values)
            centred = other.sample_values[known] - other.sample_values[known].mean()
            sums, sizes = np.bincount(groups[known], centred), np.bincount(groups[known])
            total += (sums**2 / np.maximum(sizes, 1)).sum() / ((centred**2).sum() or 1)
        return total

    return explained(column) > explained(parts)


def class_column(table: Table) -> Column | None:
    """The likeliest class column: by its name, else by its values, else each row's file."""
    own = [column for name, column in table.columns.items() if name != table.part_column]
    parts = table.columns.get(table.part_column or "")
    ranked = []
    for position, column in enumerate(own):
        declared = _is_declared(column) or (read_legend(column.name) and not column.term)
        if column.is_numeric and not declared:
            codes = column.sample_values[np.isfinite(column.sample_values)]
            coded = np.isin(codes, np.arange(-1, MAX_CODE + 1)).mean() > 0.95
            if column.term or column.is_identifier or not coded:
                continue
        sizes = class_sizes(column)
        if len(sizes) < 2 or 2 * sum(sizes) <= len(column.sample):
            continue
        if len(sizes) > MAX_CLASSES and not declared:
            continue
        sexes = column.term == SEX or _holds_sexes(column)
        last = position == len(own) - 1
        # Beside one file a class, a hobby coded 0 or 1 or a home town is no class column.
        if parts and not (declared or sexes) and not _beats_the_files(column, own, parts):
            continue
        rank = (
            not (sexes and any(other.term in (HEIGHT, WEIGHT) for other in own)),
            not _is_declared(column),
            column.term != CLASS,
            not (declared or sexes),
            column.is_numeric,
            not last,
            len(sizes),
        )
        ranked.append((rank, column))
    best = min(ranked, key=lambda entry: entry[0])[1] if ranked else None
    # A sex column with one class must be reported, not replaced by the home town.
    declared_columns = [column for column in own if _is_declared(column)]
    if declared_columns and not parts and best not in declared_columns:
        return best if best and _holds_sexes(best) else declared_columns[0]
    return best or parts


def no_class_column(table: Table) -> Refusal:
    return Refusal(
        "No column of {files} looks like a class. Choose the class column, or open one file for "
        "each class.",
        files=table.files,
    ).asking("label")


def numeric_columns(table: Table, label: str) -> list[str]:
    """The columns that could be features."""
    return [
        name
        for name, column in table.columns.items()
        if name not in (label, table.part_column) and column.is_numeric
    ]


def measurements(table: Table, label: str) -> list[str]:
    """Numeric columns without the counters, yes/no answers and tables beside the data.

    Where fewer than two would remain, the last two kinds are kept.
    """
    labelled = table.columns[label].sample.codes != BLANK
    names = [n for n in numeric_columns(table, label) if not table.columns[n].is_identifier]

    def is_measured(column: Column) -> bool:
        values = column.sample_values[labelled]
        values = values[np.isfinite(values)]
        varied = len(np.unique(values)) > 2 or column.term is not None
        return 2 * len(values) > labelled.sum() and varied and not _is_declared(column)

    measured = [name for name in names if is_measured(table.columns[name])]
    if len(measured) >= 2:
        return measured
    if len(table) < 20:  # in a toy table, 1, 2, 3 under a heading such as x is a feature
        named = (n for n in numeric_columns(table, label) if table.columns[n].named)
        measured = [n for n in named if n in measured or not IDENTIFIER.search(fold(n))] or measured
    return [*measured, *(n for n in names if n not in measured)]


def default_features(table: Table, label: str) -> tuple[str, ...]:
    """Height and weight where the table has them; otherwise its first two measurements."""
    names = measurements(table, label)
    if not names:
        raise Refusal(
            "{files} has no column of numbers besides {column}. Add a measurement, or choose "
            "another class column.",
            files=table.files,
            column=label,
        )
    # The shortest heading is the thing itself: `身高` rather than `父亲身高`.
    plainest = sorted(names, key=lambda name: len(split_unit(name)[0]))
    terms = [table.columns[name].term for name in plainest]
    preferred = [plainest[terms.index(term)] for term in (HEIGHT, WEIGHT) if term in terms]
    return tuple(preferred if len(preferred) == 2 else names[:2])
