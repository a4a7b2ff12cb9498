"""One set of checks for every method, and the decision rules in every result."""

import json

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.neighbors import NearestCentroid

from core import Refusal, all_curves, classify, fit, leave_one_out
from core.analysis.edits import apply_edit
from core.analysis.evaluation import overview, scored
from core.analysis.ranking import rank
from core.cli import main
from core.figures.classify import classify_scene, overlays
from core.models.classifier import normalised
from core.models.learner import Learner
from core.models.methods import METHODS
from core.report import html
from core.report.contents import SECTIONS, describe, with_sections
from core.stats.sample import Sample
from core.topics.errors import headline
from core.work.carrying import with_renames
from core.work.examples import DATA, EXAMPLES
from core.work.opening import open_study
from core.work.sandbox import sampled, truth_of
from core.work.sandbox_presets import preset
from core.work.settings import Drawn, Lab
from samples import HEAD, MEN, PEOPLE, WOMEN, csv_file

X, Y = load_iris(return_X_y=True)
SAMPLE = Sample.of(X, Y)
each_method = pytest.mark.parametrize("method", METHODS)


@each_method
def test_posteriors_sum_to_one_in_any_order_of_rows(method):
    order = np.random.default_rng(0).permutation(len(X))
    posteriors = fit(X, Y, method=method).predict_proba(X)
    np.testing.assert_allclose(posteriors.sum(axis=1), 1)
    np.testing.assert_allclose(fit(X[order], Y[order], method=method).predict_proba(X), posteriors)


@each_method
def test_quick_ways_equal_refitting(method):
    learner = METHODS[method]().settled(SAMPLE)
    quick, plain = learner.leave_one_out(SAMPLE), Learner.leave_one_out(learner, SAMPLE)
    np.testing.assert_allclose(normalised(quick), normalised(plain), atol=1e-10)
    trained = [np.array([group[:9], group[20:29]]) for group in SAMPLE.groups]
    quick, plain = learner.fit_each(SAMPLE, trained), Learner.fit_each(learner, SAMPLE, trained)
    np.testing.assert_allclose(quick.log_densities(slice(2), X), plain.log_densities(slice(2), X))


@each_method
@pytest.mark.parametrize("features", [("1",), ("1", "3"), ("all",)])
def test_every_result_can_be_shown(method, features):
    study = EXAMPLES["iris"].open().changed(method=method, features=features, rule="risk")
    study = study.changed(lab=Lab(sizes=(9,), repeats=2), bayesian=True, overlays=True)
    study = apply_edit(study, ["points", *study.features], [[5] * len(study.features)])
    assert classify_scene(classify(study))["classifier"]["points"]
    body = html.body(describe(with_sections(study, list(SECTIONS))))
    assert str(METHODS[method].title) in body
    assert ("Chernoff" in body) == METHODS[method].has_theory


def test_nearest_mean_is_the_nearest_centroid(capsys):
    oracle = NearestCentroid().fit(X, Y).predict(X)
    np.testing.assert_array_equal(fit(X, Y, "equal", method="nearest-mean").predict(X), oracle)
    left_out = [
        NearestCentroid().fit(np.delete(X, i, 0), np.delete(Y, i)).predict(X[[i]])[0]
        for i in range(150)
    ]
    assert leave_one_out(X, Y, method="nearest-mean").argmax(axis=1).tolist() == left_out
    words = ["evaluate", str(DATA / "iris.csv"), "--features", "all", "--method", "nearest-mean"]
    assert main([*words, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["training"]["errors"], found["chernoff"]) == ((oracle != Y).sum(), None)


def test_priors_for_all_classes_keep_their_proportions_in_each_pair():
    study = (
        EXAMPLES["iris"].open().changed(lab=Lab(sizes=(9,), priors=((0.2, 0.3, 0.5),), repeats=1))
    )
    found = [curve.priors[0].tolist() for _protocol, curve in all_curves(classify(study))]
    assert found[0] == pytest.approx([0.4, 0.6])
    assert found[2] == pytest.approx([0.375, 0.625])


@pytest.mark.parametrize(
    "rule", [{"rule": "risk", "losses": {("男", "女"): 3000}}, {"rule": "hold"}], ids=str
)
def test_best_features_and_training_size_follow_the_rule(rule):
    study = open_study(
        csv_file(
            [
                HEAD,
                *([s, *r] for s, rows in zip("男女", (MEN[:20], WOMEN), strict=True) for r in rows),
            ]
        ),
        held_rate=0.4,
        **rule,
    )
    result = classify(study.changed(lab=Lab(sizes=(20,), protocols=(("first", "all"),))))
    assert result.training != classify(study.changed(rule="error")).training
    [(_protocol, curve)] = all_curves(result)
    assert curve.outcomes[0].errors.sum() == result.training.errors
    own = [
        c for c in rank(study).candidates if len(c.features) == 2 and c.learner.covariance == "full"
    ]
    assert [c.errors for c in own] == [scored(result, "leave_one_out").errors]


def test_the_true_boundary_holds_the_true_error_rate():
    study = sampled(Drawn(preset("duda"), 40, 0)).changed(rule="hold", held_rate=0.2)
    [truth] = overlays(classify(study))
    random = np.random.default_rng(0)
    points = random.multivariate_normal(truth.model.means[0], truth.model.covariances[0], 100_000)
    assert truth.model.decide(points).mean() == pytest.approx(0.2, abs=0.005)


def test_the_truth_follows_a_renamed_class():
    study = sampled(Drawn(preset("duda"), 40, 0))
    renamed = truth_of(with_renames(study, {"ω2": "a"}))
    np.testing.assert_array_equal(renamed.means, truth_of(study).means[::-1])
    assert truth_of(with_renames(study, {"ω2": "ω1"}), ["ω1"]) is None


def test_priors_to_compare_must_fit_the_classes():
    study = EXAMPLES["survey"].open().changed(lab=Lab(priors=((0.2, 0.3, 0.5),)))
    with pytest.raises(Refusal, match="do not fit 2 classes"):
        list(all_curves(classify(study)))


def test_the_baseline_beside_a_test_error_is_of_the_test_rows():
    test = csv_file([HEAD, *(["女", h + 0.5, w] for h, w in WOMEN[:9]), ["男", 180.5, 80]])
    found = overview(classify(open_study(csv_file([HEAD, *PEOPLE]), test=[test])))
    assert "Always guessing 男 male gets 90.0% wrong" in str(headline(found))
