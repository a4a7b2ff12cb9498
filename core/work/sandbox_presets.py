"""Ready-made models for the sandbox."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.language import Text
from .sandbox import given
from .settings import Sandbox, Settings


class Preset(NamedTuple):
    title: Text
    means: Sequence[ArrayLike]
    covariances: Sequence[ArrayLike]
    priors: Sequence[float] | None = None
    source: Text | None = None


_PLANE, _SPACE = np.eye(2), np.eye(8)
_APART = [(-1.5, 0), (1.5, 0)]
_THREE = [(-2, -1), (2, -1), (0, 2)]
_DUDA = Text("Duda, Hart and Stork, Pattern Classification, chapter 2.")
_CASES = Text("After the three cases in Duda, Hart and Stork, Pattern Classification, chapter 2.")
_FUKUNAGA = Text("Fukunaga, Introduction to Statistical Pattern Recognition.")
_EXERCISE = Text("A common textbook exercise.")

PRESETS = {
    "hyperbola": Preset(
        Text("Boundary: a hyperbola"), _APART, [np.diag([0.5, 2]), np.diag([2, 0.5])]
    ),
    "ellipse": Preset(
        Text("Boundary: an ellipse"), _APART, [[[0.6, 0.2], [0.2, 0.3]], 2.5 * _PLANE]
    ),
    "circle": Preset(Text("Boundary: a circle"), [(-1, 0), (1, 0)], [0.4 * _PLANE, 2.5 * _PLANE]),
    "parabola": Preset(
        Text("Boundary: a parabola"), _APART, [np.diag([1, 0.25]), np.diag([1, 2.25])]
    ),
    "line": Preset(Text("Boundary: a straight line"), [(-1.5, -0.5), (1.5, 0.5)], [_PLANE, _PLANE]),
    "two lines": Preset(
        Text("Boundary: two straight lines"),
        [(0, 0), (1, 0)],
        [np.diag([0.25, 1]), np.diag([4, 1])],
    ),
    "none": Preset(Text("Boundary: none"), [(0, 0), (0.5, 0)], [_PLANE, 2 * _PLANE], [0.1, 0.9]),
    "case 1": Preset(
        Text("Case 1: every covariance is σ²I"), _THREE, [0.8 * _PLANE] * 3, source=_CASES
    ),
    "case 2": Preset(
        Text("Case 2: one shared covariance"), _THREE, [[[1.5, 0.7], [0.7, 0.8]]] * 3, source=_CASES
    ),
    "case 3": Preset(
        Text("Case 3: arbitrary covariances"),
        _THREE,
        [[[1.5, 0.7], [0.7, 0.8]], [[0.5, -0.3], [-0.3, 1.2]], np.diag([2, 0.4])],
        source=_CASES,
    ),
    "duda": Preset(
        Text("Duda, Hart and Stork's parabola"),
        [(3, 6), (3, -2)],
        [np.diag([0.5, 2]), 2 * _PLANE],
        source=_DUDA,
    ),
    "squares": Preset(
        Text("Two squares of points: x₁ + x₂ = 6"),
        [(1, 1), (5, 5)],
        [_PLANE, _PLANE],
        source=_EXERCISE,
    ),
    "thresholds": Preset(
        Text("One feature, two thresholds"), [-2, 2], [1.5, 2], [0.9, 0.1], _EXERCISE
    ),
    "I-I": Preset(
        Text("Fukunaga I-I, in 8 dimensions"),
        [np.zeros(8), 2.56 * _SPACE[0]],
        [_SPACE, _SPACE],
        source=_FUKUNAGA,
    ),
    "I-4I": Preset(
        Text("Fukunaga I-4I, in 8 dimensions"),
        [np.zeros(8)] * 2,
        [_SPACE, 4 * _SPACE],
        source=_FUKUNAGA,
    ),
    "I-Λ": Preset(
        Text("Fukunaga I-Λ, in 8 dimensions"),
        [np.zeros(8), (3.86, 3.10, 0.84, 0.84, 1.64, 1.08, 0.26, 0.01)],
        [_SPACE, np.diag([8.41, 12.06, 0.12, 0.22, 1.49, 1.77, 0.35, 2.73])],
        source=_FUKUNAGA,
    ),
}


def preset(key: str) -> Sandbox:
    return replace(given(*PRESETS[key][1:4]), preset=key)


def sandbox_of(settings: Settings) -> Sandbox:
    return settings.sandbox or preset("hyperbola")
