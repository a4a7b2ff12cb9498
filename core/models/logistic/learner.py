"""Logistic regression by Newton's method, which gives the standard errors as well.

scikit-learn's has no standard errors, and does not say when the classes are separable.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...base.arrays import Floats, as_floats, require_finite
from ...base.display import number
from ...base.language import Refusal, Text
from ...base.progress import each
from ...stats.sample import Sample
from ..gaussian.learner import SINGULAR_BELOW
from ..learner import ONE_ROW, Learner, without
from ..likelihoods import Account, Likelihoods, Seen, Titles
from .newton import left_out_scores, maximum

RIDGE = 0.01  # λ of the penalty λ/2 · |w|² on standardised slopes, for separable classes only
MOST_COEFFICIENTS = 2000
MOST_NAMED_CLASSES = 3


@dataclass(frozen=True, eq=False)
class Logistic(Learner):
    title = Text("Logistic regression")
    about = Text("The log odds of the classes are linear in {features}.")

    @property
    def minds_units(self) -> bool:
        return False

    def fit(self, sample: Sample, near: Linear | None = None) -> Linear:
        """`near` is the fit to more of the same rows. It only saves steps."""
        design, truth, to_raw = _standardised(sample)
        count = len(truth)
        start: Floats = np.zeros((count - 1, len(design)))
        if near:
            start = as_floats(np.linalg.solve(to_raw, near.coefficients.T).T)

        found = None if near and near.ridged else maximum(design, truth, 0, start)
        if is_ridged := found is None:
            found = maximum(design, truth, RIDGE, start)
        if found is None:
            raise Refusal("Logistic regression does not settle on these rows. Use other features.")
        change = np.kron(np.eye(count - 1), to_raw)
        variances = (change @ np.linalg.inv(found.curvature) * change).sum(axis=1)
        errors = np.sqrt(variances).reshape(start.shape)
        shares = sample.sizes / sample.sizes.sum()
        return Linear(found.coefficients @ to_raw.T, errors, np.log(shares), is_ridged)

    def formulas(self) -> list[str]:
        return [
            r"s_1(x) = 0, \quad s_i(x) = b_i + w_i^\top x, \quad "
            r"p(x \mid \omega_i) \propto \frac N{N_i} \frac{e^{s_i(x)}}{{\sum_j e^{s_j(x)}}}"
        ]

    def leave_one_out(self, sample: Sample) -> Floats:
        self.require_few_refits(sample)
        whole, every = self.fit(sample), np.arange(len(sample.rows))
        logs = np.full((len(sample.groups), len(every)), np.nan)
        if not whole.ridged:
            design, truth, _to_raw = _standardised(sample)
            if found := maximum(design, truth, 0, np.zeros(whole.coefficients.shape)):
                logs[0], logs[1:, sample.used] = 0, left_out_scores(design, truth, found)
                logs -= whole.log_shares[:, None]
        for row in each(np.flatnonzero(np.isnan(logs[-1])).tolist()):
            try:
                fitted = self.fit(sample.without(every == row), whole)
            except Refusal as refusal:
                raise without(ONE_ROW, refusal) from refusal
            logs[:, row] = fitted.log_densities(sample.rows[[row]])[0]
        return logs


def _standardised(sample: Sample) -> tuple[Floats, Floats, Floats]:
    """The design and the truth of the rows that are `used`, and the map of the coefficients."""
    rows, count = sample.rows.take(sample.used, axis=0), len(sample.groups)
    require_finite(rows)
    if (count - 1) * (rows.shape[1] + 1) > MOST_COEFFICIENTS:
        raise Refusal(
            "Logistic regression takes up to {most:,} coefficients. Use fewer features or classes.",
            most=MOST_COEFFICIENTS,
        )
    design = np.ones((rows.shape[1] + 1, len(rows)))
    scores = np.subtract(rows.T, rows[0, :, None], out=design[1:])  # a constant becomes 0
    scores -= (offsets := scores.mean(axis=1))[:, None]
    units = np.sqrt(np.einsum("dn,dn->d", scores, scores) / len(rows))
    means, units = rows[0] + offsets, np.where(units, units, np.inf)
    scores /= units[:, None]
    _require_independent(scores, sample)
    truth = np.repeat(np.eye(count), sample.counts, axis=1)
    # From the coefficients of the standard scores to those of the features themselves.
    to_raw = np.diag(np.append(1, 1 / units))
    to_raw[0, 1:] = -means / units
    return design, truth, to_raw


def _require_independent(scores: Floats, sample: Sample) -> None:
    eigenvalues, axes = np.linalg.eigh(scores @ scores.T / scores.shape[1])
    if eigenvalues[0] < SINGULAR_BELOW:
        raise Refusal(
            "Among {features}, one is constant or a linear function of the rest, so the "
            "coefficients have no single value. Leave it out, or add rows.",
            features=[sample.name(int(j)) for j in np.flatnonzero(np.abs(axes[:, 0]) > 1e-4)],
        )


@dataclass(frozen=True, eq=False)
class Linear(Likelihoods):
    """The log odds of each later class against the first: an intercept, and then the slopes."""

    coefficients: Floats  # (k - 1, d + 1)
    standard_errors: Floats  # the same shape; they mean little if `ridged`
    log_shares: Floats  # of the classes among the training rows
    ridged: bool  # whether the classes are separable

    @property
    def dimensions(self) -> int:
        return int(self.coefficients.shape[1]) - 1

    @property
    def has_density(self) -> bool:
        return False

    def log_densities(self, points: Floats) -> Floats:
        logs = np.zeros((len(self.log_shares), len(points)))
        logs[1:] = self.coefficients[:, 1:] @ points.T + self.coefficients[:, :1]
        logs -= self.log_shares[:, None]
        return logs.T

    def parameters(self) -> dict[str, Any]:
        return {
            "coefficients": self.coefficients.tolist(),
            "standard_errors": None if self.ridged else self.standard_errors.tolist(),
            "ridge": RIDGE if self.ridged else 0,
        }

    def account(self, point: Floats, titles: Titles, seen: Seen = None) -> Account:
        """For the classes with the highest scores, if there are many."""
        scores, sentences = self.coefficients @ np.append(1, point), []
        for index in sorted(np.argsort(-scores)[:MOST_NAMED_CLASSES]):
            intercept, *slopes = self.coefficients[index]
            terms = [
                f"{number(w, 4)}×{number(x) if x >= 0 else f'({number(x)})'}"
                for w, x in zip(slopes, point, strict=True)
            ]
            sentences.append(
                Text(
                    "Score of {name} against {first}: {terms} = {score}.",
                    name=titles.classes[index + 1],
                    first=titles.classes[0],
                    terms=" + ".join([number(intercept, 4), *terms]).replace("+ -", "− "),
                    score=number(scores[index], 4),
                )
            )
        return Account(sentences)
