"""Trying every combination of causes, and matching the results to the digits typed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...base.language import Refusal
from ...base.progress import each
from ...work.settings import Stage
from ...work.study import Study
from .quantities import FAULTY_COUNTED, Worker
from .questions import Question
from .rows import Causes, Ways, row_choices
from .typed import Value, is_same, read_answer

MOST_ROWS = 20_000
MOST_FEATURES = 10


class Explanation(NamedTuple):
    causes: Causes
    value: Value


class Finding(NamedTuple):
    own: Value  # BayesLab's value
    fitting: list[Explanation]  # the simplest first

    @property
    def simplest(self) -> list[Explanation]:
        return [e for e in self.fitting if len(e.causes) == len(self.fitting[0].causes)]

    @property
    def digits_would_help(self) -> bool:
        return not all(is_same(e.value, self.fitting[0].value) for e in self.fitting)


def check(study: Study, question: Question, text: str) -> Finding:
    own = Worker(study, question).own()
    typed = read_answer(text, question, own, study.labelled.classes)
    return Finding(own, [one for one in explanations(study, question) if typed.fits(one.value)])


def explanations(study: Study, question: Question) -> list[Explanation]:
    return study.remembered(
        ("check", question), Stage.DECISION, lambda: _explanations(study, question)
    )


def _explanations(study: Study, question: Question) -> list[Explanation]:
    """Every combination in which each cause makes a difference; BayesLab's own value first."""
    worker = Worker(study, question)
    if len(study.table) > MOST_ROWS or len(worker.columns) > MOST_FEATURES:
        raise Refusal(
            "Numbers can be checked on up to {rows:,} rows and {features} features. Use fewer.",
            rows=MOST_ROWS,
            features=MOST_FEATURES,
        )
    tried = list(_tried(worker))
    values: dict[frozenset[str], list[Value]] = {}
    for causes, value in tried:
        values.setdefault(names_of(causes), []).append(value)

    def is_needed(one: Explanation) -> bool:
        names = names_of(one.causes)
        fewer = (values.get(names - {name}, ()) for name in names)
        return not any(is_same(value, one.value) for group in fewer for value in group)

    distinct = {(names_of(one.causes), one.value): one for one in tried}
    return sorted(filter(is_needed, distinct.values()), key=lambda one: len(one.causes))


def names_of(causes: Causes) -> frozenset[str]:
    return frozenset(cause.key for cause in causes)


def _tried(worker: Worker) -> Iterator[Explanation]:
    by_rows: dict[bytes, list[Causes]] = {}  # many ways end with the same rows
    choices: Ways[tuple[str, ...]] = [((), worker.columns)]
    if worker.question.quantity == "prior":
        choices.append(((FAULTY_COUNTED,), ()))
    for first, columns in choices:
        for causes, codes in row_choices(worker.study, columns):
            by_rows.setdefault(codes.astype(np.int8).tobytes(), []).append(first + causes)
    for codes_bytes, ways in each(list(by_rows.items())):
        for later, value in worker.values(np.frombuffer(codes_bytes, np.int8).astype(np.intp)):
            yield from (Explanation(later + causes, value) for causes in dict.fromkeys(ways))
