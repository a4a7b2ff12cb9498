"""Answers as people type them, their causes, and the commands."""

import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from labs import answers, sheet

from core import Plan, Refusal, assign, mark
from core.analysis.check_number.questions import Question
from core.analysis.check_number.typed import read_answer
from core.cli import main
from core.tables.formats.file import File
from core.teach.judging import Answer
from core.teach.results import facts, feedback_zip, marks_workbook
from core.work.examples import DATA, EXAMPLES
from samples import xlsx

SURVEY = EXAMPLES["survey"].open()
ASKED = ("mean:男:肺活量", "variance:男:肺活量", "posterior:男:168,58", "error:training")
IDS = [f"{n:03}" for n in range(1, 41)]
KEY = assign(SURVEY, IDS, Plan(ASKED, rows=80))


def worked(place, **slips):
    data = KEY.files[KEY.students[place].data].encode()
    return answers(data, SURVEY.label, "男", "肺活量", list(SURVEY.features), [168, 58], **slips)


def marked(rows, header=("id", *ASKED)):
    return mark(KEY, File("answers.csv", sheet(header, rows)))


def statuses(one):
    return [verdict.status for verdict in one.verdicts]


@pytest.mark.parametrize(
    ("quantity", "typed", "value", "right"),
    [
        ("error_rate", "9.97%", 35 / 351, True),
        ("error_rate", "35/351", 35 / 351, True),
        ("error_rate", "36/351", 35 / 351, False),
        ("error_rate", "０.０９９７", 35 / 351, True),
        ("error_rate", "0", 0, True),
        ("error_rate", "0", 0.004, False),
        ("posterior", "0,52", 0.52004, True),
        ("posterior", "0.1", 0.1234, False),
        ("posterior", "0.12", 0.1234, False),
        ("posterior", "0.1", 0.10002, True),
        ("posterior", "0.1234", 0.12347, True),
        ("posterior", "0.1236", 0.12347, False),
        ("posterior", "1", 0.99997, True),
        ("posterior", "1", 0.996, False),
        ("posterior", "0.0000", 2e-9, True),
        ("variance", "5.88e5", 587912.3, True),
        ("variance", "587,912", 587912.3, True),
        ("variance", "600000", 587912.3, False),
        ("variance", "588000", 587912.3, True),
        ("mean", "3710", 3707.69, True),
        ("mean", "3700", 3707.69, False),
        ("mean", "3707.69 g", 3707.69, True),
        ("mean", "3.71×10³", 3707.69, True),
        ("mean", "3.71 x 10^-3", 0.0037077, True),
        ("mean", "np.float64(3707.6923)", 3707.6923, True),
        ("mean", "c(38.69,18.20)", (38.69, 18.2), True),
        ("error_rate", "9.97% (35/351)", 35 / 351, True),
        ("class", "['b']", 1.0, True),
        ("mean", "174,186", 174.1862, True),
        ("mean", "0", 0.0003, False),
        ("mean", "(174.2, 67.8)", (174.186, 67.814), True),
        ("mean", "174 68", (174.186, 67.814), False),
        ("mean", "174.2", (174.186, 67.814), False),
        ("fisher", "-0.600, -0.800", (0.03, 0.04), True),
        ("fisher", "1, 1", (0.03, 0.04), False),
        ("class", "Ｂ", 1.0, True),
        ("class", "a", 1.0, False),
    ],
)
def test_an_answer_needs_three_digits_but_no_final_zeros(quantity, typed, value, right):
    question = Question(quantity)
    answer = Answer(read_answer(typed, question, value, ["a", "b"]), 3, question.kind.is_share)
    assert answer.equals(value) == right


def test_planted_slips_are_named():
    slips = [{}, {"ddof": 1}, {"equal": True}, {"ddof": 1, "equal": True}]
    marks = marked([[name, *worked(n, **slips[n % 4])] for n, name in enumerate(IDS)])
    for n, one in enumerate(marks.students):
        causes = {cause.key for verdict in one.verdicts for cause in verdict.causes}
        names = {"ddof": "divisor N − 1", "equal": "equal priors"}
        assert causes == {names[slip] for slip in slips[n % 4]}
        assert "wrong" not in statuses(one)
    assert [(cause.key, count) for cause, count, _ in marks.slips] == [
        ("divisor N − 1", 20),
        ("equal priors", 20),
    ]
    assert facts(marks) == []


def test_answers_that_are_just_wrong_seldom_get_a_cause_or_a_match():
    random, rows = np.random.default_rng(0), []
    for student in KEY.students:
        values = np.array(student.expected[:3]) * random.uniform(0.8, 0.99, 3)
        errors = round(student.expected[3] * 80) + random.integers(1, 4)
        rows.append([student.id, *(f"{value:.3g}" for value in values), f"{errors}/80"])
    marks = marked(rows)
    assert sum(statuses(one).count("explained") for one in marks.students) <= 4
    assert not any(one.matches for one in marks.students)


def test_ids_that_are_unknown_repeated_absent_or_copied():
    rows = [
        ["1", 0, 0, 0, 0],
        ["1", *worked(0)],
        ["002", *worked(7)],
        ["=x", 1, 2, 3, 4],
        ["003", "", "?", "", "-"],
    ]
    marks = marked(rows)
    first, second, third, fourth, *_ = marks.students
    assert statuses(first) == ["right"] * 4
    assert second.matches[0] == "008"
    assert statuses(third) == ["missing", "wrong", "missing", "missing"]
    assert statuses(fourth) == ["missing"] * 4
    said = " ".join(map(str, facts(marks)))
    for part in (
        "roster: =x (answers.csv, row 5)",
        "not 1 (answers.csv, row 2)",
        "in: 004",
        "key of 008",
    ):
        assert part in said
    assert b"008" not in zipfile.ZipFile(io.BytesIO(feedback_zip(marks))).read("feedback-002.txt")


@pytest.mark.parametrize(
    "header",
    [
        ["Timestamp", "学号", "Q1", "Q2 the variance", "第3题", "question 4"],
        ["序号", "1、你的学号", *(f"{n}、{name}" for n, name in enumerate(ASKED, 2))],
        ["ID", "Student number", *(str(asked.question.title) for asked in KEY.asked)],
        ["Email Address", "What is your ID?", "Q1", "Q2", "Q3", "Q4"],
        ["when", "id", "a", "b", "c", "d"],
    ],
)
def test_headers_as_forms_export_them(header):
    assert statuses(marked([["99", "001", *worked(0)]], header).students[0]) == ["right"] * 4


def test_students_own_sheets_in_any_shape_and_a_bad_one():
    files = [
        File("a.xlsx", xlsx([["id", *ASKED[::-1]], [1, *worked(0)[::-1]], ["002"]])),
        File("b.xlsx", xlsx([["学号", "002"], *zip(ASKED, worked(1), strict=True)])),
        File("c.txt", "\t".join(["003", *map(str, worked(2))]).encode()),
        File("d.csv", b"name,age\nAnn,20\n"),
    ]
    marks = mark(KEY, *files)
    assert [statuses(one) for one in marks.students[:3]] == [["right"] * 4] * 3
    assert "d.csv has no column" in str(facts(marks)[0])
    with pytest.raises(Refusal, match="no column"):
        mark(KEY, files[-1])


def test_students_text_stays_text():
    book = openpyxl.load_workbook(
        io.BytesIO(marks_workbook(marked([["001", "=1+1", "@x", "\x01", 1]])))
    )
    assert not [c for page in book for row in page for c in row if c.data_type == "f"]
    assert [book["Answers"][cell].value for cell in ("A2", "C2")] == ["001", "=1+1"]


def test_the_commands(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status, (out, err) = main(words), capsys.readouterr()
        return json.loads(out) if "--json" in words else (status, out + err)

    (roster := tmp_path / "roster.csv").write_text("id\n001\n002\n")
    setting = (
        "assign",
        str(DATA / "simulated-survey.xls"),
        "--roster",
        "roster.csv",
        "--rows",
        "80",
        "--ask",
        *ASKED,
        "-o",
        "lab",
    )
    found = run(*setting, "--json")
    assert found["questions"] == list(ASKED)
    assert (tmp_path / "lab" / found["students"][1]["file"]).read_bytes() == KEY.files[1].encode()

    # A late student is added. Nothing that is there, or that the lecturer has edited, is lost.
    (edited := tmp_path / "lab/students/questions.docx").write_text("mine")
    roster.write_text("id\n003\n001\n002\n")
    assert run(*setting)[0] == 0
    assert edited.read_text() == "mine"
    for change in (("--seed", "5"), ("--digits", "5"), ("--test-rows", "9")):
        assert "another lab" in run(*setting, *change)[1]

    (tmp_path / "a.csv").write_bytes(
        sheet(["id", *ASKED], [["001", *worked(0)], ["002", *worked(1, ddof=1)]])
    )
    late, first, second = run("mark", "lab", "a.csv", "--json")["students"]
    assert [a["right"] for a in late["answers"] + first["answers"]] == [False] * 4 + [True] * 4
    assert second["answers"][1]["causes"] == ["divisor N − 1"]
    assert second["answers"][1]["expected"] == pytest.approx(worked(1)[1])
    scheme = ("--points", "2=4", "--credit", "divisor=0.25", "--override", "001:1=0")
    for _again in range(2):
        assert run("mark", "lab", "a.csv", "-o", "m.xlsx", *scheme)[0] == 0
    table = pd.read_excel("m.xlsx", dtype={"id": str}).set_index("id")
    assert (table.at["001", "Total"], table.at["002", ASKED[1]]) == (6, 1)
    assert run("mark", "lab", "a.csv", "--credit", "3")[0] == 2


def test_a_forms_own_row_numbers_are_not_the_ids():
    rows = [[row, "Ann", n + 1, *worked(n)] for row, n in enumerate((2, 0, 1), 1)]
    marks = marked(rows, ["ID", "Name", "Who", *ASKED])
    assert [statuses(one) for one in marks.students[:3]] == [["right"] * 4] * 3


def test_the_wrong_row_does_not_displace_a_students_own_file():
    files = (File(f"00{n + 1}.csv", sheet(["id", *ASKED], [["001", *worked(n)]])) for n in (0, 3))
    marks = mark(KEY, *files)
    assert statuses(marks.students[0]) == ["right"] * 4
    assert "not 001 (004.csv" in str(facts(marks)[0])


@pytest.mark.parametrize("gap", [" ", "; "])
def test_a_vector_does_not_hide_the_delimiter(gap):
    key = assign(SURVEY, IDS[:1], Plan(("covariance:男",)))
    typed = gap.join(map(str, key.students[0].expected[0]))
    assert statuses(mark(key, File("a.csv", f"id,Q1\n001,{typed}".encode())).students[0]) == [
        "right"
    ]


def test_a_guess_of_zero_gets_no_cause():
    key = assign(SURVEY, IDS[:5], Plan(("threshold",)))
    marks = mark(key, File("a.csv", sheet(["id", "Q1"], [[name, 0] for name in IDS[:5]])))
    assert [statuses(one) for one in marks.students] == [["wrong"]] * 5
