"""The ways in which one label is spelled: `M`, `male` and `男`, or a code and its legend."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Integers
from .cells import NUMBER, Cells, number_text
from .limits import MAX_CLASSES
from .numbers import is_missing_code, read_number
from .vocabulary import CLASS_TERMS, FEMALE, MALE, fold, term_of, visible

# Past this many spellings a column is surely no class column, and none of them is examined.
MAX_SPELLINGS = 5000
RARE = 10  # a spelling that is this many times rarer than another of its label is a slip


def number_in(label: str) -> float | None:
    """None unless the label is a number and no more, as `1st class` and `30 to 40` are not."""
    written = read_number(label)
    return written.value("point") + 0 if written and not written.unit else None


def name_of(key: str, spelling: str) -> str:
    """What a class or a level is called, from its key and its commonest spelling."""
    return bare(visible(spelling)) if number_in(key) is None else key


def is_code_for_missing(key: str) -> bool:
    return is_missing_code(number_in(key) or 0)


def class_key(label: str) -> str:
    """What the spellings of one class share: `M`, `male` and ` 男 ` all give `male`."""
    if (number := number_in(label)) is not None:
        return number_text(number)
    if term := term_of(bare(label), (MALE, FEMALE)):
        return term.english
    return re.sub(r"(?<!\d) | (?!\d)", "", bare(fold(label)))


def class_keys(texts: Sequence[str], counts: Integers) -> list[str]:
    """The keys of one column's labels. 1.1 and 1.10, or AA and Aa, differ if both are common."""
    keys, exact = [class_key(text) for text in texts], [_exactly(text) for text in texts]
    sizes: dict[str, Counter[str]] = {}
    for key, form, count in zip(keys, exact, counts, strict=False):
        if form:
            sizes.setdefault(key, Counter())[form] += count
    common = {
        key: {form for form, size in forms.items() if size > max(1, max(forms.values()) / RARE)}
        for key, forms in sizes.items()
    }
    return [
        form if form in common.get(key, ()) and len(common[key]) > 1 else key
        for key, form in zip(keys, exact, strict=True)
    ]


def _exactly(text: str) -> str:
    """A label whose every character may count: a section's number, a genotype or a formula."""
    if re.fullmatch(r"\d+[.,]\d*[1-9]\d*", text):
        return text.replace(",", ".")
    is_word = text.lower() in ("no", "yes") or term_of(text, (MALE, FEMALE))
    return text if re.fullmatch("[A-Za-z]{2}", text) and not is_word else ""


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
