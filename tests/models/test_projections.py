"""Projections and the classical tests, against R's figures for Iris and against SciPy."""

import json

import numpy as np
import pytest
from scipy import linalg, stats
from sklearn.datasets import load_iris, load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from core import Refusal, classify, fisher_lines, fit, leave_one_out, open_study, overview, project
from core.analysis.discriminant import errors_by_rank, measured
from core.analysis.views import agreement, separation_shown, view_of
from core.cli import main
from core.stats import discriminant as tests
from core.topics.blocks import Paragraph, Table
from core.topics.discriminant import discriminant_analysis, separability
from core.work.examples import DATA, EXAMPLES
from samples import csv_file

X, Y = load_iris(return_X_y=True)
IRIS = EXAMPLES["iris"].open().changed(features=("all",))


def features_json(capsys, *words):
    assert main(["features", str(DATA / "iris.csv"), "--features", "all", "--json", *words]) == 0
    return json.loads(capsys.readouterr().out)


def tables(blocks):
    found = (block for block in blocks if isinstance(block, Table))
    return {
        t.caption: [[getattr(c, "value", c) for c in row[1:]] for row in t.summary.rows]
        for t in found
    }


def test_the_command_gives_rs_figures(capsys):
    found = features_json(capsys)
    assert found["eigenvalues"] == pytest.approx([32.1919292, 0.285391043])
    axes = [
        [0.8293776, 1.5344731, 2.2012117, 2.8104603],
        [0.0241021, 2.1645212, 0.9319212, 2.8391879],
    ]
    np.testing.assert_allclose(np.abs(found["axes"]), axes, atol=1e-7)
    assert found["wilks"]["lambda"] == pytest.approx(0.02343863)
    assert [found["wilks"]["f"], *found["wilks"]["df"]] == pytest.approx([199.1453, 8, 288])
    assert [found["box_m"][key] for key in ("m", "chi_square", "df")] == pytest.approx(
        [146.663249, 140.94305, 20]
    )
    assert found["f"] == pytest.approx([119.264502, 49.160040, 1180.161182, 960.007147])
    principal = features_json(capsys, "--project", "pca", "--ddof", "1")["eigenvalues"]
    assert principal == pytest.approx([4.228241706, 0.242670748, 0.078209500, 0.023835093])
    for ddof in "01":
        correlated = features_json(
            capsys, "--project", "pca", "--scale", "standard", "--ddof", ddof
        )
        assert correlated["eigenvalues"] == pytest.approx(
            [2.9184978, 0.9140305, 0.1467569, 0.0207148], abs=1e-7
        )


def test_the_tables_are_those_of_the_statistics_packages():
    found = tables(discriminant_analysis(IRIS))
    assert [row[-1] for row in found["Eigenvalues"]] == pytest.approx(
        [0.9848209, 0.4711970], abs=1e-7
    )
    # As SPSS prints them for this data.
    assert [row[1] for row in found["Wilks' tests of the functions"]] == pytest.approx(
        [546.115, 36.530], abs=1e-3
    )
    assert found["Box's M"][0][3:6] == pytest.approx([7.045, 20, 77566.751], abs=1e-3)
    np.testing.assert_allclose(
        np.abs(found["Standardised coefficients"])[:, 0], [0.427, 0.521, 0.947, 0.575], atol=1e-3
    )
    np.testing.assert_allclose(
        np.abs(found["Structure matrix"])[:, 0], [0.223, 0.119, 0.706, 0.633], atol=1e-3
    )
    np.testing.assert_allclose(
        np.abs(found["Group centroids"])[:, 0], [7.608, 1.825, 5.783], atol=1e-3
    )
    functions = np.array(found["Classification functions"])
    np.testing.assert_allclose(functions[-1], [-86.308, -72.853, -104.368], atol=1e-3)
    decided = (X @ functions[:-1] + functions[-1]).argmax(axis=1)
    np.testing.assert_array_equal(decided, LinearDiscriminantAnalysis().fit(X, Y).predict(X))
    distances = found["Squared Mahalanobis distances between the classes"]
    assert [distances[0][1], distances[1][2]] == pytest.approx([89.86419, 17.20107], abs=1e-5)


def test_two_classes_get_students_t_and_their_criteria():
    study = open_study(DATA / "iris.csv", features=(1, 2), cleaning={"renames": {"setosa": None}})
    together, best, *_rest = tables(separability(study))["Separability"]
    assert best[:2] == pytest.approx(stats.ttest_ind(X[50:100, 3], X[100:, 3]))
    assert together[4] == pytest.approx(1 + together[2])
    assert np.exp(-together[5]) / 2 == pytest.approx(overview(classify(study)).bounds.bhattacharyya)


def test_box_m_on_one_feature_is_bartletts_statistic():
    moments = measured(IRIS.changed(features=("3",))).sample.moments
    correction = 1 + (3 / 49 - 1 / 147) / 6
    assert tests.box_m(moments).m / correction == pytest.approx(
        stats.bartlett(*X[:, 2].reshape(3, 50))[0]
    )


def test_the_k_l_variants_follow_their_definitions():
    rows, y = load_wine(return_X_y=True)
    priors = np.array([0.2, 0.5, 0.3])
    means = np.array([rows[y == c].mean(axis=0) for c in range(3)])
    within = sum(p * np.cov(rows[y == c].T, ddof=0) for c, p in enumerate(priors))
    between = np.cov(means.T, aweights=priors, ddof=0)
    values, vectors = linalg.eigh(within)
    merits = np.einsum("ij,ik,kj->j", vectors, between, vectors) / values
    found, order = project(rows, y, "within", priors=priors), np.argsort(-merits)
    np.testing.assert_allclose(
        [found.merits, found.eigenvalues], [merits[order], values[order]], 1e-6
    )
    values, vectors = linalg.eigh(between, within)
    found = project(rows, y, "whitened", priors=priors)
    np.testing.assert_allclose(found.eigenvalues, values[:-3:-1])
    np.testing.assert_allclose(np.abs(found.axes), np.abs(vectors.T[:-3:-1]), 1e-6)


@pytest.mark.parametrize(("shape", "offset"), [((30_000, 5), 1e8), ((20, 70), 0)])
def test_principal_components_of_long_and_of_wide_data(shape, offset):
    rows = np.random.default_rng(0).normal(size=shape) * np.arange(1, shape[1] + 1) + offset
    found, oracle = (
        project(rows, kind="pca", rank=3, ddof=1),
        PCA(3, svd_solver="full").fit(rows - offset),
    )
    np.testing.assert_allclose(found.eigenvalues[:3], oracle.explained_variance_)
    np.testing.assert_allclose(
        np.abs(found.apply(rows)), np.abs(oracle.transform(rows - offset)), atol=1e-5
    )


@pytest.mark.parametrize(
    ("kind", "oracle"), [("pca", PCA(2)), ("fisher", LinearDiscriminantAnalysis())]
)
def test_each_fold_has_its_own_projection(kind, oracle):
    rows, y = (part[::3] for part in load_wine(return_X_y=True))
    pipeline = make_pipeline(oracle, KNeighborsClassifier(3))
    expected = cross_val_predict(pipeline, rows, y, cv=LeaveOneOut(), method="predict_proba")
    np.testing.assert_allclose(
        leave_one_out(rows, y, method="knn", k=3, project=kind), expected, atol=1e-9
    )


def noise(rows, features, seed):
    values = np.random.default_rng(seed).normal(size=(rows, features)).round(5).tolist()
    table = [
        ["class", *(f"f{j}" for j in range(features))],
        *(["ab"[i % 2], *row] for i, row in enumerate(values)),
    ]
    return open_study(csv_file(table), features="all", project="fisher")


def test_fishers_projection_finds_nothing_in_noise():
    studies = [noise(60, 40, seed) for seed in range(6)]
    assert max(classify(study).training.rate for study in studies) <= 0.15
    rates = [errors_by_rank(study, "fisher")[1].rate for study in studies]
    assert np.mean(rates) == pytest.approx(0.5, abs=0.08)


def test_more_features_than_rows_and_dependent_columns_still_project():
    wide = noise(20, 50, 0)
    assert classify(wide).model.predict(wide.dataset.X).shape == (20,)
    assert any(
        "need at least 52 rows" in b.text
        for b in discriminant_analysis(wide)
        if isinstance(b, Paragraph)
    )
    doubled = np.column_stack([X, X[:, 0] + X[:, 2]])
    plain = fit(X, Y, project="fisher").predict_proba(X)
    np.testing.assert_allclose(
        fit(doubled, Y, project="fisher").predict_proba(doubled), plain, atol=1e-9
    )
    table = [
        ["a", "b", "c", "d", "sum", "class"],
        *([*row, c] for row, c in zip(doubled.round(6).tolist(), Y.tolist(), strict=True)),
    ]
    with pytest.raises(Refusal, match="Within the classes, a, c, sum are"):
        fisher_lines(open_study(csv_file(table), features="all"))


def test_fishers_thresholds():
    study = EXAMPLES["survey"].open().changed(priors={"女": 0.3, "男": 0.7})
    [line], data = fisher_lines(study), study.dataset
    women, men = (data.X[group] for group in data.groups)
    within = sum(len(part) * np.cov(part.T, ddof=0) for part in (women, men))
    np.testing.assert_allclose(line.w, np.linalg.inv(within) @ (women.mean(0) - men.mean(0)))
    assert line.thresholds["weighted"] == pytest.approx((data.X @ line.w).mean())
    assert (
        line.errors("bayes", data.X, data.codes)
        == classify(study.changed(covariance="shared")).training
    )


@pytest.mark.parametrize("study", [IRIS, EXAMPLES["survey"].open().changed(features=("all",))])
def test_fishers_plane_shows_a_shared_covariance_exactly(study):
    view = view_of(classify(study.changed(covariance="shared")))
    assert (view.kind, agreement(view), separation_shown(view)) == ("fisher", 1, pytest.approx(1))
    places = np.array([[1.0, -2.0], [0.3, 0.5]])
    np.testing.assert_allclose(view.places(view.lifted(places)), places)
    sliced = view_of(classify(study.changed(covariance="shared", plane="slice")))
    assert agreement(sliced) < 0.95
