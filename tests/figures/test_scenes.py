"""What a slider carries for a stop equals what Python computes once that stop is committed."""

import json

import numpy as np
import plotly.graph_objects as go
import pytest
from scenes import sliders, tracks, unzipped

from core.analysis.classification import classify
from core.analysis.comparison import compare
from core.analysis.edits import apply_edit, points_of
from core.analysis.estimation import estimate
from core.analysis.views import view_of
from core.figures.classify import classify_scene
from core.figures.compare import boundaries_scene
from core.figures.data import class_shares, scatter_matrix
from core.figures.estimate import estimate_scene
from core.figures.fields import along as even_steps
from core.figures.histograms import shared_bins
from core.figures.learning import learning_scene
from core.figures.turning import turning_scene
from core.models.likelihoods import grid_points
from core.topics.comparison import titles
from core.work.examples import EXAMPLES
from core.work.settings import Settings
from core.work.study import Study
from samples import HEADER, TABLE, csv_file, rewritten


def classified(study):
    return classify_scene(classify(study))


def compared(study):
    found = compare(study)
    scene = boundaries_scene(found, titles(found), apart=True)
    return scene | {"values": {k: v for k, v in scene["values"].items() if "field" not in k}}


def at_risk(study, features, **more):
    losses = {study.dataset.classes[:2]: 3}
    return study.changed(
        features=tuple(features), bayesian=True, rule="risk", losses=losses, **more
    )


# How to prepare the study, and how to make its scene.
SCENES = {
    "classify": (lambda study: study.changed(bayesian=True, ellipses=True), classified),
    "one feature": (lambda study: at_risk(study, study.features[:1]), classified),
    "slice": (
        lambda study: at_risk(study, study.measurements, covariance="shared", overlays=True),
        classified,
    ),
    "unknown variance": (lambda study: study.changed(unknown_variance=True), estimate_scene),
    "Wishart": (
        lambda study: study.changed(bayesian=True, unknown_variance=True, uncertainty=True),
        classified,
    ),
    "compare": (lambda study: study, compared),
    "turning": (lambda study: study, turning_scene),
    "estimate": (lambda study: study.changed(apart=True, density=False), estimate_scene),
}


@pytest.mark.parametrize("example", ["survey", "iris"])
@pytest.mark.parametrize("kind", SCENES)
def test_stops_equal_committed_values(example, kind):
    prepare, make = SCENES[kind]
    scene = make(study := prepare(EXAMPLES[example].open()))
    for slider in sliders(scene):
        along = tracks(slider)
        for stop in (0, slider["count"] // 3, -1):
            value = along[slider["key"]][stop].item()
            committed = make(apply_edit(study, slider["target"], value))["values"]
            committed.pop("agreement", None)  # is worked out when the slider is let go
            for name, expected in committed.items():
                shown = along[name][stop] if name in along else scene["values"][name]
                np.testing.assert_allclose(
                    np.array(shown, float).ravel(),
                    np.array(expected, float).ravel(),
                    rtol=1e-9,
                    err_msg=f"{slider['name']} {name}",
                )


@pytest.mark.parametrize("example", EXAMPLES)
def test_figures_are_valid_plotly_and_plain_json(example):
    study = EXAMPLES[example].open()
    for scene in (
        *(make(prepare(study)) for prepare, make in SCENES.values()),
        class_shares(study.dataset),
        scatter_matrix(study),
        learning_scene(estimate(study, study.estimated), study.estimated),
    ):
        assert go.Figure(json.loads(json.dumps(scene, allow_nan=False))["figure"]).data


GRIDS = [
    {"method": "parzen", "rule": "hold"},
    {"method": "parzen", "window": "box", "scale": "standard", "features": ("3", "4", "7")},
    {"method": "knn", "k": 4, "rule": "risk", "losses": {("男", "女"): 3}},
    {"method": "parzen", "features": ("all",), "project": "fisher", "categories": ("鞋码",)},
    {"method": "knn", "reduction": "edit", "features": ("3",)},
    {"method": "mixture", "log": ("体重(kg)",)},
    {"method": "logistic", "features": ("3", "5"), "categories": ("鞋码",)},
    {"features": ("5",), "categories": ("鞋码",)},
]


@pytest.mark.parametrize("settings", GRIDS, ids=str)
def test_stops_equal_committed_values_for_the_other_methods(settings):
    """All but the grid itself, which is coarser during a drag."""
    study = EXAMPLES["survey"].open().changed(**settings)
    study = apply_edit(study, ["points", *study.features], study.dataset.X[:2].tolist())
    scene = classified(study)
    assert go.Figure(json.loads(json.dumps(scene, allow_nan=False))["figure"]).data
    for slider in sliders(scene):
        along, stop = tracks(slider), slider["count"] // 3
        edited = apply_edit(study, slider["target"], along[slider["key"]][stop].item())
        committed = classified(edited)["values"]
        for name in committed.keys() & {"errors", "unseen_errors", "exact", "losses", "other_rate"}:
            shown = along[name][stop] if name in along else scene["values"][name]
            np.testing.assert_allclose(shown, committed[name], 1e-7, 1e-9, err_msg=slider["name"])
        for name in along.keys() & {"accounts", "outlines"}:
            assert along[name][stop] == committed[name]


@pytest.mark.parametrize(
    "settings",
    [*GRIDS[:3], {"method": "mixture", "features": ("all",), "project": "pca", "rank": 3}],
    ids=str,
)
def test_a_grid_gives_each_node_and_row_its_exact_decision(settings):
    result = classify(EXAMPLES["survey"].open().changed(**settings))
    scene = classify_scene(result)
    values, extent = scene["values"], scene["classifier"]["grid"]["extent"]
    nodes = grid_points(even_steps(extent, [*map(int, values["field_shape"])]))
    for key, points in (("field", view_of(result).lifted(nodes)), ("row_field", result.data.X)):
        codes = unzipped(values[key]).reshape(2, -1)
        np.testing.assert_array_equal(codes.argmin(axis=0), result.model.decide(points))


def test_ranges_let_the_prior_win_and_lose():
    for slider in sliders(classified(EXAMPLES["survey"].open().changed(bayesian=True))):
        if slider["target"][-1] == "prior_variance":
            weights = tracks(slider)[slider["key"].replace("prior_variance", "data_weight")]
            assert weights[0] < 0.03
            assert weights[-1] > 0.99


def test_histograms_hold_every_row_and_bins_suit_rounded_data():
    study = EXAMPLES["survey"].open().changed(density=False)
    bars = [trace for trace in estimate_scene(study)["figure"]["data"] if trace["type"] == "bar"]
    assert [sum(bar["y"]) for bar in bars] == study.using(["身高(cm)"]).counts.tolist()
    sizes = np.repeat(np.arange(35, 46), 100)
    assert set(np.histogram(sizes, shared_bins(sizes))[0]) == {100}


def test_lab_points_need_centimetres_and_kilograms():
    study = Study((csv_file(TABLE),), Settings())
    assert points_of(study) == ((165, 50), (175, 55))
    assert points_of(study.changed(features=("4", "3"))) == ((50, 165), (55, 175))
    assert points_of(study.changed(features=("3", "5"))) == ()
    inches = [["id", "sex", "height", *HEADER[3:]], *rewritten(2, lambda cm: cm / 2.54)]
    assert points_of(Study((csv_file(inches),), Settings())) == ()


def test_points_follow_their_features_when_axes_swap():
    study = apply_edit(EXAMPLES["survey"].open(), ["points", "身高(cm)", "体重(kg)"], [[180, 70]])
    assert points_of(study.changed(features=("体重(kg)", "身高(cm)"))) == ((70, 180),)
