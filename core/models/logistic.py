"""Logistic regression by Newton's method, which gives the standard errors as well.

scikit-learn's has no standard errors, and does not say when the classes are separable.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Floats, as_floats, require_finite
from ..base.display import number
from ..base.language import Refusal, Text
from ..base.progress import each
from ..stats.sample import Sample
from .gaussian.learner import SINGULAR_BELOW
from .learner import ONE_ROW, Learner, without
from .likelihoods import Account, Likelihoods, Seen, Titles

RIDGE = 0.01  # λ of the penalty λ/2 · |w|² on standardised slopes, for separable classes only
# Where the likelihood is this flat in some direction, it rises for ever along it.
FLAT_BELOW = 1e-9
MOST_STEPS = 100
MOST_COEFFICIENTS = 2000
MOST_NAMED_CLASSES = 3


@dataclass(frozen=True, eq=False)
class Logistic(Learner):
    title = Text("Logistic regression")
    about = Text("The log odds of the classes are linear in {features}.")

    @property
    def minds_units(self) -> bool:
        return False

    def fit(self, sample: Sample, near: "Linear | None" = None) -> "Linear":
        """`near` is the fit to more of the same rows. It only saves steps."""
        rows, count = sample.rows.take(sample.used, axis=0), len(sample.groups)
        require_finite(rows)
        if (count - 1) * (rows.shape[1] + 1) > MOST_COEFFICIENTS:
            raise Refusal(
                "Logistic regression takes up to {most:,} coefficients. Use fewer features or "
                "classes.",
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
        start: Floats = np.zeros((count - 1, len(design)))
        if near:
            start = as_floats(np.linalg.solve(to_raw, near.coefficients.T).T)

        found = None if near and near.ridged else _newton(design, truth, 0, start)
        if is_ridged := found is None:
            found = _newton(design, truth, RIDGE, start)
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
        whole, every, logs = self.fit(sample), np.arange(len(sample.rows)), []
        for row in each(range(len(every))):
            try:
                fitted = self.fit(sample.without(every == row), whole)
            except Refusal as refusal:
                raise without(ONE_ROW, refusal) from refusal
            logs.append(fitted.log_densities(sample.rows[[row]])[0])
        return as_floats(logs).T


def _require_independent(scores: Floats, sample: Sample) -> None:
    eigenvalues, axes = np.linalg.eigh(scores @ scores.T / scores.shape[1])
    if eigenvalues[0] < SINGULAR_BELOW:
        raise Refusal(
            "Among {features}, one is constant or a linear function of the rest, so the "
            "coefficients have no single value. Leave it out, or add rows.",
            features=[sample.name(int(j)) for j in np.flatnonzero(np.abs(axes[:, 0]) > 1e-4)],
        )


class Optimum(NamedTuple):
    coefficients: Floats
    curvature: Floats  # the negative Hessian there


def _newton(design: Floats, truth: Floats, penalty: float, start: Floats) -> Optimum | None:
    """None if the likelihood has no maximum, which with a penalty it always has."""
    others, size = start.shape
    # With more than two classes, slopes are penalised around their mean, so no class is special.
    spread = np.eye(others) - 1 / len(truth) if others > 1 else np.ones((1, 1))
    ridge = np.kron(spread, np.diag([0, *[penalty] * (size - 1)]))

    def judged(coefficients: Floats) -> tuple[float, Floats]:
        logs = _log_posteriors(coefficients @ design)
        cost = coefficients.ravel() @ ridge @ coefficients.ravel() / 2
        return float(np.vdot(truth, logs) - cost), np.exp(logs[1:].clip(-300))

    coefficients, (height, posteriors) = start, judged(start)
    for _ in range(MOST_STEPS):
        blocks = np.empty((others, size, others, size))
        for a, b in combinations_with_replacement(range(others), 2):
            weights = posteriors[a] * ((a == b) - posteriors[b])
            blocks[a, :, b] = blocks[b, :, a] = design * weights @ design.T
        curvature = blocks.reshape(ridge.shape) + ridge
        eigenvalues, axes = np.linalg.eigh(curvature)
        if eigenvalues[0] < FLAT_BELOW and not penalty:
            return None
        slope = ((truth[1:] - posteriors) @ design.T).ravel() - ridge @ coefficients.ravel()
        step = (axes @ (slope @ axes / eigenvalues.clip(FLAT_BELOW))).reshape(start.shape)
        if np.abs(step).max() < 1e-7 * max(np.abs(coefficients).max(), 1):
            return Optimum(coefficients + step, curvature)
        while (tried := judged(coefficients + step))[0] < height - 1e-10 * (1 - height):
            step /= 2
        coefficients, (height, posteriors) = coefficients + step, tried
    return None


def _log_posteriors(scores: Floats) -> Floats:
    """Shape (k, n), from the scores of all classes but the first."""
    logs = np.vstack([np.zeros(scores.shape[1]), scores])
    logs -= logs.max(axis=0)
    logs -= np.log(np.exp(logs.clip(-300)).sum(axis=0))
    return logs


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
