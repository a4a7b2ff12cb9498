"""Settings that follow their cells, columns and classes when the files are read in another way."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..base.declared import Named, with_names
from ..tables.formats.file import File
from ..tables.layout.table import Table
from .settings import Settings
from .study import Study

type Rename = Callable[[str], str]


def carried_over(settings: Settings, before: Table, after: Table) -> Settings:
    """What was said of a row or a column that `after` does not have is dropped."""
    cleaning, columns = settings.cleaning, _columns(before, after)
    named = [*cleaning.dropped, *cleaning.restored, *(row for row, _name in settings.corrections)]
    rows = _rows(before, after) if named else {}

    def moved(old: Iterable[int]) -> frozenset[int]:
        return frozenset(rows[row] for row in old if row in rows)

    has_label = settings.label is None or settings.label in columns
    kept = replace(
        settings,
        label=settings.label if has_label else None,
        features=settings.features if set(settings.features) <= set(columns) else (),
        corrections={
            (rows[row], name): text
            for (row, name), text in settings.corrections.items()
            if row in rows and name in columns
        },
        cleaning=replace(
            cleaning,
            dropped=moved(cleaning.dropped),
            restored=moved(cleaning.restored),
            renames=cleaning.renames if has_label and columns else {},
            missing={name: codes for name, codes in cleaning.missing.items() if name in columns},
        ),
        test_where=settings.test_where if list(before.columns) == list(after.columns) else None,
    )
    return renamed(kept, lambda name: columns.get(name, name), str)


def _columns(before: Table, after: Table) -> dict[str, str]:
    """Each column's new name: by its place in the same sheet, or else by its name."""
    sheets = [(t.origins[0].file, t.origins[0].sheet, t.origins[0].layout) for t in (before, after)]
    by_place = {c.place: n for n, c in reversed([*after.columns.items()]) if c.place is not None}
    found = {}
    for name, column in before.columns.items():
        is_same = name in after.columns and after.columns[name].place == column.place
        if sheets[0] == sheets[1] and column.place in by_place and not is_same:
            found[name] = by_place[column.place]
        elif name in after.columns and (is_same or column.named):
            found[name] = name
    return found


def _rows(before: Table, after: Table) -> dict[int, int]:
    index = {address: row for row, address in enumerate(_addresses(after))}
    return {
        row: index[address] for row, address in enumerate(_addresses(before)) if address in index
    }


def _addresses(table: Table) -> Iterator[tuple[object, ...]]:
    """Where each row is in the files. Rows of blocks side by side are told apart by a count."""
    sheets = [(o.file, o.sheet, o.layout == "columns") for o in table.origins]
    seen: Counter[tuple[object, ...]] = Counter()
    for part, number in zip(table.parts.tolist(), table.rows.tolist(), strict=True):
        seen[address := (sheets[part], number)] += 1
        yield *address, seen[address]


def renamed(settings: Settings, column: Rename, label: Rename) -> Settings:
    """With a new name for each column, and for each label or class, wherever they are named."""
    changed: Settings = with_names(
        Settings, settings, lambda kind, name: (column if kind is Named.COLUMN else label)(name)
    )
    points = {}
    for features, stored in changed.points.items():
        order = np.argsort(features).tolist()
        points[tuple(sorted(features))] = tuple(tuple(point[j] for j in order) for point in stored)
    cleaning = settings.cleaning
    return replace(
        changed,
        label=settings.label and column(settings.label),
        features=tuple(map(column, settings.features)),
        cleaning=replace(
            cleaning,
            renames={label(old): new and label(new) for old, new in cleaning.renames.items()},
            missing={column(name): codes for name, codes in cleaning.missing.items()},
        ),
        test_classes={label(own): name for own, name in changed.test_classes.items()},
        points=points,
    )


def with_renames(study: Study, renames: Mapping[str, str | None]) -> Study:
    """Rename, merge or switch off labels. What was set for a class follows it."""
    settings = study.settings
    before = settings.cleaning.renames
    follows = {
        before.get(label) or label: renames.get(label) or label
        for label in reversed([*study.labelled.labels.found])
    }
    changed = with_names(
        Settings,
        settings,
        lambda kind, name: follows.get(name, name) if kind is Named.CLASS else name,
    )
    priors = settings.priors
    if not isinstance(priors, str):  # merged classes add theirs up
        shares: dict[str, float] = {}
        for name, prior in priors.items():
            own = follows.get(name, name)
            shares[own] = min(shares.get(own, 0) + prior, 1)
        priors = shares
    cleaning = replace(settings.cleaning, renames=renames)
    return study.changed(**vars(replace(changed, priors=priors, cleaning=cleaning)))


def read_again(study: Study, files: tuple[File, ...] = (), **changes: Any) -> Study:
    """With more files, or under another reading. A new file replaces its namesake."""
    every = (
        tuple({file.name: file for file in study.files + files}.values()) if files else study.files
    )
    fresh = Study(every, Settings(), study.test_files).changed(
        reading=replace(study.reading, **changes)
    )
    settings = replace(study.settings, reading=fresh.settings.reading)
    return fresh.changed(**vars(carried_over(settings, study.original, fresh.original)))
