"""Evaluation results -> tables and sentences, the same ones for the page and the command."""

from collections.abc import Sequence

import numpy as np

from .classification import Classification
from .display import Shown, class_title, column_title, joined, number, percent, shown, whole
from .evaluation import NormalityCheck, Overview, Scored
from .iris_lab import Curve
from .language import Text, _
from .settings import Method
from .stats.curves import Outcome, Protocol
from .stats.model import normalised
from .stats.normality import SHAPIRO_UP_TO
from .stats.rates import Errors, confusion
from .stats.theory import Bounds, ModelError
from .summaries import Summary, interval, overlap

BAND = (5, 95)  # percentiles over the random splits
MOST_NAMED = 4


def method_title(method: Method, folds: int) -> str:
    return {
        "training": _("Training rows"),
        "leave_one_out": _("Leave-one-out"),
        "k_fold": _("{folds}-fold, stratified", folds=folds),
        "test": _("Test rows"),
    }[method]


def fine_percent(share: float) -> Shown:
    return shown(f"{number(100 * share, 4)}%", share, is_share=True)


def span(errors: Errors) -> str:
    return interval("{} – {}", *map(percent, errors.interval()))


def _counts(errors: Errors) -> str:
    return joined("{} / {}", {"": whole(errors.errors, False), _("of"): whole(errors.n, False)})


def headline(found: Overview) -> Text:
    """The figure to trust: the test rows' if none of them was trained on, else leave-one-out."""
    order: list[Method] = ["leave_one_out", "k_fold"]
    if not found.shared_rows:
        order.insert(0, "test")
    text = Text("There are too few rows to test the classifier on rows that it has not seen.")
    for method in order:
        if isinstance(errors := found.measured.get(method), Errors):
            baseline = found.test_baseline if method == "test" else None
            text = Text(
                "Expect {rate} of new cases to be misclassified ({method}; 95% interval {span}). "
                "Always guessing {largest} gets {baseline} wrong.",
                rate=percent(errors.rate),
                method=method_title(method, found.folds),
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


def scored_by(result: Classification, method: Method, folds: int) -> str:
    """A method's title, for a figure or table that stands by itself."""
    title = method_title(method, folds)
    if method == "test" and result.test and result.shared_rows:
        return _(
            "{title}; {overlap}", title=title, overlap=overlap(result.shared_rows, result.test.n)
        )
    return title


def error_table(found: Overview, classes: int) -> Summary:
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
    for method, errors in found.measured.items():
        title = method_title(method, found.folds)
        if isinstance(errors, Text):
            rows.append([title, "—", "", "", str(errors)])
        else:
            reach = "" if method == "training" else span(errors)
            rows.append(
                [
                    title,
                    percent(errors.rate),
                    _counts(errors),
                    reach,
                    remarks[method],
                ]
            )
    guess = _("Always guess {name}", name=class_title(found.largest))
    for base, remark in (
        (found.baseline, _("The figure to beat")),
        (found.test_baseline, _("The figure to beat on the test rows")),
    ):
        if base:
            rows.append([guess, percent(base.rate), _counts(base), span(base), remark])
    rows += theory_rows(found.model_error, found.bounds, classes)
    if found.true_error is not None:
        remark = _("Of the model from which this sample was drawn")
        rows.append([_("True Bayes error"), fine_percent(found.true_error), "", "", remark])
    return Summary(
        [_("Method"), _("Error rate"), _("Errors"), _("95% interval"), _("Remark")],
        rows,
        remark=True,
    )


def theory_rows(own: ModelError, bounds: Bounds, classes: int) -> list[list[str]]:
    rows = []
    how = _("If the classes were exactly these Gaussians; exact")
    if own.standard_error:
        how = _(
            "If the classes were exactly these Gaussians; simulated, standard error {error}",
            error=f"{number(100 * own.standard_error, 2)}%",
        )
    rows.append([_("The model's own error"), fine_percent(own.value), "", "", how])
    bound = _("Upper bound on the model's minimum error")
    if classes > 2:
        bound = _("Upper bound on the model's minimum error, summed over pairs of classes")
    rows.append([_("Chernoff bound"), fine_percent(bounds.chernoff), "", "", bound])
    rows.append([_("Bhattacharyya bound"), fine_percent(bounds.bhattacharyya), "", "", bound])
    return rows


def confusion_table(rows: Scored, classes: Sequence[str]) -> Summary:
    titles = [class_title(name) for name in classes]
    matrix = confusion(rows.decisions, rows.codes, len(classes))
    body = [
        [
            title,
            *map(whole, counts),
            percent(1 - counts[true] / counts.sum()) if counts.any() else "—",
        ]
        for true, (title, counts) in enumerate(zip(titles, matrix, strict=True))
    ]
    return Summary([_("True ↓, decided →"), *titles, _("Error rate")], body)


def misclassified(rows: Scored, result: Classification, most: int) -> Summary:
    wrong = np.flatnonzero(rows.decisions != rows.codes)[:most]
    posteriors = normalised(rows.likelihoods[:, wrong] + result.model.log_priors[:, None])
    titles, data = [class_title(name) for name in result.data.classes], rows.data
    several = len(data.table.origins) > 1
    body = []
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
        body.append([*cells[not several :], posterior, *map(number, data.X[row])])
    header = [_("File"), _("Row"), _("Class"), _("Decided"), _("Its posterior")]
    return Summary(
        [*header[not several :], *map(column_title, result.data.features)], body, 3 + several
    )


def prior_title(priors: Sequence[float]) -> str:
    return "/".join(number(prior, 2) for prior in priors)


def curve_table(curve: Curve, classes: Sequence[str], protocol: Protocol) -> Summary:
    names = [class_title(classes[index]) for index in curve.classes]
    header = [
        f"{name}\n{prior_title(priors)}" for priors in curve.priors.tolist() for name in names
    ]
    rows = []
    for outcome in curve.outcomes:
        size, errors, tested = outcome.size, outcome.errors, outcome.tested
        if errors is None or tested is None:
            rows.append([whole(size, False), str(outcome.reason)])
            continue
        cells = []
        for counts, count in ((e[:, c], tested[c]) for e in errors for c in range(len(names))):
            if protocol.split == "random":
                band = (
                    shown(f"{100 * s:.0f}", s, True) for s in np.percentile(counts / count, BAND)
                )
                template, parts = "{} ({}–{})", interval("", *band).parts
            else:
                template = "{} ({}/{})"
                parts = {_("Errors"): whole(counts[0], False), _("of"): whole(count, False)}
            cells.append(joined(template, {"": percent(counts.mean() / count), **parts}))
        rows.append([shown(f"{size}{'†' * outcome.overlap}", size), *cells])
    return Summary(["N", *header], rows)


def curves_legend() -> str:
    return _(
        "Each cell is one class's error rate under the priors above it, by the minimum-error rule."
    )


def curve_remarks(curves: Sequence[Curve], protocol: Protocol) -> list[Text]:
    remarks = []
    if any(outcome.overlap for curve in curves for outcome in curve.outcomes):
        remarks.append(Text("† Training rows are among those tested, so the rate is optimistic."))
    if protocol.split == "random":
        remarks.append(
            Text(
                "Means over {repeats} splits with seed {seed}; the band holds the middle 90% of "
                "them.",
                repeats=protocol.repeats,
                seed=protocol.seed,
            )
        )
    return remarks


def partial_fits(outcomes: Sequence[Outcome], protocol: Protocol) -> list[Text]:
    return [
        Text(
            "N = {size}: {fitted} of {repeats} splits could be fitted. In one of the others: "
            "{reason}",
            size=outcome.size,
            fitted=outcome.errors.shape[1],
            repeats=protocol.repeats,
            reason=outcome.reason,
        )
        for outcome in outcomes
        if outcome.errors is not None and outcome.reason
    ]


def normality_sentence(check: NormalityCheck) -> Text:
    if not check.doubtful:
        return Text(
            "No feature departs clearly from a normal distribution in any class, so nothing here "
            "speaks against the model's posteriors or its own error figure."
        )
    names = [f"{column_title(feature)} ({class_title(name)})" for feature, name in check.doubtful]
    return Text(
        "{count} of {tests} samples depart clearly from a normal distribution, most of all "
        "{names}, "
        "so trust the leave-one-out error rather than the model's own, and take the posteriors as "
        "rough.",
        count=len(names),
        tests=len(check.results),
        names=names[:MOST_NAMED],
    )


def normality_remark() -> str:
    return _(
        "Points near the line are near normal. The p-values are Shapiro and Wilk's, or D'Agostino "
        "and Pearson's beyond {most:,} rows. Coarse rounding alone can make them small.",
        most=SHAPIRO_UP_TO,
    )
