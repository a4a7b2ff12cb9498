"""The workbook, recalculated by LibreOffice, and the function, run by itself, equal the page."""

from itertools import product

import numpy as np
import openpyxl
import pytest

from core import Refusal, classify, open_study
from core.analysis.portable import portable
from core.cli import main
from core.report.model_function import as_function
from core.report.model_workbook import as_workbook
from core.work.examples import DATA, EXAMPLES
from office import converted
from samples import csv_file, outings

SURVEY, WINE = EXAMPLES["survey"].open(), EXAMPLES["wine"].open().changed(features=("all",))
ODD = {"yes": "=1+1", "no": "'''\\", "rain": "r*#", "Sky": '"#sky'}
WORDS = csv_file(
    [
        [ODD.get(cell, cell).replace('"', "") if isinstance(cell, str) else cell for cell in row]
        for row in outings()
    ]
)
# In these two, classes tie.
EVEN = open_study(csv_file([["sky", "class"], *product(("sun", "rain"), "abc")]), label="class")
HEIGHTS = (1.61, 1.62, 1.63, 1.63, 1.62, 1.61)
STUDIES = [
    SURVEY.changed(bayesian=True, rule="hold"),
    SURVEY.changed(features=("3",), method="logistic", log=("身高(cm)",)),
    SURVEY.changed(
        features=("3", "5"), categories=("鞋码",), scale="standard", covariance="spherical"
    ),
    WINE.changed(rule="risk", losses={("1", "2"): 500, ("3", "2"): 40}),
    WINE.changed(
        method="logistic", project="pca", scale="standard", log=("proline",), priors="equal"
    ),
    open_study(WORDS, alpha=0.5),
    EVEN.changed(rule="risk", losses={("c", "a"): 5, ("c", "b"): 5, ("a", "b"): 3, ("b", "c"): 3}),
    open_study(csv_file([["x", "class"], *zip(HEIGHTS, "aaabbb", strict=True)])),
]


def cases(study):
    result, rows = classify(study), study.dataset.X[::3]
    return (
        result,
        rows.tolist(),
        result.model.predict(rows).tolist(),
        result.model.predict_proba(rows),
    )


@pytest.mark.parametrize("study", STUDIES)
def test_the_function_equals_the_page(study):
    result, rows, classes, posteriors = cases(study)
    exec(as_function(portable(result)), names := {})
    found, shares = names["classify"](rows)
    assert found == classes
    np.testing.assert_allclose(shares, posteriors, atol=1e-9)


def test_the_workbook_equals_the_page(tmp_path):
    expected = [cases(study) for study in STUDIES]
    books = {
        f"{place}.xlsx": as_workbook(portable(one[0]), one[1]) for place, one in enumerate(expected)
    }
    for path, (_result, rows, classes, posteriors) in zip(
        converted(tmp_path, books, "xlsx"), expected, strict=True
    ):
        sheet, size = openpyxl.load_workbook(path, data_only=True).worksheets[0], len(rows[0])
        *filled, blank = sheet.iter_rows(
            3, 3 + len(rows), size + 1, size + 1 + posteriors.shape[1], True
        )
        assert [row[0] for row in filled] == classes
        np.testing.assert_allclose([row[1:] for row in filled], posteriors, atol=1e-9)
        assert not any(blank)


def test_the_command_exports_and_other_methods_are_refused(tmp_path):
    assert main(["classify", str(DATA / "iris.csv"), "--export", str(tmp_path / "model.py")]) == 0
    exec((tmp_path / "model.py").read_text(), names := {})
    assert names["classify"]([5, 3.6])[0] == ["setosa"]
    with pytest.raises(Refusal, match="Only Gaussian and logistic"):
        portable(classify(SURVEY.changed(method="knn")))


def test_the_function_takes_codes_as_floats():
    result = classify(EXAMPLES["survey"].open().changed(features=("3", "5"), categories=("鞋码",)))
    exec(as_function(portable(result)), names := {})
    expected = result.model.predict_proba([[168, "40"]])
    np.testing.assert_allclose(names["classify"](np.array([[168.0, 40.0]]))[1], expected)
