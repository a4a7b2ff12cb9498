"""The decision boundary between two classes in two dimensions: its equation and its shape."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Integers
from ...base.declared import choices_of
from ...base.language import Text
from .forms import Forms
from .model import Model
from .quadratic import diagonalise

type Shape = Literal["line", "two lines", "circle", "ellipse", "parabola", "hyperbola", "none"]
SHAPES: tuple[Shape, ...] = choices_of(Shape)

# Shapes are judged in the first class's standard deviations, so this has no unit.
ZERO_BELOW = 1e-9


class Conic(NamedTuple):
    coefficients: Floats  # of x², xy, y², x, y and 1 in g_first(x) - g_second(x)
    shape: Shape


def conic_between(model: Model, first: int, second: int, slice_at: ArrayLike = ()) -> Conic | None:
    """The boundary on the first two features, in their units, with the others at `slice_at`.

    None under a loss table that makes it no conic, and beside a class whose prior is 0.
    """
    if model.log_weights is None or not model.priors[[first, second]].all():
        return None
    forms = model.forms.sliced(np.array(slice_at, dtype=float))
    forms = forms._replace(constants=forms.constants + model.log_weights)
    terms = forms.polynomial(np.zeros(2))[[first, second]]
    coefficients = terms[0] - terms[1]
    coefficients[np.abs(coefficients) < 1e-13 * np.abs(terms).max(axis=0)] = 0
    return Conic(coefficients, SHAPES[shapes(forms.at(first), forms.at(second)).item()])


def shapes(first: Forms, second: Forms) -> Integers:
    """Indices into SHAPES of the curves on which two forms are equal. Leading axes broadcast."""
    # Along its own axes the conic is Σ curvature·u² + slope·u + constant = 0.
    curvatures, slopes, constant = diagonalise(first, second)
    curved = np.abs(curvatures) > ZERO_BELOW
    bends = curved.sum(axis=-1)
    sloping = (~curved & (np.abs(slopes) > ZERO_BELOW)).any(axis=-1)
    constant = constant - (curved * slopes**2 / np.where(curved, curvatures, 1)).sum(axis=-1) / 4
    saddle = (bends == 2) & (curvatures.prod(axis=-1) < 0)
    empty = constant * np.sign((curvatures * curved).sum(axis=-1)) > -ZERO_BELOW
    squares = first.whiteners.mT @ first.whiteners - second.whiteners.mT @ second.whiteners
    xx, xy, yy = squares[..., 0, 0], squares[..., 0, 1], squares[..., 1, 1]
    cases: list[tuple[ArrayLike, Shape]] = [
        (sloping & (bends == 1), "parabola"),
        (sloping, "line"),
        (bends == 0, "none"),
        (saddle & (np.abs(constant) > ZERO_BELOW), "hyperbola"),
        (saddle, "two lines"),
        (empty, "none"),
        (bends == 1, "two lines"),
        (np.abs(xx - yy) + np.abs(xy) <= ZERO_BELOW * np.abs(xx), "circle"),
    ]
    conditions = np.broadcast_arrays(*(condition for condition, _shape in cases))
    return np.select(
        conditions, [SHAPES.index(shape) for _, shape in cases], SHAPES.index("ellipse")
    )


SHAPE_NAMES: dict[Shape, Text] = {
    "line": Text("a straight line"),
    "two lines": Text("two straight lines"),
    "circle": Text("a circle"),
    "ellipse": Text("an ellipse"),
    "parabola": Text("a parabola"),
    "hyperbola": Text("a hyperbola"),
    "none": Text("none, since one class wins everywhere"),
}
