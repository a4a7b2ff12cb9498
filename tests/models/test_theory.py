"""The model's own error, its bounds, thresholds, and the decision rules."""

import gx2
import numpy as np
import pytest
from scipy import integrate, special, stats
from sklearn.datasets import load_iris

from core import Refusal, bayes_error, fit, from_parameters
from core.models.gaussian.fisher import fisher_direction
from core.models.gaussian.quadratic import Ratio
from core.models.gaussian.theory import class_errors, error_bounds, neyman_pearson
from core.models.gaussian.thresholds import thresholds

EYE = np.eye(8)
DUDA = from_parameters([(3, 6), (3, -2)], [np.diag([0.5, 2]), 2 * np.eye(2)])
LAMBDA = from_parameters(
    [np.zeros(8), (3.86, 3.10, 0.84, 0.84, 1.64, 1.08, 0.26, 0.01)],
    [EYE, np.diag([8.41, 12.06, 0.12, 0.22, 1.49, 1.77, 0.35, 2.73])],
)


@pytest.mark.parametrize(
    ("model", "error", "within"),
    [
        (DUDA, 0.00207316228, 1e-11),
        (from_parameters([np.zeros(8), 2.56 * EYE[0]], [EYE, EYE]), 0.1002726, 1e-7),
        (from_parameters([np.zeros(8)] * 2, [EYE, 4 * EYE]), 0.0900133, 1e-7),
        (LAMBDA, 0.0180063, 1e-7),
        (from_parameters([0, 0], [1, 1], [0.3, 0.7]), 0.3, 0),
        (from_parameters([0, 0], [1, 1]), 0.5, 0),
        (from_parameters([0, 1], [1, 2], [0, 1]), 0, 1e-12),
        (from_parameters([0, 40], [1, 1]), stats.norm.sf(20), 1e-97),
    ],
)
def test_known_errors(model, error, within):
    assert float(bayes_error(model)) == pytest.approx(error, abs=within)


def test_known_bounds():
    assert error_bounds(DUDA) == pytest.approx((0.00819100, 0.00818992), abs=1e-8)
    assert error_bounds(LAMBDA) == pytest.approx((0.0474266, 0.0456851), abs=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_two_class_error_equals_gx2(seed):
    """From six dimensions: in fewer, gx2 reports that its own integral has not converged."""
    random, size = np.random.default_rng(seed), 6 + seed
    means, roots = random.normal(0, 0.6, (2, size)), random.normal(size=(2, size, size + 3))
    covariances, priors = roots @ roots.mT / size, random.dirichlet([3, 3])
    precisions, logs = np.linalg.inv(covariances), np.linalg.slogdet(covariances)[1]
    constants = np.log(priors) - logs / 2 - np.einsum("ki,kij,kj->k", means, precisions, means) / 2
    lead = {
        "q2": (precisions[1] - precisions[0]) / 2,
        "q1": precisions[0] @ means[0] - precisions[1] @ means[1],
        "q0": constants[0] - constants[1],
    }
    expected = sum(
        prior
        * gx2.cdf(
            0,
            *gx2.norm_quad_to_gx2_params(mean, covariance, lead, merge=False),
            side=side,
            method="imhof",
            RelTol=1e-9,
        )
        for prior, mean, covariance, side in zip(
            priors, means, covariances, ("lower", "upper"), strict=True
        )
    )
    assert bayes_error(from_parameters(means, covariances, priors)).value == pytest.approx(
        expected, abs=1e-8
    )


def test_tails_of_awkward_ratios_against_direct_integration():
    """Squares and slopes that are tiny, zero or of mixed sign, with thresholds at the edge."""
    random = np.random.default_rng(0)
    for _ in range(60):
        a = random.choice([-1, 1], 2) * 10.0 ** random.choice([0.5, 0, -1, -4, -9], 2)
        b = random.normal(size=2) * random.choice([3, 1, 1e-4, 0], 2)
        a[0], level = random.choice([-1.5, 0.3]), random.choice([0, 1e-3, *random.normal(0, 3, 3)])

        def tail(z, a=a, b=b, level=level):
            room = b[0] ** 2 - 4 * a[0] * (a[1] * z * z + b[1] * z - level)
            roots = (-b[0] + np.array([-1, 1]) * max(room, 0) ** 0.5) / (2 * a[0])
            between = abs(special.ndtr(roots[0]) - special.ndtr(roots[1]))
            return np.exp(-z * z / 2) / (2 * np.pi) ** 0.5 * (1 - between if a[0] > 0 else between)

        kinks = np.roots([a[1], b[1], -level - b[0] ** 2 / (4 * a[0])])
        kinks = [0, *(root.real for root in kinks if not root.imag and abs(root) < 9)]
        expected = integrate.quad(tail, -9, 9, points=kinks, epsabs=1e-11, epsrel=0, limit=300)[0]
        assert Ratio(a, b, 0).exceeds(level) == pytest.approx(expected, abs=1e-9), (a, b, level)


def test_two_thresholds():
    assert thresholds(from_parameters([-2, 2], [1.5, 2], [0.9, 0.1])) == pytest.approx(
        [-28.835525, 0.835525], abs=1e-6
    )


@pytest.mark.parametrize("losses", [None, [[0, 1, 5], [2, 0, 1], [1, 3, 0]]])
def test_one_feature_and_three_classes_by_a_fine_grid(losses):
    means, deviations, priors = (
        np.array([-1, 0, 2]),
        np.array([0.5, 2, 1]),
        np.array([0.2, 0.5, 0.3]),
    )
    model = from_parameters(means, deviations**2, priors)
    model = model.with_losses(losses) if losses else model
    x, step = np.linspace(-20, 20, 400_001, retstep=True)
    joint = priors[:, None] * stats.norm.pdf(x, means[:, None], deviations[:, None])
    decisions = (np.array(losses or 1 - np.eye(3)) @ joint).argmin(axis=0)
    assert thresholds(model) == pytest.approx(x[np.flatnonzero(np.diff(decisions))], abs=2 * step)
    assert bayes_error(model).value == pytest.approx(
        1 - joint[decisions, range(len(x))].sum() * step, abs=2e-5
    )


def test_simulated_error_is_within_its_standard_error():
    exact = bayes_error(from_parameters([-1, 0, 2], [1, 1, 1], [0.2, 0.5, 0.3]))
    found = bayes_error(
        from_parameters([(-1, 0), (0, 0), (2, 0)], [np.eye(2)] * 3, [0.2, 0.5, 0.3])
    )
    assert 0 < found.standard_error < 5e-4
    assert found.value == pytest.approx(exact.value, abs=4 * found.standard_error)


def test_minimum_risk_by_the_textbook():
    """Posteriors 0.818 and 0.182 with losses 6 and 1 give risks 1.09 and 0.818."""
    model = from_parameters([0, 1], [1, 1], [0.9, 0.1]).with_losses([[0, 6], [1, 0]])
    verdict = model.explain(0.5 + np.log(2))  # where the second density is twice the first
    assert verdict.risks == pytest.approx([12 / 11, 9 / 11])
    assert (verdict.winner, model.predict([0.5 + np.log(2)])[0]) == (1, 1)


@pytest.mark.parametrize(
    ("losses", "cause"),
    [
        ([[0, 1]], "2 rows of 2"),
        ([[0, -1], [1, 0]], "deciding 0 for 1 must be"),
        ([[2, 1], [1, 0]], "must cost more"),
    ],
)
def test_bad_losses(losses, cause):
    with pytest.raises(Refusal, match=cause):
        DUDA.with_losses(losses)


def test_neyman_pearson():
    model = neyman_pearson(from_parameters([0, 2], [1, 1], [0.9, 0.1]), 0, 0.04)
    assert thresholds(model) == pytest.approx([stats.norm.isf(0.04)])
    model = neyman_pearson(LAMBDA, 1, 0.1)
    assert class_errors(model)[1] == pytest.approx(0.1, abs=1e-9)
    draws = np.random.default_rng(0).multivariate_normal(
        LAMBDA.means[1], LAMBDA.covariances[1], 200_000
    )
    assert (model.predict(draws) == 0).mean() == pytest.approx(0.1, abs=4 * (0.09 / 200_000) ** 0.5)


def test_fishers_direction_equals_rs():
    model = fit(*load_iris(return_X_y=True), covariance="shared", ddof=1)
    expected = [-0.8293776, -1.5344731, 2.2012117, 2.8104603]
    assert fisher_direction(model, np.full(3, 50)) == pytest.approx(expected, abs=1e-7)


def test_a_slice_has_the_full_models_densities():
    X, y = load_iris(return_X_y=True)
    forms, held = fit(X, y).forms, np.array([4.0, 1.3])
    whole = np.column_stack([X[:, :2], np.tile(held, (150, 1))])
    np.testing.assert_allclose(
        forms.sliced(held).log_density(X[:, :2]), forms.log_density(whole), atol=1e-9
    )


@pytest.mark.parametrize(
    ("covariance", "cause"),
    [
        ([[1, 0.5], [0.4, 1]], r"class 1 is not symmetric. Make entry \(1, 2\)"),
        ([[1, 2], [2, 1]], r"class 1 is not positive definite. Bring entry \(1, 2\)"),
        ([[1, 0], [0, -1]], r"Entry \(2, 2\) of the covariance of class 1"),
        ([[1, 0], [0]], "class 1 must be 2 rows of 2"),
    ],
)
def test_bad_parameters(covariance, cause):
    with pytest.raises(Refusal, match=cause):
        from_parameters([(0, 0), (1, 1)], [np.eye(2), covariance])
