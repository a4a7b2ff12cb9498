"""Which column holds the class."""

import re
from collections.abc import Collection

import numpy as np

from ...base.language import Refusal
from ..spelling import spellings
from ..units import split_header
from ..vocabulary import CLASS, HEIGHT, OUTCOME, WEIGHT, fold
from .column import Column
from .roles import (
    MAX_CODE,
    class_sizes,
    holds_labels,
    holds_sexes,
    is_bookkeeping,
    is_declared,
    is_named_class,
    is_sex,
    label_sizes,
    test_label,
)
from .table import Table

# `Age group` and `胸痛类型` are kinds of something else, unlike `group` or `类型` alone.
_QUALIFIED = re.compile(r"[a-z]{3}[ _.-](?:group|category)|[\u4e00-\u9fff]{2}(?<!的)(?:类型|分类)")
FEWEST_IN_CLASS = 5
# The usual medians, by which height and weight are known in a file that has no header.
_BODY_MEDIANS = {HEIGHT: (140, 200), WEIGHT: (35, 100)}


def class_column(table: Table, ignored: Collection[str] = ()) -> Column | None:
    return next(iter(class_columns(table, ignored)), None)


def class_columns(table: Table, ignored: Collection[str] = ()) -> list[Column]:
    """The columns that could hold the class, the likeliest first."""
    own = [c for name, c in table.columns.items() if name not in (table.part_column, *ignored)]
    candidates = [column for column in label_columns(table) if column in own]
    candidates = [column for column in candidates if not test_label(column)]
    parts = table.columns.get(table.part_column or "")
    # Notes, counters and marks of the test rows may still follow the outcome.
    last = next(
        (c for c in reversed(own) if c in candidates or _is_measurement(c)),
        None,
    )
    has_body = _has_height_and_weight(own)

    def rank(column: Column) -> tuple[object, ...]:
        """The smallest wins, and an earlier test outweighs all later ones."""
        name, classes = fold(column.name), len(class_sizes(column))
        named = column.term == CLASS and is_named_class(column)
        return (
            not (has_body and is_sex(column)),
            not (named and not _QUALIFIED.search(name)),
            not (column.named and OUTCOME.fullmatch(split_header(name)[0])),
            not (column is last and classes <= MAX_CODE),
            not named,
            not is_named_class(column),
            not (is_declared(column) or is_sex(column)),
            column.is_numeric,
            column is not last,
            classes,
        )

    ranked = sorted(candidates, key=rank)
    if not (ranked or parts) and last and _repeats_few_numbers(last):
        ranked = [last]
    # A named column with one class must be reported, not replaced by the home town.
    named = [c for c in own if is_named_class(c) and (c.term == CLASS or has_body or not ranked)]
    if named and not parts and not any(c in named or holds_sexes(c) for c in ranked[:1]):
        ranked = [*(c for c in named[:1] if c not in ranked), *ranked]
    return [*ranked, parts] if parts and parts.name not in ignored else ranked


def label_columns(table: Table) -> list[Column]:
    """The table's own columns that hold labels, in their order."""
    own = [column for name, column in table.columns.items() if name != table.part_column]
    parts = table.columns.get(table.part_column or "")
    # Beside one file a class, a hobby coded 0 or 1 or a home town is no class column.
    return [
        column
        for column in own
        if holds_labels(column)
        if not parts or is_declared(column) or is_sex(column) or _beats(column, own, parts)
    ]


def no_class_column(table: Table) -> Refusal:
    read = [origin.sheet for origin in table.origins]
    if len(read) == 1 and (others := [sheet for sheet in table.sheets if sheet not in read]):
        return Refusal(
            "No column on the sheet {sheet} of {files} looks like a class. Choose the class "
            "column, or another sheet: {sheets}.",
            sheet=read[0],
            files=table.files,
            sheets=others,
        ).asking("label")
    return Refusal(
        "No column of {files} looks like a class. Choose the class column, or open one file for "
        "each class.",
        files=table.files,
    ).asking("label")


def _is_measurement(column: Column) -> bool:
    if not (column.is_numeric and column.is_filled) or column.is_identifier:
        return False
    return not (is_bookkeeping(column) or test_label(column))


def _repeats_few_numbers(column: Column) -> bool:
    """As codes such as 10, 20 and 30 do, or the numbers of sections."""
    sizes = label_sizes(column).values()
    return 2 <= len(sizes) <= MAX_CODE and min(sizes) >= FEWEST_IN_CLASS and not column.term


def _has_height_and_weight(columns: list[Column]) -> bool:
    medians = [np.nanmedian(c.sample_values) for c in columns if not c.named and c.is_numeric]
    return all(
        any(c.term == term for c in columns) or any(low <= median <= high for median in medians)
        for term, (low, high) in _BODY_MEDIANS.items()
    )


def _beats(column: Column, own: list[Column], parts: Column) -> bool:
    """Whether a column at the table's edge tells the measurements apart better than the files."""
    others = [c for c in own if c is not column and c.is_numeric and not c.is_identifier]
    if holds_sexes(parts) or column not in (own[0], own[-1]) or len(others) < 2:
        return False

    def explained(labels: Column) -> float:
        groups, total = spellings(labels.sample)[1], 0.0
        for other in others[:MAX_CODE]:
            known = np.isfinite(other.sample_values)
            centred = other.sample_values[known] - other.sample_values[known].mean()
            sums, sizes = np.bincount(groups[known], centred), np.bincount(groups[known])
            total += (sums**2 / np.maximum(sizes, 1)).sum() / ((centred**2).sum() or 1)
            total -= np.count_nonzero(sizes) / len(centred)  # what so many labels explain by chance
        return total

    return explained(column) > explained(parts)
