"""Weka's ARFF -> Grid.

SciPy's reader is not used: it cannot read labels outside ASCII, text columns or sparse rows.
"""

import csv
import re
from collections.abc import Sequence

import numpy as np

from ..limits import check_shape
from ..numbers import is_number
from .grid import Declared, Grid
from .text_cells import cells_of_texts

_VALUE = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,{}]+"""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_VALUE})\s*(?:\{{(.*)\}})?", re.IGNORECASE)
_SPARSE_ENTRY = re.compile(rf"(\d+)\s+({_VALUE})")


def read_arff(file: str, text: str) -> Grid:
    lines = {number: line.strip() for number, line in enumerate(text.splitlines(), 1)}
    lines = {number: line for number, line in lines.items() if line and line[0] != "%"}
    start = next(number for number, line in lines.items() if line.lower().startswith("@data"))
    attributes = [m for n, line in lines.items() if n < start and (m := _ATTRIBUTE.match(line))]
    numbers = [number for number in lines if number > start]
    check_shape(file, len(numbers), len(attributes))

    # A sparse row leaves out each 0, and each first value of a list of labels.
    labels = [[*map(_unquoted, re.findall(_VALUE, a[2] or ""))] for a in attributes]
    unwritten = [own[0] if own else "0" for own in labels]
    # Labels that are numbers are declared, so that they are not taken for measurements.
    legends = [tuple((n, n) for n in own) if all(map(is_number, own)) else () for own in labels]
    rows = [_cells(lines[number], unwritten) for number in numbers]
    misaligned = [place for place, row in enumerate(rows) if len(row) != len(attributes)]
    for place in misaligned:
        rows[place] = [*rows[place], *[""] * len(attributes)][: len(attributes)]
    return Grid(
        None,
        cells_of_texts(list(zip(*rows, strict=True))),
        np.array(numbers, np.intp),
        declared=[
            Declared(_unquoted(a[1]), legend) for a, legend in zip(attributes, legends, strict=True)
        ],
        misaligned=misaligned,
    )


def _cells(line: str, unwritten: Sequence[str]) -> list[str]:
    line = re.sub(r"(?:,\s*\{[\d.\s]+\}|[,\s]\s*%[^'\"]*|,)$", "", line)  # a weight or a comment
    if line.startswith("{"):
        given = {int(index): _unquoted(value) for index, value in _SPARSE_ENTRY.findall(line)}
        cells = [given.get(index, value) for index, value in enumerate(unwritten)]
    elif "," in line and '"' not in line:
        cells = next(csv.reader([line], quotechar="'", escapechar="\\", skipinitialspace=True))
    else:
        cells = [_unquoted(value) for value in re.findall(_VALUE, line)]
    return ["" if cell.strip() == "?" else cell for cell in cells]


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] in "'\"" else value
