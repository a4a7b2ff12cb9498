"""Trying every combination of causes, and matching the results to the digits typed."""

import math
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ...base.language import Refusal
from ...base.progress import Progress
from ...tables.numbers import read_number
from ...work.settings import Stage
from ...work.study import Study
from .quantities import FAULTY_COUNTED, SHARES, Question, Worker
from .rows import Causes, Ways, row_choices

MOST_ROWS = 20_000
MOST_FEATURES = 10
SAME = 1e-11  # a relative difference that rounding alone can make


class Explanation(NamedTuple):
    causes: Causes
    value: float


class Typed(NamedTuple):
    value: float
    reach: float  # half a unit in the last place

    def fits(self, value: float) -> bool:
        return abs(value - self.value) <= self.reach + SAME * abs(value)


class Finding(NamedTuple):
    own: float  # BayesLab's value
    fitting: list[Explanation]  # the simplest first

    @property
    def simplest(self) -> list[Explanation]:
        return [e for e in self.fitting if len(e.causes) == len(self.fitting[0].causes)]

    @property
    def digits_would_help(self) -> bool:
        return not all(_same(e.value, self.fitting[0].value) for e in self.fitting)


def read_typed(text: str, is_share: bool) -> Typed:
    """A share may be a percentage, with or without its sign, or a fraction such as 35/351."""
    text = unicodedata.normalize("NFKC", text).strip()
    if is_share and (counts := re.fullmatch(r"(\d{1,9}) */ *(0*[1-9]\d{0,8})", text)):
        return Typed(int(counts[1]) / int(counts[2]), 0)
    digits = text.removesuffix("%").strip() if is_share else text
    if len(digits) > 50 or not (written := read_number(digits)) or written.unit:
        raise Refusal("Type your value as your program prints it, such as 10.03 or 5.879e+05.")
    value, mark = written.value("point"), "," if math.isnan(written.point) else r"\."
    decimals = re.search(rf"{mark}(\d+)", digits)
    power = re.search(r"\d\.?[eE]([+-]?\d{1,3})", digits)
    place = (int(power[1]) if power else 0) - (len(decimals[1]) if decimals else 0)
    scale = 100 if is_share and (text.endswith("%") or value > 1) else 1
    return Typed(value / scale, float(Decimal(5).scaleb(place - 1)) / scale)


def check(study: Study, question: Question, text: str, progress: Progress) -> Finding:
    typed = read_typed(text, question.quantity in SHARES)
    found = study.remembered(
        ("check", question), Stage.DECISION, lambda: _explanations(study, question, progress)
    )
    return Finding(found[0].value, [each for each in found if typed.fits(each.value)])


def _explanations(study: Study, question: Question, progress: Progress) -> list[Explanation]:
    """Every combination in which each cause makes a difference; BayesLab's own value first."""
    worker = Worker(study, question)
    if len(study.table) > MOST_ROWS or len(worker.columns) > MOST_FEATURES:
        raise Refusal(
            "Numbers can be checked on up to {rows:,} rows and {features} features. Use fewer.",
            rows=MOST_ROWS,
            features=MOST_FEATURES,
        )
    worker.require_own()
    tried = list(_tried(worker, progress))
    values: dict[frozenset[object], list[float]] = {}
    for causes, value in tried:
        values.setdefault(frozenset(causes), []).append(value)

    def is_needed(each: Explanation) -> bool:
        fewer = (values.get(frozenset(each.causes) - {cause}, ()) for cause in each.causes)
        return not any(_same(value, each.value) for group in fewer for value in group)

    return sorted(filter(is_needed, dict.fromkeys(tried)), key=lambda each: len(each.causes))


def _tried(worker: Worker, progress: Progress) -> Iterator[Explanation]:
    by_rows: dict[bytes, list[Causes]] = {}  # many ways end with the same rows
    choices: Ways[tuple[str, ...]] = [((), worker.columns)]
    if worker.question.quantity == "prior":
        choices.append(((FAULTY_COUNTED,), ()))
    for first, columns in choices:
        for causes, codes in row_choices(worker.study, columns):
            by_rows.setdefault(codes.astype(np.int8).tobytes(), []).append(first + causes)
    for place, (codes_bytes, ways) in enumerate(by_rows.items()):
        progress(place / len(by_rows))
        for later, value in worker.values(np.frombuffer(codes_bytes, np.int8).astype(np.intp)):
            yield from (Explanation(later + causes, value) for causes in dict.fromkeys(ways))


def _same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=SAME)
