"""Whether an answer is a given value, and how easily that could be chance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.check_number.search import Explanation
from ..analysis.check_number.typed import Digits, Typed, Value, entries_of

MOST_DIGITS = 6  # that are compared; programs that iterate differ after these
SHARE_REACH = 5e-5  # a probability may also be given to four decimals
SMALLEST_ENTRY = 1e-6  # of a vector's largest; below that, 0 is near enough
USUAL_SPREAD = 0.1  # of a value, where everyone has the same


def half_unit(value: float, digits: int) -> float:
    """Of the last of so many significant digits."""
    return 0.5 * 10.0 ** (math.floor(math.log10(abs(value))) + 1 - digits) if value else 0.0


def leeway(entry: Digits) -> float:
    """A unit in the last digit, which may have been cut off. In 3710, that digit is the 1."""
    zeros = 0
    if entry.reach == 0.5:
        zeros = len(whole := f"{entry.value:.0f}") - len(whole.rstrip("0")) if entry.value else 0
    return 2 * entry.reach * 10.0**zeros


class Answer(NamedTuple):
    typed: Typed
    digits: int  # the fewest that are asked for
    is_share: bool

    def held_to(self, value: Value) -> Typed:
        """Missing digits count as zeros, which Excel drops."""
        pairs = self.typed.beside(value)
        sizes = [abs(d.value if self.typed.freedom == "scale" else v) for d, v in pairs]
        least = max(SMALLEST_ENTRY * max(sizes, default=0), 1e-12)
        entries = []
        for (entry, _value), size in zip(pairs, sizes, strict=True):
            asked = max(half_unit(size, self.digits), SHARE_REACH if self.is_share else least)
            finest = half_unit(size, MOST_DIGITS)
            entries.append(Digits(entry.value, min(max(leeway(entry), finest), asked)))
        return self.typed._replace(entries=entries)

    def equals(self, value: Value) -> bool:
        return bool(self.typed.beside(value)) and self.held_to(value).fits(value)

    def chance(self, value: Value, spans: Sequence[float], step: float) -> float:
        """That an answer which lies anywhere within these spans would pass for this value.

        `step` is the gap between possible answers, such as 1/N for an error rate.
        """
        typed, factor = self.held_to(value), abs(self.held_to(value).factor(value) or 1)
        shares = sorted(
            min(max(2 * entry.reach / factor, step) / span, 1) if span else 1
            for entry, (_entry, span) in zip(
                typed.entries, self.typed.beside(_as_value(spans, value)), strict=False
            )
        )
        return math.prod(shares[1:] if typed.freedom == "scale" else shares)


def _as_value(spans: Sequence[float], like: Value) -> Value:
    """With zeros where the value has them, so that the same entries are passed over."""
    return tuple(span if entry else 0 for span, entry in zip(spans, entries_of(like), strict=True))


def spans_of(values: Sequence[Value]) -> list[float]:
    """For each entry, the range in which the class's answers lie: four standard deviations."""
    table = np.array([entries_of(value) for value in values])
    spreads, sizes = table.std(axis=0), np.abs(table).mean(axis=0)
    return list(4 * np.where(spreads > 1e-9 * sizes, spreads, USUAL_SPREAD * sizes))


def chance_of_cause(
    answer: Answer,
    cause: Explanation,
    every: Sequence[Explanation],
    spans: Sequence[float],
    step: float,
) -> float:
    """That a wrong answer would fit this cause, or another that is as simple.

    Wrong answers are taken to lie as far from the right one as the class's do, or as this one does.
    """
    if not any(entry.value for entry in answer.typed.entries):  # people guess 0
        return 1
    gaps = np.abs(np.subtract(cause.value, every[0].value)).ravel()
    rivals = {
        tuple(f"{entry:.9g}" for entry in entries_of(one.value))
        for one in every
        if 0 < len(one.causes) <= len(cause.causes)
    }
    return len(rivals) * answer.chance(cause.value, np.maximum(spans, 2 * gaps).tolist(), step)
