"""The Bayesian estimate of a mean."""

import numpy as np
import pytest

from core.classification import classify
from core.estimation import estimate
from core.settings import Belief, Settings
from core.stats.bayesian import update_mean
from core.study import Study
from samples import TABLE, X, Y, csv_file

MIDGES = [1.64, 1.70, 1.72, 1.74, 1.82, 1.82, 1.82, 1.90, 2.08]
MEN = X[np.array(Y) == "男", :2]


def test_hoffs_midge_wings():
    rows = [["class", "wing"], *(["a", v] for v in MIDGES), ["b", 1], ["b", 3]]
    beliefs = {("wing", "a"): Belief(1.9, 0.95**2, 0.01687778)}
    posterior = estimate(Study((csv_file(rows),), Settings(beliefs=beliefs)), "wing")[0].posterior()
    assert posterior.mean.item() == pytest.approx(1.80464259, abs=1e-8)
    assert posterior.covariance.item() == pytest.approx(0.00187142, abs=1e-8)
    assert np.ravel(posterior.interval()) == pytest.approx([1.719855, 1.889430], abs=1e-6)
    assert posterior.predictive_covariance.item() == pytest.approx(0.01874920, abs=1e-8)


def test_default_prior_is_pooled_and_first_rows_are_used():
    study = Study((csv_file(TABLE),), Settings(beliefs={("身高(cm)", "男"): Belief(rows=5)}))
    men = estimate(study, "身高(cm)")[1]
    heights, known = X[:, 0], MEN[:, 0].var()
    assert men.assumed == pytest.approx((heights.mean(), heights.var(), known, 1, 5))
    variance = 1 / (5 / known + 1 / heights.var())
    mean = variance * (MEN[:5, 0].sum() / known + heights.mean() / heights.var())
    assert men.posterior().mean.item() == pytest.approx(mean, rel=1e-12)
    assert men.posterior().data_weight.item() == pytest.approx(variance * 5 / known)


def test_classifier_uses_the_predictive_distribution():
    beliefs = {("身高(cm)", "男"): Belief(180, 0.5), ("体重(kg)", "男"): Belief(60, 2)}
    model = classify(Study((csv_file(TABLE),), Settings(bayesian=True, beliefs=beliefs))).model
    known, prior = np.cov(MEN.T, ddof=0), np.diag([0.5, 2])
    spread = np.linalg.inv(np.linalg.inv(prior) + len(MEN) * np.linalg.inv(known))
    mean = spread @ (np.linalg.solve(known, MEN.sum(axis=0)) + np.linalg.solve(prior, [180, 60]))
    np.testing.assert_allclose(model.means[1], mean, rtol=1e-12)
    np.testing.assert_allclose(model.covariances[1], known + spread, rtol=1e-12)


@pytest.mark.parametrize(("variance", "mean", "spread"), [(1e-100, 7, 1e-100), (1e100, 3, 0.4)])
def test_extreme_priors_give_the_limits(variance, mean, spread):
    posterior = update_mean(*map(np.array, ([7.0], [[variance]], [3.0], [[4.0]], 10)))
    assert (posterior.mean.item(), posterior.covariance.item()) == pytest.approx(
        (mean, spread), rel=1e-12, abs=0
    )
