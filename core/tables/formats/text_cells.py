"""Columns of text -> Cells. Arrow converts the plain numbers; all else stays text for now."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...base.arrays import Integers
from ...base.cores import SHARED_FROM_VALUES, in_blocks
from ...base.progress import each
from ..cells import NUMBER, PADDING, Cells

_PLAIN = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?$"
_FIRST_CELLS = 8


def cells_of_texts(columns: Sequence[Sequence[str]]) -> list[Cells]:
    return cells_of_chunks([[pa.array(column, pa.string())] for column in columns])


def cells_of_chunks(columns: Sequence[Sequence[pa.Array]]) -> list[Cells]:
    every = [chunk for chunks in columns for chunk in chunks]
    if sum(map(len, every)) > SHARED_FROM_VALUES:
        converted = in_blocks(lambda one: _cells(every[one.start]), len(every), 1)
    else:
        converted = [*map(_cells, each(every))]
    parts = iter(converted)
    return [Cells.stack([*islice(parts, len(own))] or [Cells.filled(0)]) for own in columns]


def _cells(chunk: pa.Array) -> Cells:
    """Arrow's conversion is tried on the first cells alone, since it fails slowly."""
    with suppress(pa.ArrowInvalid):
        chunk[:_FIRST_CELLS].cast(pa.float64())
        if np.isfinite(numbers := chunk.cast(pa.float64()).to_numpy()).all():
            codes = np.broadcast_to(np.int32(NUMBER), len(chunk))
            return Cells(numbers, codes, [""], partial(_texts, chunk))
    return _mixed_cells(chunk)


def _mixed_cells(chunk: pa.Array) -> Cells:
    encoded = chunk.dictionary_encode()
    distinct = pc.utf8_trim(encoded.dictionary, PADDING)
    plain = pc.match_substring_regex(distinct, _PLAIN)
    is_plain = plain.to_numpy(zero_copy_only=False)
    numbers = np.full(len(distinct), np.nan)
    numbers[is_plain] = distinct.filter(plain).cast(pa.float64()).to_numpy()
    codes = np.full(len(distinct), NUMBER, dtype=np.int32)
    index = {"": 0}
    codes[~is_plain] = [
        index.setdefault(text, len(index)) for text in distinct.filter(pc.invert(plain)).to_pylist()
    ]
    rows = encoded.indices.to_numpy().astype(np.intp)
    if not is_plain.any():
        return Cells(np.broadcast_to(np.nan, len(rows)), codes.take(rows), list(index))
    return Cells(numbers.take(rows), codes.take(rows), list(index), partial(_texts, chunk))


def _texts(chunk: pa.Array, rows: Integers) -> list[str]:
    # Given a NumPy array, Arrow would import pandas to ask whether it is a Series.
    places = pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows.astype("i8"))])
    texts: list[str] = chunk.take(places).to_pylist()
    return texts
