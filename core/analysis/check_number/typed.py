"""An answer as people type it, and whether a value rounds to it."""

import math
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ...base.display import number
from ...base.language import Refusal
from ...tables.numbers import read_number
from ...tables.spelling import class_key, find_class
from ...tables.titles import class_title
from ...tables.units import UNITS
from .questions import Freedom, Question

SAME = 1e-11  # a relative difference that rounding alone can make
MOST_CHARACTERS = 5000
# One number, or a vector. A class is given by its index.
type Value = float | tuple[float, ...]


class Digits(NamedTuple):
    value: float
    reach: float  # half a unit in the last place


class Typed(NamedTuple):
    entries: Sequence[Digits]
    freedom: Freedom = "none"

    def beside(self, value: Value) -> list[tuple[Digits, float]]:
        """Each entry with the number that it stands for; none if their counts differ.

        An equation may be written without its terms that are 0.
        """
        numbers = entries_of(value)
        if self.freedom == "scale" and len(numbers) != len(self.entries):
            numbers = [entry for entry in numbers if entry]
        return (
            list(zip(self.entries, numbers, strict=True))
            if len(numbers) == len(self.entries)
            else []
        )

    def factor(self, value: Value) -> float | None:
        """What the value must be multiplied by to round to this, if anything may do that."""
        if not (pairs := self.beside(value)):
            return None
        factors = [1.0] if self.freedom == "none" else [1.0, -1.0]
        if self.freedom == "scale":
            ends = [
                sorted((d.value + side * d.reach) / v for side in (-1, 1)) for d, v in pairs if v
            ]
            low, high = max((e[0] for e in ends), default=0), min((e[1] for e in ends), default=0)
            factors += [(low + high) / 2] if low * high > 0 else []
        fitting = (
            f
            for f in factors
            if all(abs(f * v - d.value) <= d.reach + SAME * abs(f * v) for d, v in pairs)
        )
        return next(fitting, None)

    def fits(self, value: Value) -> bool:
        return self.factor(value) is not None


def entries_of(value: Value) -> list[float]:
    return list(value) if isinstance(value, tuple) else [value]


def is_same(first: Value, second: Value) -> bool:
    pairs = zip(entries_of(first), entries_of(second), strict=True)
    return all(math.isclose(a, b, rel_tol=SAME) for a, b in pairs)


def read_answer(text: str, question: Question, own: Value, classes: Sequence[str]) -> Typed:
    """`own` is the right answer. It tells how many numbers to expect, and of what size."""
    text = re.sub("(?<=10)(?=[⁻⁰¹²³⁴-⁹])", "^", text[:MOST_CHARACTERS])
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    text = re.sub(r"^[^=≈]{0,40}[=≈]\s*", "", text).rstrip("。;")
    if question.quantity == "class":
        text = text if text in classes else text.strip("[]'\"“” ")
        spelled = {class_key(unicodedata.normalize("NFKC", name)): name for name in classes}
        if (name := spelled.get(class_key(text), find_class(text, tuple(classes)))) not in classes:
            raise Refusal(
                "There is no class {name}. Choose from: {classes}.", name=text[:40], classes=classes
            )
        return Typed([Digits(classes.index(name), 0)])
    text = re.sub(r"\s*[×x*]\s*10\s*(?:\^|\*\*)\s*\(?([-+]?\d+)\)?", r"e\1", text)
    text = re.sub(r"np\.|array|float(?:32|64)|^c(?=\()|^\[1\] (?=\S)", " ", text).strip()
    if not isinstance(own, tuple):
        text = re.sub(r"(?<=[\d%])\s*\([\d./% ]+\)$", "", text)  # as in 9.97% (35/351)
        entry = read_typed(text.strip("[]() "), question.kind.is_share, own)
        return Typed([entry], question.kind.freedom)
    text = re.sub(r"\^T|T$|'$|[()\[\]{}]", " ", text).strip()
    # A comma parts numbers, unless each number has one and something else parts them.
    words = re.split(r"[\s;、]+", text)
    if len(words) < 2 or not all(
        re.fullmatch(r"[-+]?\d+(,\d+(e[-+]?\d+)?)?", w, re.I) for w in words
    ):
        words = [word for word in re.split(r"[\s;、,]+", text) if word]
    return Typed([read_typed(word, False) for word in words or [""]], question.kind.freedom)


def read_typed(text: str, is_share: bool, near: float = 0) -> Digits:
    """A share may be a percentage, with or without its sign, or a fraction such as 35/351.

    4,500 is 4500 or 4.5, whichever is closer to `near`.
    """
    text = unicodedata.normalize("NFKC", text).strip()
    if is_share and (counts := re.fullmatch(r"(\d{1,9}) */ *(0*[1-9]\d{0,8})", text)):
        return Digits(int(counts[1]) / int(counts[2]), 0)
    digits = text.removesuffix("%").strip() if is_share else text
    if len(digits) > 50 or not (written := read_number(digits)) or _is_odd(written.unit, is_share):
        raise Refusal("Type your value as your program prints it, such as 10.03 or 5.879e+05.")
    is_nearer = "." not in digits and abs(written.comma - near) < abs(written.point - near)
    has_comma = is_nearer or math.isnan(written.point)
    value, mark = (written.comma, ",") if has_comma else (written.point, r"\.")
    decimals = re.search(rf"{mark}(\d+)", digits)
    power = re.search(r"\d\.?[eE]([+-]?\d{1,3})", digits)
    place = (int(power[1]) if power else 0) - (len(decimals[1]) if decimals else 0)
    scale = 100 if is_share and (text.endswith("%") or value > 1) else 1
    return Digits(value / scale, float(Decimal(5).scaleb(place - 1)) / scale)


def _is_odd(unit: str, is_share: bool) -> bool:
    """A measurement may be followed by its unit."""
    return bool(unit) and (is_share or unit == "%" or unit.removesuffix("2") not in UNITS)


def written_value(
    question: Question, value: Value, classes: Sequence[str], digits: int = 10
) -> str:
    if question.quantity == "class":
        return class_title(classes[int(entries_of(value)[0])])
    if isinstance(value, tuple):
        return f"({', '.join(number(entry, digits) for entry in value)})"
    return number(value, digits)
