"""The quicker ways that only large tables take, beside SciPy and scikit-learn."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from core import Model, Refusal, fit, leave_one_out
from core.base.cores import in_blocks
from core.models.contest import Contest
from core.models.curves import Protocol, learning_curve
from core.models.gaussian.forms import Forms
from core.models.gaussian.learner import Gaussian
from core.models.learner import Learner
from core.stats.moments import Moments
from core.stats.sample import Sample


def simulated(rows, features, classes, seed=0):
    random = np.random.default_rng(seed)
    y = random.integers(classes, size=rows)
    mixing = np.eye(features) + random.normal(0, 0.4 / features**0.5, (classes, features, features))
    X = np.einsum("nij,nj->ni", mixing[y], random.standard_normal((rows, features)))
    return X + y[:, None] / features**0.5, y


def by_scipy(model, X):
    pairs = zip(model.means, model.covariances, strict=True)
    logs = [multivariate_normal(mean, spread).logpdf(X) for mean, spread in pairs]
    return softmax(np.transpose(logs) + np.log(model.priors), axis=1)


@pytest.mark.parametrize(("order", "offset"), [("C", 0), ("C", 1e4), ("F", 10)])
@pytest.mark.parametrize(
    ("features", "classes"), [(1, 2), (2, 5), (5, 3), (9, 2), (25, 6), (50, 3), (110, 2)]
)
def test_posteriors_of_many_rows(features, classes, order, offset):
    X, y = simulated(9000, features, classes)
    X = np.asarray(X + offset, order=order)
    model = fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), by_scipy(model, X), atol=1e-10)
    np.testing.assert_array_equal(model.predict(X), by_scipy(model, X).argmax(axis=1))


@pytest.mark.parametrize("seed", range(40))
def test_posteriors_do_not_mind_units_or_classes_of_unlike_shapes(seed):
    random = np.random.default_rng(seed)
    features, classes = random.integers(3, 15), random.integers(2, 7)
    turns = np.linalg.qr(random.normal(size=(classes, features, features))).Q
    roots = turns * 10 ** (random.uniform(-1, 1, (classes, 1, features)) * random.uniform(0, 1.5))
    means = random.normal(size=(classes, features)) * 0.3 + random.choice([0, 5, 300])
    y, priors = random.integers(classes, size=500), np.full(classes, 1 / classes)
    X = means[y] + np.matvec(roots[y], random.normal(size=(500, features)))
    units = 10 ** random.uniform(-9, 9, features)
    scaled = units[:, None] * roots
    model = Model.of(range(classes), means * units, scaled @ scaled.mT, priors)
    expected = by_scipy(Model.of(range(classes), means, roots @ roots.mT, priors), X)
    np.testing.assert_allclose(model.predict_proba(X * units), expected, atol=1e-9)


@pytest.mark.parametrize("features", [2, 10])
def test_a_far_class_costs_the_near_ones_no_digits(features):
    X, y = simulated(3000, features, 3)
    X[y == 0] += 1e7
    model = fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), by_scipy(model, X), atol=1e-10)


def test_ties_among_many_points_go_as_they_do_alone():
    model = Model.of([*"abc"], [[0, 9], [1, 0], [5, 0]], [0.3 * np.eye(2)] * 3, [1 / 3] * 3)
    assert set(model.predict([[3, y] for y in np.linspace(-2, 2, 300)])) == {"b"}
    half = np.random.default_rng(0).integers(1, 6, (100, 2)) / 10
    model = fit(X := np.vstack([half, 0.6 - half]), np.repeat([0, 1], 100))
    assert model.predict(X).tolist() == [model.predict(x)[0] for x in X]


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_twin_classes_go_to_the_earlier_one(classes):
    X, _y = simulated(400, 12, 1)
    model = fit(np.tile(X, (classes, 1)), np.repeat(range(classes), 400))
    assert not model.predict(X).any()
    assert not model.predict_proba(X).argmax(axis=1).any()


@pytest.mark.parametrize(("features", "classes"), [(2, 2), (4, 2), (4, 3)])
def test_one_far_or_faulty_point_among_many(features, classes):
    X, y = simulated(500, features, classes)
    model, X[7, :2] = fit(X, y, covariance="shared"), [1e30, -1e30]
    np.testing.assert_allclose(model.predict_proba(X)[[3, 7]], model.predict_proba(X[[3, 7]]))
    X[7] = np.nan
    with pytest.raises(Refusal, match="Row 8, column 1"):
        model.predict(X)


def test_a_model_that_has_been_used_can_be_pickled():
    X, y = simulated(500, 9, 2)
    before = (model := fit(X, y)).predict_proba(X)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X), before)


@pytest.mark.parametrize("score", ["rest", "training", "range"])
def test_random_splits_of_many_rows(score):
    X, y = simulated(4500, 3, 3)
    priors, sizes = np.array([[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]]), (8, 1200)
    protocol = Protocol("random", score, (11, 1300), repeats=6, seed=4)
    outcomes = learning_curve(Sample.of(X, y), Gaussian(), priors, sizes, protocol)
    randoms = [np.random.default_rng([4, c]) for c in range(3)]
    for split in range(6):
        orders = [random.permutation(np.flatnonzero(y == c)) for c, random in enumerate(randoms)]
        for size, outcome in zip(sizes, outcomes, strict=True):
            trained = np.concatenate([order[:size] for order in orders])
            tested = [
                {"rest": o[size:], "training": o[:size], "range": np.sort(o)[10:1300]}[score]
                for o in orders
            ]
            for shares, errors in zip(priors, outcome.errors[:, split], strict=True):
                peer = QuadraticDiscriminantAnalysis(priors=shares).fit(X[trained], y[trained])
                assert [*errors] == [(peer.predict(X[t]) != y[t]).sum() for t in tested]


@pytest.mark.parametrize("rows", [600, 9000])
@pytest.mark.parametrize(
    "losses", [[[0, 2, 5], [1, 0, 5], [1, 2, 0]], [[0.5, 7, 1], [1, 0, 3], [4, 1, 0]]]
)
def test_random_splits_under_minimum_risk(losses, rows):
    X, y = simulated(rows, 5, 3)
    priors, size = np.array([[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]]), rows // 10
    protocol, table = Protocol("random", "rest", repeats=6, seed=4), np.array(losses, float)
    [outcome] = learning_curve(
        Sample.of(X, y), Gaussian(), priors, [size], protocol, lambda *_fit: table
    )
    randoms = [np.random.default_rng([4, c]) for c in range(3)]
    for split in range(6):
        orders = [random.permutation(np.flatnonzero(y == c)) for c, random in enumerate(randoms)]
        trained = np.concatenate([order[:size] for order in orders])
        for shares, errors in zip(priors, outcome.errors[:, split], strict=True):
            peer = QuadraticDiscriminantAnalysis(priors=shares).fit(X[trained], y[trained])
            wrong = (peer.predict_proba(X) @ table.T).argmin(axis=1) != y
            assert [*errors] == [wrong[order[size:]].sum() for order in orders]


def test_large_sets_keep_their_digits_and_their_constant_features():
    X = simulated(3000, 3, 1)[0] + 1e6
    X[:, 2], X[0] = 0.1, [1e12, 0, 7]
    random = np.random.default_rng(0)
    sets = np.array([random.permutation(3000)[:1500] for _set in range(12)])
    moments = Moments.of(X, [sets])
    assert 0 < sum(0 in rows for rows in sets) < 12
    for rows, [mean], [scatter] in zip(sets, moments.means, moments.scatters, strict=True):
        np.testing.assert_allclose(mean, X[rows].mean(axis=0), rtol=1e-12)
        np.testing.assert_allclose(scatter[:2, :2], 1499 * np.cov(X[rows, :2].T), rtol=1e-8)
        assert (scatter[2, 2] == 0) == (0 not in rows)


@pytest.mark.parametrize("covariance", ["full", "shared", "diagonal", "spherical"])
@pytest.mark.parametrize("is_sorted", [False, True])
def test_leave_one_out_over_several_blocks(covariance, is_sorted):
    X, y = simulated(40_000, 6, 2)
    if is_sorted:
        X, y = X[y.argsort()], np.sort(y)
    found = leave_one_out(X, y, "equal", covariance)
    for row in (0, 19_000, 39_999):
        model = fit(np.delete(X, row, 0), np.delete(y, row), "equal", covariance)
        np.testing.assert_allclose(found[row], model.predict_proba(X[row])[0], atol=1e-10)


def test_blocks_come_back_in_order_even_within_blocks():
    def inner(block):
        return in_blocks(lambda part: block.start + part.start, 3, 1)

    assert np.ravel(in_blocks(inner, 300, 3)).tolist() == [*range(300)]


@pytest.mark.parametrize(("rows", "classes"), [(25, 2), (400, 2), (150, 4)])
def test_logistic_leave_one_out_equals_refitting(rows, classes):
    X, y = simulated(rows, 3, classes, seed=2)
    X[0] = [9, -9, 4]  # a row that moves the fit far
    found = leave_one_out(X, y, "equal", method="logistic")
    for row in range(0, rows, rows // 25):
        kept = np.arange(rows) != row
        peer = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12)
        shares = peer.fit(X[kept], y[kept]).predict_proba(X[[row]])[0] / np.bincount(y)
        np.testing.assert_allclose(found[row], shares / shares.sum(), atol=1e-7)


def test_logistic_fit_to_many_rows_of_which_a_part_is_separable():
    X, y = simulated(20_000, 2, 2)
    for first in (X[:, 0], np.where(np.arange(len(y)) % 5000 == 1, X[:, 0], 9 * y + X[:, 0])):
        X[:, 0] = first
        peer = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(X, y)
        found = fit(X, y, method="logistic").predict_proba(X)
        np.testing.assert_allclose(found, peer.predict_proba(X), atol=1e-7)


@pytest.mark.parametrize("covariance", ["full", "shared"])
@pytest.mark.parametrize(("ddof", "shrinkage"), [(0, 0.3), (1, 0.001), (1, 1)])
def test_leave_one_out_on_more_features_than_rows(covariance, ddof, shrinkage):
    X, y = simulated(24, 40, 3)
    X[5, 7] = 1e4  # nearly all of one feature's spread
    sample, learner = Sample.of(X + 100, y), Gaussian(covariance, ddof, shrinkage)
    found, refitted = learner.leave_one_out(sample), Learner.leave_one_out(learner, sample)
    np.testing.assert_allclose(np.delete(found, 5, 1), np.delete(refitted, 5, 1), rtol=1e-8)
    np.testing.assert_allclose(np.diff(found[:, 5]), np.diff(refitted[:, 5]), rtol=1e-5)


def decided_in_fractions(X, y, points, shared):
    """Two classes on one feature. Exact, apart from one logarithm."""
    groups = [[*map(Fraction, X[y == c])] for c in (0, 1)]
    means = [sum(group) / len(group) for group in groups]
    spreads = [sum((x - m) ** 2 for x in g) / len(g) for g, m in zip(groups, means, strict=True)]
    spreads = [sum(spreads) / 2] * 2 if shared else spreads
    lead = np.log(float(spreads[1] / spreads[0]))
    squares = [[(Fraction(x) - means[c]) ** 2 / spreads[c] for c in (0, 1)] for x in points]
    return np.array([first - second > lead for first, second in squares])


@pytest.mark.parametrize("covariance", ["full", "shared"])
@pytest.mark.parametrize(("rows", "wild"), [(1000, 1e12), (1000, 1e20), (500, 1e20)])
def test_one_wild_value_spoils_no_split_that_lacks_it(rows, wild, covariance):
    y = np.repeat([0, 1], rows)
    X = np.random.default_rng(0).normal(2 * y)
    X[7] = X[-7] = wild
    protocol = Protocol("random", "all", repeats=6, seed=4)
    sample, priors = Sample.of(X, y), np.array([[0.5, 0.5]])
    [outcome] = learning_curve(sample, Gaussian(covariance), priors, [rows // 4], protocol)
    randoms = [np.random.default_rng([4, c]) for c in range(2)]
    lacking = 0
    for errors in outcome.errors[0]:
        orders = [random.permutation(np.flatnonzero(y == c)) for c, random in enumerate(randoms)]
        trained = np.concatenate([order[: rows // 4] for order in orders])
        if wild not in X[trained]:
            lacking += 1
            wrong = decided_in_fractions(X[trained], y[trained], X, covariance == "shared") != y
            assert [*errors] == [wrong[order].sum() for order in orders]
    assert 0 < lacking < 6


def test_a_slider_counts_errors_rightly_when_its_stops_lie_far_apart():
    X, y = simulated(2000, 2, 2)
    model = fit(X, y)
    means = model.means[0] + np.linspace(0, 1e13, 5)[:, None]
    contest = Contest(model, 0, y, model.likelihoods.log_densities(X).T)
    found = contest.errors_by_density(Forms.of(means, model.covariances[[0] * 5]), X)
    assert found.tolist() == [(by_scipy(model, X).argmax(axis=1) != y).sum(), *[(y == 0).sum()] * 4]


@pytest.mark.parametrize("scale", [1, 0.1, 3, 7])
def test_an_exact_tie_of_risks_goes_to_the_earlier_class(scale):
    """The variances are 2/9 and 2, so that the risks are equal at 18 and at 20."""
    X, y = scale * np.array([19, 19, 20, 23, 20, 23]), [0, 0, 0, 1, 1, 1]
    model = fit(X, y).with_losses([[0, 3], [1, 0]])
    for point in (18 * scale, 20 * scale):
        assert model.predict([point]).tolist() == [model.explain([point]).winner] == [0]
        assert not model.predict([point] * 300).any()


@pytest.mark.parametrize("gap", [-45, -30, 30, 45])
def test_posteriors_of_classes_that_lie_well_apart(gap):
    """Leads on the first class lie on both sides of what an exponential can hold."""
    y = np.arange(900) % 3
    X = np.random.default_rng(0).normal(gap * (y == 1))[:, None]
    model = fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), by_scipy(model, X), rtol=1e-8, atol=1e-300)


def test_a_tie_on_decimal_data_goes_to_the_earlier_class():
    for start in range(100, 200):
        X = (start + np.array([0, 1, 2, 20, 21, 22])) / 100
        assert fit(X, [*"aaabbb"]).predict([(start + 11) / 100]).tolist() == ["a"]


def test_a_tie_of_risks_among_counted_classes_goes_to_the_earlier_class():
    model = fit([["sun"], ["rain"]] * 4, [*"aabbccdd"])
    losses = [[0, 9, 1, 1], [1, 0, 1, 9], [9, 9, 0, 9], [9, 9, 9, 0]]  # two rows sum to 11
    assert model.with_losses(losses).predict([["sun"]]).tolist() == ["a"]
