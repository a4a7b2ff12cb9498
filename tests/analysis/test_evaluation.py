"""Leave-one-out, folds, the Iris lab, ranking, normality and scoring."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict

from core import Refusal, fit, leave_one_out
from core.analysis import training_size
from core.analysis.classification import classify
from core.analysis.edits import with_classes
from core.analysis.evaluation import overview, scored
from core.analysis.normality import check_normality
from core.analysis.ranking import rank
from core.analysis.scored_file import score_file
from core.models.curves import Protocol, learning_curve
from core.models.gaussian.learner import COVARIANCES, Gaussian
from core.stats.rates import Errors, roc
from core.stats.sample import Sample, stratified_folds
from core.tables.cleaning.labelled import Cleaning
from core.tables.formats.file import File
from core.topics.sizes import curve_table
from core.work import typed_lab
from core.work.examples import EXAMPLES
from core.work.opening import open_study
from core.work.settings import Belief, Lab, Settings
from core.work.study import Study
from samples import TABLE, csv_file

IRIS, SPECIES = load_iris(return_X_y=True)
LAB = training_size.with_handout(EXAMPLES["iris"].open())
PRIORS = [0.5, 0.3, 0.2]


@pytest.mark.parametrize("kind", COVARIANCES)
@pytest.mark.parametrize(("ddof", "shrinkage"), [(0, 0), (1, 0), (1, 0.3)])
def test_leave_one_out_equals_refitting(kind, ddof, shrinkage):
    X, y, options = IRIS[35:125], SPECIES[35:125], (PRIORS, kind, ddof, shrinkage)
    refitted = [
        fit(np.delete(X, i, 0), np.delete(y, i), *options).predict_proba(X[i])[0] for i in range(90)
    ]
    np.testing.assert_allclose(leave_one_out(X, y, *options), refitted, atol=1e-10)


def test_leave_one_out_equals_scikit_learns_in_any_unit():
    oracle = QuadraticDiscriminantAnalysis(priors=PRIORS)
    expected = cross_val_predict(oracle, IRIS, SPECIES, cv=LeaveOneOut(), method="predict_proba")
    for X in (IRIS, IRIS * [1e6, 1, 1e-6, 1], IRIS + np.array([1e6, 0, 0, 0])):
        np.testing.assert_allclose(leave_one_out(X, SPECIES, PRIORS), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("kind", "wrong"),
    [
        ("full", [69, 71, 84, 134]),
        ("shared", [71, 84, 134]),
        ("diagonal", [53, 71, 78, 107, 120, 134, 135]),
    ],
)
def test_iris_leave_one_out(kind, wrong):
    decisions = leave_one_out(IRIS, SPECIES, covariance=kind).argmax(axis=1)
    assert (np.flatnonzero(decisions != SPECIES) + 1).tolist() == wrong


@pytest.mark.parametrize("kind", COVARIANCES)
def test_a_row_that_makes_nearly_all_of_its_classs_spread(kind):
    X, y = IRIS[50:].copy(), SPECIES[50:]
    X[0, 0] = 1e7
    expected = fit(X[1:], y[1:], "equal", kind).predict_proba(X[0])[0]
    np.testing.assert_allclose(leave_one_out(X, y, "equal", kind)[0], expected, atol=1e-9)


def test_leave_one_out_refuses_where_refitting_would():
    rows = [*range(6), *range(50, 100)]  # only the sixth setosa has another petal width
    with pytest.raises(Refusal, match=r"Without one row: x4 is 0\.2"):
        leave_one_out(IRIS[rows], SPECIES[rows])


def test_leave_one_out_with_bayesian_means():
    beliefs = {(f, c): Belief(3, 0.01) for f in LAB.features for c in LAB.dataset.classes}
    study = LAB.changed(bayesian=True, beliefs=beliefs)
    without = classify(study.changed(cleaning=Cleaning(dropped=frozenset([70])))).model
    found = scored(classify(study), "leave_one_out").likelihoods[:, 70]
    np.testing.assert_allclose(found, without.forms.log_density(IRIS[[70]])[:, 0], rtol=1e-9)


def test_shrinkage_mends_a_singular_class_in_any_unit():
    rows = [*range(5), *range(50, 100)]
    X, y, units = IRIS[rows], SPECIES[rows], [1e6, 1, 1, 1e-6]
    model = fit(X, y, shrinkage=0.1)
    pooled = (5 * X[:5].var(axis=0) + 50 * X[5:].var(axis=0)) / 55
    np.testing.assert_allclose(
        model.covariances[0], 0.9 * np.cov(X[:5].T, ddof=0) + 0.1 * np.diag(pooled), atol=1e-15
    )
    scaled = fit(X * units, y, shrinkage=0.1).predict_proba(IRIS * units)
    np.testing.assert_allclose(scaled, model.predict_proba(IRIS), atol=1e-9)


def test_folds_are_stratified_and_equal_scikit_learns():
    result = classify(LAB.changed(ddof=0, seed=3))
    folds = stratified_folds(result.data.sample, 10, 3)
    assert set(np.bincount(folds * 3 + SPECIES)) == {5}
    expected = cross_val_predict(
        QuadraticDiscriminantAnalysis(), IRIS, SPECIES, cv=PredefinedSplit(folds)
    )
    np.testing.assert_array_equal(scored(result, "k_fold").decisions, expected)
    assert overview(result).baseline == (150, 100)


@pytest.mark.parametrize("errors", [0, 4, 150])
def test_wilsons_interval(errors):
    expected = stats.binomtest(errors, 150).proportion_ci(method="wilson")
    assert Errors(150, errors).interval() == pytest.approx(expected)


def test_auc_with_ties():
    assert roc(IRIS[:, 1], SPECIES == 2).area == pytest.approx(
        roc_auc_score(SPECIES == 2, IRIS[:, 1])
    )


def outcomes(study, classes, *protocol, **options):
    return training_size.curve(classify(study), classes, Protocol(*protocol, **options)).outcomes


def test_the_iris_labs_table():
    found = np.array([o.errors[:, 0] for o in outcomes(LAB, (1, 2), "first", "all")])
    assert found[:, 0].tolist() == [[2, 17], [3, 1], [2, 0], [2, 1], [2, 0], [2, 1], [2, 1]]
    assert found[:, 1].tolist() == [[2, 17], [3, 1], *[[1, 1]] * 5]


def test_five_setosa_rows_give_a_reason_and_the_rest_of_the_table():
    curve = training_size.curve(classify(LAB), (0, 1), Protocol())
    first, second, *_ = curve_table(curve, LAB.dataset.classes, Protocol()).rows
    assert "Cannot be fitted: petal width (cm) is 0.2 in every row of class setosa" in first[1]
    assert second == ["15†", *["0.0% (0/50)"] * 4]


@pytest.mark.parametrize("kind", COVARIANCES)
@pytest.mark.parametrize("split", ["first", "held"])
@pytest.mark.parametrize("score", ["all", "training", "rest", "range"])
def test_protocols_equal_plain_fits(kind, split, score):
    study = LAB.changed(
        covariance=kind, features=LAB.features[:2], lab=replace(training_size.HANDOUT, sizes=(15,))
    )
    [outcome] = outcomes(study, (0, 1, 2), split, score, (21, 40))
    places = np.tile(np.arange(1, 51), 3)
    trained = places <= 15 if split == "first" else places > 15
    tested = {
        "all": places > 0,
        "training": trained,
        "rest": ~trained,
        "range": (places > 20) & (places <= 40),
    }[score]
    model = fit(IRIS[trained, :2], SPECIES[trained], [0.7, 0.15, 0.15], kind, 1)
    wrong = (model.predict(IRIS[:, :2]) != SPECIES) & tested
    assert outcome.errors[1, 0].tolist() == wrong.reshape(3, 50).sum(axis=1).tolist()
    assert outcome.tested.tolist() == [tested.sum() // 3] * 3
    assert outcome.overlap == (trained & tested).any()


def test_random_splits_are_seeded_and_agree_with_a_loop():
    found = outcomes(LAB, (1, 2), "random", "rest")
    assert (found[-1].errors, str(found[-1].reason)) == (
        None,
        "No row of class versicolor is left to test.",
    )
    alone = LAB.changed(lab=replace(training_size.HANDOUT, sizes=(15,)))
    np.testing.assert_array_equal(
        outcomes(alone, (1, 2), "random", "rest")[0].errors, found[1].errors
    )
    assert (outcomes(alone, (1, 2), "random", "rest", seed=1)[0].errors != found[1].errors).any()
    random, totals = np.random.default_rng(5), []
    for _ in range(200):
        rows = 50 + np.append(random.permutation(50)[:15], 50 + random.permutation(50)[:15])
        rest = np.setdiff1d(np.arange(50, 150), rows)
        totals.append((fit(IRIS[rows], SPECIES[rows]).predict(IRIS[rest]) != SPECIES[rest]).sum())
    assert found[1].errors[0].sum(axis=1).mean() == pytest.approx(
        np.mean(totals), abs=4 * np.std(totals) / 10
    )


@pytest.mark.parametrize(
    ("read", "text"),
    [
        *((typed_lab.read_sizes, text) for text in ("0", "5, x", "-5", "2.5")),
        *((typed_lab.read_range, text) for text in ("0-5", "9-3", "7")),
        *((typed_lab.read_priors, text) for text in ("0.7/0.7", "1/0", "half", "0.5", "nan/1")),
    ],
)
def test_bad_lab_settings(read, text):
    with pytest.raises(Refusal):
        read(text)


def test_ranking_agrees_with_applying_a_row():
    ranking = rank(LAB)
    assert len(ranking.candidates) == 4 * 2 + 11 * 4
    features, learner, errors = ranking.candidates[0]
    assert (features, learner.covariance, errors) == (LAB.features, "shared", (150, 3))
    for features, learner, errors in ranking.candidates[::7]:
        applied = classify(LAB.changed(features=features, covariance=learner.covariance))
        assert scored(applied, "leave_one_out").errors == errors


def test_many_features_are_ranked_greedily():
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 9)) + np.outer(np.arange(200) % 2, 8 * np.eye(9)[6])
    rows = [["class", *"abcdefghi"], *(["pq"[i % 2], *row] for i, row in enumerate(X.tolist()))]
    ranking = rank(Study((csv_file(rows),), Settings()))
    assert (ranking.exhaustive, ranking.candidates[0].features) == (False, ("g",))


def test_normality():
    check = check_normality(LAB)
    assert check.doubtful == [("petal width (cm)", "setosa")]
    assert check.results["sepal length (cm)", "setosa"].p_value == pytest.approx(0.4595, abs=1e-4)


def test_a_subset_of_the_classes():
    pair = with_classes(LAB, ["versicolor", "virginica"])
    np.testing.assert_array_equal(pair.dataset.X, IRIS[50:])
    assert len(with_classes(pair, LAB.dataset.classes).dataset.X) == 150


@pytest.mark.parametrize("header", [[["Weight", "Name", "Height"]], []])
def test_scored_rows_stay_in_place(header):
    result = classify(Study((csv_file(TABLE),), Settings()))
    cells = [[50, "a", 160], ["?", "b", 170], [], [80, "c", 185]]
    rows = [*header, *cells] if header else [row[::-2] for row in cells]
    _, first, bad, blank, last = score_file(result, [csv_file(rows)]).rows()
    assert (first[-5], last[-5], set(blank)) == ("女", "男", {""})
    assert first[-4:-2] == pytest.approx(result.model.predict_proba([160, 50])[0])
    assert bad[-5:-1] == ["", "", "", ""]
    assert bad[-1].endswith(": not a number")


def test_random_splits_do_not_depend_on_their_batches(monkeypatch):
    sample, priors = Sample.of(*load_iris(return_X_y=True)), np.full((1, 3), 1 / 3)
    arguments = (sample, Gaussian(), priors, (3, 5, 20, 60), Protocol("random", "rest", repeats=40))
    whole = learning_curve(*arguments)
    monkeypatch.setattr("core.models.learner.VALUES_AT_ONCE", 1)
    for one, other in zip(whole, learning_curve(*arguments), strict=True):
        np.testing.assert_array_equal(one.errors, other.errors)
        assert (str(one.reason), one.overlap) == (str(other.reason), other.overlap)
    assert [outcome.errors is None for outcome in whole] == [True, False, False, True]


def test_best_features_passes_over_bayesian_means_under_another_method():
    study = EXAMPLES["iris"].open().changed(method="knn")
    plain, left_over = (rank(s).candidates[0] for s in (study, study.changed(bayesian=True)))
    assert (left_over.features, left_over.errors) == (plain.features, plain.errors)


def test_a_refitted_method_gets_fewer_splits_of_many_rows_unless_a_number_is_given():
    rows = b"class,x\n" + b"a,1.5\nb,2.5\na,2.25\nb,4.5\n" * 25_000
    study = open_study(File("many.csv", rows))
    assert training_size.repeats_of(study) == 200
    assert training_size.repeats_of(study.changed(rule="hold")) == 20
    assert training_size.repeats_of(study := study.changed(method="logistic")) == 100
    assert training_size.repeats_of(study.changed(lab=Lab(repeats=200))) == 200


@pytest.mark.parametrize("filled", [0, 1])
def test_best_features_names_a_class_with_too_few_complete_rows(filled):
    rows = [f"a,{n + 0.5},{n % 7}.5,{n % 5}.5" for n in range(30)]
    rows += [f"b,{n + 0.25},{n % 4}.5,{'3.5' if n < filled else ''}" for n in range(8)]
    file = File("gaps.csv", "\n".join(["class,x,y,z", *rows]).encode())
    study = open_study(file, features=["x", "y"], allowed=["x", "y", "z"])
    with pytest.raises(Refusal, match="Class b has fewer than two rows"):
        rank(study)
