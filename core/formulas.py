"""Formulas in LaTeX, with the user's numbers put in. They never hold the user's text."""

import re
from collections.abc import Sequence

import numpy as np

from .display import digits_for, number
from .estimation import Estimate
from .stats.boundary import Conic
from .stats.model import Model

LATEX_TERMS = ("x_1^2", "x_1 x_2", "x_2^2", "x_1", "x_2", "")
PLAIN_TERMS = ("x1^2", "x1*x2", "x2^2", "x1", "x2", "")

DISCRIMINANT = (
    r"g_i(x) = -\tfrac12 (x-\mu_i)^\top \Sigma_i^{-1} (x-\mu_i) - \tfrac12 \ln|\Sigma_i|"
    r" + \ln P(\omega_i)"
)
PREDICTIVE = (
    r"\Sigma_N = (\Sigma_0^{-1} + N\Sigma^{-1})^{-1}, \quad"
    r" \mu_N = \Sigma_N (N\Sigma^{-1}\bar x + \Sigma_0^{-1}\mu_0), \quad"
    r" p(x \mid \omega) = \mathcal N(\mu_N,\ \Sigma + \Sigma_N)"
)
WISHART = (
    r"\Psi_N = \Psi_0 + S + \frac{\kappa_0 N}{\kappa_N} "
    r" (\bar x - \mu_0)(\bar x - \mu_0)^\top, \quad"
    r" p(x \mid \omega) \approx \mathcal N\big(\mu_N,\ (1 + 1/\kappa_N)\, \Psi_N / \nu_N\big)"
)
RISK = r"R(\alpha_i \mid x) = \sum_j \lambda_{ij}\, P(\omega_j \mid x)"


def _latex(value: float, digits: int = 6) -> str:
    return _powers(number(value, digits))


def _powers(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", text)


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


def latex_equation(conic: Conic, model: Model) -> str:
    return _powers(equation(conic, model, [rf"\,{term}" if term else "" for term in LATEX_TERMS]))


def discriminant(model: Model, index: int) -> str:
    """gᵢ(x) for one class."""
    mean, covariance = model.means[index], model.covariances[index]
    offsets = [
        rf"x_{j + 1} {'+' if value < 0 else '-'} {_latex(abs(value), digits_for(value, sd))}"
        for j, (value, sd) in enumerate(zip(mean, np.sqrt(covariance.diagonal()), strict=True))
    ]
    offset = _matrix([[row] for row in offsets])
    matrix = _matrix([[_latex(value) for value in row] for row in covariance])
    return (
        rf"g_{{{index + 1}}}(x) = -\tfrac12 {offset}^\top {matrix}^{{-1}} {offset}"
        rf" - \tfrac12 \ln {_latex(np.linalg.det(covariance))} + \ln {_latex(model.priors[index])}"
    )


def _matrix(cells: Sequence[Sequence[str]]) -> str:
    return r"\begin{pmatrix}" + r" \\ ".join(map(" & ".join, cells)) + r"\end{pmatrix}"


def estimates(estimate: Estimate, ddof: int) -> list[str]:
    """Maximum likelihood, then the Bayesian update."""
    size, digits = len(estimate.values), digits_for(estimate.mean, estimate.spread)
    prior_mean, prior_variance, known, _freedom, rows = estimate.assumed
    posterior = estimate.posterior()
    variance = _latex(posterior.covariance.item())
    total = _latex(estimate.sample_mean(rows).item() * rows, digits + 2)
    mean, sum_of_all = _latex(estimate.mean, digits), _latex(estimate.mean * size, digits + 2)
    scatter = _latex(estimate.variance * (size - ddof), 8)
    sigma, sigma_0 = _latex(known), _latex(prior_variance)
    lines = [
        rf"\hat\mu = \frac1N \sum_k x_k = \frac{{{sum_of_all}}}{{{size}}} = {mean}, \qquad"
        rf" \hat\sigma^2 = \frac1{{{'N-1' if ddof else 'N'}}} \sum_k (x_k - \hat\mu)^2"
        rf" = \frac{{{scatter}}}{{{size - ddof}}} = {_latex(estimate.variance)}",
        r"\sigma_N^2 = \left(\frac N{\sigma^2} + \frac1{\sigma_0^2}\right)^{-1}"
        rf" = \left(\frac{{{rows}}}{{{sigma}}} + \frac1{{{sigma_0}}}\right)^{{-1}} = {variance}",
        r"\mu_N = \sigma_N^2 \left(\frac{\sum_k x_k}{\sigma^2} + \frac{\mu_0}{\sigma_0^2}\right)"
        rf" = {variance} \left(\frac{{{total}}}{{{sigma}}}"
        rf" + \frac{{{_latex(prior_mean, digits)}}}{{{sigma_0}}}\right)"
        rf" = {_latex(posterior.mean.item(), digits)}",
    ]
    return [lines[0], *_unknown_variance(estimate, digits)] if estimate.unknown_variance else lines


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
        r"s_N^2 = \frac1{\nu_N} \Big(\nu_0 s_0^2 + \sum_k (x_k - \bar x)^2"
        rf" + \frac{{\kappa_0 N}}{{\kappa_N}} (\bar x - \mu_0)^2\Big) = {variance}, \qquad"
        r" \mu \sim t_{\nu_N}(\mu_N,\ s_N^2 / \kappa_N)",
    ]
