"""SPSS's .sav and Stata's .dta -> Grid, with their value labels and declared missing values."""

import codecs
import io
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
lazy import pyreadstat

from ..cells import Cells
from ..limits import MAX_ROWS, check_shape, limits
from .decoding import UNICODE, encoding_of, undecodable
from .file import File
from .grid import Declared, Grid

LABELLED_SHARE = 0.9


def read_spss(file: File, code_page: str | None) -> list[Grid]:
    return [_read(pyreadstat.read_sav, file, code_page, user_missing=True)]


def read_stata(file: File, code_page: str | None) -> list[Grid]:
    return [_read(pyreadstat.read_dta, file, code_page)]


def _read(reader: Callable[..., Any], file: File, code_page: str | None, **options: bool) -> Grid:
    def read(**more: object) -> Any:
        return reader(io.BytesIO(file.data), output_format="dict", **options, **more)

    about = read(metadataonly=True, encoding="latin1")[1]
    check_shape(file.name, about.number_rows or 0, about.number_columns)
    # One row past the limit shows that a file holds more than it says.
    most = min(MAX_ROWS, limits.cells // max(about.number_columns, 1)) + 1
    # Latin-1 hands over each byte as it is.
    values, about = read(row_limit=most, encoding="latin1")
    labelled = about.variable_value_labels.values()
    words = [*values, *(label for labels in labelled for label in labels.values())]
    words += [w for name in values if _is_text(about, name) for w in set(values[name]) if w]
    text = "\n".join(words).encode("latin-1")
    encoding = encoding_of(text, code_page or _named_code_page(read)) or "utf-8"

    def decode(value: object) -> object:
        try:
            return value.encode("latin-1").decode(encoding) if isinstance(value, str) else value
        except UnicodeDecodeError as error:
            raise undecodable(file.name, encoding) from error

    columns, declared = [], []
    for name, column in values.items():
        cells = _cells([*map(decode, column)], about.readstat_variable_types[name])
        ranges = [(decode(r["lo"]), decode(r["hi"])) for r in about.missing_ranges.get(name, ())]
        labels = about.variable_value_labels.get(name, {})
        labels = {decode(code): str(decode(label)) for code, label in labels.items()}
        columns.append(cells)
        declared.append(_declared(str(decode(name)), cells, labels, ranges))
    height = len(columns[0]) if columns else 0
    check_shape(file.name, height, len(columns), spare_rows=0)
    return Grid(None, columns, np.arange(1, height + 1), declared=declared, encoding=encoding)


def _named_code_page(read: Callable[..., Any]) -> str | None:
    """Windows-1252 is also what the library reports for a file that names none."""
    with suppress(Exception):  # the names may not be in that encoding
        name = codecs.lookup(read(metadataonly=True)[1].file_encoding).name
        return None if name in ("cp1252", *UNICODE) else name
    return None


def _is_text(about: Any, name: str) -> bool:
    return bool(about.readstat_variable_types[name] == "string")


def _cells(values: Sequence[object], kind: str) -> Cells:
    if {type(value) for value in values} <= {int, float, type(None)}:
        return Cells.of_numbers(np.array(values, np.float32 if kind == "float" else float))
    return Cells.of(["" if value is None or value != value else value for value in values])


def _declared(
    name: str, cells: Cells, labels: Mapping[Any, str], ranges: Sequence[tuple[Any, Any]]
) -> Declared:
    if not labels and not ranges:
        return Declared(name)
    numbers, counts = np.unique(cells.numbers[np.isfinite(cells.numbers)], return_counts=True)
    sizes: dict[Any, int] = dict(zip(numbers.tolist(), counts.tolist(), strict=True))
    sizes |= {text: n for text, n in zip(cells.texts, cells.counts, strict=True) if text and n}
    missing = {
        value
        for value in sizes
        for low, high in ranges
        if isinstance(value, str) == isinstance(low, str) and low <= value <= high
    }
    present = [value for value in sizes if value not in missing]
    labelled = [value for value in present if value in labels]
    # A scale that is labelled only at its ends, or only where it is missing, stays a number.
    ends = [value for value in labelled if not isinstance(value, str)] or [math.nan]
    between = [v for v in present if not isinstance(v, str) and ends[0] < v < ends[-1]]
    is_scale = not all(value in labels for value in between)
    names_classes = (
        len(labelled) >= 2
        and not is_scale
        and sum(map(sizes.__getitem__, labelled))
        >= LABELLED_SHARE * sum(map(sizes.__getitem__, present))
    )
    legend = [(_code(v), labels.get(v) or _code(v)) for v in present] if names_classes else []
    return Declared(name, tuple(legend), frozenset(map(_code, missing)), is_scale)


def _code(value: float | str) -> str:
    return Cells.of([value]).text(0)
