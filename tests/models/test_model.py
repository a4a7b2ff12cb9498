"""The classifier against scikit-learn, SciPy and published figures."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

from core import Refusal, fit
from core.stats.priors import shift_prior

IRIS, SPECIES = load_iris(return_X_y=True)
ORACLES = {
    "full": QuadraticDiscriminantAnalysis(),
    "shared": LinearDiscriminantAnalysis(solver="lsqr"),
    "diagonal": GaussianNB(var_smoothing=0),
}


@pytest.mark.parametrize("kind", ORACLES)
@pytest.mark.parametrize("data", [load_iris, load_wine])
def test_posteriors_equal_scikit_learns(kind, data):
    X, y = data(return_X_y=True)
    model, oracle = fit(X, y, covariance=kind), ORACLES[kind].fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), oracle.predict_proba(X), atol=1e-9)
    np.testing.assert_array_equal(model.predict(X), oracle.predict(X))


@pytest.mark.parametrize(
    ("kind", "wrong", "row_71"),
    [
        ("full", [71, 84, 134], (0.328451, 0.335944)),
        ("shared", [71, 84, 134], (0.249077, 0.253228)),
        ("diagonal", [53, 71, 78, 107, 120, 134], (0.154494, 0.160936)),
    ],
)
@pytest.mark.parametrize("ddof", [0, 1])
def test_iris_reference_values(kind, wrong, row_71, ddof):
    model = fit(IRIS, SPECIES, covariance=kind, ddof=ddof)
    assert (np.flatnonzero(model.predict(IRIS) != SPECIES) + 1).tolist() == wrong
    assert model.predict_proba(IRIS[70])[0, 1] == pytest.approx(row_71[ddof], abs=1e-6)


def test_spherical_with_priors_by_the_textbook_formula_across_blocks():
    points = np.random.default_rng(0).normal(IRIS.mean(axis=0), 1, (20_000, 4))
    priors = [0.2, 0.7, 0.1]
    joint = np.column_stack(
        [
            prior * multivariate_normal(rows.mean(axis=0), rows.var(axis=0).mean()).pdf(points)
            for prior, rows in zip(priors, np.split(IRIS, 3), strict=True)
        ]
    )
    found = fit(IRIS, SPECIES, priors, "spherical").predict_proba(points)
    np.testing.assert_allclose(found, joint / joint.sum(axis=1, keepdims=True), atol=1e-12)


@pytest.mark.parametrize("kind", ORACLES)
@pytest.mark.parametrize(("scale", "shift"), [(1e6, 0), (1e-6, 0), (1, 1e6), (1e-40, 0)])
def test_units_change_nothing(kind, scale, shift):
    moved = IRIS * [scale, 1, 1 / scale, 1] + [shift, 0, 0, -shift]
    np.testing.assert_allclose(
        fit(moved, SPECIES, covariance=kind).predict_proba(moved),
        fit(IRIS, SPECIES, covariance=kind).predict_proba(IRIS),
        atol=1e-9,
    )


@given(st.integers(-12, 12), st.integers(-12, 12), st.sampled_from([0, 1e3]))
def test_singularity_does_not_depend_on_units(first, second, shift):
    X = np.column_stack([IRIS[:, :2], IRIS[:, 0] - 0.3 * IRIS[:, 1]]) + shift
    with pytest.raises(Refusal, match="class 0 is singular: among x1, x2, x3"):
        fit(X * [10.0**first, 1, 10.0**second], SPECIES)


def test_five_setosa_rows_are_refused():
    rows = [*range(5), *range(50, 100)]
    with pytest.raises(Refusal, match=r"x4 is 0.2 in every row of class 0"):
        fit(IRIS[rows], SPECIES[rows])


def test_data_frames_are_matched_by_name_and_classes_sorted():
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    model = fit(frame, pd.Series(SPECIES).map({0: "z", 1: "m", 2: "b"}), {"z": 0.5})
    assert model.classes.tolist() == ["b", "m", "z"]
    assert model.priors.tolist() == [0.25, 0.25, 0.5]
    np.testing.assert_allclose(
        model.predict_proba(frame[list("dcba")]), model.predict_proba(IRIS), rtol=1e-10
    )
    with pytest.raises(Refusal, match="no column d"):
        model.predict(frame.rename(columns={"d": "e"}))


def test_model_is_immutable():
    priors = np.array([0.2, 0.3, 0.5])
    model = fit(IRIS, SPECIES, priors)
    priors[0] = 9
    assert model.priors[0] == 0.2
    with pytest.raises(ValueError, match="read-only"):
        model.means[0, 0] = 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.priors = priors


def test_far_points_and_zero_priors():
    assert fit(IRIS, SPECIES).predict_proba([[1e6] * 4]).sum() == 1
    assert 0 not in fit(IRIS, SPECIES, [0, 0.5, 0.5]).predict(IRIS)
    with pytest.raises(Refusal, match="too far"):
        fit(IRIS, SPECIES).predict([[1e200] * 4])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"priors": [0.5, 0.5]}, "3 classes but 2 priors"),
        ({"priors": [0.7, 0.7, 0.1]}, "sum to 1.5"),
        ({"priors": [-0.1, 0.6, 0.5]}, "prior of class 0 is -0.1"),
        ({"priors": {7: 0.5}}, "no class 7"),
        ({"covariance": "tied"}, "one of full, shared"),
        ({"ddof": 2}, "ddof must be"),
        ({"y": SPECIES[1:]}, "150 rows but y has 149"),
        ({"y": [np.nan, *SPECIES[1:]]}, "missing label"),
        ({"y": pd.array([None, *SPECIES[1:]], dtype="string")}, "missing label"),
        ({"y": [9, *SPECIES[1:]]}, "Class 9 has only one row"),
        ({"X": [["a"], [1]] * 75}, "table of numbers"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises(Refusal, match=cause):
        fit(**{"X": IRIS, "y": SPECIES} | options)


@pytest.mark.parametrize("row", [70, 83, 119])
def test_the_verdict_flips_at_the_prior_that_it_names(row):
    model = fit(IRIS, SPECIES, [0.5, 0.3, 0.2])
    verdict = model.explain(IRIS[row])
    odds = verdict.posteriors[verdict.winner] / verdict.posteriors[verdict.runner_up]
    assert verdict.likelihood_term + verdict.prior_term == pytest.approx(np.log(odds))
    near = shift_prior(
        model.priors, verdict.winner, verdict.flip_prior * np.array([1.0001, 0.9999])
    )
    decisions = [fit(IRIS, SPECIES, priors).predict(IRIS[row])[0] for priors in near]
    assert decisions == [verdict.winner, verdict.runner_up]


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(("features", "gap"), [(3, 1), (9, 1), (40, 0.2), (9, 1e9)])
def test_large_and_wide_tables_equal_the_textbook(features, gap, order):
    """Enough rows for several blocks; with the largest gap, the third class lies far away."""
    random = np.random.default_rng(features)
    y = random.integers(3, size=51_003)
    X = random.standard_normal((len(y), features)) @ random.uniform(-0.1, 0.1, (features,) * 2)
    X += random.standard_normal(X.shape) + 1e4 + np.array([0, 0.3, gap])[y, None]
    model, points = fit(np.asarray(X, order=order), y), np.asarray(X[:4500], order=order)
    scores = []
    for c in range(3):
        np.testing.assert_allclose(model.means[c], X[y == c].mean(axis=0), rtol=1e-13)
        np.testing.assert_allclose(model.covariances[c], np.cov(X[y == c].T, ddof=0), atol=1e-9)
        normal = multivariate_normal(model.means[c], model.covariances[c])
        scores.append(normal.logpdf(points) + np.log(np.mean(y == c)))
    np.testing.assert_allclose(model.predict_proba(points), softmax(scores, axis=0).T, atol=1e-11)
