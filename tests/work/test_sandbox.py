"""Given models: typing, presets, sliders, samples and links."""

import base64
import json
import zlib
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from scenes import sliders, tracks

from core import Refusal, bayes_error
from core.analysis import training_size
from core.analysis.classification import classify
from core.analysis.edits import apply_edit
from core.analysis.evaluation import overview
from core.figures.classify import classify_scene
from core.figures.sandbox import sandbox_scene
from core.figures.surface import surface_scene
from core.models.gaussian.boundary import SHAPES, conic_between
from core.models.gaussian.thresholds import thresholds
from core.tables.cleaning.labelled import Cleaning
from core.work.examples import EXAMPLES
from core.work.links import read_link, write_link
from core.work.matrices import read_matrix, write_matrix
from core.work.sandbox import edited, given, model_of, sampled, truth_of, typed
from core.work.sandbox_presets import PRESETS, preset
from core.work.settings import Belief, Drawn, Settings
from core.work.study import Study
from core.work.work import Work
from samples import TABLE, csv_file

MATRIX = np.array([[1500, -0.5], [-0.5, 2]])
WIDE = np.random.default_rng(0).normal(size=(10, 10)).round(8)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((form(m), m) for m in (MATRIX, WIDE) for form in (str, repr, write_matrix)),
        ("Sigma = [1.5e3, -1/2;\n -.5, 2];", MATRIX),
        ("ans =\n\n   1.0e+03 *\n\n    1.5000   -0.0005\n   -0.0005    0.0020\n", MATRIX),
        ("np.array([[1500, -0.5], [-0.5, 2]], dtype=np.float32)", MATRIX),
        ("［1500，−0.5；−0.5，2］", MATRIX),
        ("1500\t-0.5\r\n-0.5\t2\r\n", MATRIX),
        ("4*eye(3)", 4 * np.eye(3)),
        ("diag([1 2])", np.diag([1, 2])),
        ("[3 6]'", [[3, 6]]),
    ],
)
def test_matrices_as_people_paste_them(text, expected):
    np.testing.assert_allclose(read_matrix(text), expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"covariances": ["eye(2)", "[1 2; 3 4]"]}, r"ω2 is not symmetric.*\(1, 2\)"),
        ({"covariances": ["[1 2; 2 1]", "eye(2)"]}, r"ω1 is not positive definite.*\(1, 2\)"),
        ({"covariances": ["eye(2)", "eye(3)"]}, "ω2 must be 2 rows of 2"),
        ({"covariances": ["eye(2)", "[1 0; 0]"]}, "covariance of class ω2: Give rows"),
        ({"means": ["0 0", "1 x"]}, "mean of class ω2: x is not a number"),
        ({"means": ["0 0", "1"]}, "mean of class ω2 must be 2"),
        ({"means": ["0 0", "1e99 0"]}, "ω2 has a prior of 0, or a mean"),
        ({"means": ["zeros(11)"] * 2, "covariances": ["eye(11)"] * 2}, "1 to 10 dimensions"),
        ({"priors": ["-0.2", "1.2"]}, "prior of class ω1 is -0.2"),
    ],
)
def test_bad_parameters_name_the_class_and_entry(change, cause):
    good = {"means": ["0 0", "1 1"], "covariances": ["eye(2)"] * 2, "priors": ["", ""]}
    with pytest.raises(Refusal, match=cause):
        typed(preset("line"), **good | change)


@pytest.mark.parametrize("shape", SHAPES)
def test_there_is_a_preset_for_each_shape(shape):
    assert conic_between(model_of(preset(shape)), 0, 1).shape == shape


def test_textbook_presets_give_the_published_figures():
    errors = {"duda": 0.00207316, "I-I": 0.1002726, "I-4I": 0.0900133, "I-Λ": 0.0180063}
    assert {key: bayes_error(model_of(preset(key))).value for key in errors} == pytest.approx(
        errors, abs=1e-7
    )
    assert thresholds(model_of(preset("thresholds"))) == pytest.approx([-28.835525, 0.835525])
    assert model_of(preset("squares")).predict_proba([3, 1])[0, 0] == pytest.approx(
        0.999665, abs=1e-6
    )


@pytest.mark.parametrize("key", PRESETS)
def test_every_preset_draws(key):
    sandbox = preset(key)
    scenes = [sandbox_scene(sandbox, 0.1)]
    if len(sandbox.frame) > 1:
        scenes.append(surface_scene(model_of(sandbox), np.array(sandbox.slice), sandbox.frame))
    assert all(go.Figure(json.loads(json.dumps(s, allow_nan=False))["figure"]).data for s in scenes)


@pytest.mark.parametrize("key", ["two lines", "thresholds", "case 3"])
def test_stops_equal_committed_values(key):
    sandbox = preset(key)
    sandbox = replace(sandbox, losses=((0, 2), (1, 0))) if len(sandbox.means) == 2 else sandbox
    for slider in sliders(sandbox_scene(sandbox, 0)):
        along = tracks(slider)
        for stop in (0, slider["count"] // 2):
            moved = edited(sandbox, slider["target"][1:], along[slider["key"]][stop].item())
            committed = sandbox_scene(moved, 0)["values"]
            for name, track in along.items():
                np.testing.assert_allclose(
                    track[stop], np.array(committed[name], float).ravel(), atol=1e-9
                )


def test_a_sample_follows_its_model_and_its_seed():
    drawn = Drawn(replace(preset("case 3"), priors=(0.5, 0.3, 0.2)), 60_000, 4)
    study, truth = sampled(drawn), model_of(drawn.truth)
    fitted = classify(study).model
    for name in ("means", "covariances", "priors"):
        np.testing.assert_allclose(getattr(fitted, name), getattr(truth, name), atol=0.08)
    found = overview(classify(study))
    low, high = found.measured["leave_one_out"].interval()
    assert low - 0.002 < found.true_error < high + 0.002
    assert sampled(drawn).files == study.files != sampled(replace(drawn, seed=5)).files


def test_the_true_boundary_follows_the_chosen_features():
    study = sampled(Drawn(preset("I-Λ"), 300, 0)).changed(features=("x3", "x1"))
    assert truth_of(study).means[1].tolist() == [0.84, 3.86]
    assert [o["title"] for o in classify_scene(classify(study))["classifier"]["overlays"]] == [
        "True boundary"
    ]


def test_a_link_restores_every_setting():
    study = training_size.with_handout(EXAMPLES["iris"].open()).changed(
        corrections={(3, "sepal width (cm)"): "3.3"},
        cleaning=Cleaning(dropped=frozenset([5, 9]), renames={"setosa": None}),
        beliefs={("sepal width (cm)", "virginica"): Belief(1 / 3, rows=4)},
        sandbox=preset("I-Λ"),
        rule="hold",
    )
    study = apply_edit(study, ["class_prior", "virginica"], 0.123)
    opened, example, _unlabelled = read_link(write_link(Work(study, "iris")))
    assert (opened.settings, opened.files, example) == (study.settings, study.files, "iris")
    sample = sampled(Drawn(preset("duda"), 50, 1))
    assert read_link(write_link(Work(sample)))[0].files == sample.files


def test_a_link_holds_nothing_of_an_upload():
    study = Study(
        (csv_file(TABLE),),
        Settings(label="性别", corrections={(0, "编号"): "secret"}, sandbox=preset("duda")),
    )
    assert read_link(write_link(Work(study)))[0].settings == Settings(sandbox=preset("duda"))


def link(settings, **more):
    text = json.dumps({"version": 1, "example": "survey", "settings": settings} | more)
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


BAD_SETTINGS = [
    {"ddof": 7},
    {"ddof": "1"},
    {"view": "none"},
    {"unknown": 1},
    {"shrinkage": float("nan")},
    {"features": ["age"]},
    {"priors": [["男", -1]]},
    {"cleaning": {"dropped": [10**6]}},
    {"corrections": [[[1, "none"], "1"]]},
    {"lab": {"repeats": 10**9}},
    {"points": [[["体重(kg)", "身高(cm)"], [[1]]]]},
    {"beliefs": [[["肺活量", "男"], {"prior_variance": -1}]]},
    {
        "sandbox": {
            "means": [[0], [1]],
            "covariances": [[[1]], [[-1]]],
            "priors": [0.5, 0.5],
            "frame": [[0, 1]],
        }
    },
    {
        "sandbox": {
            "means": [[0], [1]],
            "covariances": [[[1]], [[1]]],
            "priors": [0.5, 0.5],
            "frame": [[1, 1]],
        }
    },
    {"label": "x" * 10**6},
]


@pytest.mark.parametrize(
    "code",
    [
        *map(link, BAD_SETTINGS),
        link({}, version=3),
        link({}, example="../x"),
        link({})[:-9],
        "链接",
    ],
    ids=range(len(BAD_SETTINGS) + 4),
)
def test_a_bad_link_is_refused(code):
    with pytest.raises(Refusal, match="is not opened"):
        read_link(code)


@pytest.mark.parametrize(
    ("text", "factor"),
    [("I", 1), ("2*I", 2), ("2I", 2), ("I/4", 0.25), ("eye(2)*2", 2), ("0.5 × I", 0.5)],
)
def test_matrices_as_a_textbook_writes_them(text, factor):
    start = given([[0], [1]], [[[1]], [[1]]])
    sandbox = typed(start, ["(1,2)^T", "[0 0]ᵀ"], [text, "I"], ["", ""])
    assert sandbox.means == ((1, 2), (0, 0))
    np.testing.assert_array_equal(sandbox.covariances[0], factor * np.eye(2))
