"""Every kind of input to the library gives the same answer, or a refusal."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import integrate, stats
from sklearn.datasets import load_iris

from core import Refusal, bayes_error, fit, from_parameters, leave_one_out
from core.models.gaussian.boundary import conic_between
from core.models.gaussian.quadratic import chi_square_tail

X, Y = load_iris(return_X_y=True)
FRAME = pd.DataFrame(X, columns=list("abcd"))
BACKWARDS = FRAME[list("dcba")].assign(note="text")
EXPECTED = fit(X, Y).predict_proba(X[[0, 70]])

TABLES = {
    "frame": BACKWARDS.iloc[[0, 70]],
    "arrow": pa.table(BACKWARDS.iloc[[0, 70]]),
    "record batch": pa.RecordBatch.from_pandas(BACKWARDS.iloc[[0, 70]]),
    "dict of columns": BACKWARDS.iloc[[0, 70]].to_dict("list"),
    "list of dicts": BACKWARDS.iloc[[0, 70]].to_dict("records"),
    "list of series": [BACKWARDS.iloc[0], BACKWARDS.iloc[70]],
    "named tuples": list(BACKWARDS.iloc[[0, 70]].itertuples()),
    "records": BACKWARDS.iloc[[0, 70]].to_records(),
    "nullable": BACKWARDS.iloc[[0, 70]].convert_dtypes(),
    "unnamed frame": pd.DataFrame(X[[0, 70]]),
    "masked, with nothing masked": np.ma.array(X[[0, 70]]),
}
POINTS = {
    "frame": BACKWARDS.iloc[[70]],
    "series": BACKWARDS.iloc[70],
    "dict": BACKWARDS.iloc[70].to_dict(),
    "arrow": pa.table(BACKWARDS.iloc[[70]]),
    "unnamed series": pd.Series(X[70]),
}


@pytest.mark.parametrize(
    "training", [FRAME, pa.table(FRAME.set_axis(np.arange(150) ** 2))], ids=["pandas", "arrow"]
)
def test_columns_are_matched_by_name(training):
    model = fit(training, Y)
    for kind, table in TABLES.items():
        np.testing.assert_allclose(model.predict_proba(table), EXPECTED, err_msg=kind)
    for kind, point in POINTS.items():
        np.testing.assert_allclose(model.explain(point).posteriors, EXPECTED[1], err_msg=kind)
        assert model.predict(point).tolist() == [2]


def test_integer_names_are_names():
    numbered = pd.DataFrame(X)
    model = fit(numbered, Y)
    np.testing.assert_allclose(model.predict_proba(numbered.iloc[[0, 70], ::-1]), EXPECTED)
    np.testing.assert_allclose(model.explain(numbered.iloc[70, ::-1]).posteriors, EXPECTED[1])


def test_one_feature_takes_a_series_as_its_column():
    model = fit(FRAME[["c"]], Y)
    assert model.predict(FRAME["c"]).shape == (150,)
    assert model.predict(FRAME.iloc[149]).tolist() == [2]


WORDS = [str(label) for label in Y]


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda: fit(FRAME.set_axis(list("abca"), axis=1), Y), "column a more than once"),
        (lambda: fit(FRAME, Y).predict(FRAME[list("abcdd")]), "column d more than once"),
        (lambda: fit(FRAME, Y).explain(FRAME.iloc[0, :3]), "no column d"),
        (lambda: fit(FRAME, Y).explain(FRAME.iloc[:2]), "needs 4 values"),
        (lambda: fit(X, [np.nan, np.nan, *WORDS[2:]]), "missing label"),
        (lambda: fit(X, pa.array([None, None, *WORDS[2:]])), "missing label"),
        (lambda: fit(X, np.ma.masked_equal(Y, 2)), "missing label"),
        (lambda: fit(np.ma.masked_greater(X, 7.8), Y), "Row 132, column 1"),
        (lambda: leave_one_out(np.ma.masked_greater(X, 7.8), Y), "Row 132, column 1"),
        (lambda: fit(X, Y).predict(np.ma.masked_greater(X, 7.8)), "Row 132, column 1"),
        (lambda: fit(X, Y, priors={0: 0.5, 1: 0.5}), "leaves nothing for 2"),
    ],
)
def test_cause_is_named(use, cause):
    with pytest.raises(Refusal, match=cause):
        use()


def test_a_class_with_no_prior_has_no_boundary():
    model = fit(X[:, :2], Y, priors=[0.5, 0.5, 0])
    assert conic_between(model, 0, 2) is None
    assert np.isfinite(conic_between(model, 0, 1).coefficients).all()


@pytest.mark.parametrize("size", [1e6, 1e17, -1e17, 1e100])
def test_a_very_far_point_gets_the_class_of_the_linear_rule(size):
    model, point = fit(X[:, :2], Y, covariance="shared"), np.array([size, 3])
    slopes = np.linalg.solve(model.covariances[0], model.means.T).T
    winner = (slopes @ point).argmax()
    assert model.predict([point]).tolist() == [winner] == [model.explain(point).winner]


def test_typicality_is_the_chi_square_tail_of_the_nearest_class():
    model, points = fit(X, Y), np.array([X[0], X[70], [50, 3, 1, 0]])
    squares = [
        [
            (p - m) @ np.linalg.solve(c, p - m)
            for m, c in zip(model.means, model.covariances, strict=True)
        ]
        for p in points
    ]
    np.testing.assert_allclose(model.typicality(points), stats.chi2.sf(np.min(squares, axis=1), 4))


@pytest.mark.parametrize("freedom", [1, 2, 3, 10, 51, 1000])
def test_chi_square_tail(freedom):
    squares = np.array([0, 0.01, 1, freedom, 3 * freedom, 900, 1e300])
    np.testing.assert_allclose(chi_square_tail(squares, freedom), stats.chi2.sf(squares, freedom))


@pytest.mark.parametrize("apart", [1, 4, 12, 20, 60])
def test_the_error_of_classes_far_apart(apart):
    in_a_row = from_parameters([[0, 0], [apart, 0], [2 * apart, 0]], [np.eye(2)] * 3)
    corners = apart * np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])
    tail = stats.norm.sf(apart / 2)
    # Beyond both of a corner's boundaries, whose normals have correlation ½.
    both = integrate.quad(
        lambda z: stats.norm.pdf(z) * stats.norm.sf((apart - z) / 2 / 0.75**0.5), apart / 2, np.inf
    )[0]
    for model, truth in (
        (in_a_row, 4 / 3 * tail),
        (from_parameters(corners, [np.eye(2)] * 3), 2 * tail - both),
    ):
        found = bayes_error(model)
        assert 0 < found.standard_error < 0.02 * truth
        assert abs(found.value - truth) < 4 * found.standard_error


def test_shrinkage_keeps_a_spherical_covariance_spherical():
    own = np.array([X[c == Y].var(axis=0).mean() for c in range(3)])
    model = fit(X, Y, covariance="spherical", shrinkage=0.3)
    expected = (0.7 * own + 0.3 * own.mean())[:, None, None] * np.eye(4)
    np.testing.assert_allclose(model.covariances, expected)


def test_labels_may_lie_in_one_row():
    np.testing.assert_allclose(fit(X, Y[None]).predict_proba(X[[0, 70]]), EXPECTED)


@pytest.mark.parametrize("y", [Y.reshape(2, -1), Y + 1j, pd.Series([(c, c) for c in Y])])
def test_labels_that_are_no_column_of_words_or_numbers(y):
    with pytest.raises(Refusal, match="single column of labels"):
        fit(X, y)
