"""The sections on how good the classifier is."""

import numpy as np

from .. import error_summaries, evaluation, formulas, iris_lab
from ..display import class_title, column_title, number
from ..evaluation import part_of
from ..figures import evaluate as figures
from ..figures.paper import on_paper
from ..language import Refusal, Text, _
from ..settings import Method
from ..stats.rates import Errors
from ..summaries import Summary
from .blocks import Blocks, Figure, Formula, Heading, Paragraph, Table
from .subject import Subject

MOST_LISTED_MISTAKES = 20
MOST_QUANTILE_PLOTS = 12


def errors(subject: Subject) -> Blocks:
    result = subject.result
    found, classes = evaluation.overview(result), result.data.classes
    yield Paragraph(_("The error rate on the training rows is their share that is misclassified."))
    yield Formula(formulas.error_rate(result.training))
    yield Table(_("Error rates"), error_summaries.error_table(found, len(classes)))
    yield Figure(_("Error rates"), on_paper(figures.error_rates(found), 230))
    wanted: Method = "test" if subject.study.has_test else evaluation.method_of(subject.study)
    method: Method = wanted if isinstance(found.measured[wanted], Errors) else "training"
    rows, title = (
        evaluation.scored(result, method),
        error_summaries.scored_by(result, method, found.folds),
    )
    caption = _("Confusion matrix ({method})", method=title)
    yield Table(caption, error_summaries.confusion_table(rows, classes))
    if 0 < rows.errors.errors <= MOST_LISTED_MISTAKES:
        caption = _("Misclassified rows ({method})", method=title)
        yield Table(caption, error_summaries.misclassified(rows, result, MOST_LISTED_MISTAKES))


def roc(subject: Subject) -> Blocks:
    result, method = subject.result, evaluation.method_of(subject.study)
    index = evaluation.positive_class(result)
    try:
        scene = figures.roc_scene(result, evaluation.scored(result, method), index)
    except Refusal as refusal:
        yield Paragraph(str(refusal))
        return
    caption = _(
        "{name} against the rest ({method}); the dots mark the chosen prior",
        name=class_title(result.data.classes[index]),
        method=error_summaries.scored_by(result, method, evaluation.fold_count(result)),
    )
    yield Figure(caption, on_paper(scene, 380))


def normality(subject: Subject) -> Blocks:
    data = subject.result.data
    check = evaluation.check_normality(data)
    rows = [
        [column_title(feature), class_title(name), "—" if np.isnan(p) else number(p, 2)]
        for (feature, name), (*_quantiles, p) in check.results.items()
    ]
    yield Paragraph(error_summaries.normality_remark())
    yield Table(_("Tests of normality"), Summary([_("Feature"), _("Class"), "p"], rows, 2))
    for feature in data.features[:MOST_QUANTILE_PLOTS]:
        scene = figures.quantile_plots(check, feature, data.classes)
        yield Figure(
            _("Q–Q plot of {feature}", feature=column_title(feature)), on_paper(scene, 280)
        )


def _without_remedies(curve: iris_lab.Curve) -> iris_lab.Curve:
    outcomes = [
        o._replace(reason=o.reason and Text("{text}", text=o.reason.render(remedy=False)))
        for o in curve.outcomes
    ]
    return curve._replace(outcomes=outcomes)


def sizes(subject: Subject) -> Blocks:
    result = subject.result
    classes, protocols = result.data.classes, iris_lab.protocols_of(result)
    yield Paragraph(error_summaries.curves_legend())
    for place, protocol in enumerate(protocols):
        curves = iris_lab.curves(result, protocol, part_of(subject.progress, place, len(protocols)))
        yield Heading(str(iris_lab.protocol_title(protocol)))
        yield from (Paragraph(str(r)) for r in error_summaries.curve_remarks(curves, protocol))
        for curve in map(_without_remedies, curves):
            names = [class_title(classes[index]) for index in curve.classes]
            caption = _("Error rate against N: {names}", names=names)
            yield Table(caption, error_summaries.curve_table(curve, classes, protocol))
            partly = error_summaries.partial_fits(curve.outcomes, protocol)
            yield from (Paragraph(str(remark)) for remark in partly)
            yield Figure(caption, on_paper(figures.learning_curves(result, curve), 215))
