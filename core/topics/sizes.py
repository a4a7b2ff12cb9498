"""Error against training size."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..analysis import training_size
from ..analysis.classification import classify
from ..analysis.evaluation import true_error
from ..analysis.training_size import BAND, Curve, prior_title
from ..base.display import fine_percent, joined, percent, shown, whole
from ..base.language import Text, _
from ..base.progress import each
from ..figures.evaluate import learning_curves
from ..models.curves import Outcome, Protocol
from ..tables.titles import class_title
from ..work.settings import RULE_TITLES
from ..work.study import Study
from .blocks import Blocks, Figure, Heading, Paragraph, Summary, Table, interval


def sizes(study: Study, pairs: bool = True) -> Blocks:
    """Without `pairs`, only all the classes together."""
    result = classify(study)
    classes, protocols = result.data.classes, training_size.protocols_of(result)
    legend = _(
        "Each cell is one class's error rate under the priors above it. The rule is: {rule}.",
        rule=RULE_TITLES[study.settings.rule],
    )
    yield Paragraph(legend, "note")
    for protocol in each(protocols):
        if pairs:
            curves = training_size.curves(result, protocol)
        else:
            curves = [training_size.curve(result, tuple(range(len(classes))), protocol)]
        yield Heading(str(training_size.protocol_title(protocol)))
        yield from (Paragraph(str(remark), "note") for remark in curve_remarks(curves, protocol))
        for curve in curves:
            names = [classes[index] for index in curve.classes]
            caption = _("Error rate against N: {names}", names=[*map(class_title, names)])
            yield Table(caption, curve_table(curve, classes, protocol))
            yield Figure(caption, partial(learning_curves, result, curve), 215, "beside")
            if (error := true_error(study, names)) is not None:
                yield Paragraph(f"{_('True Bayes error')}: {fine_percent(error)}", "note")
            for remark in partial_fits(curve.outcomes, protocol):
                yield Paragraph(remark.render(remedy=False), "note")


def curve_table(curve: Curve, classes: Sequence[str], protocol: Protocol) -> Summary:
    names = [class_title(classes[index]) for index in curve.classes]
    header = [
        f"{name}\n{prior_title(priors)}" for priors in curve.priors.tolist() for name in names
    ]
    rows = []
    for outcome in curve.outcomes:
        size, errors, tested = outcome.size, outcome.errors, outcome.tested
        if errors is None or tested is None:
            rows.append(
                [whole(size, False), outcome.reason.render(remedy=False) if outcome.reason else ""]
            )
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
        rows.append([shown(f"{size}†" if outcome.overlap else str(size), size), *cells])
    return Summary(["N", *header], rows)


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
