"""Numbers as people write them: full-width, with units, decimal commas or thousands separators."""

import math
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from .units import UNITS, unit_named
from .vocabulary import visible

type Mark = Literal["point", "comma"]

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("。−–’", ".--'")
_NUMBER_AND_UNIT = re.compile(
    r"""(?:'|=")?([+-]? ?[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][+-]?[0-9]+)?)"? ?(.*)"""
)
# Most numbers: at most one mark, which cannot group thousands.
_SIMPLE = re.compile(r"-?[0-9]{1,30}(?:([.,])(?:[0-9]{1,2}|[0-9]{4,30}))?")
_DIGITS = re.compile(r"-?[0-9]{1,30}(?:[.,][0-9]{1,30})?")
_WITH_POINT = re.compile(
    r"(?:[+-] ?)?(?:[1-9]\d{0,2}([,' ])\d{3}(?:\1\d{3})*|\d*)(?:\.\d*)?(?:[eE][+-]?\d+)?"
)
_CURRENCY = re.compile("[$€£¥￥]")
_AMOUNT = re.compile(
    r"(?P<open>\()?-?(?P<currency>[$€£¥]?) ?-?(?P<digits>[0-9][0-9.,]*)(?(open)\)|-?)"
)
_SWAP_MARKS = str.maketrans(".,", ",.")
_SEPARATORS = str.maketrans("", "", ",' ")


class Written(NamedTuple):
    """What a cell says under each decimal mark; NaN where that mark makes no sense of it."""

    point: float
    comma: float
    unit: str

    @property
    def ambiguous(self) -> bool:
        return abs(self.point - self.comma) > 0

    def value(self, mark: Mark) -> float:
        """The only reading or, if there are two, the one under `mark`."""
        first, second = (self.point, self.comma) if mark == "point" else (self.comma, self.point)
        return second if math.isnan(first) else first


def read_number(text: str) -> Written | None:
    if match := _SIMPLE.fullmatch(text):
        value = float(text.replace(",", "."))
        return Written(
            math.nan if match[1] == "," else value, math.nan if match[1] == "." else value, ""
        )
    if not (match := _NUMBER_AND_UNIT.fullmatch(visible(text).translate(_NARROW))):
        return None
    digits, unit = match.groups()
    point, comma = _with_point(digits), _with_point(digits.translate(_SWAP_MARKS))
    if math.isnan(point) and math.isnan(comma):
        return None
    return Written(point, comma, unit and unit_named(unit))


def read_amount(text: str) -> Written | None:
    """As accounts write it: `$4.70`, and a negative number as `(1.5)` or `1.5-`."""
    text = visible(text).translate(_NARROW).replace("￥", "¥")
    if not (match := _AMOUNT.fullmatch(text)) or not (written := read_number(match["digits"])):
        return None
    sign = -1 if match["open"] or "-" in text else 1
    return Written(sign * written.point, sign * written.comma, match["currency"])


def _with_point(digits: str) -> float:
    if not _WITH_POINT.fullmatch(digits):
        return math.nan
    value = float(digits.translate(_SEPARATORS))
    return value if math.isfinite(value) else math.nan


def is_number(text: str) -> bool:
    """Whether a cell is a number, bare or with a known unit, judged without its column."""
    if _DIGITS.fullmatch(text):
        return True
    written = read_number(text) or (read_amount(text) if _CURRENCY.search(text) else None)
    return written is not None and (not written.unit or written.unit in UNITS)


def decimal_mark(numbers: Iterable[Written | None]) -> Mark | None:
    """The mark shown by most of the cells that can be read in one way only."""
    lead = sum(math.isnan(n.comma) - math.isnan(n.point) for n in numbers if n is not None)
    return None if lead == 0 else "point" if lead > 0 else "comma"


def is_missing_code(value: float) -> bool:
    """Whether a number is written as codes for "missing" are: -99, 999, -9999, 999.9."""
    return bool(re.fullmatch(r"(?:-9{2,}|9{3,})\.[09]+", repr(float(value))))
