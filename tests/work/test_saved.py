"""Saved work: it opens whole, and a bad file changes nothing."""

import io
import json
import zipfile
from dataclasses import fields

import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid

from core import Belief, Cleaning, Lab, Reading, Refusal, classify, load, open_study
from core.tables.formats.file import SAVED_WORK, File
from core.work.examples import EXAMPLES
from core.work.links import read_link, write_link
from core.work.opening import open_work
from core.work.sandbox import sampled
from core.work.sandbox_presets import preset
from core.work.saved import contents_of, read_work, write_work
from core.work.settings import Drawn, Report, Settings
from core.work.study import Study
from core.work.work import Work
from samples import FIXTURES, HEADER, TABLE, VERSION_1, X, csv_file, zipped
from ui.session import Session

VERSION_2 = File.open(FIXTURES / "version-2.bayeslab")
HEIGHT, WEIGHT, CAPACITY = HEADER[2:]


def test_version_1_opens_whole():
    study, example, unlabelled = read_work(VERSION_1)
    assert example is None
    names = [file.name for file in (*study.files, *study.test_files, *unlabelled)]
    assert names == ["班级.xlsx", "test.txt", "new.csv"]
    assert study.settings == Settings(
        reading=Reading("问卷", 1, "point"),
        corrections={(2, WEIGHT): "71.5"},
        label="性别",
        cleaning=Cleaning(
            False, True, frozenset({0, 5}), frozenset({7}), {"女": "women"}, drop_wild=True
        ),
        features=(HEIGHT, WEIGHT),
        test_classes={"B": "women", "A": "男"},
        priors={"women": 0.4, "男": 0.6},
        covariance="shared",
        ddof=1,
        shrinkage=0.25,
        rule="risk",
        losses={("women", "男"): 3},
        held="男",
        held_rate=0.1,
        bayesian=True,
        unknown_variance=True,
        beliefs={(CAPACITY, "男"): Belief(4500, 10000, 550000, 2, 10)},
        points={(WEIGHT, HEIGHT): ((60, 170),)},
        folds=5,
        seed=3,
        lab=Lab((5, 10), (("first", "range"),), ((0.7, 0.3),), (3, 9), 20),
        sandbox=preset("duda"),
        report=Report(("data", "points"), (CAPACITY,), "zh", "实验一", "第三组"),
        view="roc",
        scored_by="k_fold",
        positive="男",
        slice={CAPACITY: 4000},
        overlays=True,
        uncertainty=True,
        estimated=CAPACITY,
        apart=True,
        density=False,
        ellipses=True,
    )
    rows = X[:, :2].copy()
    rows[2, 1] = 71.5
    np.testing.assert_array_equal(study.dataset.X, np.delete(rows, [0, 5], axis=0))
    result = classify(study)  # the figures of the release that saved it
    assert result.model.predict_proba([170, 60])[0, 0] == pytest.approx(0.22696199941164213)
    assert (result.training, result.test) == ((58, 3), (24, 2))


def test_version_2_opens_whole():
    study = read_work(VERSION_2).study
    assert study.settings == Settings(
        reading=Reading(encoding="gbk", layout="rows"),
        corrections={(2, WEIGHT): "71.5"},
        test_where="编号>50",
        label="性别",
        cleaning=Cleaning(renames={"女": "women"}, missing={WEIGHT: ("-1",)}, drop_hidden=True),
        features=(HEIGHT, WEIGHT),
        method="nearest-mean",
        priors="equal",
        scored_by="k_fold",
        lab=Lab(repeats=200),
    )
    rows = X[:, :2].copy()
    rows[2, 1] = 71.5
    np.testing.assert_array_equal(study.dataset.X, rows[:50])
    nearest = NearestCentroid().fit(rows[:50], study.dataset.y).predict(rows[50:])
    assert classify(study).test == (10, (nearest != study.test.y).sum())


@pytest.mark.parametrize("compress", [True, False])
def test_work_comes_back_as_it_was(compress):
    drawn = Work(sampled(Drawn(preset("duda"), 30, 1)))
    iris = Work(EXAMPLES["iris"].open().changed(label="species", features=("1", "2")), "iris")
    for work in (read_work(VERSION_1), drawn, iris):
        again = read_work(File("again", write_work(work, compress)))
        assert (again.files, again.example) == (work.files, work.example)
        assert again.study.settings == work.study.changed(features=work.study.features).settings


def test_every_setting_is_written_out():
    plain = json.loads(contents_of(Work(EXAMPLES["iris"].open())))
    assert list(plain["settings"]) == [field.name for field in fields(Settings)]


def test_work_that_cannot_be_classified_is_still_kept():
    study = Study((csv_file([row[2:] for row in TABLE]),), Settings(ddof=1))
    assert read_work(File("w", write_work(Work(study)))).study.settings == study.settings


def altered(**changes):
    with zipfile.ZipFile(io.BytesIO(VERSION_1.data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    plain = json.loads(members[SAVED_WORK])
    plain["settings"] |= changes.pop("settings", {})
    return zipped(members | {SAVED_WORK: json.dumps(plain | changes)})


FLIPPED = bytes(byte ^ (place == 3000) for place, byte in enumerate(VERSION_1.data))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (VERSION_1.data[:-30], "damaged"),
        (VERSION_1.data[:500], "damaged"),
        (FLIPPED, "damaged"),
        (zipped({SAVED_WORK: "[]"}), "damaged"),
        (zipped({SAVED_WORK: "[" * 100_000}), "damaged"),
        (altered(version=3, future=True), "newer BayesLab, in format 3"),
        (altered(version="1"), "damaged"),
        (altered(files=[{"name": "x", "member": "data/9"}]), "damaged"),
        (altered(files=[]), "No file"),
        (altered(settings={"ddof": 7}), "ddof"),
        (altered(settings={"priors": [["男", 0]]}), "setting priors cannot be 0"),
        (altered(settings={"corrections": [[[999, WEIGHT], "1"]]}), "damaged"),
        (altered(settings={"corrections": [[[1, "?"], "1"]]}), "damaged"),
        (altered(settings={"report": {"sections": ["?"]}}), "setting report.sections"),
        (altered(settings={"colour": 1}), "There is no setting colour"),
        (altered(settings={"folds": 1}), "setting folds"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_and_changes_nothing(data, cause):
    session = Session()
    before = session.work
    session.restore(lambda: [open_work((File("我的.bayeslab", data),))])
    assert session.work is before
    assert "我的.bayeslab" in str(session.refused.refusal)
    assert cause in str(session.refused.refusal)


def test_undo_leads_back_from_opened_work():
    session = Session()
    session.change(ddof=1)
    before = session.work
    session.restore(lambda: [read_work(VERSION_1)])
    session.undo()
    assert (session.study.files, session.study.settings.ddof) == (before.study.files, 1)


def test_saved_work_is_not_taken_for_a_table():
    with pytest.raises(Refusal, match="saved work, not a table"):
        load(VERSION_1)
    with pytest.raises(Refusal, match="by itself"):
        open_study(VERSION_1, csv_file(TABLE))


def test_names_stay_out_of_links():
    work = Work(EXAMPLES["iris"].open().changed(report=Report(names="第三组"), ddof=1), "iris")
    assert read_link(write_link(work)).study.settings == Settings(ddof=1)
