"""The `bayeslab` command."""

import json

import numpy as np
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from core.cli import main
from samples import HEADER, ROWS, X, Y, rewritten, text, with_cell, xls, xlsx

MEN = X[np.array(Y) == "男"]


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = [
        ["编号", "性别 男1女0", *HEADER[2:]],
        *rewritten(1, "女男".index),
        [61, 1, "\x1b[2J", 70, ""],
    ]
    (tmp_path / "数据.xls").write_bytes(xls(table))
    (tmp_path / "test.txt").write_bytes(text(rewritten(1, {"男": "A", "女": "B"}.get, ROWS), " "))
    (tmp_path / "slip.csv").write_bytes(text(with_cell(8, 3, 6500)))

    def run(line):
        status = main(line.split())
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in line else (status, out, err)

    return run


def test_classify(run):
    found = run("classify 数据.xls --point 165,50 --point -1,2 --priors 男=0.3 0=0.7 --json")
    oracle = QuadraticDiscriminantAnalysis(priors=[0.7, 0.3]).fit(X[:, :2], Y)
    assert found["features"] == HEADER[2:4]
    assert [(c["name"], c["n"], c["prior"]) for c in found["classes"]] == [
        ("女", 20, 0.7),
        ("男", 40, 0.3),
    ]
    posteriors = [list(point["posterior"].values()) for point in found["points"]]
    np.testing.assert_allclose(posteriors, oracle.predict_proba([[165, 50], [-1, 2]]), atol=1e-9)
    assert found["training"] == {"n": 60, "errors": (oracle.predict(X[:, :2]) != Y).sum()}
    [note] = found["left_out"]
    assert [note[key] for key in ("file", "row", "column", "reason")] == [
        "数据.xls",
        62,
        "身高(cm)",
        "not a number",
    ]


def test_estimate(run):
    found = run(
        "estimate 数据.xls --feature 5 --prior male=4500,10000 --known-variance 550000 --json"
    )
    men = found["classes"][1]
    variance = 1 / (40 / 550_000 + 1 / 10_000)
    assert (men["ml"]["mean"], men["ml"]["variance"]) == pytest.approx(
        (MEN[:, 2].mean(), MEN[:, 2].var())
    )
    assert men["bayes"]["variance"] == pytest.approx(variance)
    assert men["bayes"]["mean"] == pytest.approx(variance * (MEN[:, 2].sum() / 550_000 + 0.45))


def test_data_options(run):
    found = run("classify 数据.xls --test test.txt --test-class A=男 B=女 --ddof 1 --json")
    assert found["test"] == found["training"] | {"shared_rows": 60}
    np.testing.assert_allclose(found["classes"][1]["covariance"], np.cov(MEN[:, :2].T))
    assert run("classify slip.csv --json")["training"]["n"] == 59
    found = run("classify slip.csv --keep-wild --rename 男=men --json")
    assert [(c["name"], c["n"]) for c in found["classes"]] == [("men", 40), ("女", 20)]


def test_evaluate(run):
    found = run("evaluate 数据.xls --sizes 2 10 --score rest --json")
    assert found["training"]["errors"] == run("classify 数据.xls --json")["training"]["errors"]
    assert found["leave_one_out"]["errors"] == len(found["leave_one_out"]["misclassified"])
    assert found["model_error"] < found["chernoff"] <= found["bhattacharyya"]
    small, large = found["curve"]
    assert (small["errors"], large["tested"]) == (None, {"女": 10, "男": 30})
    assert "need at least 3" in small["reason"]
    assert "Leave-one-out" in run("evaluate 数据.xls --sizes 10 --split random")[1]


def test_rules(run):
    line = "classify 数据.xls --features 3 --json"
    costly = run(f"{line} --priors equal --losses 0,1 4,0")["thresholds"]
    assert costly == pytest.approx(run(f"{line} --priors 女=0.8")["thresholds"])
    held = run(f"{line} --covariance shared --hold 男=0.5")
    assert held["thresholds"] == pytest.approx([MEN[:, 0].mean()])


def test_tables_are_readable_and_cells_cannot_steer_the_terminal(run):
    status, out, _ = run("classify 数据.xls --point 165,50")
    assert status == 0
    assert "(165, 50)  女 female" in out
    assert "\\x1b[2J" in out
    assert "\x1b" not in out
    assert "最大似然估计" in run("estimate 数据.xls --lang zh")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("classify none.xls", "no file none.xls"),
        ("classify .", "cannot be opened"),
        ("classify 数据.xls --point 1", "needs 2 values"),
        ("classify 数据.xls --point a,b", "Write it as X,Y"),
        ("classify 数据.xls --point nan,1", "Write it as X,Y"),
        ("classify 数据.xls --features age", "no column age"),
        ("classify 数据.xls --features 3 3", "given twice"),
        ("classify 数据.xls --priors 男=0.9 女=0.9", "sum to 1.8"),
        ("classify 数据.xls --sheet b", "no sheet b"),
        ("classify 数据.xls --test test.txt", "--test-class"),
        ("classify 数据.xls --ddof 2", "choose from '0', '1'"),
        ("clasify 数据.xls --lang zh", "不能取 'clasify'；最接近的选项是 'classify'"),
        ("classify 数据.xls --te a --lang zh", "--te 可能指"),
        ("estimate 数据.xls --prior cat=1,1", "no class cat"),
        ("estimate 数据.xls --known-variance 0", "known_variance cannot be 0"),
        ("classify 数据.xls --losses 0,1", "2 rows of 2"),
        ("classify 数据.xls --hold 男=2", "held_rate cannot be 2"),
        ("evaluate 数据.xls --shrinkage 2", "from 0 to 1"),
        ("evaluate 数据.xls --sizes 0", "above 0"),
        ("evaluate 数据.xls --folds 1", "from 2"),
        ("evaluate 数据.xls --score some", "first and last row"),
        ("estimate --lang zh", "必须给出 FILE"),
    ],
)
def test_a_refusal_is_one_line_and_status_2(run, line, cause):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_json_in_a_pipe_survives_a_reader_that_expects_a_code_page(run, capsys, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "cp936")
    assert main(["classify", "数据.xls", "--json"]) == 0
    as_read = capsys.readouterr().out.encode().decode("cp936")
    assert json.loads(as_read)["features"] == HEADER[2:4]


def test_the_text_says_how_the_file_was_understood(run, tmp_path):
    rows = [["a", "b", "sex", "ill"], *([*row[2:4], row[1], row[0] % 2] for row in ROWS)]
    rows[5][1], rows[6][1] = 6500, 0
    (tmp_path / "ill.csv").write_bytes(text(rows))
    for command in ("classify", "evaluate", "estimate --feature b"):
        out = run(f"{command} ill.csv")[1]
        assert "The class is in the column ill. The next likeliest is sex." in out
        assert "kept: 1. Leaving them out would change the mean of b in class 1" in out
    for options, count in (("", 60), ("--drop-wild", 59), ("--drop-wild --missing b=0", 58)):
        assert run(f"classify ill.csv {options} --json")["training"]["n"] == count
    assert [note["row"] for note in run("classify ill.csv --json")["wild"]] == [6]


def test_all_features_and_test_rows(run):
    assert run("classify 数据.xls --features all --json")["features"] == HEADER[2:]
    found = run("classify 数据.xls --test-where 编号>45 --json")
    oracle = QuadraticDiscriminantAnalysis().fit(X[:45, :2], Y[:45])
    errors = (oracle.predict(X[45:, :2]) != Y[45:]).sum()
    assert found["test"] == {"n": 15, "errors": errors, "shared_rows": 0}
    assert run("evaluate 数据.xls --test-share 0.5 --seed 3 --json")["test"]["n"] in (30, 31)


def test_a_far_point_is_marked(run):
    points = run("classify 数据.xls --point 1600,60 --point 170,60 --json")["points"]
    assert [point["far"] for point in points] == [True, False]
    assert run("classify 数据.xls --point 1600,60")[1].count("far from every class") == 1


def test_a_class_too_small_to_fit_can_be_switched_off(run, tmp_path):
    (tmp_path / "few.csv").write_bytes(
        text([HEADER, *ROWS, [61, "x", 170, 60, 1], [62, "x", 160, 50, 2]])
    )
    status, _out, err = run("classify few.csv")
    assert (status, '--rename "x="' in err) == (2, True)
    assert run("classify few.csv --rename x= --json")["training"]["n"] == 60


def test_a_test_error_never_stands_without_its_overlap(run, tmp_path):
    out = run("evaluate 数据.xls --test 数据.xls")[1]
    assert "(Leave-one-out;" in out
    assert "separate file" not in out
    assert out.count("60 of the 60 test rows equal a training row") == 3
    run("report 数据.xls --test 数据.xls -o r.html")
    assert "60 of the 60 test rows equal" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["lab.py", "lab.xlsx", "lab.html"])
def test_a_report_replaces_only_its_own_kind_of_file(run, tmp_path, name):
    path, theirs = tmp_path / name, xlsx(ROWS) if name.endswith("xlsx") else b"import bayeslab\n"
    path.write_bytes(theirs)
    status, _out, err = run(f"report 数据.xls -o {name}")
    assert (status, "--force" in err, path.read_bytes()) == (2, True, theirs)
    assert run(f"report 数据.xls -o {name} --force --lang zh")[0] == 0
    assert run(f"report 数据.xls -o {name} --ddof 1")[0] == 0


@pytest.mark.parametrize("name", ["lab.py", "lab.html"])
def test_an_edited_report_is_the_users_own(run, tmp_path, name):
    run(f"report 数据.xls -o {name}")
    with (tmp_path / name).open("a") as file:
        file.write("print('mine')\n")
    assert run(f"report 数据.xls -o {name}")[0] == 2


def test_a_failed_write_leaves_the_last_report(run, tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    run("report 数据.xls -o lab.py")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr("os.fsync", full)
    assert run("report 数据.xls -o lab.py --ddof 1")[0] == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_option_of_another_method_is_refused(run):
    status, _out, err = run("classify 数据.xls --k 3")
    assert (status, "knn" in err) == (2, True)
