"""MATLAB's .mat -> Grids: one for each matrix or list, named after its variable."""

import io
import struct
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.io import loadmat

from ...base.language import Refusal
from ..cells import Cells
from ..limits import check_shape, check_unpacked_size
from .file import File
from .grid import Declared, Grid

_HEADER_BYTES = 128
_COMPRESSED = 15
_FEWEST_SAMPLES = 4

Arrays = Mapping[str, NDArray[Any]]


def read_matlab(file: File, _code_page: str | None) -> list[Grid]:
    if file.data.startswith(b"\x89HDF") or b"\x02" in file.data[124:126]:
        raise Refusal(
            "{file} is in MATLAB's format 7.3. Load it in MATLAB, and save it again with "
            "save('data.mat', '-v7').",
            file=file.name,
        )
    check_unpacked_size(file.name, sum(_unpacked_sizes(file.data)))
    variables = loadmat(io.BytesIO(file.data), simplify_cells=True, spmatrix=False)
    arrays = {
        name: array
        for variable, value in variables.items()
        if not variable.startswith("__")
        for name, array in _arrays(file.name, variable, value)
    }
    if not any(array.dtype.kind != "U" for array in arrays.values()):
        raise Refusal(
            "{file} holds no matrix of numbers. If it holds a MATLAB table, save that with "
            "writetable(T, 'data.csv').",
            file=file.name,
        )
    if _are_columns(arrays):
        columns = [_cells(array) for array in arrays.values()]
        rows = np.arange(1, len(columns[0]) + 1)
        return [Grid(None, columns, rows, declared=[Declared(name) for name in arrays])]
    return [_grid(file.name, name, arrays) for name in arrays]


def _unpacked_sizes(data: bytes) -> Iterator[int]:
    """Each variable starts with its size, which SciPy would set aside unseen."""
    tag = struct.Struct("<2I" if data[126:128] == b"IM" else ">2I")
    place = _HEADER_BYTES
    while place < len(data):
        kind, size = tag.unpack_from(data, place)
        place += tag.size
        if kind == _COMPRESSED:
            start = zlib.decompressobj().decompress(data[place : place + min(size, 1000)], tag.size)
            yield tag.unpack(start)[1]
        place += size


def _arrays(file: str, name: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    """The matrices and lists in a variable, also inside structures and cell arrays."""
    if hasattr(value, "toarray"):
        check_shape(file, max(value.shape), min(value.shape))
        value = value.toarray()
    if isinstance(value, dict):
        parts = {f"{name}.{key}": part for key, part in value.items()}
    elif not isinstance(value, list | np.ndarray):
        return
    elif (array := _plain(value)) is None:
        parts = {f"{name}{{{place}}}": part for place, part in enumerate(value, 1)}
    elif array.ndim == 3:
        parts = {f"{name}(:,:,{page + 1})": array[..., page] for page in range(array.shape[2])}
    else:
        if array.ndim < 3 and array.size > 1 and array.dtype.kind in "biufU":
            yield name, array
        return
    for key, part in parts.items():
        yield from _arrays(file, key, part)


def _plain(value: Any) -> NDArray[Any] | None:
    """None for a cell array that holds more than words or single numbers."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value
    return np.array(list(value)) if all(map(np.isscalar, value)) else None


def _are_columns(arrays: Arrays) -> bool:
    """Whether the variables are lists of one length, one of which holds the labels."""
    shapes = {array.shape for array in arrays.values()}
    if len(shapes) > 1 or len(shape := shapes.pop()) > 1:
        return False
    return any(len(np.unique(array)) <= shape[0] / _FEWEST_SAMPLES for array in arrays.values())


def _grid(file: str, name: str, arrays: Arrays) -> Grid:
    array = arrays[name]
    turned = array.ndim == 2 and _sample_axis(name, arrays) == 1
    table = array.T if turned else array.reshape(len(array), -1)
    try:
        check_shape(file, len(table), table.shape[1], spare_rows=0)
    except Refusal as refusal:
        return Grid.refused(name, refusal)
    # A list of distinct words, one for each column, names the columns.
    headings = [
        [Declared(word.strip()) for word in words.tolist()]
        for words in arrays.values()
        if words.dtype.kind == "U" and words.size == len(np.unique(words)) == table.shape[1]
    ]
    return Grid(
        name,
        [_cells(column) for column in table.T],
        np.arange(1, len(table) + 1),
        declared=headings[0] if len(headings) == 1 else [Declared()] * table.shape[1],
        turned=turned,
    )


def _sample_axis(name: str, arrays: Arrays) -> int:
    """The axis that is as long as a list of labels; failing that, the longer one."""
    shape = arrays[name].shape
    lengths = {len(a) for a in arrays.values() if a.ndim == 1 and 2 * len(np.unique(a)) <= len(a)}
    axes = [axis for axis in (0, 1) if shape[axis] in lengths] or [0, 1]
    return max(axes, key=shape.__getitem__)


def _cells(column: NDArray[Any]) -> Cells:
    return Cells.of(column.tolist()) if column.dtype.kind == "U" else Cells.of_numbers(column)
