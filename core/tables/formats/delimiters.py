"""Which character separates the cells of a text, and how many cells its rows have."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...base.progress import each
from ..numbers import is_number

SPACE = " "
DELIMITERS = ("\t", ";", "|", ",", "，", "、", SPACE)  # the earlier wins a tie
MAX_LINE = 100_000
UNDER_HEADER = 5  # how much more a row counts if a header has as many cells
WORDY = 0.6  # and how much less if spaces cut it mostly into words, as they do a sentence

_MARKS = "".join(DELIMITERS)
_QUOTED = re.compile(rf'(?<![^{_MARKS}\n])"((?:[^"]++|"")*+)"(?![^{_MARKS}\n])')
_RUN_TOGETHER = re.compile(rf"[\d.,]+\s[\d.,\s]+|.*[{_MARKS.replace(SPACE, '')}].*")


class Cut(NamedTuple):
    delimiter: str
    width: int  # the usual number of cells in a row
    headings: int = 0  # how many cells the line above those rows names
    votes: float = 0


def best_cut(lines: Sequence[str], delimiters: Sequence[str] = DELIMITERS) -> Cut:
    """The one that gives the most rows equally many sensible cells."""
    records = [*filter(None, _QUOTED.sub(_as_one_cell, "\n".join(lines)).split("\n"))]
    return max((_cut(records, one) for one in each(delimiters)), key=lambda cut: cut.votes)


def split(line: str, delimiter: str) -> list[str]:
    line = single_spaced(line) if delimiter == SPACE else line
    if '"' not in line or len(line) > MAX_LINE:
        return line.split(delimiter)
    return next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True))


def single_spaced(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for space in "\t\xa0\u3000":
        text = text.replace(space, SPACE)
    while "  " in text:
        text = text.replace("  ", SPACE)
    return text.replace(" \n", "\n").replace("\n ", "\n").strip(SPACE)


def _as_one_cell(quoted: re.Match[str]) -> str:
    """Between quotation marks, delimiters and line ends separate nothing."""
    return "0" if is_number(quoted[1].strip()) else "word" if quoted[1] else ""


def _cut(records: Sequence[str], delimiter: str) -> Cut:
    """To the usual width of the rows that hold numbers; without any, of the rows of words."""
    rows = (split(r, delimiter) for r in records if delimiter == SPACE or delimiter in r)
    with_numbers, of_words = defaultdict[int, float](float), defaultdict[int, float](float)
    latest: list[str] = []
    headers: dict[int, list[str]] = {}  # the last words above the first row of each width
    for cells in (cells for cells in rows if len(cells) > 1):
        words, width = [cell for cell in cells if not is_number(cell)], len(cells)
        if len(words) < width:
            is_wordy = delimiter == SPACE and 2 * len(words) > width
            with_numbers[width] += _vote(words) * (WORDY if is_wordy else 1)
            headers.setdefault(width, latest)
        elif any(cells):
            of_words[width] += _vote(words)
            latest = cells
    if with_numbers:
        width = max(with_numbers, key=with_numbers.__getitem__)
        missing = width - len(headers[width])
        is_headed = missing == 0 or (missing == 1 and delimiter != SPACE)  # R names no first column
        votes = with_numbers[width] * (UNDER_HEADER if is_headed else 1)
        return Cut(delimiter, width, sum(map(bool, headers[width])), votes)
    if not of_words or delimiter == SPACE:
        return Cut(delimiter, 1)
    width = max(of_words, key=of_words.__getitem__)
    share = of_words[width] / len(records)  # words count only as far as they fill the file
    return Cut(delimiter, width, width, share * of_words[width])


def _vote(words: Sequence[str]) -> float:
    """A row counts less if one or two of its cells look like several."""
    run_together = sum(bool(_RUN_TOGETHER.fullmatch(word.strip())) for word in words)
    return (1, 1 / 3, 1 / 4)[min(run_together, 2)]
