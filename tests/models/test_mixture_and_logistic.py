"""Mixtures against scikit-learn, and logistic regression against R's glm."""

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from core import Refusal, fit, leave_one_out
from core.models.logistic.learner import RIDGE
from core.models.mixture.learner import Mixture
from core.stats.sample import Sample

IRIS, SPECIES = load_iris(return_X_y=True)
BLOBS, BLOB = make_blobs(600, centers=6, cluster_std=[0.5, 1, 0.7, 1.2, 0.6, 0.9], random_state=4)


def test_one_component_is_the_gaussian():
    mixed = fit(IRIS, SPECIES, method="mixture", components=1).predict_proba(IRIS)
    np.testing.assert_allclose(mixed, fit(IRIS, SPECIES).predict_proba(IRIS), atol=1e-12)


def test_em_finds_scikit_learns_optimum_in_any_unit():
    rows, y = BLOBS * [1e-4, 1e5], BLOB % 2
    mixtures = fit(rows, y, method="mixture", components=3).likelihoods
    for c in (0, 1):
        oracle = GaussianMixture(3, n_init=5, tol=1e-8, random_state=0).fit(BLOBS[y == c])
        score, stretch = mixtures.score(c, rows[y == c]), 300 * np.log(10)
        assert score.log_likelihood + stretch == pytest.approx(300 * oracle.lower_bound_, abs=0.01)
        assert score.bic - 2 * stretch == pytest.approx(oracle.bic(BLOBS[y == c]), abs=0.02)
        np.testing.assert_allclose(
            sorted(mixtures.classes[c].weights), sorted(oracle.weights_), atol=1e-3
        )


def test_each_iteration_raises_the_likelihood():
    history = Mixture(3).history(Sample.of(BLOBS, BLOB % 2))
    heights = [one.score(0, BLOBS[BLOB % 2 == 0]).log_likelihood for one in history]
    assert np.diff(heights).min() > -1e-6
    assert heights[-1] > heights[0] + 10


def test_a_mixture_names_the_class_that_is_too_small():
    with pytest.raises(Refusal, match=r"Class 2 has 9 rows, but 2 components .* at least 10"):
        fit(IRIS[:109], SPECIES[:109], method="mixture")


def test_logistic_equals_rs_glm():
    model = fit(IRIS[50:], SPECIES[50:], method="logistic")
    linear = model.likelihoods
    expected = [-42.637804, -2.465220, -6.680887, 9.429385, 18.286137]
    np.testing.assert_allclose(linear.coefficients[0], expected, atol=1e-6)
    np.testing.assert_allclose(
        linear.standard_errors[0], [25.707, 2.394, 4.480, 4.737, 9.743], atol=1e-3
    )
    assert (model.predict(IRIS[50:]) != SPECIES[50:]).sum() == 2


def test_softmax_and_its_leave_one_out_are_scikit_learns():
    rows, y = IRIS[20:120:2, 1:2], SPECIES[20:120:2]
    oracle = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12)
    expected = cross_val_predict(oracle, rows, y, cv=LeaveOneOut(), method="predict_proba")
    np.testing.assert_allclose(leave_one_out(rows, y, method="logistic"), expected, atol=1e-6)
    shifted = oracle.fit(rows, y).predict_proba(rows) / np.bincount(y)
    found = fit(rows, y, "equal", method="logistic").predict_proba(rows)
    np.testing.assert_allclose(found, shifted / shifted.sum(axis=1, keepdims=True), atol=1e-6)


@pytest.mark.parametrize("rows", [100, 150])
def test_separable_classes_get_the_stated_ridge(rows):
    X, y = IRIS[:rows], SPECIES[:rows]
    model, scores = fit(X, y, method="logistic"), (X - X.mean(axis=0)) / X.std(axis=0)
    oracle = LogisticRegression(alpha=RIDGE, solver="newton-cholesky", tol=1e-12).fit(scores, y)
    assert model.likelihoods.parameters()["ridge"] == RIDGE
    np.testing.assert_allclose(model.predict_proba(X), oracle.predict_proba(scores), atol=1e-6)


def test_rows_that_only_touch_are_separable_too():
    assert fit([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1], method="logistic").likelihoods.ridged
    assert not fit([1, 2, 3.01, 3, 4, 5], [0, 0, 0, 1, 1, 1], method="logistic").likelihoods.ridged


def test_dependent_features_are_named():
    with pytest.raises(Refusal, match="Among x1, x3, one is constant or a linear"):
        fit(np.column_stack([IRIS[:, :2], 2 * IRIS[:, 0]]), SPECIES, method="logistic")
