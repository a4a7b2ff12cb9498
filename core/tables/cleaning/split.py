"""Test rows that are set aside from the data itself: by a condition, or a random share."""

import operator
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Flags
from ...base.language import Refusal
from ..layout.column import Column
from ..layout.roles import test_label
from ..layout.table import Table
from ..numbers import read_number
from ..spelling import class_key, spellings

COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_SIGNS = str.maketrans({"＝": "=", "＞": ">", "＜": "<", "≥": ">=", "≤": "<="})
_DATE = re.compile(r"(\d{4})[-/](\d{1,2})[-/](\d{1,2})\b")


class Condition(NamedTuple):
    column: str
    sign: str  # one of COMPARISONS
    value: str
    guessed: bool = False

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{self.value}"

    def rows_of(self, table: Table, _codes: NDArray[np.int8], has_class: Flags) -> Flags:
        tested = self._holds(table.columns[self.column]) & has_class
        if not self.guessed and (not tested.any() or (tested == has_class).all()):
            raise Refusal(
                "{condition} holds for {count:,} of the {rows:,} rows. It must leave some rows for "
                "training and some for testing.",
                condition=str(self),
                count=int(tested.sum()),
                rows=int(has_class.sum()),
            ).asking("test_where")
        return tested

    def _holds(self, column: Column) -> Flags:
        compare, wanted = COMPARISONS[self.sign], read_number(self.value)
        if wanted and column.is_numeric and wanted.unit in ("", column.unit):
            found: Flags = compare(
                column.numbers.values, wanted.value(column.chosen_mark or "point")
            )
            return found
        texts, index = spellings(column.cells)
        if (day := _day(self.value)) and any(map(_day, texts)):
            passed = [bool(own := _day(text)) and compare(own, day) for text in texts]
        elif self.sign == "=":
            key, legend = class_key(self.value), column.legend
            passed = [key in (k, class_key(legend.get(k, k))) for k in map(class_key, texts)]
        else:
            raise Refusal(
                "In {condition}, only numbers and dates written as 2005-01-31 can be compared by "
                "size. Use = for words.",
                condition=str(self),
            ).asking("test_where")
        return np.array([*passed, False])[index]


class Share(NamedTuple):
    share: float
    seed: int

    def rows_of(self, table: Table, codes: NDArray[np.int8], has_class: Flags) -> Flags:
        """Each row draws its own lot, so leaving one row out hardly changes the others' part."""
        lots = np.random.default_rng(self.seed).random(len(table))
        tested = np.zeros(len(table), dtype=bool)
        for code in range(codes.max() + 1):
            rows = np.flatnonzero((codes == code) & has_class)
            count = max(int(self.share * len(rows) + 0.5), 1)
            tested[rows[lots[rows].argsort()[:count]]] = True
        return tested


type Split = Condition | Share


def split_of(table: Table, where: str | None, share: float | None, seed: int) -> Split | None:
    """With neither given, a column may say which rows are for testing. An empty `where` is none."""
    if share is not None:
        if where:
            raise Refusal("Choose the test rows by a condition or by a share, not by both.")
        if not 0 < share < 1:
            raise Refusal("The share of test rows must be between 0 and 1, such as 0.3.")
        return Share(share, seed)
    if where is None:
        return marked_test_rows(table)
    return read_condition(table, where) if where else None


def marked_test_rows(table: Table) -> Condition | None:
    for column in table.columns.values():
        if key := test_label(column):
            text = next(t for t in spellings(column.sample)[0] if class_key(t) == key)
            return Condition(column.name, "=", column.legend.get(key, text), guessed=True)
    return None


def read_condition(table: Table, text: str) -> Condition:
    """A header or a value may itself hold a sign, as in `income=>50K`, so each sign is tried."""
    plain = text if re.search("[<>=]", text) else text.translate(_SIGNS)
    refusal = Refusal("{word} cannot be read. Write it as {form}.", word=text, form="COL=VALUE")
    for place, sign in enumerate(re.finditer("==|>=|<=|[=<>]", plain)):
        name, value = plain[: sign.start()].strip(), plain[sign.end() :].strip()
        try:
            if name and value:
                return Condition(table.find(name).name, sign[0].replace("==", "="), value)
        except Refusal as unknown:
            refusal = refusal if place else unknown
    raise refusal.asking("test_where")


def _day(text: str) -> tuple[int, ...]:
    return tuple(map(int, match.groups())) if (match := _DATE.match(text)) else ()
