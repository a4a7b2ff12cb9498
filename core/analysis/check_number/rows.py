"""The ways in which people's own programs choose their rows."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ...base.arrays import Flags, Floats, Integers
from ...base.language import Text
from ...tables.cells import BLANK
from ...tables.cleaning import doubtful
from ...tables.cleaning.labelled import Cleaning, Labelled
from ...tables.reasons import Reason
from ...tables.spelling import spellings
from ...tables.titles import class_title, column_title
from ...work.study import Study

MOST_OTHER_COLUMNS = 8
NO_CLASS = -1

type Causes = tuple[Text, ...]
# Each alternative with the causes that lead to it. The first is BayesLab's own, and has none.
type Ways[Value] = list[tuple[Causes, Value]]


class Pass(NamedTuple):
    """One pass of the 3σ rule."""

    columns: tuple[str, ...]
    pooled: bool
    ddof: int


def row_choices(study: Study, own: Sequence[str]) -> Iterator[tuple[Causes, Integers]]:
    """For each way, every table row's class: NO_CLASS if it is left out, and one past the last
    class if its label is a stray one that counts. Each row in use has a number in `own`.
    """
    others = [name for name in study.all_measurements.features if name not in own][
        :MOST_OTHER_COLUMNS
    ]
    groups = _column_groups(study, own)
    labellings, passes, blanks = _labellings(study), _passes(groups), _blanks(study, others, own)
    cleanings = _cleanings(study, [*study.all_measurements.features, *own])
    for (kept, labelled), (labels, codes), (untidy, plain) in product(
        cleanings, labellings, _tidyings(study, own)
    ):
        usable, codes = labelled.usable(own), np.where(plain, codes, NO_CLASS)
        for dropped, (needed, complete) in blanks:
            rows = (codes != NO_CLASS) & complete & labelled.usable(needed)
            for passed, each in passes:
                inside = rows if each is None else _within(labelled, codes, rows, each)
                yield (
                    (*kept, *labels, *untidy, *dropped, *passed),
                    np.where(inside & usable, codes, NO_CLASS),
                )


def _within(labelled: Labelled, codes: Integers, rows: Flags, rule: Pass) -> Flags:
    rows = rows & labelled.usable(rule.columns)
    inside = rows.copy()
    for part in [rows] if rule.pooled else (rows & (codes == c) for c in range(codes.max() + 1)):
        index = np.flatnonzero(part)
        for name in rule.columns:
            values: Floats = labelled.screened(name).values[index]
            inside[index[doubtful.unusual(values, rule.ddof)]] = False
    return inside


def _cleanings(study: Study, columns: Sequence[str]) -> Ways[Labelled]:
    cleaning = study.settings.cleaning
    others = {
        Text("wild values kept"): replace(cleaning, keep_wild=True, drop_wild=False),
        Text("wild values left out"): replace(cleaning, keep_wild=False, drop_wild=True),
    }
    wild: Ways[Cleaning] = [((), cleaning)]
    wild += [((cause,), other) for cause, other in others.items() if other != cleaning]
    unusual: Ways[bool] = [((), cleaning.drop_unusual)]
    if cleaning.drop_unusual:
        unusual.append(((Text("values beyond 3σ kept"),), False))
    ways = [
        (
            a + b,
            Labelled(
                study.table,
                study.label,
                replace(c, drop_unusual=d),
                study.split,
                categories=study.settings.categories,
            ),
        )
        for (a, c), (b, d) in product(wild, unusual)
    ]
    # A way that leaves the same cells out as an earlier one would only repeat its search.
    distinct: dict[bytes, tuple[Causes, Labelled]] = {}
    for causes, labelled in ways:
        cells = b"".join(labelled.screened(name).reasons.tobytes() for name in columns)
        distinct.setdefault(cells, (causes, labelled))
    return list(distinct.values())


def _tidyings(study: Study, own: Sequence[str]) -> Ways[Flags]:
    """BayesLab reads 176cm and 7,8 as numbers. To most programs they are text, and so missing."""
    plain = every = np.ones(len(study.table), dtype=bool)
    for name in study.numeric(own):
        column = study.table.columns[name]
        plain = plain & ~(column.cells.where(_is_text) & (column.numbers.reasons == 0))
    cause = Text("cells such as 176cm or 7,8 taken as missing, as pandas does")
    return [((), every), *([] if plain.all() else [((cause,), plain)])]


def _is_text(cell: str) -> bool:
    with suppress(ValueError):
        return not (cell.isascii() and math.isfinite(float(cell)))
    return True


def _labellings(study: Study) -> Ways[Integers]:
    labelled = study.labelled
    codes, extra = (
        np.where(labelled.in_class, labelled.labels.codes, NO_CLASS),
        len(labelled.classes),
    )
    reasons = np.where(labelled.skipped, 0, labelled.labels.reasons)
    stray = np.isin(reasons, (Reason.OUTSIDE_LEGEND, Reason.ALONE))
    unnamed = stray | (reasons == Reason.BLANK_LABEL)
    _texts, spelled = spellings(study.table.columns[study.label].cells)
    respelled = np.zeros(len(codes), dtype=bool)
    for group in labelled.groups:
        respelled[group] = spelled[group] != np.bincount(spelled[group]).argmax()
    respelled &= labelled.in_class
    ways: Ways[Integers] = [((), codes.astype(np.intp))]
    strays = Text("stray labels counted as a class")
    spelling = Text("other spellings of a label, such as f for F, counted as a class")
    if stray.any():
        ways.append(((strays,), np.where(stray, extra, codes)))
    if respelled.any():
        ways.append(((spelling,), np.where(respelled, extra, codes)))
    if stray.any() and respelled.any():
        ways.append(((strays, spelling), np.where(stray | respelled, extra, codes)))
    for index, name in enumerate(labelled.classes if unnamed.any() and extra == 2 else ()):
        cause = Text("stray and blank labels counted as {name}", name=class_title(name))
        ways.append(((cause,), np.where(unnamed, index, codes)))
    return ways


def _column_groups(study: Study, own: Sequence[str]) -> list[tuple[str, ...]]:
    """The sets of columns that a program is likely to clean together."""
    usable = study.all_measurements.features
    sets = (study.features, study.usual_features, own, usable)
    groups = (
        tuple(study.numeric(n for n in study.table.columns if n in s and n in (*usable, *own)))
        for s in sets
    )
    return list(dict.fromkeys(filter(None, groups)))


def _passes(groups: Sequence[tuple[str, ...]]) -> Ways[Pass | None]:
    ways: Ways[Pass | None] = [((), None)]
    for columns in groups:
        titles = [column_title(name) for name in columns]
        for pooled, cause in (
            (True, Text("a pooled 3σ pass on {columns}", columns=titles)),
            (False, Text("a 3σ pass within each class on {columns}", columns=titles)),
        ):
            ways += [((cause,), Pass(columns, pooled, ddof)) for ddof in (0, 1)]
    return ways


def _blanks(
    study: Study, others: Sequence[str], own: Sequence[str]
) -> Ways[tuple[Sequence[str], Flags]]:
    """Ways to treat gaps: which other columns must be usable, and which rows count anyway."""
    every = np.ones(len(study.table), dtype=bool)
    ways: Ways[tuple[Sequence[str], Flags]] = [((), ((), every))]
    features = [name for name in study.features if name not in own]
    for columns in dict.fromkeys([*((name,) for name in others), tuple(features), tuple(others)]):
        if not study.labelled.usable(columns).all():
            cause = Text(
                "rows dropped for a blank or faulty cell in {columns}",
                columns=[column_title(name) for name in columns],
            )
            ways.append(((cause,), (columns, every)))
    filled = [column.cells.codes != BLANK for column in study.table.columns.values()]
    if not (complete := np.logical_and.reduce([f for f in filled if f.any()])).all():
        ways.append(((Text("rows dropped for a blank in any column"),), ((), complete)))
    return ways
