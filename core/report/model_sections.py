"""The sections on the classifier: its parameters, its boundary and its verdicts."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from .. import formulas, summaries
from ..classification import Classification, held_class
from ..display import class_title, column_title, digits_for, number, subscript, whole
from ..edits import points_of
from ..error_summaries import fine_percent
from ..figures.decisions import decisions_scene
from ..figures.paper import on_paper
from ..language import Text, _
from ..stats.boundary import conic_between
from ..stats.thresholds import thresholds
from ..summaries import Summary
from .blocks import Blocks, Figure, Formula, Paragraph, Table
from .subject import Subject

MOST_WORKED_CLASSES = 6
MOST_WORKED_POINTS = 6


def _named(symbol: str, titles: Iterable[str]) -> list[str]:
    """A title that only repeats its symbol, as in a file without a header, is dropped."""
    return [
        f"{symbol}{subscript(place)}" + f" {title}" * (title != f"{symbol}{place}")
        for place, title in enumerate(titles, 1)
    ]


def _classes(result: Classification) -> list[str]:
    return _named("ω", map(class_title, result.data.classes))


def model(subject: Subject) -> Blocks:
    result, settings = subject.result, subject.study.settings
    data, fitted, classes = result.data, result.model, _classes(result)
    features = _named("x", map(column_title, data.features))
    yield Paragraph(_("Each class is a Gaussian over {features}.", features=features))
    yield from map(Formula, formulas.fitting(result.recipe))
    if settings.shrinkage:
        yield Paragraph(_("W is the covariance pooled over the classes."))
    if settings.priors == "empirical" and len(classes) <= MOST_WORKED_CLASSES:
        yield from map(Formula, formulas.class_shares(data.counts.tolist()))
    rows = zip(classes, map(whole, data.counts), map(number, fitted.priors), strict=True)
    yield Table(_("Class priors"), Summary([_("Class"), _("Rows"), _("Class prior")], list(rows)))
    if priors := result.recipe.mean_priors:
        header = [_("Class"), _("Feature"), _("Prior mean μ₀"), _("Prior variance σ₀²")]
        header += [_("Variance guess s₀²"), _("Its weight ν₀")] * settings.unknown_variance
        body = [
            [name, feature, *(number(a[i, j], 8) for a in priors if a is not None)]
            for i, name in enumerate(classes)
            for j, feature in enumerate(features)
        ]
        yield Table(_("The priors for the classifier's means"), Summary(header, body, 2))
        yield Paragraph(
            _(
                "Here the update uses all rows and the fitted covariance, so its means can differ "
                "from the Bayesian estimates of single features."
            )
        )
        yield Paragraph(_("The discriminants use the predictive means and covariances below."))
    yield _parameters(result, features)
    yield from _rule(result)
    yield from map(Formula, formulas.classifier(fitted, priors))
    for index in range(len(classes)):
        yield from map(Formula, formulas.discriminant(fitted, index))


def _parameters(result: Classification, features: list[str]) -> Table:
    model, bayesian = result.model, result.study.settings.bayesian
    rows = [
        [name, feature, number(mean[j], digits_for(mean[j], row[j] ** 0.5)), *map(number, row)]
        for name, mean, matrix in zip(_classes(result), model.means, model.covariances, strict=True)
        for j, (feature, row) in enumerate(zip(features, matrix, strict=True))
    ]
    columns = [_("Covariance with {x}", x=f"x{subscript(j + 1)}") for j in range(len(features))]
    header = [_("Class"), _("Feature"), _("Posterior mean") if bayesian else _("Mean"), *columns]
    caption = (
        _("Posterior means and predictive covariances") if bayesian else _("Means and covariances")
    )
    return Table(caption, Summary(header, rows, 2))


def _rule(result: Classification) -> Blocks:
    settings, classes = result.study.settings, _classes(result)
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


def boundary(subject: Subject) -> Blocks:
    result = subject.result
    features, model = result.data.features, result.model
    if len(features) == 1:
        cuts = [[whole(n), number(cut, 9)] for n, cut in enumerate(thresholds(model), 1)]
        if cuts:
            yield Table(_("Thresholds"), Summary(["#", column_title(features[0])], cuts))
        else:
            yield Paragraph(_("There is no threshold: one class wins everywhere."))
    elif model.log_weights is None:
        yield Paragraph(
            _("Under this loss table the boundary is no conic, and has no simple equation.")
        )
    else:
        yield Paragraph(" ".join(map(str, summaries.variables(features, result.slice))))
        yield from _equations(result)
    caption = _("The data and the decision boundary")
    if points_of(subject.study):
        caption = _("The data, the decision boundary and the numbered points")
    yield Figure(caption, on_paper(decisions_scene(result), 470))


def _equations(result: Classification) -> Blocks:
    names, rows = [class_title(name) for name in result.data.classes], []
    for first, second in combinations(range(len(names)), 2):
        if conic := conic_between(result.model, first, second, result.slice):
            terms = (number(value, 8) for value in conic.coefficients)
            rows.append([f"{names[first]} / {names[second]}", *terms])
            if len(names) <= MOST_WORKED_CLASSES:
                title = summaries.boundary_title(names[first], names[second], conic.shape)
                yield Paragraph(str(title))
                yield Formula(formulas.latex_equation(conic, result.model))
    rows.insert(0, [_("Pair of classes"), *(term or "1" for term in formulas.TERMS)])
    header, *body = zip(*rows, strict=True) if len(names) <= 3 else rows
    yield Table(_("The boundary's coefficients"), Summary(header, body))


def points(subject: Subject) -> Blocks:
    result, chosen = subject.result, points_of(subject.study)
    if not chosen:
        yield Paragraph(_("No point was classified."))
        return
    model, names = result.model, _classes(result)
    # The textbook's gᵢ(x) drops the term that all classes share.
    shared = model.means.shape[1] / 2 * np.log(2 * np.pi)
    scores = (model.forms.log_density(np.array(chosen)) + model.log_priors[:, None]).T + shared
    cells = [summaries.point_cell(result.data.features, point) for point in chosen]
    header = [_("Point"), *(f"g{subscript(i + 1)}(x)" for i in range(len(names)))]
    rows = [[cell, *map(number, row)] for cell, row in zip(cells, scores, strict=True)]
    yield Table(_("The discriminants at each point"), Summary(header, rows))
    yield Formula(formulas.POSTERIOR)
    for place, point in enumerate(chosen[:MOST_WORKED_POINTS]):
        winner, _rival, posteriors, *_terms = model.explain(point)
        text = Text(
            "Point {number}, {point}, is {name}.",
            number=place + 1,
            point=cells[place],
            name=names[winner],
        )
        yield Paragraph(str(text))
        if len(names) <= MOST_WORKED_CLASSES:
            yield Formula(formulas.posterior(scores[place], winner, posteriors[winner]))
    yield Table(_("The classified points"), summaries.verdicts(result, chosen))
