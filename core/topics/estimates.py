"""Single features: histograms, maximum likelihood, and Bayesian estimates.

`listed` features get a row in the tables, and `worked` ones their formulas and figures.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ..analysis.estimation import Estimate, estimate_all, mentioned_columns, worked_features
from ..base.display import digits_for, number, whole
from ..base.language import _
from ..figures.estimate import estimate_scene
from ..figures.histograms import histogram_scene
from ..figures.style import column_label
from ..models.gaussian.learner import divisor
from ..tables.titles import class_title, column_title
from ..work.study import Study
from . import formulas
from .blocks import Blocks, Figure, Formula, Paragraph, Summary, Table, Working, interval

type Estimates = Mapping[str, Sequence[Estimate]]  # by feature


def _estimable(study: Study, features: Sequence[str]) -> tuple[Estimates, Blocks]:
    """A class that is constant in a feature has no estimate, even where the classifier works."""
    estimates, faults = estimate_all(study, features)
    return estimates, (Paragraph(fault.render(remedy=False), "note") for fault in faults)


def histograms(study: Study) -> Blocks:
    estimates, faults = _estimable(study, worked_features(study))
    yield from faults
    for feature, found in estimates.items():
        classes = [(e.name, e.values, e.variance) for e in found]
        caption = _(
            "Histograms of {feature}, with the fitted normal curves", feature=column_title(feature)
        )
        yield Figure(caption, partial(histogram_scene, classes, column_label(feature)), 300)


def likelihood(study: Study, listed: Sequence[str] = (), worked: Sequence[str] = ()) -> Blocks:
    ddof = study.settings.ddof
    estimates, faults = _estimable(study, listed or mentioned_columns(study))
    yield Paragraph(_("Within each class, each feature is taken to be normal."), "note")
    yield _worked(
        estimates, worked or worked_features(study), lambda e: formulas.likelihood(e, ddof)
    )

    def cells(e: Estimate) -> list[str]:
        mean = number(e.mean, digits_for(e.mean, e.spread))
        return [whole(len(e.values)), mean, number(e.variance), number(e.variance**0.5)]

    if estimates:
        caption = _("Means and unbiased variances") if ddof else _("Maximum-likelihood estimates")
        variance = _("Variance (÷ {divisor})", divisor=divisor(ddof))
        yield _table(
            caption, [_("Rows"), _("Mean"), variance, _("Standard deviation")], estimates, cells
        )
    yield from faults


def bayesian(study: Study, listed: Sequence[str] = (), worked: Sequence[str] = ()) -> Blocks:
    worked = worked or worked_features(study)
    estimates, faults = _estimable(study, listed or worked)
    if not listed:
        yield from faults
    if not estimates:
        return
    variance, spread = _("Known variance σ²"), _("Posterior variance")
    about = _("The variance σ² is taken as known, and the mean has the prior N(μ₀, σ₀²).")
    if study.settings.unknown_variance:
        variance, spread = _("Variance guess s₀²"), _("Posterior scale²")
        about = _(
            "The mean and the variance are both unknown. The prior has mean μ₀ and variance "
            "σ₀² for the mean, and a guess s₀² at the variance that is worth ν₀ rows."
        )
    header = [_("Prior mean μ₀"), _("Prior variance σ₀²"), variance, _("Rows used N")]
    yield _table(_("The chosen priors"), header, estimates, _assumed_cells)
    yield Paragraph(about, "note")
    yield _worked(estimates, worked, formulas.bayesian)
    header = [_("Posterior mean"), spread, _("95% credible interval")]
    yield _table(_("Bayesian estimates"), header, estimates, _posterior_cells)
    for feature in filter(estimates.__contains__, worked):
        caption = _(
            "{feature}: the predictive densities above; the prior, likelihood and posterior of "
            "each mean below",
            feature=column_title(feature),
        )
        yield Figure(caption, partial(estimate_scene, study.changed(estimated=feature)), 520, None)


def _assumed_cells(e: Estimate) -> list[str]:
    assumed = e.assumed
    mean = number(assumed.prior_mean, digits_for(e.mean, e.spread))
    return [
        mean,
        number(assumed.prior_variance),
        number(assumed.known_variance),
        whole(assumed.rows),
    ]


def _posterior_cells(e: Estimate) -> list[str]:
    posterior, digits = e.posterior(), digits_for(e.mean, e.spread)
    ends = (number(end.item(), digits - 1) for end in posterior.interval())
    return [
        number(posterior.mean.item(), digits),
        number(posterior.covariance.item()),
        interval("[{}, {}]", *ends),
    ]


def _table(
    caption: str, header: list[str], estimates: Estimates, cells: Callable[[Estimate], list[str]]
) -> Table:
    rows = [
        [column_title(feature), class_title(e.name), *cells(e)]
        for feature, classes in estimates.items()
        for e in classes
    ]
    return Table(caption, Summary([_("Feature"), _("Class"), *header], rows, 2))


def _worked(
    estimates: Estimates, features: Sequence[str], write: Callable[[Estimate], list[str]]
) -> Working:
    def blocks() -> Blocks:
        for feature in features:
            for one in estimates.get(feature, ()):
                name = class_title(one.name)
                yield Paragraph(
                    _("{feature}, class {name}:", feature=column_title(feature), name=name)
                )
                yield from map(Formula, write(one))

    return Working(blocks)
