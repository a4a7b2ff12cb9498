"""The Bayesian estimate of a mean."""

import numpy as np
import pytest
from scipy import stats

from core import Refusal
from core.analysis.classification import classify
from core.analysis.estimation import estimate, with_interval
from core.models.gaussian.bayesian import NormalWishart, update_mean
from core.work.settings import Belief, Settings
from core.work.study import Study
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


def midges(belief, **settings):
    rows = [["class", "wing"], *(["a", v] for v in MIDGES), ["b", 1], ["b", 3]]
    return Study((csv_file(rows),), Settings(beliefs={("wing", "a"): belief}, **settings))


def test_hoffs_midge_wings_with_unknown_variance():
    study = midges(Belief(1.9, 0.01, 0.01, 1), unknown_variance=True, bayesian=True)
    posterior = estimate(study, "wing")[0].posterior()
    assert posterior.mean.item() == pytest.approx(1.814)
    assert 10 * posterior.covariance.item() == pytest.approx(0.015324)
    assert np.ravel(posterior.interval()) == pytest.approx([1.726778, 1.901222], abs=1e-6)
    model = classify(study).model  # the multivariate update, in one dimension
    assert (model.means[0, 0], model.covariances[0, 0, 0]) == pytest.approx((1.814, 1.1 * 0.015324))


def test_updating_row_by_row_equals_updating_at_once():
    mean, known, count = MEN.mean(axis=0), np.cov(MEN.T), len(MEN)
    start = np.array([160.0, 80]), np.diag([9.0, 4])
    prior = NormalWishart.believing(start[0], start[1].diagonal(), np.array([30.0, 50]), 2)
    wishart, normal = prior, start
    for row in MEN:
        wishart = wishart.update(row, np.zeros((2, 2)), 1)
        normal = update_mean(*normal, row, known, 1)[:2]
    at_once = (
        *prior.update(mean, (count - 1) * known, count),
        *update_mean(*start, mean, known, count)[:2],
    )
    for stepwise, whole in zip((*wishart, *normal), at_once, strict=True):
        np.testing.assert_allclose(stepwise, whole, rtol=1e-9)


def test_draws_have_the_posteriors_moments():
    scatter, random = np.array([[30.0, 12], [12, 20]]), np.random.default_rng(0)
    posterior = NormalWishart(np.array([1.0, 2]), np.array(5.0), np.array(15.0), scatter).summary(4)
    means, covariances = map(
        np.array, zip(*(posterior.draw(random) for _ in range(5000)), strict=True)
    )
    expected = stats.invwishart(15, scatter).mean()
    np.testing.assert_allclose(
        covariances.mean(axis=0), expected, atol=4 * covariances.std(axis=0).max() / 70
    )
    np.testing.assert_allclose(np.cov(means.T), expected / 5, atol=0.05)


def test_fewer_rows_than_dimensions():
    random, codes = np.random.default_rng(1), np.repeat([0, 1], [6, 9])
    names = tuple(f"f{j}" for j in range(20))
    rows = random.normal(size=(15, 20)) + codes[:, None]
    table = [
        ["class", *names],
        *(["pq"[c], *row] for c, row in zip(codes, rows.tolist(), strict=True)),
    ]
    study = Study((csv_file(table),), Settings(features=names))
    with pytest.raises(Refusal, match="20 features need at least 21"):
        classify(study)
    model, fresh = (
        classify(study.changed(bayesian=True, unknown_variance=True)).model,
        np.arange(2000) % 2,
    )
    assert (model.decide(random.normal(size=(2000, 20)) + fresh[:, None]) != fresh).mean() < 0.1


@pytest.mark.parametrize(("unknown", "prior"), [(False, stats.norm), (True, stats.t(1))])
def test_a_prior_from_an_interval(unknown, prior):
    study = with_interval(midges(Belief(), unknown_variance=unknown), "wing", "a", 1, 2)
    assumed = estimate(study, "wing")[0].assumed
    assert assumed.prior_mean + assumed.prior_variance**0.5 * prior.ppf(
        [0.025, 0.975]
    ) == pytest.approx([1, 2])


def test_conflict():
    flags = [estimate(midges(Belief(mean, 0.01)), "wing")[0].conflict() for mean in (1.9, 2.5)]
    assert flags == [False, True]
