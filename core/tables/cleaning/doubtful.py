"""Numbers that may not be what they seem: codes for "missing", and wild and unusual values."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import BLOCK_VALUES, Flags, Floats
from ...base.language import Refusal
from ..layout.column import SAMPLE_ROWS, Column
from ..layout.roles import is_sex, label_sizes
from ..layout.table import Table
from ..numbers import is_missing_code, read_number
from ..reasons import Reason
from ..vocabulary import BODY_TERMS, BODY_WORDS, HEIGHT, WEIGHT, Term, fold

MIN_VALUES = 20
UNUSUAL_SIGMAS = 3
# Where the span is more than this many times that of the middle half, the tail is long.
LONG_TAIL = 10
# Where people's medians lie. Heights are in metres, feet, inches, centimetres or millimetres.
HUMAN_MEDIANS: dict[Term, list[tuple[float, float]]] = {
    HEIGHT: [(0.9, 6.5), (35, 220), (900, 2200)],
    WEIGHT: [(12, 350)],
}

_NINES = [
    float(f"{sign}{'9' * n}.{end}")
    for sign in "+-"
    for n in range(2, 10)
    for end in ("0", "9", "99")
]
_CODES = [*filter(is_missing_code, _NINES)]


def body_columns(table: Table, label: Column) -> set[str]:
    """The body measurements on a sheet of people classed by sex. There a wild value is a slip."""
    if not is_sex(label) or sum(size >= MIN_VALUES for size in label_sizes(label).values()) > 2:
        return set()
    columns = [
        column
        for column in table.columns.values()
        if (column.term in BODY_TERMS or BODY_WORDS.search(fold(column.name))) and column.is_numeric
    ]
    is_human = [
        any(low <= np.nanmedian(c.sample_values) <= high for low, high in HUMAN_MEDIANS[c.term])
        for c in columns
        if c.term in HUMAN_MEDIANS
    ]
    is_known = any(is_human) if is_human else any(column.term for column in columns)
    return {column.name for column in columns} if is_known else set()


def missing_cells(column: Column, named: Collection[str]) -> NDArray[np.uint8]:
    """For each cell NAMED, DECLARED or CODE if its number stands for no value, else 0."""
    values = column.numbers.values
    reasons = np.zeros(len(values), dtype=np.uint8)
    for code in column.missing:
        if written := read_number(code):
            reasons[values == written.point] = Reason.DECLARED
    for code in named:
        if not (written := read_number(code)):
            raise Refusal(
                "{code} is no number, so it cannot be a code in {column}. Text is left out anyway.",
                code=code,
                column=column.name,
            )
        reasons[values == written.value(column.chosen_mark or "point")] = Reason.NAMED
    for value in _far_codes(values[reasons == 0] if column.missing or named else values):
        reasons[(values == value) & (reasons == 0)] = Reason.CODE
    return reasons


def _far_codes(values: Floats) -> list[float]:
    """Numbers such as -999 that lie far from all the others, however often they occur."""
    if not values.size:
        return []
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    codes = [code for code in _CODES if low <= code <= high and (values == code).any()]
    sample = values[:: len(values) // SAMPLE_ROWS + 1]
    codes = [code for code in codes if not _is_among(code, sample)]
    if not codes:
        return []
    others = values[np.isfinite(values) & ~np.isin(values, codes)]
    if len(others) < 2 or (others % 100 == 99).mean() > 0.5:  # as prices do
        return []
    others = others[~wild(others)]  # a slip beyond the code must not make it look near
    low, first, third, high = np.percentile(others, [0, 25, 75, 100])
    span = high - low
    gap = LONG_TAIL * span if span > LONG_TAIL * (third - first) else span / 2
    return [c for c in codes if span and (c > high + gap or c < low - gap or c < 0 <= low)]


def _is_among(code: float, others: Floats) -> bool:
    """A quick look that spares most columns a sort: many other numbers lie on both sides."""
    others = others[~np.isin(others, _CODES)]
    return bool(min((others < code).sum(), (others > code).sum()) > len(others) / 10)


def wild(values: Floats) -> Flags:
    """Grow the middle 90% outward through every gap of at most twice its span; flag the rest."""
    low = max(len(values) // 20, 1)
    if len(values) < MIN_VALUES or _is_plainly_tame(values, low):
        return np.zeros(len(values), dtype=bool)
    ordered = np.sort(values)
    high = len(ordered) - 1 - low
    with np.errstate(over="ignore"):
        while span := ordered[high] - ordered[low]:
            below = np.flatnonzero(np.diff(ordered[: low + 1]) > 2 * span)
            above = np.flatnonzero(np.diff(ordered[high:]) > 2 * span)
            grown = (
                below[-1] + 1 if len(below) else 0,
                high + above[0] if len(above) else len(ordered) - 1,
            )
            if grown == (low, high):
                outside: Flags = (values < ordered[low]) | (values > ordered[high])
                return outside
            low, high = map(int, grown)
    return np.zeros(len(values), dtype=bool)


def _is_plainly_tame(values: Floats, tail: int) -> bool:
    """A quick look that spares a long column its sort: even a part of the middle reaches all."""
    if len(values) < 10 * SAMPLE_ROWS:
        return False
    some = np.sort(values[:: len(values) // SAMPLE_ROWS])
    low, high = some[[len(some) // 14, -len(some) // 14]].tolist()
    gap = max(low - float(values.min()), float(values.max()) - high)
    beyond = min(np.count_nonzero(values <= low), np.count_nonzero(values >= high))
    return bool(beyond > tail and gap <= 2 * (high - low))


def unusual(values: Floats, ddof: int = 0) -> Flags:
    if len(values) <= ddof:
        return np.zeros(len(values), dtype=bool)
    with np.errstate(over="ignore", invalid="ignore"):
        mean, blocks = values.mean(), np.array_split(values, len(values) // BLOCK_VALUES + 1)
        scatter = sum(np.square(block - mean).sum() for block in blocks)
        limit = UNUSUAL_SIGMAS**2 * scatter / (len(values) - ddof)
        return np.concatenate([np.square(block - mean) > limit for block in blocks])
