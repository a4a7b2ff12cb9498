"""Numbers and names as people read them."""

import math
import unicodedata
from collections.abc import Mapping
from typing import SupportsInt


class Shown(str):
    """A number as it is shown. It remembers its value, which is what a spreadsheet gets."""

    value: float
    is_share: bool


class Joined(str):
    """Several numbers in one cell. In a spreadsheet each gets a column, under its name."""

    parts: Mapping[str, str]


def shown(text: str, value: float, is_share: bool = False) -> Shown:
    cell = Shown(text)
    cell.value, cell.is_share = value, is_share
    return cell


def joined(template: str, parts: Mapping[str, str]) -> Joined:
    cell = Joined(template.format(*parts.values()))
    cell.parts = parts
    return cell


def number(value: float, digits: int = 6) -> Shown:
    """To so many significant digits, with an exponent only for the very large and very small."""
    if value and 1e-4 <= abs(value) < 1e12:
        decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
        text = f"{value:.{decimals}f}"
        return shown(text.rstrip("0").rstrip(".") if decimals else text, value)
    return shown(f"{value + 0:.{digits}g}".replace("inf", "∞"), value)


def whole(count: SupportsInt, grouped: bool = True) -> Shown:
    return shown(f"{int(count):,}" if grouped else str(count), int(count))


def digits_for(value: float, spread: float, digits: int = 6) -> int:
    """Enough digits to show `spread`, even where it is tiny beside `value`."""
    return min(max(digits, math.ceil(math.log10(max(abs(value) / spread, 1))) + 3), 16)


def percent(share: float) -> Shown:
    """A half rounds up, as it does in Excel and on the live plot. Only 0 is shown as 0.0%."""
    if 1e-12 <= share < 0.00095:
        return shown(f"{number(100 * share, 2) if share >= 1e-6 else '< 0.0001'}%", share, True)
    return shown(f"{100 * share + 1e-9:.1f}%", share, is_share=True)


def subscript(count: int) -> str:
    return str(count).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def text_width(text: str) -> int:
    """In the widths of a digit. A Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def fine_percent(share: float) -> Shown:
    return shown(f"{number(100 * share, 4)}%", share, is_share=True)
