"""The decision boundary between two classes in two dimensions: its equation and its shape."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .gaussians import Forms
from .model import Model
from .quadratic import Ratio

Shape: TypeAlias = Literal[
    "line", "two lines", "circle", "ellipse", "parabola", "hyperbola", "none"
]

# Shapes are judged in the first class's standard deviations, so this has no unit.
ZERO_BELOW = 1e-9


class Conic(NamedTuple):
    coefficients: Floats  # of x², xy, y², x, y and 1 in g_first(x) - g_second(x)
    shape: Shape


def boundary(forms: Forms, log_weights: Floats, first: int, second: int) -> Conic:
    """The curve on which two classes' weighted densities are equal, in the data's units."""
    forms = forms._replace(constants=forms.constants + log_weights)
    terms = forms.polynomial(np.zeros(2))[[first, second]]
    coefficients = terms[0] - terms[1]
    coefficients[np.abs(coefficients) <= 1e-13 * np.abs(terms).max(axis=0)] = 0
    shape = _shape(Ratio.of(forms, first, second))
    xx, xy, yy = coefficients[:3]
    if shape == "ellipse" and abs(xx - yy) + abs(xy) <= ZERO_BELOW * abs(xx):
        shape = "circle"
    return Conic(coefficients, shape)


def _shape(ratio: Ratio) -> Shape:
    """The conic along its own axes is Σ curvature·u² + slope·u + constant = 0."""
    curvatures, slopes, constant = ratio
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


def conic_between(model: Model, first: int, second: int, held: ArrayLike = ()) -> Conic | None:
    """The boundary on the first two features, with the others at `held`.

    None under a loss table that makes it no conic.
    """
    if model.log_weights is None:
        return None
    return boundary(
        model.forms.sliced(np.array(held, dtype=float)), model.log_weights, first, second
    )
