"""The sections on single features."""

from collections.abc import Callable, Sequence

from .. import formulas, summaries
from ..display import class_title, column_title
from ..estimation import Estimate, estimate_all
from ..figures.estimate import estimate_scene
from ..figures.histograms import histogram_scene
from ..figures.paper import on_paper
from ..figures.style import column_label
from ..language import _
from ..study import Study
from .blocks import Blocks, Figure, Formula, Paragraph, Table
from .subject import Subject, columns_of, features_of


def _estimable(study: Study, features: Sequence[str]) -> tuple[dict[str, list[Estimate]], Blocks]:
    """A class that is constant in a feature has no estimate, even where the classifier works."""
    estimates, faults = estimate_all(study, features)
    return estimates, (Paragraph(fault.render(remedy=False)) for fault in faults)


def histograms(subject: Subject) -> Blocks:
    estimates, faults = _estimable(subject.study, features_of(subject.study))
    yield from faults
    for feature, found in estimates.items():
        classes = [(e.name, e.values, e.variance) for e in found]
        caption = _(
            "Histograms of {feature}, with the fitted normal curves", feature=column_title(feature)
        )
        yield Figure(caption, on_paper(histogram_scene(classes, column_label(feature)), 300))


def likelihood(subject: Subject) -> Blocks:
    study, ddof = subject.study, subject.study.settings.ddof
    yield Paragraph(_("Within each class, each feature is taken to be normal."))
    estimates, faults = _estimable(study, columns_of(study))
    for feature in features_of(study):
        classes = estimates.get(feature, [])
        yield from _worked(classes, feature, lambda e: formulas.likelihood(e, ddof))
    if estimates:
        caption = _("Means and unbiased variances") if ddof else _("Maximum-likelihood estimates")
        yield Table(caption, summaries.likelihood_estimates(estimates, ddof))
    yield from faults


def bayesian(subject: Subject) -> Blocks:
    study = subject.study
    estimates, faults = _estimable(study, features_of(study))
    yield from faults
    if not estimates:
        return
    if study.settings.unknown_variance:
        yield Paragraph(
            _(
                "The mean and the variance are both unknown. The prior has mean μ₀ and variance "
                "σ₀² for the mean, and a guess s₀² at the variance that is worth ν₀ rows."
            )
        )
    else:
        yield Paragraph(
            _("The variance σ² is taken as known, and the mean has the prior N(μ₀, σ₀²).")
        )
    assumed, found = summaries.bayesian_parts(estimates)
    yield Table(_("The chosen priors"), assumed)
    for feature, classes in estimates.items():
        yield from _worked(classes, feature, formulas.bayesian)
    yield Table(_("Bayesian estimates"), found)
    for feature in estimates:
        scene = estimate_scene(study.changed(estimated=feature))
        caption = _(
            "{feature}: the predictive densities above; the prior, likelihood and posterior of "
            "each mean below",
            feature=column_title(feature),
        )
        yield Figure(caption, on_paper(scene, 520))


def _worked(
    classes: Sequence[Estimate], feature: str, write: Callable[[Estimate], list[str]]
) -> Blocks:
    for one in classes:
        yield Paragraph(
            _("{feature}, class {name}:", feature=column_title(feature), name=class_title(one.name))
        )
        yield from map(Formula, write(one))
