"""Numbers and names as people read them."""

import math

from .language import language
from .tables.vocabulary import CLASS_TERMS, COLUMN_TERMS, Term, term_of


def number(value: float, digits: int = 6) -> str:
    """To so many significant digits, with an exponent only for the very large and very small."""
    if value and 1e-4 <= abs(value) < 1e12:
        decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
        text = f"{value:.{decimals}f}"
        return text.rstrip("0").rstrip(".") if decimals else text
    return f"{value + 0:.{digits}g}"


def digits_for(value: float, spread: float, digits: int = 6) -> int:
    """Enough digits to show `spread`, even where it is tiny beside `value`."""
    return min(max(digits, math.ceil(math.log10(max(abs(value) / spread, 1))) + 3), 16)


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def column_title(name: str) -> str:
    return _glossed(name, term_of(name, COLUMN_TERMS))


def class_title(name: str) -> str:
    return _glossed(name, term_of(name, CLASS_TERMS))


def _glossed(name: str, term: Term | None) -> str:
    """A well-known name in the other language gets its meaning beside it: `男 male`."""
    in_chinese = any("\u4e00" <= character <= "\u9fff" for character in name)
    if term is None or len(name) < 2 - in_chinese or in_chinese == (language.get() == "zh"):
        return name
    gloss = term.english if in_chinese else term.chinese
    return name if gloss in name.lower() else f"{name} {gloss}"
