"""The classifier: its priors, its parameters and its rule."""

from collections.abc import Iterable, Sequence
from functools import partial

from ..analysis.classification import Classification, classify
from ..analysis.rules import held_class
from ..base.arrays import Floats
from ..base.display import fine_percent, number, subscript, whole
from ..base.language import _
from ..models import categories
from ..models.classifier import Classifier
from ..models.gaussian.bayesian import MeanPriors
from ..models.gaussian.model import Model
from ..stats.losses import decide
from ..tables.titles import class_title, column_title
from ..work.study import Study
from . import formulas
from .blocks import Blocks, Formula, Paragraph, Summary, Table, Working
from .methods import fitted

MOST_WORKED_CLASSES = 6


def _named(symbol: str, titles: Iterable[str]) -> list[str]:
    """A title that only repeats its symbol, as in a file without a header, is dropped."""
    return [
        f"{symbol}{subscript(place)}" + ("" if title == f"{symbol}{place}" else f" {title}")
        for place, title in enumerate(titles, 1)
    ]


def numbered_classes(model: Classifier) -> list[str]:
    return _named("ω", map(class_title, model.classes.tolist()))


def classifier(study: Study) -> Blocks:
    result, settings = classify(study), study.settings
    data, model, classes = result.data, result.model, numbered_classes(result.model)
    features = _named("x", map(column_title, data.features))
    if numeric := [features[j] for j in data.sample.numeric]:
        yield Paragraph(str(result.learner.core.about.filled(features=numeric)))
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
    yield from fitted(result, classes, features)
    yield from _rule(result)
    yield discriminants(model, priors)


def _fitting(result: Classification) -> Blocks:
    yield from map(Formula, result.learner.formulas())
    if result.data.levels:
        yield Formula(categories.FORMULA)
    if getattr(result.learner.core, "shrinkage", 0):
        yield Paragraph(_("W is the covariance pooled over the classes."))
    counts = result.data.counts.tolist()
    if result.study.settings.priors == "empirical" and len(counts) <= MOST_WORKED_CLASSES:
        yield from map(Formula, formulas.class_shares(counts))


def discriminants(model: Classifier, priors: MeanPriors | None = None) -> Working:
    def blocks() -> Blocks:
        yield from map(Formula, formulas.decision(model, priors))
        if isinstance(model, Model):
            for index in range(len(model.classes)):
                yield from map(Formula, formulas.discriminant(model, index))

    return Working(blocks)


def _rule(result: Classification) -> Blocks:
    settings, classes = result.study.settings, numbered_classes(result.model)
    if result.model.losses is None:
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
        if not result.learner.has_theory:
            yield Paragraph(held_on_rows(result))
    yield loss_table(classes, result.model.losses)
    yield Paragraph(_("A point goes to the class with the least conditional risk."))


def loss_table(classes: Sequence[str], losses: Floats) -> Table:
    rows = [[name, *map(number, row)] for name, row in zip(classes, losses, strict=True)]
    return Table(_("Losses"), Summary([_("Decided ↓, true →"), *classes], rows))


def held_on_rows(result: Classification) -> str:
    settings, (logs, codes) = result.study.settings, result.unseen()
    held, model = held_class(settings, result.data.classes), result.model
    decisions = decide(logs[:, codes == held] + model.log_priors[:, None], model.losses)
    rate = float((decisions != held).mean())
    if rate <= settings.held_rate + 1e-9:
        return _(
            "The threshold comes from rows left out in turn, of which it misses {rate} in that "
            "class.",
            rate=fine_percent(rate),
        )
    return _(
        "That rate cannot be reached: {rate} of that class's rows get no density from it once they "
        "are left out. Use more neighbours, a wider window or more smoothing.",
        rate=fine_percent(rate),
    )
