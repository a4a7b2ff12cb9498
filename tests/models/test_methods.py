"""One set of checks for every method, and the decision rules in every result."""

import json

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.datasets import load_iris
from sklearn.neighbors import NearestCentroid

from core import Refusal, all_curves, classify, fit, leave_one_out
from core.analysis.edits import apply_edit
from core.analysis.evaluation import overview, scored
from core.analysis.ranking import rank
from core.cli import main
from core.figures.classify import classify_scene, overlays
from core.models.learner import Learner, Sweep, option_values
from core.models.likelihoods import comparable, grid_points
from core.models.methods import METHODS, learner_of
from core.report import html
from core.report.contents import SECTIONS, describe, with_sections
from core.report.excel import as_excel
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
VARIANTS = [
    {"method": "parzen", "window": "box", "width": 1},
    {"method": "parzen", "width_rule": "sqrt"},
    {"method": "knn", "k": 4},
    {"method": "knn", "reduction": "both"},
    {"method": "mixture", "iterations": 3},
    {"method": "gaussian", "covariance": "spherical"},
]
each_learner = pytest.mark.parametrize(
    "options",
    [
        own | around
        for own in [*({"method": name} for name in METHODS), *VARIANTS]
        for around in (
            {},
            {"scale": "standard"},
            {"log": ["x2"], "categories": [3]},
            {"project": "pca"},
        )
    ],
    ids=lambda options: "-".join(map(str, options.values())),
)


def rows_for(options):
    """Every other flower. The last feature is coarse where it is to be a category."""
    rows = X[::2].copy()
    rows[:, 3] = rows[:, 3].round() if "categories" in options else rows[:, 3]
    return rows, Y[::2]


@each_learner
def test_posteriors_sum_to_one_in_any_order_of_rows(options):
    rows, y = rows_for(options)
    order, points = np.random.default_rng(0).permutation(len(y)), rows + np.array([0.1, 0.2, 0, 0])
    posteriors = fit(rows, y, **options).predict_proba(points)
    np.testing.assert_allclose(posteriors.sum(axis=1), 1)
    shuffled = fit(rows[order], y[order], **options).predict_proba(points)
    np.testing.assert_allclose(shuffled, posteriors, atol=1e-7)


@each_learner
def test_quick_ways_equal_refitting(options):
    sample = Sample.of(*rows_for(options), options.get("categories", ()))
    learner = learner_of(sample, options).settled(sample)

    def assert_same(quick, plain):
        np.testing.assert_allclose(softmax(quick, axis=-2), softmax(plain, axis=-2), atol=1e-6)

    assert_same(learner.leave_one_out(sample), Learner.leave_one_out(learner, sample))
    trained = [np.array([group[:18], group[7:]]) for group in sample.groups]
    quick, plain = learner.fit_each(sample, trained), Learner.fit_each(learner, sample, trained)
    assert_same(*(fits.log_densities(slice(2), sample.rows) for fits in (quick, plain)))
    axes = [np.linspace(4, 8, 5), np.linspace(2, 4, 4), np.array([4.1]), np.array([1.0])]
    for option, stops in learner.stops(sample).items():
        values = option_values(option, stops[[len(stops) // 3, len(stops) // 2]])
        sweep, each = (
            learner.sweep(sample, option, values),
            [learner.changed(**{option: v}) for v in values],
        )
        plain = Sweep.of([one.fit(sample) for one in each])
        assert_same(sweep.at(sample.rows), plain.at(sample.rows))
        if "project" not in options:
            assert_same(comparable(sweep.on_grid(axes)), plain.at(grid_points(axes)))
        if sweep.left_out and not sweep.by_folds:
            some = np.arange(0, 75, 4)
            assert_same(sweep.left_out(some), [one.leave_one_out(sample)[:, some] for one in each])


@each_method
@pytest.mark.parametrize("features", [("1",), ("1", "3"), ("all",)])
def test_every_result_can_be_shown(method, features):
    study = EXAMPLES["iris"].open().changed(method=method, features=features, rule="risk")
    study = study.changed(lab=Lab(sizes=(9,), repeats=2), bayesian=True, overlays=True)
    study = apply_edit(study, ["points", *study.features], [[5] * len(study.features)])
    assert classify_scene(classify(study))["classifier"]["points"]
    assert as_excel(describe(study))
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
