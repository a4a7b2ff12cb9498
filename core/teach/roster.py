"""The students of a class: their ids, from a sheet as an office or a lecturer writes it."""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..base.language import Refusal
from ..tables.cells import NUMBER
from ..tables.formats import read_grids
from ..tables.formats.delimited import read_delimited
from ..tables.formats.file import File
from ..tables.formats.grid import Grid
from ..tables.formats.text import as_utf_8
from ..tables.limits import MEGABYTE, check_size
from ..tables.vocabulary import fold

MOST_STUDENTS = 1000
MOST_ID_LENGTH = 100
MOST_SHEET_BYTES = 5 * MEGABYTE
MOST_SHEET_COLUMNS = 200
TITLE_ROWS = 10  # that may stand above the header
EXCEL_EXACT_BELOW = 1e15

# The headers that mark a column of ids, the surest first.
_ID_HEADERS = (
    r"学.?号|學號|考号|reg\w*\W*(?:no|number)|your.?id|student.?(?:id|no|number|code)|matric|(?:^|\W)(?:sid|roll.?(?:no|number))\b",
    r"^(?:id|id.?number|ids|user.?(?:name|id)|login|账号|用户名)$",
    r"^(?:students?|学生|(?:full |student )?name|姓名|e-?mail(?: address)?|邮箱)$",
    r"^(?:编号|no\.?|number)$",
)


class Line(NamedTuple):
    """One row of a sheet, as text."""

    number: int
    cells: list[str]


def read_sheets(file: File) -> list[Grid]:
    """The sheets of a roster or of answers that hold anything."""
    check_size(file.name, len(file.data), MOST_SHEET_BYTES)
    if not (
        grids := [
            _recut(file, grid) for grid in read_grids(file) if grid.columns and len(grid.rows)
        ]
    ):
        raise Refusal("{file} has no rows. Choose the sheet that lists the ids.", file=file.name)
    return grids


def _recut(file: File, grid: Grid) -> Grid:
    """A vector's spaces or semicolons can outnumber the delimiter, which follows the id."""
    first = re.search("[\t,;]", grid.lines.get(0, ""))
    if not first or first[0] == grid.delimiter:
        return grid
    return read_delimited(file.name, as_utf_8(file, grid.encoding)[0], first[0])


def lines_of(file: File, grid: Grid, most: int) -> list[Line]:
    if len(grid.rows) > most + TITLE_ROWS or len(grid.columns) > MOST_SHEET_COLUMNS:
        raise _too_long(file, most)
    columns = [cells.all_text() for cells in grid.columns]
    lines = [Line(n, cells) for n, *cells in zip(grid.rows.tolist(), *columns, strict=True)]
    if any(names := [declared.name for declared in grid.declared]):
        return [Line(0, names), *lines]
    return lines


def _too_long(file: File, most: int) -> Refusal:
    return Refusal(
        "{file} has more than {rows:,} rows or {columns} columns. Split the class into groups.",
        file=file.name,
        rows=most,
        columns=MOST_SHEET_COLUMNS,
    )


def id_column(cells: Sequence[str]) -> int | None:
    """The column whose header says that it holds the ids."""
    for pattern in _ID_HEADERS:
        for place, cell in enumerate(cells):
            if re.search(pattern, fold(cell)) and len(cell) < 60 and not re.search(r"\d{3}", cell):
                return place
    return None


def id_key(text: str) -> str:
    """The form in which ids are compared: without case, spaces or full-width letters."""
    return "".join(fold(text).split()).removeprefix("'")


def read_roster(file: File) -> tuple[str, ...]:
    """The ids, as text. They are under a header such as 学号 or ID, or else in the first column."""
    grid = read_sheets(file)[0]
    column, lines = _below_header(lines_of(file, grid, MOST_STUDENTS))
    cells, rows = grid.columns[column], dict[str, int]()
    if not cells.writing and (cells.numbers[cells.codes == NUMBER] >= EXCEL_EXACT_BELOW).any():
        raise Refusal(
            "{file} holds long ids as numbers, of which Excel keeps only 15 digits. Format the "
            "column as text, and enter the ids again.",
            file=file.name,
        )
    for number, row in lines:
        if not (key := id_key(row[column])) or len(row[column]) > MOST_ID_LENGTH:
            raise Refusal(
                "Row {row} of {file} needs an id of 1 to {most} characters. Correct or remove it.",
                row=number,
                file=file.name,
                most=MOST_ID_LENGTH,
            )
        if rows.setdefault(key, number) != number:
            raise Refusal(
                "The id {id} is in rows {first} and {second} of {file}. Give each student one row.",
                id=row[column],
                first=rows[key],
                second=number,
                file=file.name,
            )
    if not lines:
        raise Refusal("{file} has no rows. Choose the sheet that lists the ids.", file=file.name)
    if len(lines) > MOST_STUDENTS:
        raise _too_long(file, MOST_STUDENTS)
    return tuple(str(row[column]) for _number, row in lines)


def _below_header(lines: list[Line]) -> tuple[int, list[Line]]:
    for place, line in enumerate(lines[:TITLE_ROWS]):
        if (column := id_column(line.cells)) is not None:
            below = lines[place + 1 :]
            coded = [j for j in range(len(line.cells)) if _are_codes([row[j] for _n, row in below])]
            is_sure = re.search(_ID_HEADERS[0], fold(line.cells[column])) or column in coded
            return column if is_sure or not coded else coded[0], below
    # Any other header is known by having no digit, above ids that all have one.
    first, *rest = (bool(re.search(r"\d", line.cells[0])) for line in lines)
    return 0, lines[1:] if rest and all(rest) and not first else lines


def is_counter(cells: Sequence[str]) -> bool:
    """Whether a column just numbers its rows, as rosters and forms do."""
    return list(cells) == [str(number) for number in range(1, len(cells) + 1)]


def _are_codes(cells: Sequence[str]) -> bool:
    """Whether they could be ids under any header: distinct, and with three digits or more."""
    return len(set(cells)) == len(cells) and all(
        re.fullmatch(r"[A-Za-z]*\d{3,}\w*", c) for c in cells
    )


def file_stem(student: str) -> str:
    """A part of a file's name that is safe on any system, and that no other id has."""
    plain = re.sub(r"[^A-Za-z0-9_\u4e00-\u9fff-]+", "", student)[:40]
    if plain == student:
        return plain
    return f"{plain}+{hashlib.sha256(id_key(student).encode()).hexdigest()[:8]}"
