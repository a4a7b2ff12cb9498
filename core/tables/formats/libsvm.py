"""libsvm's text -> Grid: a label, then `index:value` for each value that is not zero."""

import io
import re

import numpy as np
lazy from sklearn.datasets import load_svmlight_file

from ..cells import Cells
from ..limits import check_shape
from ..vocabulary import CLASS
from .grid import Declared, Grid

_LINE = re.compile(r"[+-]?[\d.]+(?:\s+(?:qid|\d+):[-+\d.eE]+)*")
_HEAD_LINES = 20


def is_libsvm(text: str) -> bool:
    head = re.split("[\r\n]+", text, maxsplit=_HEAD_LINES)
    lines = list(filter(None, map(_content, head[:-1] or head)))
    if not all(map(_LINE.fullmatch, lines)):
        return False
    # A number and one time of day, as in `3 10:15`, would look like a line too.
    indices = {index for line in lines for index in re.findall(r"\s(\d+):", line)}
    return any(line.count(":") > 1 for line in lines) or indices == {"1"}


def _content(line: str) -> str:
    return line.partition("#")[0].strip()


def read_libsvm(file: str, text: str) -> Grid:
    lines = text.splitlines()
    check_shape(file, len(lines), 1)
    rows = np.flatnonzero([bool(_content(line)) for line in lines]) + 1
    values, labels = load_svmlight_file(io.BytesIO("\n".join(lines).encode()))
    check_shape(file, len(rows), values.shape[1] + 1)
    columns = [Cells.of_numbers(column) for column in (labels, *values.toarray().T)]
    declared = [Declared(CLASS.english), *(Declared(f"x{j + 1}") for j in range(values.shape[1]))]
    return Grid(None, columns, rows, declared=declared)
