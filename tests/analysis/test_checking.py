"""Check my number, against figures worked out with pandas as a student would."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, zscore
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from core import Belief, Refusal, classify, open_study
from core.analysis.check_number.questions import Question
from core.analysis.check_number.search import MOST_ROWS, check
from core.analysis.check_number.typed import read_typed
from samples import csv_file

H, W, V = "height", "weight", "vital capacity"


def _sheet():
    random = np.random.default_rng(5)
    male = random.random(300) < 0.7
    centres = np.where(male[:, None], (174, 67, 4300), (163, 51, 3200))
    sheet = pd.DataFrame((centres + random.normal(0, (6, 8, 600), (300, 3))).round(1))
    sheet.columns = [H, W, V]
    sheet.insert(0, "sex", np.where(male, "M", "F"))
    sheet.loc[[3, 4, 5, 6, 7, 8], "sex"] = ["M", "M", "F", "M", "?x", "F"]
    sheet.loc[3, W], sheet.loc[4, H], sheet.loc[5, W], sheet.loc[6, W] = 6700, 204, 84, 112
    sheet.loc[[10, 11, 12, 13], V] = np.nan
    sheet.loc[8, H] = np.nan
    return sheet


RAW = _sheet()
STUDY = open_study(csv_file([list(RAW), *RAW.astype(object).fillna("").to_numpy()]))
TAME = RAW[(RAW["sex"] != "?x") & (RAW[W] < 1000)]
BOTH = TAME.dropna(subset=[H])
POOLED = BOTH[(np.abs(zscore(BOTH[[H, W]])) <= 3).all(axis=1)]
BY_CLASS = TAME[TAME.groupby("sex")[W].transform(zscore).abs() <= 3]


def men(rows):
    return rows[rows["sex"] == "M"]


def posterior(rows, ddof, priors):
    joint = [
        prior * multivariate_normal(g.mean(), g.cov(ddof=ddof)).pdf((168, 58))
        for prior, (_sex, g) in zip(priors, rows.groupby("sex")[[H, W]], strict=True)
    ]
    return joint[1] / sum(joint)


def bayesian_mean(values, variance):
    return (values.sum() / variance + 60 / 4) / (len(values) / variance + 1 / 4)


def error_rate(oracle, rows=BOTH):
    return 1 - oracle.fit(rows[[H, W]], rows["sex"]).score(rows[[H, W]], rows["sex"])


MEAN, VARIANCE = Question("mean", "M", (W,)), Question("variance", "M", (W,))
PRIOR, POSTERIOR = Question("prior", "M"), Question("posterior", "M", point=(168, 58))
BAYESIAN, ERRORS = Question("bayesian_mean", "M", (W,)), Question("error_rate")
SHARES = BOTH["sex"].value_counts(normalize=True).sort_index()
CASES = [
    (MEAN, men(TAME)[W].mean(), []),
    (MEAN, men(RAW)[W].mean(), ["wild values kept"]),
    (MEAN, men(TAME.dropna())[W].mean(), ["rows dropped"]),
    (MEAN, TAME[W][TAME["sex"] != "F"].reindex(RAW.index).fillna(RAW[W][[7]]).mean(), ["as M"]),
    (VARIANCE, men(TAME)[W].var(), ["N − 1"]),
    (VARIANCE, men(TAME)[W].std(ddof=0), ["standard deviation"]),
    (VARIANCE, men(POOLED)[W].std(), ["standard deviation", "N − 1", "pooled 3σ pass on h"]),
    (Question("variance", "F", (W,)), BY_CLASS.query("sex == 'F'")[W].var(ddof=0), ["within each"]),
    (Question("covariance", "M", (H, W)), men(BOTH)[H].cov(men(BOTH)[W]), ["N − 1"]),
    (BAYESIAN, bayesian_mean(men(TAME)[W], men(TAME)[W].var()), ["N − 1"]),
    (BAYESIAN, bayesian_mean(men(TAME)[W], men(TAME)[W].std(ddof=0)), ["standard deviation"]),
    (PRIOR, 0.5, ["equal priors"]),
    (PRIOR, len(men(BOTH)) / len(RAW), ["before cleaning"]),
    (PRIOR, len(men(BOTH)) / (len(BOTH) + 1), ["stray labels counted as a class"]),
    (POSTERIOR, posterior(BOTH, 0, SHARES), []),
    (POSTERIOR, posterior(POOLED, 1, (0.5, 0.5)), ["N − 1", "equal priors", "pooled 3σ"]),
    (ERRORS, error_rate(QuadraticDiscriminantAnalysis(priors=(0.5, 0.5))), ["equal priors"]),
    (ERRORS, error_rate(LinearDiscriminantAnalysis(), POOLED), ["pooled 3σ"]),
]  # fmt: skip


def found(question, typed, study=STUDY):
    study = study.changed(beliefs={(W, "M"): Belief(60, 4)})
    return check(study, question, typed)


def names(explanation, causes):
    said = " ".join(map(str, explanation.causes))
    return all(cause in said for cause in causes)


@pytest.mark.parametrize(("question", "value", "causes"), CASES)
def test_the_cause_is_named(question, value, causes):
    finding = found(question, f"{value:.9f}")
    assert any(names(each, causes) for each in finding.fitting)
    assert len(finding.simplest[0].causes) <= len(causes) + (question == ERRORS)
    assert (finding.own == pytest.approx(value, rel=1e-12)) == (not causes)


def test_few_digits_fit_several_causes_and_more_digits_one():
    value = men(POOLED)[W].std()
    rough = found(VARIANCE, f"{value:.1f}")
    assert rough.digits_would_help
    assert all(names(each, ["standard deviation"]) for each in rough.fitting)
    assert not found(VARIANCE, f"{value:.6f}").digits_would_help


def test_no_cause_is_invented():
    assert found(VARIANCE, "1234.5678").fitting == []


def test_its_own_value_is_the_pages():
    study = STUDY.changed(
        covariance="shared",
        bayesian=True,
        ddof=1,
        priors="equal",
        rule="risk",
        losses={("F", "M"): 4},
    )
    result = classify(study.changed(beliefs={(W, "M"): Belief(60, 4)}))
    assert found(ERRORS, "0", study).own == result.training.rate
    assert found(POSTERIOR, "0", study).own == pytest.approx(
        result.model.predict_proba((168, 58))[0, 1]
    )
    covariance = found(Question("covariance", "F", (W, H)), "0", study).own
    assert covariance == pytest.approx(result.model.covariances[0, 0, 1])
    oracle = QuadraticDiscriminantAnalysis(priors=SHARES)
    left_out = cross_val_predict(oracle, BOTH[[H, W]].to_numpy(), BOTH["sex"], cv=LeaveOneOut())
    missed = (left_out[BOTH["sex"] == "F"] != "F").mean()
    assert found(Question("error_rate", "F", tested="leave_one_out"), "0").own == missed


@pytest.mark.parametrize(
    ("text", "is_share", "value", "reach"),
    [
        ("10.03", False, 10.03, 0.005),
        (" １０．０３ ", False, 10.03, 0.005),
        ("10,03", False, 10.03, 0.005),
        ("587,923.1", False, 587923.1, 0.05),
        ("5.8792e+05", False, 587920, 5),
        ("−12", False, -12, 0.5),
        ("9.97%", True, 0.0997, 0.00005),
        ("9.97", True, 0.0997, 0.00005),
        ("0.5 ％", True, 0.005, 0.0005),
        ("35/350", True, 0.1, 0),
    ],
)
def test_the_digits_typed_set_the_tolerance(text, is_share, value, reach):
    assert read_typed(text, is_share) == pytest.approx((value, reach))


@pytest.mark.parametrize("text", ["abc", "1/0", "1e999", "5%", "1.2.3", "9" * 400])
def test_other_text_is_refused(text):
    with pytest.raises(Refusal, match="Type your value"):
        read_typed(text, is_share=False)


def test_a_large_table_is_refused():
    rows = [["ab"[n % 2], n, n % 7] for n in range(MOST_ROWS + 1)]
    with pytest.raises(Refusal, match="20,000 rows"):
        found(Question("prior", "a"), "1", open_study(csv_file([["class", H, W], *rows])))
