"""A column of labels -> classes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..language import Refusal
from ..stats.arrays import Integers
from .cells import NUMBER, Cells, number_text
from .column import Column
from .limits import MAX_CLASSES
from .numbers import read_number
from .reasons import Reason
from .vocabulary import CLASS_TERMS, FEMALE, MALE, MISSING, fold, term_of, visible

# Past this many spellings a column is surely no class column, and none of them is examined.
MAX_SPELLINGS = 5000


class Labels(NamedTuple):
    classes: tuple[str, ...]  # sorted
    codes: NDArray[np.int8]  # for each row an index into `classes`, or -1
    reasons: NDArray[np.uint8]  # why, where the code is -1
    found: Mapping[str, int]  # the rows of each label, before any renaming


def class_key(label: str) -> str:
    """What the spellings of one class share: `M`, `male` and ` 男 ` all give `male`."""
    if (written := read_number(label)) and not written.unit:
        return number_text(written.value("point") + 0)
    if term := term_of(_bare(label), (MALE, FEMALE)):
        return term.english
    return re.sub(r"(?<!\d) | (?!\d)", "", _bare(fold(label)))


def _bare(label: str) -> str:
    """Without quotation marks, or the punctuation that ends a typed answer."""
    return label.strip("'\"").rstrip(".,;。，；、 ") or label


def read_legend(header: str) -> dict[str, str]:
    """Code -> class name, from headers such as `性别 男1女0` or `sex (1=male, 2=female)`."""
    text = unicodedata.normalize("NFKC", header)
    text = re.sub("性别|类别|表示|代表|为", " ", text)
    tokens = re.findall(r"(?<![^\W\d])-?\d+|\d+|[^\W\d_]+", text)
    pairs: dict[str, str] = {}
    code_first = bool(tokens) and not tokens[-1][-1].isdigit()
    while len(tokens) >= 2:
        last, before = tokens.pop(), tokens.pop()
        code, name = (before, last) if code_first else (last, before)
        if not code[-1].isdigit() or name[-1].isdigit():
            break
        pairs[class_key(code)] = name
    return pairs if len(set(pairs.values())) == len(pairs) >= 2 else {}


def spellings(cells: Cells) -> tuple[list[str], Integers]:
    """The distinct cells as text, and the index of each row's."""
    plain = cells.codes == NUMBER
    present = np.flatnonzero(cells.counts)
    position = np.zeros(len(cells.texts) + 1, dtype=np.intp)
    position[present] = np.arange(len(present))
    texts, index = [cells.texts[code] for code in present.tolist()], cells.spread(position)
    if plain.any():
        numbers = np.unique(cells.numbers[plain])[: MAX_SPELLINGS + 1]
        index[plain] = len(present) + numbers.searchsorted(cells.numbers[plain])
        texts += map(number_text, numbers)
    return texts, index


def read_labels(
    column: Column,
    rows: NDArray[np.bool_],
    renames: Mapping[str, str | None],
    known: Mapping[str, str] | None = None,
) -> Labels:
    """Classes of the flagged rows. A class renamed to None is switched off.

    A test file passes `known`, the training classes by their keys; one row may then be a class.
    """
    texts, index = spellings(column.cells)
    if len(texts) > MAX_SPELLINGS:
        raise _too_many(column)
    counts = np.bincount(index if rows.all() else index[rows], minlength=len(texts))
    named = _name_spellings(column.name, texts, counts, known or {})
    outcomes = [
        n if isinstance(n, Reason) else renames.get(n, n) or Reason.CLASS_OFF for n in named
    ]

    def tally(names: list[str | Reason]) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for name, count in zip(names, counts.tolist(), strict=True):
            if isinstance(name, str) and count:
                sizes[name] += count
        return sizes

    sizes = tally(outcomes)
    classes = tuple(sorted(name for name in sizes if sizes[name] > (known is None)))
    if len(classes) > MAX_CLASSES:
        raise _too_many(column)
    codes = np.array([classes.index(o) if o in classes else -1 for o in outcomes], dtype=np.int8)
    reasons = [
        0 if name in classes else name if isinstance(name, Reason) else Reason.ALONE
        for name in outcomes
    ]
    return Labels(
        classes, codes.take(index), np.array(reasons, dtype=np.uint8).take(index), tally(named)
    )


def _name_spellings(
    header: str, texts: list[str], counts: Integers, known: Mapping[str, str]
) -> list[str | Reason]:
    keys = [class_key(text) for text in texts]
    legend = read_legend(header)
    legend |= {class_key(name): name for name in legend.values()}
    if 2 * counts[[key in legend for key in keys]].sum() < counts.sum():
        legend = {}  # the header only looked like a legend
    # "-" is a class beside "+", but a gap beside two other classes.
    gaps = MISSING if len(set(keys) - MISSING - {""}) >= 2 else frozenset()
    names: dict[str, str] = {}
    for position in np.argsort(-counts, kind="stable"):  # the commonest spelling names the class
        key = keys[position]
        names.setdefault(key, key if read_number(key) else _bare(visible(texts[position])))

    def outcome(key: str) -> str | Reason:
        if not key or key in gaps:
            return Reason.BLANK_LABEL
        if legend and key not in legend:
            return Reason.OUTSIDE_LEGEND
        name = legend.get(key) or names[key]
        return known.get(class_key(name), name)

    return [outcome(key) for key in keys]


def find_class(name: str, classes: tuple[str, ...]) -> str:
    """The class that a typed name means, in any spelling; the name itself if there is none."""

    def meaning(label: str) -> object:
        return term_of(label, CLASS_TERMS) or class_key(label)

    if name in classes:
        return name
    return next((known for known in classes if meaning(known) == meaning(name)), name)


def _too_many(column: Column) -> Refusal:
    return Refusal(
        "{column} has more than {limit} classes. Choose the column that holds the class.",
        column=column.name,
        limit=MAX_CLASSES,
    )
