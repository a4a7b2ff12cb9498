"""What one column is, judged by its name and its values alone."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ..limits import MAX_CLASSES
from ..spelling import class_key, class_keys, spellings
from ..vocabulary import (
    ANSWERS,
    BOOKKEEPING,
    CLASS,
    FEMALE,
    MALE,
    SEX,
    TESTING,
    TRAINING,
    VALIDATION,
    fold,
    term_of,
)
from .column import Column

MAX_CODE = 10  # whole numbers up to this may be class codes in a column that has no telling name
YEARS = (1900, 2100)

_SET_WORDS = re.compile(r"(?<![a-z])[xy](?![a-z])|[\W\d_]|data|set|集|数据|样本|组")
_HELD_OUT = re.compile(f"{TESTING.pattern}|holdout")
_FLAG_WORDS = "(?:is|in|for|use|set|data|flag|是否|为|用于|集|样本|数据)*"


def label_sizes(column: Column) -> Counter[str]:
    """The rows of each label in the column's sample, by the label's key."""
    texts, index = spellings(column.sample)
    counts = np.bincount(index, minlength=len(texts))
    keys = texts if len(texts) > 4 * MAX_CLASSES else class_keys(texts, counts)
    sizes: Counter[str] = Counter()
    for key, count in zip(keys, counts.tolist(), strict=False):
        sizes[key] += count
    del sizes[""]
    return sizes


def class_sizes(column: Column) -> list[int]:
    """The sizes of the labels that occur more than once."""
    return [size for size in label_sizes(column).values() if size > 1]


def is_named_class(column: Column) -> bool:
    return column.term in (SEX, CLASS) and not column.is_identifier


def is_declared(column: Column) -> bool:
    """Whether its name, or a legend of its codes, says that the column holds labels."""
    return is_named_class(column) or (bool(column.legend) and not column.term)


def holds_labels(column: Column) -> bool:
    """Whether most rows have one of a few repeated words or small codes."""
    declared = is_declared(column)
    if column.is_scale:
        return False
    if column.is_numeric and not declared:
        codes = column.sample_values[np.isfinite(column.sample_values)]
        coded = np.isin(codes, np.arange(-1, MAX_CODE + 1)).mean() > 0.95
        if column.term or not coded or column.is_identifier:
            return False
    sizes = class_sizes(column)
    repeated = len(sizes) >= 2 and 2 * sum(sizes) > len(column.sample)
    return repeated and (declared or len(sizes) <= MAX_CLASSES)


def holds_sexes(column: Column) -> bool:
    """Whether both sexes are named, also inside file names such as `boy2011`."""
    texts = [*spellings(column.sample)[0][:MAX_CLASSES], *column.legend.values()]
    words = {re.sub(r"[\d_\W]", "", text) for text in texts}
    return {term_of(word, (MALE, FEMALE)) for word in words} >= {MALE, FEMALE}


def is_sex(column: Column) -> bool:
    return column.term == SEX or holds_sexes(column)


def are_answers(labels: Iterable[str]) -> bool:
    """Whether the labels say no more than yes and no."""
    return {fold(label) for label in labels} <= ANSWERS[True] | ANSWERS[False]


def is_bookkeeping(column: Column) -> bool:
    """A year, a date, or the time taken over a form: numbers, but not about the thing measured."""
    if column.term:
        return False
    values = column.sample_values[np.isfinite(column.sample_values)]
    are_years = (values % 1 == 0) & (values >= YEARS[0]) & (values <= YEARS[1])
    return bool(BOOKKEEPING.search(fold(column.name)) or (values.size and are_years.mean() > 0.95))


def test_label(column: Column) -> str | None:
    """If the column says which rows are for training and which for testing, the label of these."""
    name = re.sub(r"[\W_]", "", fold(column.name))
    says_training, says_testing = (
        re.fullmatch(f"{_FLAG_WORDS}(?:{word.pattern}){_FLAG_WORDS}", name)
        for word in (TRAINING, _HELD_OUT)
    )
    if column.is_numeric and not (says_training or says_testing or column.legend):
        return None
    if np.count_nonzero(column.sample.counts) > MAX_CLASSES:
        return None
    sizes = label_sizes(column)
    if len(sizes) > 2:  # a stray cell, as in a row of units or totals
        sizes = Counter(
            {key: size for key, size in sizes.items() if size > 1 and key != class_key(column.name)}
        )
    if not 2 <= len(sizes) <= 3:
        return None
    words = {key: _SET_WORDS.sub("", fold(column.legend.get(key, key))) for key in sizes}
    training, testing, validation = (
        [key for key in sizes if word.fullmatch(words[key])]
        for word in (TRAINING, TESTING, VALIDATION)
    )
    if (
        training
        and len(testing) < 2
        and len(training + testing + validation) == len(sizes) > len(training)
    ):
        return (testing + validation)[0]

    texts = {class_key(text): fold(text) for text in spellings(column.sample)[0]}
    yes, no = ([k for k in sizes if texts.get(k) in ANSWERS[value]] for value in (True, False))
    if len(sizes) > 2 or not (yes and no):
        return None
    # A bare `test` is as often a test's result, and a bare `train` that few rows have, a course.
    if says_training and (not TRAINING.fullmatch(name) or sizes[yes[0]] >= sizes[no[0]]):
        return no[0]
    return yes[0] if says_testing and not TESTING.fullmatch(name) else None
