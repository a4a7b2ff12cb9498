"""A separate test file, read with the columns and classes of the training data."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from ...base.arrays import Integers
from ...base.language import Refusal
from ...stats.priors import unknown_class
from ..cells import Cells
from ..layout.class_guess import class_column
from ..layout.column import Column
from ..layout.feature_guess import measurements, numeric_columns
from ..layout.stacking import match_columns
from ..layout.table import Table
from ..spelling import class_key, find_class, spellings
from .dataset import Dataset
from .labelled import Cleaning, Labelled

# A column whose median is this near a feature's mean may be that feature.
FITTING_SIGMAS = 3


def held_out(table: Table, training: Dataset, meanings: Mapping[str, str | None]) -> Dataset:
    """`meanings` says which class a test label is, where its spelling does not."""
    labelled, features = _label(table, training, meanings)
    if unknown := [name for name in labelled.classes if name not in training.classes]:
        raise Refusal(
            "The test file's labels {labels} are not among the classes {classes}. Say which is "
            "which, or leave their rows out.",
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
    theirs, ours = test.features, training.features
    if test.set_aside:  # two rows of one table are one case only if all their measurements agree
        theirs = ours = (*ours, *measurements(training.table, training.labelled.label))
    return int(np.isin(test.fingerprints(theirs), training.fingerprints(ours)).sum())


def feature_columns(table: Table, training: Dataset) -> tuple[str, ...]:
    """The columns of another file that hold the training features."""
    if any(_headings(table)) and any(_headings(training.table)):
        own = _by_heading(table, training)
    elif training.levels:
        own = _by_position(table, training)
    else:
        own = _by_values(table, training)
    if missing := [feature for feature in training.features if feature not in own]:
        raise Refusal(
            "{files} has no column {columns}. Give it the training data's columns.",
            files=table.files,
            columns=missing,
        )
    return tuple(own[feature] for feature in training.features)


def _by_heading(table: Table, training: Dataset) -> dict[str, str]:
    """Training column -> the other file's."""
    places = match_columns(table.files[0], _headings(table), _headings(training.table))
    trained, pairs = list(training.table.columns), zip(places, table.columns, strict=False)
    return {trained[place]: name for place, name in pairs if place is not None}


def _by_position(table: Table, training: Dataset) -> dict[str, str]:
    """The file may have all the training columns, all but the class, or just the features."""
    every, theirs = ([n for n in t.columns if n != t.part_column] for t in (training.table, table))
    layouts = (every, [n for n in every if n != training.labelled.label], training.features)
    fitting = (ours for ours in layouts if len(ours) == len(theirs))
    return dict(zip(next(fitting, ()), theirs, strict=False))


def _by_values(table: Table, training: Dataset) -> dict[str, str]:
    """Where either file has no header: by position if the values fit there, else by the values."""
    numeric = [
        name
        for name, column in table.columns.items()
        if column.is_numeric and name != table.part_column
    ]
    medians = np.array([np.nanmedian(table.columns[name].sample_values) for name in numeric])
    means, deviations = training.values.mean(axis=0), training.values.std(axis=0)
    misfits = np.abs(medians - means[:, None]) / np.where(deviations, deviations, 1)[:, None]
    theirs = [name for name in numeric if not table.columns[name].is_identifier]
    fits = (misfits < FITTING_SIGMAS) & np.isin(numeric, theirs)  # (features, numeric columns)

    trained = numeric_columns(training.table, "")
    unlabelled = [name for name in trained if name != training.labelled.label]
    measured = [name for name in unlabelled if not training.table.columns[name].is_identifier]
    # The file may have all the training columns, all but the class, or just some of them.
    layouts = [
        (list(training.table.columns), list(table.columns)),
        (trained, numeric),
        (unlabelled, numeric),
        (list(training.features), theirs),
        (measured, theirs),
    ]
    for ours, columns in sorted(layouts, key=lambda pair: len(pair[0]) != len(pair[1])):
        own = dict(zip(ours, columns, strict=False))
        if all(
            own.get(f) in numeric and fits[j, numeric.index(own[f])]
            for j, f in enumerate(training.features)
        ):
            return own
    if (fits.sum(axis=1) == 1).all() and (fits.sum(axis=0) <= 1).all():
        return {feature: numeric[fits[j].argmax()] for j, feature in enumerate(training.features)}
    # Rows far from the training data are still rows, if their columns leave no choice.
    return dict(zip(training.features, numeric, strict=True)) if len(numeric) == len(means) else {}


def _label(
    table: Table, training: Dataset, meanings: Mapping[str, str | None]
) -> tuple[Labelled, tuple[str, ...]]:
    label, features = training.labelled.label, feature_columns(table, training)
    cleaning = training.labelled.cleaning
    known = {class_key(name): name for name in training.classes}
    known |= {class_key(old): new or old for old, new in cleaning.renames.items()}
    known |= {name: cleaning.renames.get(name) or name for name in training.labelled.labels.found}
    legend = training.table.columns[label].legend
    known |= {code: known.get(class_key(name), name) for code, name in legend.items()}
    classes = (*training.classes, *cleaning.switched_off)
    dropped = [test_label for test_label, name in meanings.items() if name is None]
    for test_label, name in meanings.items():
        if name is None:
            known[test_label] = known[class_key(test_label)] = test_label
            continue
        if (meant := find_class(name, classes)) not in classes:
            raise unknown_class(name, list(training.classes))
        known[test_label] = known[class_key(test_label)] = meant

    def recognised(column: Column) -> tuple[bool, ...]:
        texts, index = spellings(column.sample)
        share = np.array([class_key(text) in known for text in texts])[index].mean()
        return column.named and column.name == namesake, bool(share > 0.5), column is guessed

    namesake, guessed = _by_heading(table, training).get(label), class_column(table)
    column = max(
        (c for name, c in table.columns.items() if name not in features),
        key=recognised,
        default=None,
    )
    if column is None or not any(recognised(column)):
        stem = PurePath(table.files[0]).stem
        if class_key(stem) not in known:
            raise Refusal(
                "The test file {files} has no class column. Add one, or name the file after its "
                "class.",
                files=table.files,
            )
        column = Column(stem, Cells.filled(len(table), stem))
        table = replace(table, columns={**table.columns, stem: column})
    own = dict(zip((label, *training.features), (column.name, *features), strict=True))
    rules = Cleaning(
        keep_wild=cleaning.keep_wild,
        renames=dict.fromkeys([*cleaning.switched_off, *dropped]),
        drop_wild=cleaning.drop_wild,
        drop_hidden=cleaning.drop_hidden,
        missing={own[n]: (*codes,) for n, codes in training.labelled.missing.items() if n in own},
    )
    body = {own[name] for name in training.labelled.body if name in own}
    trained = {
        features[j]: training.labelled.category(training.features[j]) for j in training.levels
    }
    return Labelled(table, column.name, rules, known=known, body=body, trained=trained), features


def _headings(table: Table) -> list[str]:
    return [n if c.named else "" for n, c in table.columns.items() if n != table.part_column]
