"""The comparison, the measures beside a confusion matrix, and a held rate without theory."""

import json
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import binomtest, gaussian_kde
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from core import Lab, Refusal, Rival, all_curves, classify, compare, leave_one_out, open_study
from core.analysis.check_number.questions import Question
from core.analysis.check_number.search import check
from core.analysis.densities import Densities
from core.analysis.evaluation import scored
from core.cli import main
from core.report.script import as_script
from core.stats.rates import confusion, measures
from core.stats.sample import stratified_folds
from core.topics.comparison import verdict
from core.work.examples import DATA, EXAMPLES
from core.work.rivals import read_rival, rival_of, study_for, written
from core.work.sandbox import sampled
from core.work.sandbox_presets import preset
from core.work.settings import Drawn
from core.work.work import Work
from samples import csv_file, outings

MOONS = EXAMPLES["moons"].open()
X, CODES = MOONS.dataset.X, MOONS.dataset.codes


def test_rivals_share_their_folds_and_get_scikit_learns_scores():
    rivals = (Rival("gaussian", {"covariance": "shared"}), Rival("knn", {"k": "9"}))
    found = compare(MOONS.changed(rivals=rivals))
    folds, wrong = PredefinedSplit(stratified_folds(MOONS.dataset.sample, 10, 0)), []
    for place, oracle in enumerate(
        [LinearDiscriminantAnalysis(solver="lsqr"), KNeighborsClassifier(9)]
    ):
        posteriors = cross_val_predict(oracle, X, CODES, cv=folds, method="predict_proba")
        wrong.append(posteriors.argmax(axis=1) != CODES)
        standing = found.standings[place]
        assert standing.errors.errors == wrong[-1].sum()
        assert standing.area == pytest.approx(metrics.roc_auc_score(CODES, posteriors[:, 1]))
        if not place:
            assert standing.log_loss == pytest.approx(metrics.log_loss(CODES, posteriors))
    only = int((wrong[1] & ~wrong[0]).sum())
    expected = binomtest(only, int((wrong[0] ^ wrong[1]).sum())).pvalue
    assert found.standings[0].p_value == pytest.approx(expected)
    assert "Every other is clearly worse" in str(verdict(found))


def test_the_gaussian_fails_on_the_moons():
    gaussian, *_others, knn, _logistic = (
        one.errors.rate for one in compare(MOONS).standings.values()
    )
    assert gaussian > 0.15 > 0.03 > knn


def test_rivals_with_their_own_features_share_the_rows_that_have_them_all():
    rivals = (
        Rival("gaussian", features=("身高(cm)",)),
        Rival("knn", features=("肺活量",), size=20),
    )
    study = EXAMPLES["survey"].open().changed(rivals=rivals)
    first, second = compare(study).entries
    both = len(study.using(["身高(cm)", "肺活量"]).used)
    assert first.errors("k_fold").n == second.errors("k_fold").n == both
    assert second.errors("training").n == 40


def test_a_rival_that_cannot_be_fitted_leaves_the_others():
    found = compare(MOONS.changed(rivals=(Rival("knn", {"k": "900"}), Rival("logistic"))))
    assert "Choose a smaller k" in str(found.entries[0])
    assert list(found.standings) == [1]


def test_a_rival_is_written_read_and_made_current():
    rival = read_rival("knn:k=3,scale=standard,features=2+1,size=9", MOONS)
    assert rival == Rival("knn", {"k": "3", "scale": "standard"}, (), ("x2", "x1"), 9)
    assert read_rival(written(rival), MOONS) == rival
    assert rival_of(study_for(MOONS.changed(width=3), rival)).options == rival.options
    for text, cause in [
        ("svm", "no method svm"),
        ("knn:width=1", "no option width"),
        ("knn:k=x", "setting k"),
    ]:
        with pytest.raises(Refusal, match=cause):
            read_rival(text, MOONS)


def test_the_command_compares(capsys):
    words = ["compare", str(DATA / "iris.csv"), "--features", "all", "--ddof", "1", "--methods"]
    assert main([*words, "gaussian", "gaussian:covariance=diagonal", "--json"]) == 0
    full, naive = json.loads(capsys.readouterr().out)["methods"]
    assert (full["name"], full["leave_one_out"], full["test"]) == (
        "gaussian",
        {"n": 150, "errors": 4},
        None,
    )
    assert (naive["training"]["errors"], naive["leave_one_out"]["errors"]) == (6, 7)
    assert main([*words, "knn:k=3", "parzen"]) == 0
    assert "Sensitivity" in capsys.readouterr().out


def test_the_script_of_a_comparison_runs(tmp_path):
    study = open_study(DATA / "iris.csv", method="knn", rivals=(Rival("knn", {"k": "3"}, size=9),))
    (tmp_path / "iris.csv").write_bytes(study.files[0].data)
    (tmp_path / "a.py").write_bytes(as_script(Work(study)))
    output = subprocess.check_output([sys.executable, "a.py"], cwd=tmp_path, text=True)
    assert f"AUC: {compare(study).standings[0].area}" in output
    assert "chosen anew in each fold" in output


def test_measures_are_scikit_learns():
    truth, decided = np.random.default_rng(0).integers(3, size=(2, 80))
    found = measures(confusion(decided, truth, 3))
    precision, recall, f1, _support = metrics.precision_recall_fscore_support(truth, decided)
    np.testing.assert_allclose(
        [found.precision, found.sensitivity, found.f1], [precision, recall, f1]
    )
    assert found.specificity[0] == pytest.approx(metrics.recall_score(truth != 0, decided != 0))


@pytest.mark.parametrize("method", ["nearest-mean", "parzen", "logistic"])
@pytest.mark.parametrize(("held", "rate"), [("A", 0.05), ("B", 0.2)])
def test_a_held_rate_comes_from_leave_one_out(method, held, rate):
    result = classify(MOONS.changed(method=method, rule="hold", held=held, held_rate=rate))
    index = "AB".index(held)
    with np.errstate(divide="ignore"):
        against = np.diff(np.log(leave_one_out(X, CODES, method=method)))[:, 0] * (1 - 2 * index)
    last_kept = np.sort(against[index == CODES])[199 - round(200 * rate)]
    decided_other = scored(result, "leave_one_out").decisions != index
    np.testing.assert_array_equal(decided_other, against > last_kept)


def test_training_size_can_be_scored_on_the_test_rows():
    lab = Lab(sizes=(12,), protocols=(("first", "test"),))
    study = MOONS.changed(method="knn", k=3, test_share=0.3, lab=lab)
    [(_protocol, curve)], data, test = all_curves(classify(study)), study.dataset, study.test
    first = np.concatenate([group[:12] for group in data.groups])
    wrong = KNeighborsClassifier(3).fit(data.X[first], data.y[first]).predict(test.X) != test.y
    assert curve.outcomes[0].errors[0, 0].tolist() == np.bincount(test.codes, wrong).tolist()


def test_density_estimates_use_the_first_rows_and_know_the_truth():
    study = sampled(Drawn(preset("thresholds"), 300, 0))
    found = Densities.of(study, [-6, 6])
    first = found.values[0][:50]
    oracle = gaussian_kde(first, 0.4 / first.std(ddof=1))(found.x)
    np.testing.assert_allclose(found.by_windows(np.array([0.4]), 50)[0, 0], oracle)
    np.testing.assert_allclose(
        found.true()[1], np.exp(-((found.x - 2) ** 2) / 4) / (4 * np.pi) ** 0.5
    )


def posterior_by_hand(rows, point, kernel):
    heights = kernel(rows - point)
    return heights[CODES == 0].sum() / heights.sum()


POINT = np.array([0.05, 0.3])
SLIPS = {
    "window's variance": (
        {"method": "parzen", "width": 0.4},
        lambda: posterior_by_hand(X, POINT, lambda gaps: np.exp(-(gaps**2).sum(axis=1) / 0.8)),
    ),
    "half of the cube's edge": (
        {"method": "parzen", "width": 0.4, "window": "box"},
        lambda: posterior_by_hand(X, POINT, lambda gaps: np.abs(gaps).max(axis=1) <= 0.4),
    ),
    "features standardised": (
        {"method": "parzen", "width": 0.4},
        lambda: posterior_by_hand(X, POINT, lambda g: np.exp(-((g / X.std(0)) ** 2).sum(1) / 0.32)),
    ),
    "default penalty": (
        {"method": "logistic"},
        lambda: LogisticRegression().fit(X, CODES).predict_proba([POINT])[0, 0],
    ),
}


@pytest.mark.parametrize("cause", SLIPS)
def test_check_my_number_knows_the_methods_slips(cause):
    settings, value = SLIPS[cause]
    typed = str(round(float(value()), 8))
    finding = check(MOONS.changed(**settings), Question("posterior", "A", point=(0.05, 0.3)), typed)
    assert cause in str(finding.simplest[0].causes[0])


def test_check_my_number_knows_ties_own_neighbours_and_no_smoothing():
    def causes(study, question, typed):
        return [str(c) for one in check(study, question, typed).simplest for c in one.causes]

    survey = EXAMPLES["survey"].open().changed(method="knn", k=5)
    data, question = survey.dataset, Question("error_rate", tested="leave_one_out")
    wrong = (KNeighborsClassifier(5).fit(data.X, data.y).predict(data.X) != data.y).sum()
    typed = f"{wrong}/{len(data.y)}"
    assert any("as scikit-learn does" in c for c in causes(survey, Question("error_rate"), typed))
    assert causes(MOONS.changed(method="knn", k=1), question, "0/400") == [
        "each row counted as its own neighbour"
    ]
    words = open_study(csv_file(table := outings()), features=("Sky",))
    share = np.mean([went == "yes" for _day, sky, _wind, went in table if sky == "rain"])
    assert causes(words, Question("posterior", "yes", point=("rain",)), f"{share:.7f}") == [
        "no smoothing"
    ]
