"""Settings: every way in passes one check, and no change leaves a stale result."""

import base64
import json
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as pick

from core import all_curves, classify, compare, open_study, overview, tuning
from core.analysis.estimation import estimate
from core.analysis.evaluation import roc_curve, scored
from core.analysis.normality import check_normality
from core.analysis.ranking import rank
from core.analysis.scored_file import score_file
from core.base.language import Refusal
from core.base.plain import to_plain
from core.cli import main
from core.report.script import as_script
from core.tables.cleaning.labelled import Cleaning
from core.tables.formats.file import SAVED_WORK, File
from core.tables.layout.reading import Reading
from core.work.checks import without_stale_choices
from core.work.examples import EXAMPLES
from core.work.links import read_link
from core.work.saved import contents_of, read_work, write_work
from core.work.settings import STAGES, Belief, Lab, Rival, Stage
from core.work.study import Study
from core.work.work import Work
from samples import HEADER, TABLE, csv_file, text, zipped

FILE = csv_file(TABLE)
HEIGHT, WEIGHT, CAPACITY = HEADER[2:]
BAD = [
    ("held", "male"),
    ("rule", "Risk"),
    ("method", "k_fold"),
    ("beliefs", {(HEIGHT, "male"): Belief(170)}),
    ("beliefs", {("height", "男"): Belief(170)}),
    ("beliefs", {(HEIGHT, "男"): Belief(prior_variance=0)}),
    ("losses", {("男", "x"): 2}),
    ("priors", {"x": 0.5}),
    ("lab", Lab(protocols=(("Random", "all"),))),
    ("lab", Lab(repeats=0)),
    ("lab", Lab(rows=(9, 3))),
    ("folds", 100_000),
    ("ddof", "1"),
    ("bayesian", "no"),
    ("cleaning", Cleaning(renames={"male": "m"})),
    ("cleaning", Cleaning(dropped=frozenset({60}))),
    ("reading", Reading(decimal=",")),
    ("colour", "red"),
]


@pytest.mark.parametrize(("name", "value"), BAD, ids=[name for name, _value in BAD])
def test_a_bad_setting_is_named_on_every_way_in(name, value):
    cause = f"setting {name}"
    with pytest.raises(Refusal, match=cause):
        open_study(FILE, **{name: value})
    plain = {name: to_plain(value)}
    contents = json.loads(contents_of(Work(open_study(FILE))))
    members = {SAVED_WORK: json.dumps(contents | {"settings": plain}), "data/1": FILE.data}
    with pytest.raises(Refusal, match=cause):
        read_work(File("a", zipped(members)))
    if plain != {"cleaning": {"dropped": [60]}}:  # the example has more rows
        link = json.dumps({"version": 2, "example": "survey", "settings": plain}).encode()
        with pytest.raises(Refusal, match=cause):
            read_link(base64.urlsafe_b64encode(zlib.compress(link)).decode())


def test_the_command_passes_the_same_check(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_bytes(text(TABLE))
    for option in ("--folds=100000", "--repeats=0", "--seed=-1", "--shrinkage=2"):
        assert main(["evaluate", str(path), option]) == 2
        assert option[2:].partition("=")[0] in capsys.readouterr().err


def test_more_than_a_hundred_folds_can_be_saved():
    work = Work(EXAMPLES["iris"].open().changed(folds=101), "iris")
    assert read_work(File("a", write_work(work))).study.settings.folds == 101


def test_a_feature_is_named_as_elsewhere():
    assert [e.name for e in estimate(open_study(FILE), "height")] == ["女", "男"]
    with pytest.raises(Refusal, match="no column age"):
        estimate(open_study(FILE), "age")


# Two values for every setting that can change a result.
CHOICES = {
    "reading": [Reading(), Reading(header_row=1, decimal="comma")],
    "corrections": [{}, {(3, HEIGHT): "150"}],
    "test_where": [None, ""],
    "test_share": [None, 0.2],
    "seed": [0, 1],
    "label": [None, HEADER[1]],
    "cleaning": [Cleaning(), Cleaning(dropped=frozenset({1, 2}))],
    "features": [(), (WEIGHT, CAPACITY)],
    "test_classes": [{}, {"A": "男"}],
    "method": ["gaussian", "nearest-mean"],
    "covariance": ["full", "shared"],
    "ddof": [0, 1],
    "shrinkage": [0, 0.5],
    "bayesian": [False, True],
    "unknown_variance": [False, True],
    "beliefs": [{}, {(WEIGHT, "男"): Belief(40, 0.1)}],
    "categories": [(), (HEADER[0],)],
    "width": [None, 9.0],
    "window": ["gaussian", "box"],
    "width_rule": ["fixed", "sqrt"],
    "k": [5, 2],
    "reduction": ["none", "condense"],
    "components": [2, 1],
    "iterations": [None, 1],
    "alpha": [1, 0],
    "log": [(), (WEIGHT,)],
    "scale": ["none", "standard"],
    "project": [None, "whitened"],
    "rank": [None, 1],
    "allowed": [(), (HEIGHT,)],
    "rivals": [(Rival("gaussian"),), (Rival("knn", {"k": "1"}),)],
    "priors": ["empirical", {"男": 0.1, "女": 0.9}],
    "rule": ["error", "risk"],
    "losses": [{}, {("男", "女"): 9}],
    "held": [None, "男"],
    "held_rate": [0.05, 0.3],
    "folds": [10, 3],
    "lab": [Lab(sizes=(6,), repeats=3), Lab(sizes=(8,), repeats=2)],
    "scored_by": [None, "training"],
    "positive": [None, "男"],
}
START = {name: values[0] for name, values in CHOICES.items()}


def results(study):
    try:
        result = classify(study)
    except Refusal as refusal:  # Bayesian means of logarithms
        return str(refusal)
    found = overview(result)
    return (
        result.model.predict_proba(result.data.X).tolist(),
        [scored(result, way).likelihoods.tolist() for way in found.measured],
        found.measured,
        found.bounds,
        roc_curve(result).area,
        [[o.errors.tolist() for o in curve.outcomes] for _protocol, curve in all_curves(result)],
        [(c.features, c.errors) for c in rank(study).candidates],
        [(one.errors, one.log_loss) for one in compare(study).standings.values()],
        (tuned := tuning(result)) and tuned.errors.tolist(),
        [r.p_value for r in check_normality(study).results.values()],
    )


def test_the_choices_cover_every_setting_that_can_change_a_result():
    assert set(CHOICES) == {name for name, stage in STAGES.items() if stage < Stage.VIEW}


@pytest.mark.parametrize(
    "base",
    [
        {},
        {"bayesian": True, "rule": "risk"},
        {"rule": "hold"},
        {"method": "parzen"},
        {"project": "within"},
        {"method": "knn", "rule": "hold"},
    ],
    ids=str,
)
def test_each_single_change_gives_what_a_fresh_study_gives(base):
    start = open_study(FILE).changed(**START | base)
    results(start)
    for name, (_usual, other) in CHOICES.items():
        study = without_stale_choices(start.changed(**{name: other}))
        assert results(study) == results(Study(study.files, study.settings)), name


@settings(max_examples=15)
@given(pick.lists(pick.tuples(pick.sampled_from(list(CHOICES)), pick.booleans()), max_size=8))
def test_any_sequence_of_changes_gives_what_a_fresh_study_gives(changes):
    study = open_study(FILE).changed(**START)
    for name, other in changes:
        results(study)
        study = study.changed(**{name: CHOICES[name][other]})
    assert results(study) == results(Study(study.files, study.settings))


def test_the_script_carries_each_setting():
    for name, (_usual, other) in CHOICES.items():
        script = as_script(Work(open_study(FILE).changed(**{name: other}))).decode()
        assert f"    {name}=" in script


def test_scored_tables_count_towards_the_caches_cap(monkeypatch):
    monkeypatch.setattr("core.work.study.MAX_RESULT_BYTES", 20_000)
    result = classify(open_study(FILE))
    for number in range(9):
        score_file(result, [csv_file(TABLE, f"{number}.csv")])
    kept = [getattr(each, "nbytes", 0) for each in result.study._results.values()]
    assert 0 < sum(kept) <= 20_000
