"""A column of labels -> classes."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Flags, Integers
from ...base.language import Refusal
from ..cells import UNSTORED, tallied
from ..layout.column import Column
from ..layout.roles import are_answers
from ..limits import MAX_CLASSES
from ..numbers import read_number
from ..reasons import Reason
from ..spelling import (
    MAX_SPELLINGS,
    class_key,
    class_keys,
    is_code_for_missing,
    name_of,
    spellings,
)
from ..vocabulary import FEMALE, MALE, MISSING


class Labels(NamedTuple):
    classes: tuple[str, ...]  # sorted
    codes: NDArray[np.int8]  # for each row an index into `classes`, or -1
    reasons: NDArray[np.uint8]  # why, where the code is -1
    found: Mapping[str, int]  # the rows of each label, before any renaming
    gaps: Mapping[str, int]  # the rows of each label, such as NA, that by default is no class


class LabelRules(NamedTuple):
    renames: Mapping[str, str | None]  # None switches a class off, and any name switches a gap on
    missing: Collection[str] = ()  # labels that the user has named as no value
    gaps_elsewhere: Collection[str] = ()  # what stands for no value in the columns of numbers
    # For a test file: the training classes by their spellings. One row may then be a class.
    known: Mapping[str, str] | None = None


def read_labels(column: Column, rows: Flags, rules: LabelRules) -> Labels:
    """The classes of the flagged rows."""
    texts, index = spellings(column.cells)
    if len(texts) > MAX_SPELLINGS:
        raise _too_many(column)
    counts = tallied(index if rows.all() else index[rows], len(texts))
    named, is_gap = _name_spellings(column, texts, counts, rules)

    def outcome(name: str | Reason, gap: bool) -> str | Reason:
        if isinstance(name, Reason):
            return name
        if gap and name not in rules.renames:
            return Reason.BLANK_LABEL
        return rules.renames.get(name, name) or Reason.CLASS_OFF

    def tally(names: list[str | Reason], wanted: list[bool]) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for name, count, counted in zip(names, counts.tolist(), wanted, strict=True):
            if isinstance(name, str) and count and counted:
                sizes[name] += count
        return sizes

    outcomes = list(map(outcome, named, is_gap, strict=True))
    sizes = tally(outcomes, [True] * len(texts))
    classes = tuple(sorted(name for name in sizes if sizes[name] > (rules.known is None)))
    if len(classes) > MAX_CLASSES:
        raise _too_many(column)
    codes = np.array([classes.index(o) if o in classes else -1 for o in outcomes], dtype=np.int8)
    reasons = [
        0 if name in classes else name if isinstance(name, Reason) else Reason.ALONE
        for name in outcomes
    ]
    return Labels(
        classes,
        codes.take(index),
        np.array(reasons, dtype=np.uint8).take(index),
        found=tally(named, [result is not Reason.BLANK_LABEL for result in outcomes]),
        gaps=tally(named, is_gap),
    )


def _name_spellings(
    column: Column, texts: list[str], counts: Integers, rules: LabelRules
) -> tuple[list[str | Reason], list[bool]]:
    """Each spelling's label, or why it has none; and whether that label stands for a gap."""
    keys, known = class_keys(texts, counts), rules.known or {}
    legend = dict(column.legend)
    legend |= {class_key(name): name for name in legend.values() if class_key(name) not in legend}
    if 2 * counts[[key in legend for key in keys]].sum() < counts.sum():
        legend = {}  # the header only looked like a legend
    names: dict[str, str] = {}
    sizes: Counter[str] = Counter()
    for position in np.argsort(-counts, kind="stable"):  # the commonest spelling names the class
        key = keys[position]
        names.setdefault(key, name_of(key, texts[position]))
        sizes[key] += int(counts[position])
    reasons = {"": Reason.BLANK_LABEL, class_key(UNSTORED): Reason.UNSTORED}
    reasons |= dict.fromkeys(map(class_key, column.missing), Reason.DECLARED)
    reasons |= dict.fromkeys(map(class_key, rules.missing), Reason.NAMED)
    gaps = _gaps({key: names[key] for key in names if key not in reasons}, sizes, rules)

    def label(key: str, text: str) -> str | Reason:
        if key in reasons:
            return reasons[key]
        if legend and key not in legend:
            return Reason.BLANK_LABEL if key in gaps else Reason.OUTSIDE_LEGEND
        name = legend.get(key) or names[key]
        return known.get(legend.get(key, text)) or known.get(class_key(name), name)

    is_gap = [key in gaps and key not in legend for key in keys]
    return list(map(label, keys, texts, strict=True)), is_gap


def _gaps(names: Mapping[str, str], sizes: Counter[str], rules: LabelRules) -> set[str]:
    """The keys of the labels that stand for no class."""
    codes = set(filter(is_code_for_missing, names))
    gaps = (MISSING | codes) & names.keys()
    others = [key for key in names if key not in gaps and sizes[key] > 1]
    if rules.known is not None:
        return set(gaps - rules.known.keys())
    if len(names) - len(gaps) < 2:  # "-" is a class beside "+", but a gap beside two classes
        return set()
    numbers = [abs(n.point) for key in others if (n := read_number(key))]
    if numbers and max(numbers) >= 100:  # among such numbers, 999 is just another
        gaps -= codes
    if "+" in others:
        gaps -= {"-"}
    gaps -= {
        key
        for key in gaps & {"na", "null"}
        if others and _is_a_name(key, names, sizes, others, rules)
    }
    return set(gaps)


def _is_a_name(
    key: str, names: Mapping[str, str], sizes: Counter[str], others: list[str], rules: LabelRules
) -> bool:
    """Whether NA is North America or sodium: no program writes `Na`, and gaps are seldom common."""
    is_closed = are_answers(others) or set(others) <= {MALE.english, FEMALE.english}
    if is_closed or any(map(read_number, others)):
        return False
    if names[key] == "Na":
        return True
    are_codes = all(names[other].isupper() and 2 <= len(other) <= 5 for other in others)
    is_common = 2 * sizes[key] >= min(sizes[other] for other in others)
    return is_common and (are_codes or names[key] not in rules.gaps_elsewhere)


def _too_many(column: Column) -> Refusal:
    return Refusal(
        "{column} has more than {limit} classes. Choose the column that holds the class.",
        column=column.name,
        limit=MAX_CLASSES,
    )
