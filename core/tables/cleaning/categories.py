"""A column whose cells are categories -> each row's level."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Flags, Floats
from ...stats.levels import require_few_levels
from ..cells import UNSTORED
from ..layout.column import Column
from ..reasons import Reason
from ..spelling import (
    MAX_SPELLINGS,
    class_key,
    class_keys,
    is_code_for_missing,
    name_of,
    spellings,
)
from ..vocabulary import MISSING


class Category(NamedTuple):
    levels: tuple[str, ...]  # sorted
    places: Mapping[str, int]  # the level that each spelling's key stands for
    values: Floats  # each row's level as an index; one past the last if training never saw it
    reasons: NDArray[np.uint8]


def read_category(
    column: Column, rows: Flags, missing: Collection[str], trained: Category | None = None
) -> Category:
    """The levels are those of the flagged rows, or of the `trained` column of another file."""
    texts, index = spellings(column.cells)
    if len(texts) > MAX_SPELLINGS:
        require_few_levels(len(texts), len(index), column.name)
    counts = np.bincount(index[rows], minlength=len(texts))
    keys = class_keys(texts, counts)
    gaps = dict.fromkeys(MISSING - ({"-"} if "+" in keys else set()), Reason.BLANK)
    gaps |= dict.fromkeys(filter(is_code_for_missing, keys), Reason.CODE)
    gaps |= {"": Reason.BLANK, class_key(UNSTORED): Reason.UNSTORED}
    gaps |= dict.fromkeys(map(class_key, column.missing), Reason.DECLARED)
    gaps |= dict.fromkeys(map(class_key, missing), Reason.NAMED)

    names: dict[str, str] = {}
    for place in np.argsort(-counts, kind="stable"):  # the commonest spelling names the level
        if (key := keys[place]) not in gaps and (counts[place] or trained):
            names.setdefault(key, column.legend.get(key, name_of(key, texts[place])))
    if trained:
        levels, known = trained.levels, trained.places
        places = {
            key: known.get(key, known.get(class_key(name), len(levels)))
            for key, name in names.items()
        }
    else:
        levels = tuple(sorted(set(names.values())))
        filled = sum(count for key, count in zip(keys, counts, strict=True) if key not in gaps)
        require_few_levels(len(levels), int(filled) or -1, column.name)
        places = {class_key(name): levels.index(name) for name in levels}
        places |= {key: levels.index(name) for key, name in names.items()}
    reasons = np.array([gaps.get(key, 0) for key in keys], dtype=np.uint8)
    values = np.where(reasons, np.nan, [places.get(key, len(levels)) for key in keys])
    return Category(levels, places, values[index], reasons[index])
