"""BayesClassifier among scikit-learn's tools."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from core import BayesClassifier, fit

X, Y = load_wine(return_X_y=True, as_frame=True)


@pytest.mark.parametrize("method", ["gaussian", "nearest-mean", "parzen", "knn", "logistic"])
def test_it_passes_scikit_learns_checks(method):
    results = check_estimator(BayesClassifier(method=method), on_skip=None, on_fail=None)
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


def test_a_search_over_a_pipeline_finds_what_scikit_learns_own_does():
    def scores(estimator, name):
        search = GridSearchCV(make_pipeline(StandardScaler(), estimator), {name: [1, 4, 21]})
        return search.fit(X, Y).cv_results_["mean_test_score"].tolist()

    expected = scores(KNeighborsClassifier(), "kneighborsclassifier__n_neighbors")
    assert scores(BayesClassifier("knn"), "bayesclassifier__k") == expected


def test_a_clone_keeps_its_options_and_knows_columns_by_name():
    options = {"method": "parzen", "log": ["proline"], "scale": "standard", "priors": "equal"}
    found = clone(BayesClassifier(**options)).fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(found, fit(X, Y, **options).predict_proba(X))


def test_scikit_learn_is_imported_only_for_it():
    code = "import sys, core; assert 'sklearn' not in sys.modules; print(core.BayesClassifier())"
    assert (
        subprocess.check_output([sys.executable, "-c", code], text=True).strip()
        == "BayesClassifier()"
    )
