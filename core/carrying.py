"""Settings that follow their cells, columns and classes when the files are read in another way."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias

from .settings import Settings
from .tables.layout.table import Table

Rename: TypeAlias = Callable[[str], str]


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
    cleaning, priors = settings.cleaning, settings.priors
    points = {}
    for features, stored in settings.points.items():
        order = sorted(range(len(features)), key=lambda j: column(features[j]))
        key = tuple(column(features[j]) for j in order)
        points[key] = tuple(tuple(point[j] for j in order) for point in stored)
    return replace(
        settings,
        corrections={(row, column(n)): text for (row, n), text in settings.corrections.items()},
        label=settings.label and column(settings.label),
        cleaning=replace(
            cleaning,
            renames={label(old): new and label(new) for old, new in cleaning.renames.items()},
            missing={column(name): codes for name, codes in cleaning.missing.items()},
        ),
        features=tuple(map(column, settings.features)),
        test_classes={label(own): label(name) for own, name in settings.test_classes.items()},
        priors=priors if isinstance(priors, str) else {label(n): p for n, p in priors.items()},
        losses={(label(d), label(t)): loss for (d, t), loss in settings.losses.items()},
        held=settings.held and label(settings.held),
        beliefs={(column(f), label(n)): belief for (f, n), belief in settings.beliefs.items()},
        points=points,
        report=replace(settings.report, features=tuple(map(column, settings.report.features))),
        positive=settings.positive and label(settings.positive),
        slice={column(name): value for name, value in settings.slice.items()},
        estimated=settings.estimated and column(settings.estimated),
    )
