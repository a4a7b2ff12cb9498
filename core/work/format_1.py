"""The migration of saved work and links from format 1.

Format 1 names rows by their place in the table, and columns and classes by name, all as BayesLab
0.2 read the files. So the table is rebuilt as it was then, and the settings are carried over to
today's. Where today's defaults would choose other rows or classes, the old choice is written down.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..base.language import Refusal
from ..tables.cells import BLANK, UNSTORED, Cells
from ..tables.cleaning.labelled import Cleaning, Labelled
from ..tables.cleaning.split import marked_test_rows
from ..tables.formats import read_grids
from ..tables.formats.decoding import UNICODE
from ..tables.formats.file import File
from ..tables.formats.grid import Grid
from ..tables.formats.text import as_utf_8
from ..tables.layout import roles
from ..tables.layout.class_guess import label_columns
from ..tables.layout.column import Column
from ..tables.layout.feature_guess import default_features, varied_columns
from ..tables.layout.reading import Opened, Reading, code_page_of, table_of
from ..tables.layout.side_by_side import fills_the_header
from ..tables.layout.table import Layout, Table
from ..tables.numbers import read_number
from ..tables.spelling import MAX_SPELLINGS, class_key
from ..tables.vocabulary import CLASS, HEIGHT, MISSING, WEIGHT, visible
from .carrying import carried_over, renamed
from .checks import without_stale_choices
from .settings import Settings
from .study import Study
lazy from ..tables.formats.delimited import read_delimited

CODE_PAGES = ("gb18030", "cp1252")  # those that format 1 knew


def migrated_json(plain: dict[str, Any]) -> dict[str, Any]:
    """`method` named the rows behind the confusion matrix, and leave-one-out was its default."""
    settings = dict(plain["settings"])
    if (rows := settings.pop("method", "leave_one_out")) != "leave_one_out":
        settings["scored_by"] = rows
    return plain | {"settings": settings}


def migrated_link(settings: Settings) -> Settings:
    """Wild values were left out in every column, unless they were kept in all."""
    cleaning = settings.cleaning
    return replace(settings, cleaning=replace(cleaning, drop_wild=not cleaning.keep_wild))


def migrated_work(study: Study) -> Study:
    """Raises LookupError if the settings name a row or a column that the files never had."""
    files = [file for place, file in enumerate(study.files) if file not in study.files[:place]]
    opened = _opened(files, study.settings)
    mended = partial(_ungarbled, texts=_texts(opened))
    settings = renamed(study.settings, mended, mended)
    reading = replace(settings.reading, layout=_layout(opened, settings.reading))
    now = table_of(opened, reading)
    try:
        then = table_of([*map(_opened_then, files, opened, strict=True)], reading)
    except Refusal:  # a header one cell short, which was realigned then as it is now
        then = now
    rows = [*settings.cleaning.dropped, *settings.cleaning.restored]
    rows += [row for row, _name in settings.corrections]
    if not all(0 <= row < len(then) for row in rows):
        raise IndexError(rows)
    if unknown := {name for _row, name in settings.corrections} - set(then.columns):
        raise KeyError(unknown)

    with suppress(Refusal):
        settings = _with_guesses(settings, then.corrected(settings.corrections))
    settings = replace(
        migrated_link(carried_over(settings, then, now)),
        reading=replace(reading, encoding=code_page_of(now)),
        test_where="" if marked_test_rows(now) else None,
    )
    with suppress(Refusal):
        settings = _with_classes(settings, now.corrected(settings.corrections))
    return without_stale_choices(Study(study.files, settings, study.test_files))


def _opened(files: Sequence[File], settings: Settings) -> list[Opened]:
    """In the code page under which the saved names are found. The reader's language had no say."""
    names: set[str] = set()

    def note(name: str) -> str:
        names.add(name)
        return name

    def opened(code_page: str | None) -> list[Opened]:
        options = code_page, settings.reading.header_row
        return [Opened(file.name, read_grids(file, *options)) for file in files]

    renamed(settings, note, note)
    tries = []
    for code_page in (None, *CODE_PAGES):
        with suppress(Refusal):
            tries.append(opened(code_page))
            if all(grid.encoding in (None, *UNICODE) for file in tries[0] for grid in file.grids):
                break
    return max(tries or [opened(None)], key=lambda each: len(names & _texts(each)))


def _texts(opened: Sequence[Opened]) -> set[str]:
    """The first words of each column, among which are its heading and any labels."""
    columns = (cells for file in opened for grid in file.grids for cells in grid.columns)
    return {visible(text) for cells in columns for text in cells.texts[:MAX_SPELLINGS]}


def _ungarbled(name: str, texts: set[str]) -> str:
    """UTF-8 was sometimes taken for a code page, which made `蠅1` of `ω1`."""
    for code_page in CODE_PAGES if name not in texts else ():
        with suppress(UnicodeError):
            if (meant := name.encode(code_page).decode()) in texts:
                return meant
    return name


def _layout(opened: Sequence[Opened], reading: Reading) -> Layout | None:
    """Each sheet was taken as it stands, unless its whole header was one that repeats."""
    plain = table_of(opened, replace(reading, layout="rows"))
    own = [c for c in plain.columns.values() if c.place is not None]
    if fills_the_header([c.name.partition(" #")[0] * c.named for c in own]):
        return None
    with suppress(Refusal):
        if table_of(opened, reading).origins == plain.origins:
            return None
    return "rows"


def _opened_then(file: File, opened: Opened) -> Opened:
    """ARFF and libsvm were delimited text, headers were not mended, and formulas were blank."""

    def then(grid: Grid) -> Grid:
        if grid.declared:
            grid = read_delimited(file.name, as_utf_8(file, grid.encoding)[0])
        return replace(grid, lines={}, columns=[*map(_without_formulas, grid.columns)])

    return Opened(file.name, [then(grid) for grid in opened.grids])


def _without_formulas(cells: Cells) -> Cells:
    if not cells.count(UNSTORED):
        return cells
    return replace(cells, codes=np.where(cells.where(UNSTORED.__eq__), BLANK, cells.codes))


def _with_guesses(settings: Settings, table: Table) -> Settings:
    """The browser's copy did not write down the columns that were guessed."""
    own = [column for column in table.columns.values() if column.name != table.part_column]
    has_body = any(column.term in (HEIGHT, WEIGHT) for column in own)

    def rank(column: Column) -> tuple[object, ...]:
        return (
            not (has_body and roles.is_sex(column)),
            not roles.is_named_class(column),
            column.term != CLASS,
            not (roles.is_declared(column) or roles.is_sex(column)),
            column.is_numeric,
            column is not own[-1],
            len(roles.class_sizes(column)),
        )

    best = min(label_columns(table), key=rank, default=None)
    if (label := settings.label or (best.name if best else table.part_column)) is None:
        return settings
    label = table.find(label).name
    features = tuple(table.find(name).name for name in settings.features)
    features = features or default_features(table, label, varied_columns(table, label))
    return replace(settings, label=label, features=features)


def _with_classes(settings: Settings, table: Table) -> Settings:
    """NA was never a class beside two others, -999 always was, and 1.1 and 1.10 were one class.

    A label that begins with a digit lost its spaces and capitals.
    """
    if settings.label is None:
        return settings
    labels = Labelled(table, settings.label, Cleaning()).labels
    renames = dict(settings.cleaning.renames)
    groups: dict[str, list[str]] = {}
    for label in sorted(labels.found, key=labels.found.__getitem__, reverse=True):
        groups.setdefault(class_key(label), []).append(label)
    for key, group in groups.items():
        if key in MISSING and len(groups.keys() - MISSING) >= 2:
            renames |= dict.fromkeys(group)
        else:
            old = key if read_number(key) else group[0]
            name = renames.pop(old, old)
            renames |= {label: name for label in group if label != name}
    renames |= {gap: renames.get(gap, gap) for gap in labels.gaps if class_key(gap) not in MISSING}
    return replace(settings, cleaning=replace(settings.cleaning, renames=renames))
