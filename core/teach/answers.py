"""Sheets of answers: one with a row for each student, or many students' own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..base.language import LANGUAGES, Refusal, Text, speaking
from ..base.progress import each
from ..tables.formats.file import File
from .key import Key
from .roster import (
    MOST_SHEET_COLUMNS,
    MOST_STUDENTS,
    TITLE_ROWS,
    Line,
    id_column,
    id_key,
    is_counter,
    lines_of,
    read_sheets,
)

MOST_LINES = 3 * MOST_STUDENTS  # students hand in again
COUNTER_WEIGHT = 0.6


class Handed(NamedTuple):
    """One row of answers."""

    id: str  # as it was typed
    answers: tuple[str, ...]  # for each question
    file: str
    row: int

    @property
    def place(self) -> Text:
        return Text("{id} ({file}, row {row})", id=self.id or "–", file=self.file, row=self.row)


class Collected(NamedTuple):
    latest: dict[str, Handed]  # by the roster's id
    unknown: list[Handed]
    repeated: list[tuple[Handed, Handed]]  # a row that does not count, and the one that does
    faults: list[Text]  # of the files that could not be used


def collect(key: Key, files: Sequence[File]) -> Collected:
    """One bad file among many does not stop the others from being marked."""
    found, students = Collected({}, [], [], []), _spellings(key)
    files = list(dict.fromkeys(files))
    if not 0 < len(files) <= MOST_LINES:
        raise Refusal("Give from 1 to {most:,} sheets of answers.", most=MOST_LINES)
    for file in each(files):
        try:
            rows = _read(key, file)
        except Refusal as refusal:
            if len(found.faults) + 1 == len(files):
                raise
            found.faults.append(refusal.text)
            continue
        for row in rows:
            if (student := _student(students, row.id)) is None:
                found.unknown.append(row)
            elif (earlier := found.latest.setdefault(student, row)) is not row:
                # Someone who types into the wrong row must not displace that student's own file.
                stays = _is_named(student, earlier.file) and not _is_named(student, row.file)
                found.latest[student], lost = (earlier, row) if stays else (row, earlier)
                found.repeated.append((lost, found.latest[student]))
    return found


def _is_named(student: str, file: str) -> bool:
    return bool(re.search(rf"(?<![0-9]){re.escape(id_key(student))}(?![0-9])", id_key(file)))


def _as_number(key: str) -> str:
    """What is left of an id such as 001 once a spreadsheet has taken it for a number."""
    return re.sub(r"^0*(\d+)(?:\.0)?$", r"\1", key)


def _spellings(key: Key) -> dict[str, str]:
    exact = {id_key(student.id): student.id for student in key.students}
    counts = Counter(map(_as_number, exact))
    return {_as_number(k): own for k, own in exact.items() if counts[_as_number(k)] == 1} | exact


def _read(key: Key, file: File) -> list[Handed]:
    sheets = [lines_of(file, grid, MOST_LINES) for grid in read_sheets(file)]
    # A student's own sheet may list the questions downwards.
    turned = [
        [
            Line(n, list(cells))
            for n, cells in enumerate(zip(*(c for _n, c in lines), strict=True), 1)
        ]
        for lines in sheets
        if len(lines) <= MOST_SHEET_COLUMNS
    ]
    names = _names(key)
    headers = [
        (len(set(places := _questions(names, line.cells)) - {None}), lines, at, places)
        for lines in (*sheets, *turned)
        for at, line in enumerate(lines[:TITLE_ROWS])
    ]
    count, lines, at, places = max(headers, key=lambda header: header[0])
    if not count:
        lines, at, places = _in_order(key, file, sheets[0])
    if twice := [p for p, times in Counter(places).items() if p is not None and times > 1]:
        raise Refusal(
            "{file} has two columns for {question}. Remove one.",
            file=file.name,
            question=key.asked[twice[0]].name,
        )
    others = [cell if p is None else "" for cell, p in zip(lines[at].cells, places, strict=True)]
    spare = [j for j, place in enumerate(places) if place is None]
    column = _ids_in(key, lines[at + 1 :], spare, id_column(others) or 0)
    return list(_rows(key, file, lines[at + 1 :], places, column))


def _ids_in(key: Key, lines: Sequence[Line], columns: Sequence[int], headed: int) -> int:
    """The column that holds the most of the roster's ids. A form's own row numbers count less."""
    students = _spellings(key)

    def merit(column: int) -> tuple[float, bool]:
        cells = [row[column] for _number, row in lines]
        found = {_student(students, cell) for cell in cells} - {None}
        return len(found) * (COUNTER_WEIGHT if is_counter(cells) else 1), column == headed

    return max(columns, key=merit, default=headed)


def _student(students: dict[str, str], typed: str) -> str | None:
    return students.get(id_key(typed)) or students.get(_as_number(id_key(typed)))


def _rows(
    key: Key, file: File, lines: Sequence[Line], places: Sequence[int | None], column: int
) -> Iterator[Handed]:
    for number, cells in lines:
        given = dict(zip(places, cells, strict=True))
        if any(answers := tuple(str(given.get(place, "")) for place in range(len(key.asked)))):
            yield Handed(str(cells[column]), answers, file.name, number)


def _names(key: Key) -> dict[str, int]:
    """Each way to head a question's column, with the question's place."""
    names: dict[str, int] = {}
    for code in LANGUAGES:
        with speaking(code):
            for place, (name, question) in enumerate(key.asked):
                numbers = (f"{form}{place + 1}" for form in ("q", "question", "问题", "题"))
                ways = (name, str(question), str(question.title), *numbers, f"第{place + 1}题")
                names |= dict.fromkeys(map(id_key, ways), place)
    return names


def _questions(names: dict[str, int], cells: Sequence[str]) -> list[int | None]:
    """Forms number their own fields, so a name counts for more than the number before it."""
    found = []
    for cell in map(id_key, cells):
        unnumbered = re.sub(r"^(?:q|question|第)?\d+题?[.、:)]?", "", cell).removesuffix("*")
        number = re.match(r"(?:q|question|问题|题)\d+|第\d+题", cell)
        ways = (cell, unnumbered, number[0] if number else "")
        found.append(next((names[way] for way in ways if way in names), None))
    named = {names[cell] for cell in map(id_key, cells) if cell in names}
    return [
        None if place in named and id_key(cell) not in names else place
        for cell, place in zip(cells, found, strict=True)
    ]


def _in_order(key: Key, file: File, lines: list[Line]) -> tuple[list[Line], int, list[int | None]]:
    """Columns with other headers, or none, must be the id and then every question."""
    first = (id_column(lines[0].cells) or 0) + 1
    if len(lines[0].cells) - first != len(key.asked):
        raise Refusal(
            "{file} has no column for any question. Head the columns as in answers.xlsx, or Q1, Q2 "
            "and so on.",
            file=file.name,
        )
    has_header = _as_number(id_key(lines[0].cells[0])) not in _spellings(key)
    header = [] if has_header else [Line(0, [""] * len(lines[0].cells))]
    return [*header, *lines], 0, [*[None] * first, *range(len(key.asked))]
