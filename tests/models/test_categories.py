"""Categories, from the file to the verdict, against scikit-learn's naive Bayes."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from core import Refusal, classify, fit, load, open_study
from core.analysis.edits import apply_edit, points_of
from core.analysis.scored_file import score_file
from core.cli import main
from core.report import html
from core.report.contents import SECTIONS, describe, with_sections
from core.report.excel import as_excel
from core.tables.formats.file import File
from core.work.saved import read_work, write_work
from core.work.work import Work
from samples import csv_file, outings, text, xlsx

TABLE = outings()
FRAME = pd.DataFrame(TABLE[1:], columns=TABLE[0])
WORDS, WENT = FRAME[["Sky", "Wind"]], FRAME["Went"]
CODES = np.column_stack([np.unique(WORDS[name], return_inverse=True)[1] for name in WORDS])


@pytest.mark.parametrize("alpha", [1, 0.3])
def test_every_way_in_gives_categorical_naive_bayes(alpha):
    expected = CategoricalNB(alpha=alpha).fit(CODES, WENT).predict_proba(CODES)
    data = load(csv_file(TABLE))
    assert data.features == ("Sky", "Wind")
    for found in (
        fit(WORDS, WENT, alpha=alpha).predict_proba(FRAME),
        fit(CODES, WENT, alpha=alpha, categories=[0, 1]).predict_proba(CODES),
        fit(data.X, data.y, alpha=alpha, method="knn").predict_proba(data.X),
        classify(open_study(csv_file(TABLE), alpha=alpha)).model.predict_proba(data.X),
    ):
        np.testing.assert_allclose(found, expected)


def test_categories_multiply_the_methods_density():
    joint = CategoricalNB().fit(CODES, WENT).predict_joint_log_proba(CODES)
    bells = GaussianNB(priors=[0.5, 0.5], var_smoothing=0).fit(FRAME[["Day"]], WENT)
    expected = softmax(joint + bells.predict_joint_log_proba(FRAME[["Day"]]), axis=1)
    found = fit(FRAME[["Sky", "Day", "Wind"]], WENT).predict_proba(FRAME)
    np.testing.assert_allclose(found, expected)


def test_spellings_merge_and_gaps_leave_their_rows_out():
    typed = [
        [day, sky.upper() if day == 7 else sky, wind, went] for day, sky, wind, went in TABLE[1:]
    ]
    data = load(csv_file([TABLE[0], *typed, [61, "?", "calm", "no"], [62, "sun", "", "no"]]))
    assert data.X.tolist() == WORDS.to_numpy().tolist()
    assert [(note.row, note.column) for note in data.left_out] == [(62, "Sky"), (63, "Wind")]


def test_another_file_is_read_with_the_training_levels():
    other = [TABLE[0], [1, "Sun", "gale", "yes"], [2, "snow", "calm", "no"], [3, "", "calm", "no"]]
    result = classify(open_study(csv_file(TABLE), test=[csv_file(other, "test.csv")]))
    expected = result.model.predict_proba([["sun", "gale"], ["snow", "calm"]])
    sizes, calm = (
        WENT.value_counts().sort_index(),
        WENT[WORDS["Wind"] == "calm"].value_counts().sort_index(),
    )
    unseen = sizes / (sizes + 3) * (calm + 1) / (sizes + 2)
    np.testing.assert_allclose(expected[1], unseen / unseen.sum())
    np.testing.assert_allclose(result.model.predict_proba(result.study.test.X), expected)
    scored = score_file(result, [csv_file(other, "new.csv")])
    assert scored.usable.tolist() == [True, True, False]
    np.testing.assert_allclose(scored.posteriors[:2], expected)


@pytest.mark.parametrize("above", [[], [["Outings"], TABLE[0][1:]]], ids=["bare", "titled"])
@pytest.mark.parametrize("write", [csv_file, lambda rows: File("a.xlsx", xlsx(rows))])
def test_a_table_without_any_number_is_read(above, write):
    data = load(write([*above, *(row[1:] for row in TABLE[1:])]))
    assert (data.X.tolist(), data.y.tolist()) == (WORDS.to_numpy().tolist(), WENT.tolist())


def test_a_column_of_names_is_no_category():
    table = [
        ["Name", *TABLE[0][1:]],
        *([f"n{'abcdefgh'[d % 8]}{'abcdefgh'[d // 8]}", *r] for d, *r in TABLE[1:]),
    ]
    with pytest.raises(Refusal, match="too many different values"):
        classify(open_study(csv_file(table), features=("Name", "Sky")))


def test_a_table_of_words_is_reported_and_saved_with_its_points():
    study = apply_edit(open_study(csv_file(TABLE)), ["points", "Sky", "Wind"], [["雾", "calm"]])
    document = describe(with_sections(study, list(SECTIONS)))
    assert "Sky = 雾: no (" in html.body(document)
    assert html.charts(document)
    assert as_excel(document)
    assert points_of(read_work(File("a", write_work(Work(study)))).study) == (("雾", "calm"),)


def test_the_command_takes_levels_in_a_point(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_bytes(text(TABLE))
    assert main(["classify", str(path), "--point", "SUN,gale", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    expected = CategoricalNB().fit(CODES, WENT).predict_proba([[1, 1]])[0]
    assert [*found["points"][0]["posterior"].values()] == pytest.approx(expected)
    assert (found["classes"][0]["mean"], found["boundaries"]) == (None, None)
    assert main(["classify", str(path), "--point", "hail,gale"]) == 2
    assert "Sky has no level hail" in capsys.readouterr().err
