"""The decision boundary between two classes in two dimensions: its equation and its shape."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from .arrays import Floats
from .model import Model

Shape: TypeAlias = Literal[
    "line", "two lines", "circle", "ellipse", "parabola", "hyperbola", "none"
]

# Shapes are judged in the first class's standard deviations, so this has no unit.
ZERO_BELOW = 1e-9


class Conic(NamedTuple):
    coefficients: Floats  # of x², xy, y², x, y and 1 in g_first(x) - g_second(x)
    shape: Shape


def boundary(model: Model, first: int, second: int) -> Conic:
    """The curve on which two classes are equally probable, in the data's units."""
    terms = model.forms.polynomial(np.zeros(2))[[first, second]]
    terms[:, -1] += model.log_priors[[first, second]]
    coefficients = terms[0] - terms[1]
    coefficients[np.abs(coefficients) <= 1e-13 * np.abs(terms).max(axis=0)] = 0
    shape = _shape(model, first, second)
    xx, xy, yy = coefficients[:3]
    if shape == "ellipse" and abs(xx - yy) + abs(xy) <= ZERO_BELOW * abs(xx):
        shape = "circle"
    return Conic(coefficients, shape)


def _shape(model: Model, first: int, second: int) -> Shape:
    """Reduce the conic to Σ curvature·u² + slope·u + constant = 0 along its own axes."""
    means, whiteners, constants = model.forms
    relative = whiteners[second] @ np.linalg.inv(whiteners[first])
    offset = whiteners[second] @ (means[first] - means[second])
    curvatures, axes = np.linalg.eigh((relative.T @ relative - np.eye(2)) / 2)
    slopes = axes.T @ relative.T @ offset
    levels = constants + model.log_priors
    constant = levels[first] - levels[second] + offset @ offset / 2

    curved = np.abs(curvatures) > ZERO_BELOW
    if (np.abs(slopes[~curved]) > ZERO_BELOW).any():
        return "parabola" if curved.any() else "line"
    if not curved.any():
        return "none"
    constant -= (slopes[curved] ** 2 / curvatures[curved]).sum() / 4
    if curved.all() and curvatures.prod() < 0:
        return "hyperbola" if abs(constant) > ZERO_BELOW else "two lines"
    if constant * np.sign(curvatures[curved][0]) > -ZERO_BELOW:
        return "none"
    return "ellipse" if curved.all() else "two lines"
