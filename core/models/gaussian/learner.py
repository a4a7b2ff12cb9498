"""The Gaussian method: how moments become Gaussians, and the checks that they can."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress
from typing import Literal, Self

import numpy as np

from ...base.arrays import Flags, Floats, Integers, as_floats, frozen
from ...base.declared import choices_of
from ...base.language import Refusal, Text
from ...stats.moments import Moments
from ...stats.monomials import pays
from ...stats.sample import Sample
from ..learner import ONE_ROW, Fits, Learner
from .bayesian import MeanPriors
from .forms import Forms, standardise
from .leave_one_out import quick_leave_one_out
from .model import Gaussians

type Covariance = Literal["full", "shared", "diagonal", "spherical"]
COVARIANCES: tuple[Covariance, ...] = choices_of(Covariance)
COVARIANCE_TITLES: dict[Covariance, Text] = {
    "full": Text("Full"),
    "shared": Text("Shared"),
    "diagonal": Text("Diagonal (naive Bayes)"),
    "spherical": Text("Spherical"),
}
_COVARIANCES = {
    "full": r"\Sigma_i = \frac{S_i}{N_i%s}",
    "shared": r"\Sigma_i = \frac{{\sum_j S_j}}{{\sum_j (N_j%s)}}",
    "diagonal": r"\Sigma_i = \frac{\text{diag}(S_i)}{N_i%s}",
    "spherical": r"\Sigma_i = \frac{\text{tr}(S_i)}{d (N_i%s)} I",
}
SETS_AT_ONCE = 20

# Both tolerances are ratios, so neither depends on the features' units.
CONSTANT_BELOW = 1e-15  # standard deviation / |mean|: what rounding alone can produce
SINGULAR_BELOW = 1e-12  # the smallest eigenvalue of the correlation matrix


@dataclass(frozen=True, eq=False)
class Gaussian(Learner):
    """Where a function takes moments, they may have leading axes, which its result keeps."""

    title = Text("Gaussian")
    about = Text("Each class is a Gaussian over {features}.")
    has_theory = True

    covariance: Covariance = "full"
    ddof: int = 0
    shrinkage: float = 0
    mean_priors: MeanPriors | None = None  # for Bayesian means

    def __post_init__(self) -> None:
        if self.covariance not in COVARIANCES:
            raise Refusal("covariance must be one of {kinds}.", kinds=COVARIANCES)
        if self.ddof not in (0, 1):
            raise Refusal("ddof must be 0 (divide by N) or 1 (divide by N − 1).")
        if not 0 <= self.shrinkage <= 1:
            raise Refusal("Shrinkage must be between 0 and 1.")

    def fit(self, sample: Sample) -> Gaussians:
        moments = sample.moments
        covariances = self.covariances(moments)
        if np.count_nonzero(self.irregular(moments, covariances)):
            raise self.refusal(moments, sample.classes.tolist(), sample.features)
        return Gaussians(*self.gaussians(moments, covariances))

    @property
    def minds_units(self) -> bool:
        return self.covariance == "spherical"

    @property
    def most_refits(self) -> None:
        return None

    def formulas(self) -> list[str]:
        lines = [
            r"\mu_i = \frac1{N_i} {\sum_k x_k}, \quad "
            r"S_i = {\sum_k (x_k - \mu_i){(x_k - \mu_i)}^\top}, \quad "
            + _COVARIANCES[self.covariance]
            % (" - 1" if self.ddof else "")
        ]
        if self.shrinkage:
            is_spherical = self.covariance == "spherical"
            target = r"\frac{\text{tr}(W)}d I" if is_spherical else r"\text{diag}(W)"
            own, pooled = (
                f"{s:.6f}".rstrip("0").rstrip(".") for s in (1 - self.shrinkage, self.shrinkage)
            )
            lines.append(rf"\Sigma_i \leftarrow {own}\,\Sigma_i + {pooled}\,{target}")
        return lines

    def variants(self, dimensions: int) -> list[Gaussian]:
        """On one feature, the diagonal and spherical kinds equal the full one."""
        kinds: list[Covariance] = ["spherical", "diagonal"] if dimensions > 1 else []
        kinds += ["shared", "full"]
        return [replace(self, covariance=kind) for kind in kinds]

    @property
    def variant(self) -> Text:
        return COVARIANCE_TITLES[self.covariance]

    def on_part(self, classes: list[int] | slice, features: list[int] | slice) -> Self:
        return replace(
            self, mean_priors=self.mean_priors and self.mean_priors.part(classes, features)
        )

    def leave_one_out(self, sample: Sample) -> Floats:
        logs = quick_leave_one_out(sample, self)
        if (hard := np.isnan(logs.sum(axis=0))).any():
            folds = np.where(hard, np.arange(len(hard)), -1)
            logs[:, hard] = self.cross_validate(sample, folds, ONE_ROW)[:, hard]
        return logs

    def sets_at_once(self, sample: Sample) -> int:
        """A fit keeps no rows, and many fits together are quicker to test."""
        least = SETS_AT_ONCE if pays(SETS_AT_ONCE, *sample.rows.shape) else 1
        return max(super().sets_at_once(sample), least)

    def fit_each(self, sample: Sample, trained: Sequence[Integers]) -> Fits:
        moments = Moments.of(sample.rows, trained)
        forms, usable = self.batch_forms(moments)
        reason = None
        if not usable.all():
            first = int(usable.argmin())
            reason = self.refusal(
                moments.of_set(first), sample.classes.tolist(), sample.features
            ).text
            forms = forms.at(usable)

        def likelihoods(place: int) -> Gaussians:
            own = moments.of_set(int(np.flatnonzero(usable)[place]))
            return Gaussians(*self.gaussians(own, self.covariances(own)))

        def log_densities(fits: slice, points: Floats) -> Floats:
            return forms.at(fits).compared(points)

        return Fits(usable, reason, likelihoods, log_densities, forms)

    def batch_forms(self, moments: Moments) -> tuple[Forms, Flags]:
        """The forms of many training sets, shape (sets, k), and which sets could be fitted."""
        covariances = self.covariances(moments)
        faulty = self.irregular(moments, covariances)
        covariances[faulty] = np.eye(covariances.shape[-1])
        return Forms.of(*self.gaussians(moments, covariances)), np.logical_and.reduce(
            ~faulty, axis=-1
        )

    def covariances(self, moments: Moments) -> Floats:
        """Shape (..., k, d, d). Priors never reweight a shared covariance.

        Shrinkage pulls towards the pooled variances. Unlike a multiple of the identity, that
        target has the features' units, and it is positive even if one class is constant.
        """
        counts = moments.counts - self.ddof if self.ddof else moments.counts
        divisors = np.maximum(counts, 1.0)[..., None, None]
        covariances: Floats = moments.scatters / divisors
        if self.covariance == "full" and not self.shrinkage:
            return covariances
        identity = np.eye(moments.means.shape[-1])
        pooled = moments.scatters.sum(-3, keepdims=True) / divisors.sum(-3, keepdims=True)
        if self.covariance == "shared":
            covariances = np.broadcast_to(pooled, covariances.shape)
        covariances = (1 - self.shrinkage) * covariances + self.shrinkage * pooled * identity
        if self.covariance == "spherical":
            covariances = covariances.trace(axis1=-2, axis2=-1)[..., None, None] / len(identity)
        if self.covariance in ("diagonal", "spherical"):
            covariances = covariances * identity
        return as_floats(covariances)

    def gaussians(self, moments: Moments, covariances: Floats) -> tuple[Floats, Floats]:
        """The means and covariances that decide: if Bayesian, the predictive N(μ_N, Σ + Σ_N)."""
        if self.mean_priors is None:
            return moments.means, covariances
        posterior = self.mean_priors.update(moments.means, covariances, moments.counts, self.ddof)
        return posterior.mean, posterior.predictive_covariance

    def irregular(self, moments: Moments, covariances: Floats) -> Flags:
        """Which classes cannot be fitted; shape (..., k)."""
        if self.mean_priors and self.mean_priors.guesses is not None:  # the prior fills any gap
            return np.zeros(covariances.shape[:-2], dtype=bool)
        size = covariances.shape[-1]
        is_constant = np.logical_or.reduce(_constant(moments, covariances), axis=-1)
        faulty: Flags = self._too_few(moments) | is_constant
        try:  # it has a factor unless an eigenvalue of the correlations is below the tolerance
            np.linalg.cholesky(covariances * _lessening(size))
        except np.linalg.LinAlgError:
            usable = np.where(faulty[..., None, None], np.eye(size), covariances)
            faulty |= np.linalg.eigvalsh(standardise(usable)[1])[..., 0] < SINGULAR_BELOW
        return faulty

    def refusal(
        self, moments: Moments, classes: Sequence[object], features: Sequence[str] | None
    ) -> Refusal:
        """Why one training set, which has an irregular class, cannot be fitted."""
        covariances, dimensions = self.covariances(moments), moments.means.shape[-1]
        names = features or [f"x{index + 1}" for index in range(dimensions)]
        index = int(self.irregular(moments, covariances).argmax())
        name = str(classes[index])
        if self._too_few(moments)[index]:
            refusal = Refusal(
                "Class {name} has {rows} rows, but {features} features need at least {needed}. "
                "Add rows, use fewer features, or use shrinkage.",
                name=name,
                rows=int(moments.counts[index]),
                features=dimensions,
                needed=self._fewest(dimensions),
            ).about_small_class(name)
        elif (constant := _constant(moments, covariances)[index]).any():
            values = {"feature": names[int(constant.argmax())], "name": name}
            value = float(moments.means[index, constant.argmax()])
            if _constant(moments, covariances)[:, constant.argmax()].all():
                return Refusal(
                    "{feature} is {value:g} in every row of class {name}, and varies within no "
                    "class. Choose another feature.",
                    value=value,
                    **values,
                )
            refusal = Refusal(
                "{feature} is {value:g} in every row of class {name}, so the covariance is "
                "singular. Choose another feature, add rows that differ, or use shrinkage.",
                value=value,
                **values,
            )
        else:
            dependence = np.linalg.eigh(standardise(covariances[index])[1])[1][:, 0]
            refusal = Refusal(
                "The covariance of class {name} is singular: among {features}, one is a linear "
                "function of the rest. Leave one of them out, add rows, or use shrinkage.",
                name=name,
                features=list(compress(names, np.abs(dependence) > 1e-4)),
            )
        return refusal if self.shrinkage else refusal.asking("shrinkage")

    def _fewest(self, dimensions: int) -> int:
        return dimensions + 1 if self.covariance == "full" and not self.shrinkage else 1 + self.ddof

    def _too_few(self, moments: Moments) -> Flags:
        return moments.counts < self._fewest(moments.means.shape[-1])


@lru_cache(4)
def _lessening(size: int) -> Floats:
    """What takes the tolerance off a covariance's diagonal."""
    return frozen(1 - SINGULAR_BELOW * np.eye(size))


def _constant(moments: Moments, covariances: Floats) -> Flags:
    deviations = np.sqrt(covariances.diagonal(0, -2, -1))
    constant: Flags = deviations <= CONSTANT_BELOW * np.abs(moments.means)
    return constant


def divisor(ddof: int) -> str:
    return "N − 1" if ddof else "N"
