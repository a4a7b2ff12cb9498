"""Windows and neighbours, against scikit-learn and against their definitions."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax
from sklearn.datasets import load_iris, make_moons
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KernelDensity, KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core import Refusal, fit, leave_one_out, tune
from core.models.learner import usual_folds
from core.models.neighbours import search
from core.models.neighbours.learner import neighbour_densities
from core.models.parzen.series import Series
from core.models.parzen.sums import window_sums
from core.stats.sample import Sample

X, Y = make_moons((50, 70), noise=0.3, random_state=0)
POINTS = np.random.default_rng(1).normal(size=(40, 2))
IRIS, SPECIES = load_iris(return_X_y=True)


@pytest.fixture(params=[0, search.FEW_PAIRS], ids=["tree", "every pair"])
def either_search(request, monkeypatch):
    monkeypatch.setattr(search, "FEW_PAIRS", request.param)


@pytest.mark.parametrize("rule", ["fixed", "sqrt"])
def test_gaussian_windows_are_a_kernel_density(rule):
    model = fit(X, Y, method="parzen", width=0.7, width_rule=rule)
    for c, logs in enumerate(model.likelihoods.log_densities(POINTS).T):
        h = 0.7 / (c == Y).sum() ** 0.5 if rule == "sqrt" else 0.7
        exact = KernelDensity(bandwidth=h, leaf_size=1000).fit(X[c == Y]).score_samples(POINTS)
        np.testing.assert_allclose(logs, exact, rtol=1e-9)


@pytest.mark.parametrize(("offset", "width"), [(0, 1e-3), (1e9, 0.3), (0, 1e-7)])
def test_narrow_windows_and_distant_data_lose_no_digits(offset, width):
    rows, points = X + offset, POINTS + offset
    sums = [
        logsumexp(-cdist(points, rows[c == Y], "sqeuclidean") / 2 / width**2, 1) for c in (0, 1)
    ]
    found = fit(rows, Y, method="parzen", width=width).predict_proba(points)
    np.testing.assert_allclose(found, softmax(sums, axis=0).T, atol=1e-8)


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
@pytest.mark.parametrize("decimals", [0, 9])
@pytest.mark.parametrize("narrowest", [1e-4, 0.05])
def test_many_widths_at_once_are_each_widths_own_sum(unit, decimals, narrowest):
    rows = np.random.default_rng(0).normal(size=(600, 3)).round(decimals) * unit
    rows[0] = 1e4 * unit  # far from all others
    widths = np.geomspace(narrowest, 9, 40) * unit
    assert Series.pays(-0.5 / widths**2, len(rows))
    squares = cdist(rows[:50], rows, "sqeuclidean")
    np.fill_diagonal(squares, np.inf)
    found = window_sums("gaussian", rows, widths, rows[:50], own=np.arange(50))
    exact = [logsumexp(-squares / 2 / width**2, axis=1) for width in widths]
    np.testing.assert_allclose(found, exact, rtol=1e-12, atol=1e-11)


def test_a_cube_has_its_faces_and_the_priors_decide_outside_all():
    model = fit([4.7, 5.1, 4.8, 5.3, 9], [0, 0, 1, 1, 1], method="parzen", window="box", width=0.4)
    np.testing.assert_allclose(model.predict_proba([4.9, 7]), [[2 / 3, 1 / 3], [0.4, 0.6]])
    densities = np.exp(model.likelihoods.on_grid([np.array([4.9])]))
    np.testing.assert_allclose(densities[:, 0], [2 / (2 * 0.4), 1 / (3 * 0.4)])


@pytest.mark.parametrize("features", [2, 9, 11, 40])
@pytest.mark.parametrize("k", [1, 4, 25])
@pytest.mark.usefixtures("either_search")
def test_the_vote_is_scikit_learns(features, k):
    random = np.random.default_rng(features)
    rows, points, y = (
        random.normal(size=(700, features)),
        random.normal(size=(90, features)),
        np.arange(700) % 5 % 3,
    )
    model, oracle = fit(rows, y, method="knn", k=k), KNeighborsClassifier(k).fit(rows, y)
    np.testing.assert_allclose(model.predict_proba(points), oracle.predict_proba(points), atol=1e-9)
    np.testing.assert_array_equal(model.predict(points), oracle.predict(points))  # ties too


@pytest.mark.parametrize("features", [1, 3, 12])
@pytest.mark.parametrize("k", [1, 2, 7, 60])
@pytest.mark.usefixtures("either_search")
def test_all_rows_as_near_as_the_kth_count(features, k):
    random = np.random.default_rng(k)
    whole, y = random.integers(3, size=(300, features)), random.integers(2, size=300)
    squares = cdist(whole, whole, "sqeuclidean") + np.diag(np.full(300, np.inf))
    near = squares <= np.sort(squares)[:, k - 1, None]
    found = leave_one_out(170.3 + 0.1 * whole, y, method="knn", k=k)
    np.testing.assert_allclose(found[:, 1], near @ y / near.sum(axis=1), atol=1e-9)


@pytest.mark.usefixtures("either_search")
def test_a_tied_vote_does_not_favour_the_row_that_is_left_out():
    ks = range(1, 9)
    oracle = [cross_val_predict(KNeighborsClassifier(k), X, Y, cv=LeaveOneOut()) for k in ks]
    assert tune(X, Y, method="knn", k=ks).errors.tolist() == [(one != Y).sum() for one in oracle]


def test_priors_reweigh_the_vote():
    votes = KNeighborsClassifier(9).fit(X, Y).predict_proba(POINTS) / [50, 70] * [0.8, 0.2]
    found = fit(X, Y, [0.8, 0.2], method="knn", k=9).predict_proba(POINTS)
    np.testing.assert_allclose(found, votes / votes.sum(axis=1, keepdims=True), atol=1e-9)


@pytest.mark.usefixtures("either_search")
def test_each_fold_has_its_own_scale():
    rows = np.vstack([X * [1, 900], [0, 40_000]])  # a row that sets the scale of all the others
    y, oracle = np.append(Y, 0), make_pipeline(StandardScaler(), KNeighborsClassifier(3))
    expected = cross_val_predict(oracle, rows, y, cv=LeaveOneOut(), method="predict_proba")
    found = leave_one_out(rows, y, method="knn", k=3, scale="standard")
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_the_honest_error_chooses_again_in_each_fold():
    folds, ks, wrong = usual_folds(Sample.of(X, Y)), [1, 3, 9, 27], 0
    for fold in range(10):
        rows, y = X[folds != fold], Y[folds != fold]
        near = y[KNeighborsClassifier(27).fit(rows, y).kneighbors(return_distance=False)]
        errors = [((near[:, :k].mean(axis=1) > 0.5) != y).sum() for k in ks]
        best = max(k for k, count in zip(ks, errors, strict=True) if count == min(errors))
        wrong += (
            KNeighborsClassifier(best).fit(rows, y).predict(X[folds == fold]) != Y[folds == fold]
        ).sum()
    assert tune(X, Y, k=ks).honest == (120, wrong)


def test_editing_drops_the_rows_that_are_voted_down():
    right = cross_val_predict(KNeighborsClassifier(3), X, Y, cv=LeaveOneOut()) == Y
    model = fit(X, Y, method="knn", k=3, reduction="edit")
    assert sorted(model.likelihoods.kept) == np.flatnonzero(right).tolist()
    oracle = KNeighborsClassifier(1).fit(X[right], Y[right])
    np.testing.assert_array_equal(model.predict(POINTS), oracle.predict(POINTS))


def test_a_condensed_set_is_small_and_gets_every_row_right():
    model = fit(IRIS, SPECIES, method="knn", reduction="condense")
    np.testing.assert_array_equal(model.predict(IRIS), SPECIES)
    assert len(model.likelihoods.kept) < 30


@pytest.mark.usefixtures("either_search")
def test_the_neighbours_density_is_k_over_n_v():
    rows = np.array([[0.0], [1], [3], [7]])
    assert neighbour_densities(rows, np.array([3]), np.array([[2.0]])) == pytest.approx(3 / (4 * 4))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "knn", "k": 121}, "120 rows to vote"),
        ({"method": "knn", "k": 2.5}, "setting k"),
        ({"method": "parzen", "width": 0}, "setting width"),
        ({"method": "parzen", "bandwidth": 1}, "no setting bandwidth"),
        ({"log": [0]}, "x1 has the value -"),
        ({"log": "age"}, "no column age"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(Refusal, match=cause):
        fit(X, Y, **options)


def test_work_that_grows_with_the_square_is_refused_past_its_limit():
    rows, y = np.arange(50_001.0), np.arange(50_001) % 2
    with pytest.raises(Refusal, match="up to 50,000 rows"):
        fit(rows, y, method="parzen")
    with pytest.raises(Refusal, match="up to 1,000 rows"):
        leave_one_out(rows[:1001], y[:1001], method="mixture")
