"""A separate test file, read with the columns and classes of the training data."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from ..language import Refusal
from ..stats.arrays import Integers
from ..stats.priors import unknown_class
from . import guess
from .cells import Cells
from .column import Column
from .dataset import Cleaning, Dataset, Labelled
from .labels import class_key, find_class, read_legend
from .table import Table, match_columns


def held_out(table: Table, training: Dataset, meanings: Mapping[str, str]) -> Dataset:
    """`meanings` says which class a test label is, where its spelling does not."""
    labelled, features = _label(table, training, meanings)
    if unknown := [name for name in labelled.classes if name not in training.classes]:
        raise Refusal(
            "The test file's labels {labels} are not among the classes {classes}. Say which is "
            "which (--test-class LABEL=CLASS).",
            labels=unknown,
            classes=training.classes,
        ).asking("test_classes")
    dataset = Dataset(labelled, features)
    if not len(dataset.used):
        raise dataset.empty()
    return dataset


def unmatched_labels(table: Table, training: Dataset) -> list[str]:
    """The test labels that no spelling ties to a training class."""
    return [name for name in _label(table, training, {})[0].classes if name not in training.classes]


def true_codes(test: Dataset, training: Dataset) -> Integers:
    """Each test row's class, as an index into the training classes."""
    return np.array([training.classes.index(name) for name in test.classes])[test.codes]


def shared_rows(test: Dataset, training: Dataset) -> int:
    """How many test rows also occur, class and all, in the training data."""
    return int(np.isin(test.fingerprints, training.fingerprints).sum())


def feature_columns(table: Table, training: Dataset) -> tuple[str, ...]:
    """The columns of another file that hold the training features."""
    own = _counterparts(table, training)
    if missing := [feature for feature in training.features if feature not in own]:
        raise Refusal(
            "{files} has no column {columns}. Give it the training data's columns.",
            files=table.files,
            columns=missing,
        )
    return tuple(own[feature] for feature in training.features)


def _counterparts(table: Table, training: Dataset) -> dict[str, str]:
    """Training column -> the other file's.

    Without headings, that file may have all the training columns, all but the class, or just the
    features.
    """
    headings = _headings(table)
    trained = dict(zip(training.table.columns, _headings(training.table), strict=False))
    unlabelled = {name: h for name, h in trained.items() if name != training.labelled.label}
    if len(headings) == len(unlabelled) and not (any(headings) and any(trained.values())):
        trained = unlabelled
    elif not any(headings) and len(headings) < len(unlabelled):
        trained = dict.fromkeys(training.features, "")
    places = match_columns(table.files[0], headings, list(trained.values()))
    pairs = zip(places, table.columns, strict=False)
    return {list(trained)[place]: name for place, name in pairs if place is not None}


def _label(
    table: Table, training: Dataset, meanings: Mapping[str, str]
) -> tuple[Labelled, tuple[str, ...]]:
    label, features = training.labelled.label, feature_columns(table, training)
    cleaning = training.labelled.cleaning
    known = {class_key(name): name for name in training.classes}
    known |= {class_key(old): new or old for old, new in cleaning.renames.items()}
    known |= {code: known.get(class_key(name), name) for code, name in read_legend(label).items()}
    for test_label, name in meanings.items():
        if (meant := find_class(name, training.classes)) not in training.classes:
            raise unknown_class(name, list(training.classes))
        known[class_key(test_label)] = meant

    column = table.columns.get(_counterparts(table, training).get(label, "")) or guess.class_column(
        table
    )
    if column is None or column.name in features:
        stem = PurePath(table.files[0]).stem
        if class_key(stem) not in known:
            raise Refusal(
                "The test file {files} has no class column. Add one, or name the file after its "
                "class.",
                files=table.files,
            )
        column = Column(stem, Cells.filled(len(table), stem))
        table = replace(table, columns={**table.columns, stem: column})
    off = {old: None for old, new in cleaning.renames.items() if new is None}
    rules = Cleaning(cleaning.keep_wild, renames=off)
    return Labelled(table, column.name, rules, known), features


def _headings(table: Table) -> list[str]:
    return [n if c.named else "" for n, c in table.columns.items() if n != table.part_column]
