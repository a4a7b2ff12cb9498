"""How good the classifier is: its error rates, its mistakes, and ROC."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..analysis.classification import Classification, classify
from ..analysis.evaluation import (
    Overview,
    Scored,
    chosen_rows,
    fold_count,
    overview,
    positive_class,
    way_title,
)
from ..base.arrays import Integers
from ..base.display import fine_percent, number, percent, shown, whole
from ..base.language import Refusal, Text, _
from ..figures.evaluate import error_rates, roc_scene
from ..models.classifier import normalised
from ..models.gaussian.model import Model
from ..models.gaussian.theory import Bounds, ModelError, error_bounds
from ..stats.rates import Errors, confusion, measures
from ..tables.titles import class_title, column_title
from ..work.settings import RULE_TITLES, ScoredBy
from ..work.study import Study
from . import formulas
from .blocks import Blocks, Figure, Formula, Paragraph, Summary, Table, Working, first_rows
from .classifier import held_on_rows
from .rates import counts_cell, overlap, span
from .tuning import optimism

MOST_LISTED_MISTAKES = 30


def errors(study: Study) -> Blocks:
    yield from rates(study)
    yield from mistakes(study)


def rates(study: Study) -> Blocks:
    result = classify(study)
    found = overview(result)
    yield Paragraph(str(headline(found)), "lead")
    if (rule := study.settings.rule) != "error":
        yield Paragraph(_("The rule is: {rule}.", rule=RULE_TITLES[rule]))
    if rule == "hold" and not result.learner.has_theory:
        yield Paragraph(held_on_rows(result))
    yield from optimism(result)
    about = _("The error rate on the training rows is their share that is misclassified.")
    yield Working(lambda: [Paragraph(about), Formula(formulas.error_share(result.training))])
    header = [_("Based on"), _("Error rate"), _("Errors"), _("95% interval"), _("Remark")]
    rows = _measured_rows(found)
    theory = (
        _theory_rows(found.model_error, found.bounds, len(result.data.classes))
        if found.model_error and found.bounds
        else []
    )
    if found.true_error is not None:
        remark = _("Of the model from which this sample was drawn")
        theory.append([_("True Bayes error"), fine_percent(found.true_error), remark])
    rows += [[title, rate, "", "", remark] for title, rate, remark in theory]
    yield Table(_("Error rates"), Summary(header, rows, remark=True))
    yield Figure(_("Error rates"), partial(error_rates, found), 230, "beside")


def model_errors(model: Model, own: ModelError) -> Blocks:
    """For a model that is given, and so has no rows to be tested on."""
    rows = _theory_rows(own, error_bounds(model), len(model.classes))
    header = [_("Based on"), _("Error rate"), _("Remark")]
    yield Table(_("Error and bounds"), Summary(header, rows, remark=True))


def mistakes(study: Study, most: int = MOST_LISTED_MISTAKES) -> Blocks:
    result = classify(study)
    rows = chosen_rows(result)
    title = _rows_title(result, rows)
    yield Table(
        _("Confusion matrix ({method})", method=title),
        confusion_table(rows.decisions, rows.codes, result.data.classes),
    )
    if count := rows.errors.errors:
        caption = _(
            "Misclassified rows: {count:,} ({method})",
            count=count,
            method=way_title(rows.way, fold_count(result)),
        )
        yield from first_rows(
            caption,
            misclassified(rows, result, most + 1),
            most,
            lambda: misclassified(rows, result, count).cells(),
        )


def roc(study: Study) -> Blocks:
    result = classify(study)
    rows, index = chosen_rows(result), positive_class(result)
    try:
        scene = roc_scene(result, rows, index)
    except Refusal as refusal:
        yield Paragraph(str(refusal))
        return
    caption = _(
        "{name} against the rest ({method}); the dots mark the chosen prior",
        name=class_title(result.data.classes[index]),
        method=_rows_title(result, rows),
    )
    yield Figure(caption, lambda: scene, 380, "live")


def _rows_title(result: Classification, rows: Scored) -> str:
    title = way_title(rows.way, fold_count(result))
    if rows.way == "test" and result.shared_rows:
        return _(
            "{title}; {overlap}", title=title, overlap=overlap(result.shared_rows, len(rows.codes))
        )
    return title


def _measured_rows(found: Overview) -> list[list[str]]:
    remarks = {
        "training": _("Optimistic: these rows shaped the model"),
        "leave_one_out": _("Each row is scored by a model fitted without it"),
        "k_fold": _("Each fold is scored by a model fitted to the others"),
        "test": _("Rows set aside") if found.set_aside else _("Rows from a separate file"),
    }
    if found.shared_rows and found.test_baseline:
        shared = overlap(found.shared_rows, found.test_baseline.n)
        remarks["test"] = _("May be optimistic: {overlap}", overlap=shared)
    rows = []
    for way, counted in found.measured.items():
        title = way_title(way, found.folds)
        if isinstance(counted, Text):
            rows.append([title, "—", "", "", str(counted)])
        else:
            reach = "" if way == "training" else span(counted)
            rows.append([title, percent(counted.rate), counts_cell(counted), reach, remarks[way]])
    guess = _("Always guess {name}", name=class_title(found.largest))
    for base, remark in (
        (found.baseline, _("The figure to beat")),
        (found.test_baseline, _("The figure to beat on the test rows")),
    ):
        if base:
            rows.append([guess, percent(base.rate), counts_cell(base), span(base), remark])
    return rows


def _theory_rows(own: ModelError, bounds: Bounds, classes: int) -> list[list[str]]:
    how = _("If the classes were exactly these Gaussians; exact")
    if own.standard_error:
        how = _(
            "If the classes were exactly these Gaussians; simulated, standard error {error}",
            error=f"{number(100 * own.standard_error, 2)}%",
        )
    bound = _("Upper bound on the model's minimum error")
    if classes > 2:
        bound = _("Upper bound on the model's minimum error, summed over pairs of classes")
    return [
        [_("The model's own error"), fine_percent(own.value), how],
        [_("Chernoff bound"), fine_percent(bounds.chernoff), bound],
        [_("Bhattacharyya bound"), fine_percent(bounds.bhattacharyya), bound],
    ]


def headline(found: Overview) -> Text:
    """The figure to trust: the test rows' if none of them was trained on, else leave-one-out."""
    order: list[ScoredBy] = ["leave_one_out", "k_fold"]
    if not found.shared_rows:
        order.insert(0, "test")
    text = Text("There are too few rows to test the classifier on rows that it has not seen.")
    for way in order:
        if isinstance(errors := found.measured.get(way), Errors):
            baseline = found.test_baseline if way == "test" else None
            text = Text(
                "Expect {rate} of new cases to be misclassified ({method}; 95% interval {span}). "
                "Always guessing {largest} gets {baseline} wrong.",
                rate=percent(errors.rate),
                method=way_title(way, found.folds),
                span=span(errors),
                largest=class_title(found.largest),
                baseline=percent((baseline or found.baseline).rate),
            )
            break
    if found.shared_rows and isinstance(errors := found.measured["test"], Errors):
        return Text(
            "{text} The test error is {rate}, but {overlap}.",
            text=text,
            rate=percent(errors.rate),
            overlap=overlap(found.shared_rows, errors.n),
        )
    return text


def confusion_table(decisions: Integers, codes: Integers, classes: Sequence[str]) -> Summary:
    titles = [class_title(name) for name in classes]
    matrix = confusion(decisions, codes, len(classes))
    found = measures(matrix)
    shares = np.column_stack([1 - found.sensitivity, *found])
    body = [
        [title, *map(whole, counts), *("—" if np.isnan(s) else percent(s) for s in own)]
        for title, counts, own in zip(titles, matrix, shares, strict=True)
    ]
    rates = [_("Error rate"), _("Sensitivity"), _("Specificity"), _("Precision"), "F1"]
    return Summary([_("True ↓, decided →"), *titles, *rates], body)


def misclassified(rows: Scored, result: Classification, most: int) -> Summary:
    wrong = np.flatnonzero(rows.decisions != rows.codes)[:most]
    posteriors = normalised(rows.likelihoods[:, wrong] + result.model.log_priors[:, None])
    titles, data = [class_title(name) for name in result.data.classes], rows.data
    several = len(data.table.origins) > 1
    body, cases = [], data.X[wrong]
    for place, row in enumerate(wrong):
        note = data.note(int(data.used[row]), data.features[0], Text("{text}", text=""))
        decided = rows.decisions[row]
        cells = [
            note.place,
            whole(note.row, grouped=False),
            titles[rows.codes[row]],
            titles[decided],
        ]
        posterior = shown(f"{posteriors[decided, place]:.4f}", posteriors[decided, place])
        values = [cell if isinstance(cell, str) else number(cell) for cell in cases[place]]
        body.append([*(cells if several else cells[1:]), posterior, *values])
    header = [_("Row"), _("Class"), _("Decided"), _("Its posterior")]
    if several:
        header.insert(0, _("File"))
    return Summary([*header, *map(column_title, result.data.features)], body, len(header) - 1)
