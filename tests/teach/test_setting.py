"""Rosters, samples and the key."""

import io
import json
from dataclasses import replace
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from labs import answers, sheet

from core import Plan, Refusal, assign, lab_files, mark, open_study
from core.analysis.check_number.questions import Question
from core.base.language import speaking
from core.models.methods import METHODS
from core.report.contents import PRESETS
from core.tables.formats.file import File
from core.teach.files import as_zip
from core.teach.key import Scheme, read_key, write_key
from core.teach.notes import read_notes, write_notes
from core.teach.presets import QUESTIONS
from core.teach.roster import MOST_STUDENTS, file_stem, read_roster
from core.teach.setting import common_answers
from core.teach.sheet import question_sheet
from core.teach.sources import Simulation
from core.work.carrying import with_renames
from core.work.examples import EXAMPLES
from core.work.sandbox import given
from samples import csv_file, outings, text, xlsx
from ui.teach.state import Teaching

SURVEY, IRIS = EXAMPLES["survey"].open(), EXAMPLES["iris"].open()
ASKED = ("mean:男:肺活量", "variance:男:肺活量", "posterior:男:168,58", "error:training")
IDS = ["001", "2", "440301200101011234", "../../x", "=1+1"]


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        (b"001\n002\n", ("001", "002")),
        (b"alice\nbob\n", ("alice", "bob")),
        (b"Li Lei\nHan Mei Mei\n", ("Li Lei", "Han Mei Mei")),
        (b"Li Lei\nHan Mei\n", ("Li Lei", "Han Mei")),
        (b"007", ("007",)),
        (
            b"id\n440301200101011234\n440301200101011235\n",
            ("440301200101011234", "440301200101011235"),
        ),
        (b"Name,Student ID\nAnn,0071\nBo,0072\n", ("0071", "0072")),
        (b"Matrikel;Vorname\n1.10;Ann\n1.1;Bo\n", ("1.10", "1.1")),
        (b"No.,Name,Reg No\n1,Ann,A71\n2,Bo,A72\n", ("A71", "A72")),
        ("序号,姓名,证件\n1,甲,20271\n2,乙,20272\n".encode(), ("20271", "20272")),
        (b"pupil\nS1\nS2\n", ("S1", "S2")),
        (
            xlsx([["点名册"], ["序号", "学号", "姓名"], [1, 2021001, "甲"], [2, "007", "乙"]]),
            ("2021001", "007"),
        ),
    ],
    ids=range(12),
)
def test_rosters(content, ids):
    assert read_roster(File("roster", content)) == ids


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"id\nA1\nB2\na1\n", "rows 2 and 4"),
        (b"id,name\n1,Ann\n,Bo\n", "Row 3"),
        (b"id\n", "no rows"),
        (xlsx([["id"], [440301200101011234]]), "only 15 digits"),
        ("\n".join(map(str, range(MOST_STUDENTS + 1))).encode(), "more than 1,000"),
    ],
    ids=range(5),
)
def test_bad_rosters(content, message):
    with pytest.raises(Refusal, match=message):
        read_roster(File("roster", content))


def test_an_id_never_becomes_a_path():
    stems = [file_stem(name) for name in ("../x", "..\\x", "x", "x.", "C:x", "x" * 99, "x" * 98)]
    assert len(set(stems)) == len(stems)
    assert not set("".join(stems)) & set("./\\:")


def test_the_key_is_what_pandas_gets_from_each_file():
    key = assign(SURVEY, IDS, Plan(ASKED, rows=80))
    files = lab_files(key)
    for student in key.students:
        data = files[f"students/{student.file}"]
        frame = pd.read_csv(io.BytesIO(data))
        assert list(frame) == [*SURVEY.features, "肺活量", SURVEY.label]
        share = (SURVEY.dataset.y == "男").mean()
        assert len(frame) == 80
        assert abs((frame[SURVEY.label] == "男").sum() - 80 * share) < 1.5
        expected = answers(data, SURVEY.label, "男", "肺活量", list(SURVEY.features), [168, 58])
        np.testing.assert_allclose(student.expected, expected, rtol=1e-9)
    blank = pd.read_excel(io.BytesIO(files["students/answers.xlsx"]), dtype=str)
    assert (list(blank), blank["id"].tolist()) == (["id", *ASKED], IDS)


def test_a_sample_depends_on_the_seed_and_the_id_alone():
    def files(ids, **plan):
        key = assign(SURVEY, ids, Plan(ASKED, **plan))
        return {student.id: key.files[student.data] for student in key.students}

    first = files(IDS)
    assert len(set(first.values())) == len(IDS)
    assert files(["late", *reversed(IDS)]).items() > first.items()
    assert not set(files(IDS, seed=1).values()) & set(first.values())
    assert len(set(files(IDS, same_file=True).values())) == 1


def test_unlabelled_test_rows_are_in_nobodys_sample():
    study = open_study(
        csv_file([["x", "y"], *([n + 0.5 * (n % 2), "ab"[n % 2]] for n in range(60))])
    )
    files = lab_files(
        assign(study, IDS, Plan(("mean:a",), rows=40, test_rows=20)), test_labels=False
    )
    frames = {name: pd.read_csv(io.BytesIO(d)) for name, d in files.items() if name.endswith("csv")}
    test = frames.pop("students/test.csv")
    assert (list(test), len(test), list(frames.pop("lecturer/test.csv"))) == (["x"], 20, ["x", "y"])
    assert not set(test.x) & set(pd.concat(frames.values()).x)


def test_the_sandbox_gives_exact_sizes_names_and_decimals():
    truth = given([[0, 0], [3, 1]], [np.eye(2), np.eye(2)])
    simulation = Simulation(truth, ("鲈鱼", "salmon"), ("length", "亮度"), (12, 20), 1)
    asked = (
        "mean:salmon:length",
        "variance:salmon:length",
        "posterior:salmon:1,1",
        "error:training",
    )
    key = assign(IRIS, IDS, Plan((*asked, "error:test"), test_rows=16, simulation=simulation))
    data = key.files[0].encode()
    frame = pd.read_csv(io.BytesIO(data))
    assert frame["class"].value_counts().to_dict() == {"salmon": 20, "鲈鱼": 12}
    assert frame.length.round(1).equals(frame.length)
    expected = answers(data, "class", "salmon", "length", ["length", "亮度"], [1, 1])
    np.testing.assert_allclose(key.students[0].expected[:4], expected, rtol=1e-9)
    with pytest.raises(Refusal, match="name of its own"):
        assign(IRIS, IDS, Plan(asked, simulation=replace(simulation, classes=("a", "a"))))


def test_every_sample_can_be_fitted():
    """Three rows of a class often lie on a line."""
    key = assign(
        IRIS.changed(features=("3", "4")), [*map(str, range(30))], Plan(("error:training",), rows=9)
    )
    for data in key.files:
        for _name, rows in pd.read_csv(io.StringIO(data)).groupby(IRIS.label):
            assert np.linalg.matrix_rank(rows.iloc[:, :2].cov(), 1e-9) == 2
    with pytest.raises(Refusal, match="No sample of this size"):
        assign(IRIS.changed(features=("all",)), IDS, Plan(("error:training",), rows=9))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_be_set_and_its_sheet_states_the_conventions(method, language):
    study = SURVEY.changed(method=method, priors={"男": 0.37, "女": 0.63}, ddof=1)
    with speaking(language):
        files = lab_files(assign(study, IDS[:2], Plan((*ASKED, "class:168,58"), rows=100)))
        said = docx.Document(io.BytesIO(files["students/questions.docx"])).element.xml
        assert all(word in said for word in (str(METHODS[method].title), "N − 1", "0.37"))


def test_a_table_of_words_can_be_set():
    study = open_study(csv_file(outings()))
    key = assign(study, IDS, Plan(("error:training",), rows=12))
    assert all(0 <= student.expected[0] <= 0.5 for student in key.students)


@pytest.mark.parametrize("name", QUESTIONS)
def test_presets(name):
    study = PRESETS[name](EXAMPLES[name].open())
    key = assign(study, IDS, Plan(QUESTIONS[name](study)))
    assert len(key.asked) == {"survey": 9, "iris": 8}[name]


def test_an_answer_that_most_share_is_pointed_out():
    [remark] = common_answers(assign(SURVEY, IDS, Plan((ASKED[1], "prior:男"))))
    assert str(remark).startswith("Question 2")


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (Plan(), "from 1 to 50"),
        (Plan(("prior:男", "prior:male")), "twice|no class"),
        (Plan(("error:test",)), "needs a test file"),
        (Plan(ASKED, rows=999), "only 3"),
        (Plan(ASKED, rows=5), "more rows"),
        (Plan(ASKED, digits=0), "digits"),
    ],
)
def test_bad_plans(plan, message):
    with pytest.raises(Refusal, match=message):
        assign(SURVEY, IDS, plan)


def test_a_class_that_would_be_a_formula_stays_text():
    study = open_study(
        File(
            "a.tsv",
            text([["x", "y"], *([n * n % 17 + 0.5, ["=a", "b"][n % 2]] for n in range(40))], "\t"),
        )
    )
    key = assign(study, IDS, Plan(("prior:=a",), rows=20))
    assert (key.files[0].count(",'=a"), key.students[0].expected) == (10, (0.5,))


def test_a_key_opens_again_also_from_the_whole_zip_file():
    key = assign(SURVEY, IDS, Plan((*ASKED, "mean:男", "class:168,58"), test_rows=10))
    assert read_key(File("key.json", write_key(key))) == key
    assert read_key(File("lab.zip", as_zip(lab_files(key)))) == key
    plain = json.loads(write_key(key))
    for change, message in (
        ({"version": 2}, "newer"),
        ({"files": []}, "damaged"),
        ({"digits": "x"}, "damaged"),
    ):
        with pytest.raises(Refusal, match=message):
            read_key(File("key.json", json.dumps(plain | change).encode()))


def test_a_key_of_version_1_gives_the_same_marks():
    key = read_key(File.open(Path(__file__).parents[1] / "fixtures" / "key-1.json"))
    rows = []
    for ddof, student in enumerate(key.students):
        data = key.files[student.data].encode()
        worked = (data, SURVEY.label, "男", "肺活量", list(SURVEY.features), [168, 58])
        np.testing.assert_allclose(student.expected, answers(*worked), rtol=1e-9)
        rows.append([student.id, *answers(*worked, ddof=ddof)])
    marks = mark(key, File("a.csv", sheet(["id", *ASKED], rows)))
    assert [marks.points(one)[:2] for one in marks.students] == [[1, 2], [0.75, 0.5]]


@pytest.mark.parametrize(
    "change", [{"rank": 2}, {"reduction": "edit"}, {"k": 7}, {"scale": "standard"}, {"ddof": 1}]
)
def test_a_choice_that_changes_the_key_changes_the_sheet(change):
    study = IRIS.changed(method="knn", reduction="condense", project="pca", rank=1)
    sheets = (
        question_sheet(assign(s, IDS[:1], Plan(("error:training",))))
        for s in (study, study.changed(**change))
    )
    assert next(sheets) != next(sheets)


def test_notes_of_version_1_still_belong_to_their_key():
    fixtures = Path(__file__).parents[1] / "fixtures"
    notes = read_notes((fixtures / "notes-1.json").read_text(encoding="utf-8"))
    key = read_key(File.open(fixtures / "key-1.json"))
    [marking] = notes.markings
    assert (marking.handouts, marking.over(Scheme())) == (key.handouts, key.scheme)
    assert notes.plan.questions == tuple(one.question for one in key.asked)
    assert (notes.plan.seed, notes.students) == (41, ("001", "002"))
    assert read_notes(write_notes(notes)) == notes
    assert read_notes("") is read_notes('{"version": 2}') is read_notes("[1]") is None


@pytest.mark.parametrize("name", ["Women", "first"])
def test_a_question_follows_its_class_through_a_rename(name):
    rows = [f"{'FM'[n % 2]},{160 + n % 13},{50 + n % 7}" for n in range(90)]
    study = open_study(File("a.csv", "\n".join(["sex,height,weight", *rows]).encode()))
    plan = Plan([Question("mean", "F", ("height",))], rows=30)
    before = assign(study, ["1"], plan)
    after = assign(with_renames(study, {"F": name}), ["1"], plan)
    data = pd.read_csv(io.StringIO(after.files[0]))
    assert (before.asked[0].question.name, after.asked[0].question.name) == ("F", name)
    assert after.students[0].expected == pytest.approx([data.height[data.sex == name].mean()])


def test_typed_marks_stay_with_their_own_lab():
    study, at = open_study("data/iris.csv"), ("1", "mean:setosa:1")
    first, late, other = (
        assign(study, ids, Plan([at[1]], rows=rows))
        for ids, rows in ((["1"], 30), (["0", "1"], 30), (["1"], 60))
    )
    teaching = Teaching()
    teaching.open_key(first)
    teaching.type_in("overrides", at, 0.75)
    saved = teaching.key
    for key, overrides in ((other, {}), (late, {at: 0.75})):
        teaching.open_key(key)
        assert teaching.key.scheme.overrides == overrides
    teaching.type_in("overrides", at, None)
    (reloaded := Teaching(markings=teaching.markings)).open_key(saved)
    assert reloaded.key.scheme.overrides == {}

    # Marking that came in a file is not lost to a key with late students.
    (fresh := Teaching()).open_key(saved)
    fresh.open_key(late)
    assert fresh.key.scheme.overrides == {at: 0.75}
