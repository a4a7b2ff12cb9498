"""The experiments with training size, as people type them."""

import re

import numpy as np

from ..base.language import Refusal
from ..stats.priors import resolve_priors

MOST_SIZES = 30
MOST_PRIOR_SETS = 4


def split_words(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,，;；、]+", text) if word]


def read_sizes(text: str) -> tuple[int, ...]:
    words = split_words(text)
    if len(words) > MOST_SIZES or not all(w.isdecimal() and len(w) < 9 and int(w) for w in words):
        raise Refusal(
            "Give up to {most} whole numbers above 0, such as 5, 15, 20.", most=MOST_SIZES
        )
    return tuple(sorted(set(map(int, words))))


def read_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,8})\s*[-–—:：~～]\s*(\d{1,8})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise Refusal("Give the first and last row within each class, such as 26-50.")
    return int(match[1]), int(match[2])


def read_priors(text: str) -> tuple[tuple[float, ...], ...]:
    problem = Refusal(
        "Give up to {most} sets of priors, such as 0.5/0.5, 0.7/0.3.", most=MOST_PRIOR_SETS
    )
    try:
        sets = [
            tuple(map(float, word.split("/")))
            for word in split_words(re.sub(r"\s*[/／]\s*", "/", text))
        ]
    except ValueError as error:
        raise problem from error
    if len(sets) > MOST_PRIOR_SETS or any(len(given) < 2 or not min(given) > 0 for given in sets):
        raise problem
    for given in sets:
        resolve_priors(given, np.arange(1, len(given) + 1), np.ones(len(given), dtype=np.intp))
    return tuple(dict.fromkeys(sets))
