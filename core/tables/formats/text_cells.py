"""Columns of text -> Cells. Arrow converts the plain numbers; all else stays text for now.

Arrays pass to and from Arrow as buffers. Its own `array` and `to_numpy` would import pandas, which
takes longer than reading most files.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...base.arrays import Integers
from ...base.cores import on_each
from ..cells import NUMBER, PADDING, Cells, code_type
from ..limits import HEAD_ROWS

_PLAIN = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?$"
_FIRST_CELLS = 8
_LONG_CHUNK = 5000


def cells_of_texts(columns: Sequence[Sequence[str]]) -> list[Cells]:
    return cells_of_chunks([[chunk_of(column)] for column in columns])


def cells_of_chunks(columns: Sequence[Sequence[pa.Array]]) -> list[Cells]:
    # The first rows are cut off, so that a header does not slow the numbers that follow it.
    columns = [
        [own[0][:HEAD_ROWS], own[0][HEAD_ROWS:], *own[1:]]
        if own and len(own[0]) > _LONG_CHUNK
        else own
        for own in columns
    ]
    every = [chunk for chunks in columns for chunk in chunks]
    values = sum(map(len, every))
    converted = iter(on_each(_cells, every, values))
    parts = [[*islice(converted, len(own))] or [Cells.filled(0)] for own in columns]
    return on_each(Cells.stack, parts, values)


def chunk_of(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode() for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), *map(pa.py_buffer, (ends, b"".join(encoded))))


def _cells(chunk: pa.Array) -> Cells:
    """Arrow's conversion is tried on the first cells alone, since it fails slowly."""
    with suppress(pa.ArrowInvalid):
        chunk[:_FIRST_CELLS].cast(pa.float64())
        if np.isfinite(numbers := _array(chunk.cast(pa.float64()))).all():
            codes = np.broadcast_to(np.int8(NUMBER), len(chunk))
            return Cells(numbers, codes, [""], partial(_texts, chunk))
    return _mixed_cells(chunk)


def _mixed_cells(chunk: pa.Array) -> Cells:
    encoded = chunk.dictionary_encode()
    distinct = pc.utf8_trim(encoded.dictionary, PADDING)
    plain = pc.match_substring_regex(distinct, _PLAIN)
    is_plain = _array(plain.cast(pa.uint8())).view(bool)
    numbers = np.full(len(distinct), np.nan)
    numbers[is_plain] = _array(distinct.filter(plain).cast(pa.float64()))
    index = {"": 0}
    texts = distinct.filter(pc.invert(plain)).to_pylist()
    places = [index.setdefault(text, len(index)) for text in texts]
    codes = np.full(len(distinct), NUMBER, dtype=code_type(len(index)))
    codes[~is_plain] = places
    rows = _array(encoded.indices).astype(np.intp)
    if not is_plain.any():
        return Cells(np.broadcast_to(np.nan, len(rows)), codes.take(rows), list(index))
    return Cells(numbers.take(rows), codes.take(rows), list(index), partial(_texts, chunk))


def _array(values: pa.Array) -> NDArray[Any]:
    return np.from_dlpack(values)


def _texts(chunk: pa.Array, rows: Integers) -> list[str]:
    places = pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows.astype("i8"))])
    texts: list[str] = chunk.take(places).to_pylist()
    return texts
