"""The quantities by name, and the answers that are vectors, classes, or free in sign and scale."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

from core import Refusal
from core.analysis.check_number.questions import KINDS, read_question
from core.analysis.check_number.search import check
from core.work.examples import DATA, EXAMPLES

SURVEY = EXAMPLES["survey"].open()
X, Y = SURVEY.dataset.X, SURVEY.dataset.y
QDA, LDA = QuadraticDiscriminantAnalysis().fit(X, Y), LinearDiscriminantAnalysis().fit(X, Y)
WOMEN, MEN = X[Y == "女"], X[Y == "男"]
W = np.linalg.solve(
    sum(len(p) * np.cov(p.T, ddof=0) for p in (WOMEN, MEN)), WOMEN.mean(0) - MEN.mean(0)
)
UNIT = W / np.linalg.norm(W)


def causes(text, typed, study=SURVEY):
    finding = check(study, read_question(study, text), str(typed))
    return [str(cause) for cause in finding.fitting[0].causes] if finding.fitting else None


@pytest.mark.parametrize(
    ("text", "typed", "expected"),
    [
        ("mean:male", MEN.mean(axis=0), []),
        ("mean:1", "μ = [{:.3f}; {:.3f}]'".format(*MEN.mean(axis=0)), []),
        ("mean:男", "{:.3f} {:.3f}".format(*MEN.mean(axis=0)).replace(".", ","), []),
        ("covariance:女", np.cov(WOMEN.T), ["divisor N − 1"]),
        ("class:165,50", QDA.predict([[165, 50]])[0], []),
        ("class:175,70", "Male", []),
        (
            "posterior:女:165,50",
            f"{QDA.predict_proba([[165, 50]])[0, 1]:.7f}",
            ["the posterior of 男 male"],
        ),
        ("accuracy:training", f"{QDA.score(X, Y):.2%}", []),
        ("error:training", f"{QDA.score(X, Y):.6f}", ["the accuracy in place of the error rate"]),
        ("auc:training:男", f"{roc_auc_score(Y == '男', QDA.predict_proba(X)[:, 1]):.8f}", []),
        ("fisher", LDA.scalings_[:, 0].round(6), []),
        ("fisher", (-UNIT).round(6), []),
        ("fisher", UNIT[::-1].round(6), None),
        ("threshold", f"{-(WOMEN.mean(0) + MEN.mean(0)) @ W / 2:.8f}", []),
        (
            "threshold",
            f"{X.mean(0) @ UNIT:.6f}",
            ["Their mean, weighted by the rows", "w scaled to length 1"],
        ),
        ("eigenvalue:2", f"{PCA().fit(X).explained_variance_[1]:.6f}", ["divisor N − 1"]),
        ("boundary", np.append(LDA.coef_, LDA.intercept_).round(6), ["covariance kind: Shared"]),
    ],
)
def test_an_answer_is_right_or_explained(text, typed, expected):
    assert causes(text, typed) == expected


def test_cells_that_pandas_cannot_read_are_a_cause():
    frame = pd.read_excel(DATA / "simulated-survey.xls", engine="calamine")
    times = pd.to_numeric(frame["50米成绩"], errors="coerce")
    sex = frame.iloc[201, 1]
    found = causes(f"variance:{sex}:50米成绩", f"{times[frame.iloc[:, 1] == sex].var():.10f}")
    assert found == ["divisor N − 1", "cells such as 176cm or 7,8 taken as missing, as pandas does"]


def test_each_quantity_is_written_as_it_is_read():
    words = {
        "CLASS": "男",
        "FEATURE": "身高(cm)",
        "POINT": "165,50.5",
        "ROWS": "leave-one-out",
        "PLACE": "2",
    }
    for kind in KINDS.values():
        text = ":".join([kind.name, *(words[part] for part in kind.parts)])
        assert str(read_question(SURVEY, text)) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("median:男:3", "no quantity median"),
        ("variance:男", "variance:CLASS:FEATURE"),
        ("prior:x", "no class x"),
        ("class:1", "needs 2 values"),
        ("error:all", "leave-one-out"),
    ],
)
def test_a_bad_question_is_named(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_question(SURVEY, text)
