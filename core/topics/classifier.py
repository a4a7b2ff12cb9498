"""The classifier: its priors, its parameters and its rule."""

from collections.abc import Iterable
from functools import partial

from ..analysis.classification import Classification, classify, held_class
from ..base.display import digits_for, fine_percent, number, subscript, whole
from ..base.language import _
from ..models.gaussian.bayesian import MeanPriors
from ..models.gaussian.model import Model
from ..tables.titles import class_title, column_title
from ..work.study import Study
from . import formulas
from .blocks import Blocks, Formula, Paragraph, Summary, Table, Working

MOST_WORKED_CLASSES = 6


def _named(symbol: str, titles: Iterable[str]) -> list[str]:
    """A title that only repeats its symbol, as in a file without a header, is dropped."""
    return [
        f"{symbol}{subscript(place)}" + ("" if title == f"{symbol}{place}" else f" {title}")
        for place, title in enumerate(titles, 1)
    ]


def numbered_classes(model: Model) -> list[str]:
    return _named("ω", map(class_title, model.classes.tolist()))


def classifier(study: Study) -> Blocks:
    result, settings = classify(study), study.settings
    data, model, classes = result.data, result.model, numbered_classes(result.model)
    features = _named("x", map(column_title, data.features))
    yield Paragraph(str(result.learner.about.filled(features=features)))
    yield Working(partial(_fitting, result))
    rows = zip(classes, map(whole, data.counts), map(number, model.priors), strict=True)
    yield Table(_("Class priors"), Summary([_("Class"), _("Rows"), _("Class prior")], list(rows)))
    if priors := result.mean_priors:
        header = [_("Class"), _("Feature"), _("Prior mean μ₀"), _("Prior variance σ₀²")]
        if settings.unknown_variance:
            header += [_("Variance guess s₀²"), _("Its weight ν₀")]
        body = [
            [name, feature, *(number(a[i, j], 8) for a in priors if a is not None)]
            for i, name in enumerate(classes)
            for j, feature in enumerate(features)
        ]
        yield Table(_("The priors for the classifier's means"), Summary(header, body, 2))
        note = _(
            "Here the update uses all rows and the fitted covariance, so its means can differ "
            "from the Bayesian estimates of single features."
        )
        yield Paragraph(note, "note")
    yield _parameters(result, features)
    yield from _rule(result)
    yield discriminants(model, priors)


def _fitting(result: Classification) -> Blocks:
    yield from map(Formula, result.learner.formulas())
    if getattr(result.learner, "shrinkage", 0):
        yield Paragraph(_("W is the covariance pooled over the classes."))
    counts = result.data.counts.tolist()
    if result.study.settings.priors == "empirical" and len(counts) <= MOST_WORKED_CLASSES:
        yield from map(Formula, formulas.class_shares(counts))


def discriminants(model: Model, priors: MeanPriors | None = None) -> Working:
    def blocks() -> Blocks:
        yield from map(Formula, formulas.decision(model, priors))
        for index in range(len(model.classes)):
            yield from map(Formula, formulas.discriminant(model, index))

    return Working(blocks)


def _parameters(result: Classification, features: list[str]) -> Table:
    model, bayesian = result.model, result.mean_priors
    rows = [
        [name, feature, number(mean[j], digits_for(mean[j], row[j] ** 0.5)), *map(number, row)]
        for name, mean, matrix in zip(
            numbered_classes(result.model), model.means, model.covariances, strict=True
        )
        for j, (feature, row) in enumerate(zip(features, matrix, strict=True))
    ]
    columns = [_("Covariance with {x}", x=f"x{subscript(j + 1)}") for j in range(len(features))]
    header = [_("Class"), _("Feature"), _("Posterior mean") if bayesian else _("Mean"), *columns]
    caption = (
        _("Posterior means and predictive covariances") if bayesian else _("Means and covariances")
    )
    return Table(caption, Summary(header, rows, 2))


def _rule(result: Classification) -> Blocks:
    settings, classes = result.study.settings, numbered_classes(result.model)
    if (losses := result.model.losses) is None:
        yield Paragraph(_("A point goes to the class with the largest discriminant."))
        return
    if settings.rule == "hold":
        yield Paragraph(
            _(
                "The error rate of {name} is held at {rate}, which amounts to the losses below.",
                name=classes[held_class(settings, result.data.classes)],
                rate=fine_percent(settings.held_rate),
            )
        )
    rows = [[name, *map(number, row)] for name, row in zip(classes, losses, strict=True)]
    yield Table(_("Losses"), Summary([_("Decided ↓, true →"), *classes], rows))
    yield Paragraph(_("A point goes to the class with the least conditional risk."))
