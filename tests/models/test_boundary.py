"""The boundary's equation and the name of its shape."""

import numpy as np
import pytest

from core import Model, fit
from core.models.gaussian.boundary import conic_between as boundary
from core.topics.formulas import equation
from samples import X, Y


def test_duda_hart_and_storks_parabola():
    rows = [(2, 6), (3, 4), (3, 8), (4, 6), (1, -2), (3, 0), (3, -4), (5, -2)]
    conic = boundary(fit(rows, list("aaaabbbb")), 0, 1)
    assert conic.shape == "parabola"
    solved = -conic.coefficients / conic.coefficients[4]
    assert solved == pytest.approx([0.1875, 0, 0, -1.125, -1, 3.514213], abs=1e-6)


def test_straight_boundary():
    square = np.array([(0, 0), (2, 0), (2, 2), (0, 2)])
    model = fit([*square, *(square + 4)], list("aaaabbbb"))
    conic = boundary(model, 0, 1)
    assert (conic.shape, equation(conic, model)) == ("line", "-4 x1 - 4 x2 + 24 = 0")
    assert model.predict_proba([3, 1])[0, 0] == pytest.approx(0.999665, abs=1e-6)


@pytest.mark.parametrize(
    ("mean", "variances", "prior", "shape"),
    [
        ((1, 1), (1, 1), 0.5, "line"),
        ((0, 0), (1, 1), 0.7, "none"),
        ((1, 0), (4, 4), 0.5, "circle"),
        ((1, 0), (4, 2), 0.5, "ellipse"),
        ((1, 0), (4, 2), 0.01, "none"),
        ((0, 1), (4, 1), 0.5, "parabola"),
        ((1, 0), (4, 1), 0.5, "two lines"),
        ((1, 0), (4, 1), 0.01, "none"),
        ((0, 0), (4, 0.25), 0.5, "two lines"),
        ((1, 0), (4, 0.25), 0.5, "hyperbola"),
    ],
)
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-6, 0), (1e6, 1e9)])
def test_shapes_in_any_unit(mean, variances, prior, shape, unit, origin):
    turn = unit * np.array([[0.6, -0.8], [0.8, 0.6]])
    means = np.array([(0, 0), mean]) @ turn.T + origin
    covariances = [turn @ turn.T, turn @ np.diag(variances) @ turn.T]
    assert boundary(Model.of([0, 1], means, covariances, [prior, 1 - prior]), 0, 1).shape == shape


@pytest.mark.parametrize("offset", [0, 1e4])
def test_the_printed_equation_gives_the_log_odds(offset):
    rows = X[:, :2] + offset
    model = fit(rows, Y)
    terms = equation(boundary(model, 0, 1), model).removesuffix(" = 0")
    code = terms.replace(" x", " * x").replace("^", "**")
    posteriors = model.predict_proba(rows)
    printed = eval(code, {"x1": rows[:, 0], "x2": rows[:, 1]})
    np.testing.assert_allclose(printed, np.log(posteriors[:, 0] / posteriors[:, 1]), atol=2e-3)
