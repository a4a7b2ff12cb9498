"""Formulas in LaTeX, with the user's numbers put in. They never hold the user's text.

Pages, MathML and Word all read them. For the last two, a bracket that takes a power is in braces,
and so is a sum with its terms. Each formula is short enough for a line of A4.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ..analysis.estimation import Estimate
from ..base.arrays import Floats
from ..base.display import digits_for, number
from ..models.classifier import Classifier
from ..models.gaussian.bayesian import MeanPriors
from ..models.gaussian.boundary import Conic
from ..models.gaussian.model import Model
from ..stats.rates import Errors

LATEX_TERMS = ("x_1^2", "x_1 x_2", "x_2^2", "x_1", "x_2", "")
PLAIN_TERMS = ("x1^2", "x1*x2", "x2^2", "x1", "x2", "")
TERMS = ("x₁²", "x₁x₂", "x₂²", "x₁", "x₂", "")
POWER = r"e\+?(-?)0*(\d+)"
MOST_INLINE_FEATURES = 2
MOST_WRITTEN_FEATURES = 6

POSTERIOR = r"P(\omega_i \mid x) = \frac{e^{g_i(x)}}{{\sum_j e^{g_j(x)}}}"
RISK = r"R(\alpha_i \mid x) = {\sum_j \lambda_{ij} P(\omega_j \mid x)}"
_PREDICTIVE = (
    r"\Sigma_N = {(\Sigma_0^{-1} + N\Sigma^{-1})}^{-1}",
    r"\mu_N = \Sigma_N (N\Sigma^{-1}\bar x + \Sigma_0^{-1}\mu_0)",
    r"p(x \mid \omega) = \mathcal N(\mu_N, \Sigma + \Sigma_N)",
)
_WISHART = (
    r"\Psi_N = \Psi_0 + S + \frac{\kappa_0 N}{\kappa_N} (\bar x - \mu_0){(\bar x - \mu_0)}^\top",
    r"p(x \mid \omega) \approx \mathcal N\left(\mu_N, (1 + 1/\kappa_N) \Psi_N / \nu_N\right)",
)


def _latex(value: float, digits: int = 6) -> str:
    return _powers(number(value, digits))


def _powers(text: str) -> str:
    return re.sub(POWER, r"{\\times}10^{\1\2}", text).replace("∞", r"\infty")


def _matrix(cells: Iterable[Iterable[str]]) -> str:
    return r"{\begin{pmatrix}" + r" \\ ".join(map(" & ".join, cells)) + r"\end{pmatrix}}"


def equation(conic: Conic, model: Model, terms: Sequence[str] = PLAIN_TERMS) -> str:
    """The boundary's equation. Its terms cancel, the more so the further the data is from 0."""
    deviations = np.sqrt(model.covariances.diagonal(axis1=1, axis2=2))
    digits = min(4 + 2 * int(np.log10(max(np.abs(model.means / deviations).max(), 10)) + 0.5), 16)
    parts = [
        f"{'-' if value < 0 else '+'} {number(abs(value), digits)} {term}".strip()
        for value, term in zip(conic.coefficients, terms, strict=True)
        if value
    ]
    return re.sub(r"^\+ |(?<=^-) ", "", " ".join(parts) or "0") + " = 0"


def typeset_equation(conic: Conic, model: Model) -> str:
    """As plain text, which wraps, can be pasted anywhere, and spares a page the LaTeX renderer."""
    raised = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
    text = equation(conic, model, TERMS)
    text = re.sub(POWER, lambda power: f"×10{(power[1] + power[2]).translate(raised)}", text)
    return re.sub(r"(?<=[+−]) | (?=x)", "\xa0", text.replace("-", "−"))


def latex_equation(conic: Conic, model: Model) -> str:
    return _powers(equation(conic, model, [rf"\,{term}" if term else "" for term in LATEX_TERMS]))


def decision(model: Classifier, priors: MeanPriors | None) -> list[str]:
    """The general formulas of the decision."""
    bayesian = () if priors is None else _PREDICTIVE if priors.guesses is None else _WISHART
    general = _discriminant(
        "i", r"(x-\mu_i)", r"\Sigma_i", r"{\left|\Sigma_i\right|}", r"P(\omega_i)"
    )
    if not isinstance(model, Model):
        general = r"g_i(x) = \ln p(x \mid \omega_i) + \ln P(\omega_i)"
    return [*bayesian, general, *([] if model.losses is None else [RISK])]


def _discriminant(index: str, offset: str, covariance: str, determinant: str, prior: str) -> str:
    return (
        rf"g_{{{index}}}(x) = -\tfrac12 {{{offset}}}^\top {covariance}^{{-1}} {offset}"
        rf" - \tfrac12 \ln {determinant} + \ln {prior}"
    )


def discriminant(model: Model, index: int) -> list[str]:
    """gᵢ(x) for one class; nothing if it has too many features to be written out."""
    mean, covariance, i = model.means[index], model.covariances[index], str(index + 1)
    if len(mean) > MOST_WRITTEN_FEATURES:
        return []
    deviations = np.sqrt(covariance.diagonal())
    values = [_latex(v, digits_for(v, sd)) for v, sd in zip(mean, deviations, strict=True)]
    matrix = _matrix(map(_latex, row) for row in covariance)
    constants = _latex(np.linalg.det(covariance)), _latex(model.priors[index])
    if len(mean) <= MOST_INLINE_FEATURES:
        rows = ([f"x_{j + 1} - {value}".replace("- -", "+ ")] for j, value in enumerate(values))
        return [_discriminant(i, _matrix(rows), matrix, *constants)]
    return [
        rf"\mu_{{{i}}} = {_matrix([values])}^\top",
        rf"\Sigma_{{{i}}} = {matrix}",
        _discriminant(i, rf"(x-\mu_{{{i}}})", rf"\Sigma_{{{i}}}", *constants),
    ]


def class_shares(counts: Sequence[int]) -> list[str]:
    total = sum(counts)
    return [
        rf"P(\omega_{{{i}}}) = \frac{{N_{{{i}}}}}N = \frac{{{count}}}{{{total}}}"
        rf" = {_latex(count / total)}"
        for i, count in enumerate(counts, 1)
    ]


def posterior(scores: Floats, index: int, value: float) -> str:
    """From each class's gᵢ(x)."""
    powers = [rf"e^{{{_latex(score)}}}" for score in scores]
    return (
        rf"P(\omega_{{{index + 1}}} \mid x) = \frac{{{powers[index]}}}{{{' + '.join(powers)}}}"
        rf" = {_latex(value)}"
    )


def error_share(errors: Errors) -> str:
    rate = _latex(errors.rate, 4)
    return rf"P_e = \frac{{N_e}}N = \frac{{{errors.errors}}}{{{errors.n}}} = {rate}"


def likelihood(estimate: Estimate, ddof: int) -> list[str]:
    size, digits = len(estimate.values), digits_for(estimate.mean, estimate.spread)
    mean, total = _latex(estimate.mean, digits), _latex(estimate.mean * size, digits + 2)
    scatter = _latex(estimate.variance * (size - ddof), 8)
    return [
        rf"\hat\mu = \frac1N {{\sum_k x_k}} = \frac{{{total}}}{{{size}}} = {mean}",
        rf"{{\hat\sigma}}^2 = \frac1{{{'N-1' if ddof else 'N'}}} {{\sum_k {{(x_k - \hat\mu)}}^2}}"
        rf" = \frac{{{scatter}}}{{{size - ddof}}} = {_latex(estimate.variance)}",
    ]


def bayesian(estimate: Estimate) -> list[str]:
    digits = digits_for(estimate.mean, estimate.spread)
    if estimate.unknown_variance:
        return _unknown_variance(estimate, digits)
    prior_mean, prior_variance, known, _freedom, rows = estimate.assumed
    posterior = estimate.posterior()
    variance = _latex(posterior.covariance.item())
    total = _latex(estimate.sample_mean(rows).item() * rows, digits + 2)
    sigma, sigma_0 = _latex(known), _latex(prior_variance)
    return [
        r"\sigma_N^2 = {\left(\frac N{\sigma^2} + \frac1{\sigma_0^2}\right)}^{-1}"
        rf" = {{\left(\frac{{{rows}}}{{{sigma}}} + \frac1{{{sigma_0}}}\right)}}^{{-1}}"
        rf" = {variance}",
        r"\mu_N = \sigma_N^2 \left(\frac{\sum_k x_k}{\sigma^2} + \frac{\mu_0}{\sigma_0^2}\right)"
        rf" = {variance} \left(\frac{{{total}}}{{{sigma}}}"
        rf" + \frac{{{_latex(prior_mean, digits)}}}{{{sigma_0}}}\right)"
        rf" = {_latex(posterior.mean.item(), digits)}",
    ]


def _unknown_variance(estimate: Estimate, digits: int) -> list[str]:
    prior_mean, prior_variance, guess, freedom, rows = estimate.assumed
    posterior, worth = estimate.posterior(), guess / prior_variance
    variance = _latex((posterior.predictive_covariance - posterior.covariance).item())
    sample_mean = _latex(estimate.sample_mean(rows).item(), digits)
    return [
        rf"\kappa_0 = s_0^2 / \sigma_0^2 = {_latex(worth)}, \quad"
        rf" \kappa_N = \kappa_0 + N = {_latex(worth + rows)}, \quad"
        rf" \nu_N = \nu_0 + N = {_latex(freedom + rows)}",
        r"\mu_N = \frac{\kappa_0 \mu_0 + N \bar x}{\kappa_N}"
        rf" = \frac{{{_latex(worth)} \cdot {_latex(prior_mean, digits)}"
        rf" + {rows} \cdot {sample_mean}}}"
        rf"{{{_latex(worth + rows)}}} = {_latex(posterior.mean.item(), digits)}",
        r"s_N^2 = \frac1{\nu_N} \left(\nu_0 s_0^2 + {\sum_k {(x_k - \bar x)}^2}"
        rf" + \frac{{\kappa_0 N}}{{\kappa_N}} {{(\bar x - \mu_0)}}^2\right) = {variance}",
        r"\mu \sim t_{\nu_N}(\mu_N, s_N^2 / \kappa_N)",
    ]
