"""The ways in which one label is spelled: `M`, `male` and `男`, or a code and its legend."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ..stats.arrays import Integers
from .cells import NUMBER, Cells, number_text
from .limits import MAX_CLASSES
from .numbers import read_number
from .vocabulary import CLASS_TERMS, FEMALE, MALE, fold, term_of

# Past this many spellings a column is surely no class column, and none of them is examined.
MAX_SPELLINGS = 5000


def class_key(label: str) -> str:
    """What the spellings of one class share: `M`, `male` and ` 男 ` all give `male`."""
    if (written := read_number(label)) and not written.unit:
        return number_text(written.value("point") + 0)
    if term := term_of(bare(label), (MALE, FEMALE)):
        return term.english
    return re.sub(r"(?<!\d) | (?!\d)", "", bare(fold(label)))


def class_keys(texts: Sequence[str], counts: Integers) -> list[str]:
    """The keys of one column's labels. 1.1 and 1.10 differ if each stands in several rows."""
    keys = [class_key(text) for text in texts]
    written: dict[str, set[str]] = {}
    for key, text, count in zip(keys, texts, counts, strict=True):
        if "." in key and count > 1 and re.fullmatch(r"\d+[.,]\d+", text):
            written.setdefault(key, set()).add(text.replace(",", "."))
    return [
        own
        if len(forms := written.get(key, ())) > 1 and (own := text.replace(",", ".")) in forms
        else key
        for key, text in zip(keys, texts, strict=True)
    ]


def bare(label: str) -> str:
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
    if not plain.any():
        return texts, index
    numbers = np.unique(cells.numbers[plain])[: MAX_SPELLINGS + 1]
    if cells.writing and len(numbers) <= MAX_CLASSES and (numbers % 1).any():
        # As labels, 1.1 and 1.10 may be two classes.
        written, places = np.unique(cells.written(np.flatnonzero(plain)), return_inverse=True)
        index[plain] = len(texts) + places
        return [*texts, *written.tolist()], index
    index[plain] = len(texts) + numbers.searchsorted(cells.numbers[plain])
    return [*texts, *map(number_text, numbers)], index


def find_class(name: str, classes: tuple[str, ...]) -> str:
    """The class that a typed name means, in any spelling; the name itself if there is none."""

    def meaning(label: str) -> object:
        return term_of(label, CLASS_TERMS) or class_key(label)

    if name in classes:
        return name
    return next((known for known in classes if meaning(known) == meaning(name)), name)
