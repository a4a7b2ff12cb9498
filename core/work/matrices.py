"""Vectors and matrices as MATLAB and NumPy write them."""

import re

import numpy as np

from ..base.arrays import Floats
from ..base.display import number
from ..base.language import Refusal

MOST_CHARACTERS = 20_000
MOST_SIZE = 100

_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_PLAIN = str.maketrans("，；（）［］【】−–＊×·", ",;()[][]--***")


def read_matrix(text: str, size: int = 1) -> Floats:
    """Always two-dimensional.

    Also reads fractions, `eye(n)`, `diag(...)`, a factor, `^T`, and `I`, which has this `size`.
    """
    plain = text[:MOST_CHARACTERS].lower().translate(_PLAIN)
    plain = re.sub(r",\s*dtype=[\w.]+|np\.|numpy\.|array|matrix|\.\.\.", "", plain)
    plain = re.sub(r"^\s*(?:>>)?\s*[\w.]+\s*=", "", plain).strip().rstrip(";").strip()
    plain, factor = re.sub(r"(\^\{?t\}?|\.t|ᵀ|(?<=[)\]])t)$", "", plain), 1.0
    if match := re.fullmatch(rf"(.*[)\]i])\s*([*/])\s*({_NUMBER})", plain):
        plain, factor = match[1], read_value(match[3] if match[2] == "*" else f"1/{match[3]}")
    if match := re.match(rf"({_NUMBER})\s*(\*|(?=i$))", plain):  # as MATLAB prints large values
        factor, plain = factor * float(match[1]), plain[match.end() :].strip()
    if plain in ("i", "-i"):
        return (factor if plain == "i" else -factor) * np.eye(size)
    if match := re.fullmatch(r"(eye|identity|zeros|ones)\((?:1,\s*)?(\d{1,2})(?:,\s*1)?\)", plain):
        size = int(match[2])
        return factor * (
            np.eye(size) if match[1][0] in "ei" else np.full((1, size), match[1] == "ones")
        )
    is_diagonal = plain.startswith("diag")
    plain = plain.removeprefix("diag").rstrip("'")
    # NumPy wraps long rows, so where rows have brackets of their own, a new line ends none.
    ends = r"[\])]" if re.search(r"\[\s*[\[(]", plain) else r"[;\n]"
    rows = [words for row in re.split(ends, plain) if (words := re.findall(r"[^\s,;()\[\]]+", row))]
    if not rows or len({len(row) for row in rows}) > 1 or len(text) > MOST_CHARACTERS:
        raise Refusal("Give rows of equally many numbers, such as [1 0.5; 0.5 2].")
    matrix = factor * np.array([[read_value(word) for word in row] for row in rows])
    return np.diag(matrix.ravel()[:MOST_SIZE]) if is_diagonal else matrix


def read_value(word: str) -> float:
    match = re.fullmatch(rf"({_NUMBER})(?:/({_NUMBER}))?", word)
    if not match or not float(match[2] or 1):
        raise Refusal("{word} is not a number.", word=word[:30])
    return float(match[1]) / float(match[2] or 1)


def write_matrix(matrix: Floats) -> str:
    rows = (" ".join(number(value, 12) for value in row) for row in np.atleast_2d(matrix))
    return f"[{'; '.join(rows)}]"
