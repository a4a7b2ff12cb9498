"""Several methods side by side."""

from functools import partial

import numpy as np

from ..analysis.comparison import CURVE_REPEATS, Comparison, Entry, compare
from ..analysis.evaluation import way_title, ways_to_score
from ..analysis.normality import SIGNIFICANCE
from ..analysis.rules import held_class
from ..analysis.training_size import SCORES
from ..base.display import number, percent, shown
from ..base.language import Text, _
from ..base.progress import each
from ..features.projections import KIND_TITLES
from ..figures.compare import (
    Backdrop,
    calibration_curves,
    paper_boundaries,
    roc_curves,
    size_curves,
)
from ..models.gaussian.learner import COVARIANCE_TITLES
from ..models.methods import METHODS
from ..models.neighbours.learner import REDUCTION_TITLES
from ..models.prepared import NO_NUMBERS
from ..tables.titles import class_title, column_title
from ..work.rivals import study_for
from ..work.settings import RULE_TITLES
from ..work.study import Study
from .blocks import Blocks, Figure, Paragraph, Summary, Table
from .errors import confusion_table

NONE = "—"


def titles(found: Comparison) -> dict[int, str]:
    """Each rival's method, with the options that tell it from others."""
    return {place: _title(found, place) for place in range(len(found.rivals))}


def _title(found: Comparison, place: int) -> str:
    rival, entry = found.rivals[place], found.entries[place]
    settings, method = study_for(found.study, rival).settings, rival.method
    has_numbers = bool(found.study.numeric(rival.features or found.study.features))
    width = getattr(entry.learner.core, "width", None) if isinstance(entry, Entry) else None
    own: dict[str, list[object]] = {
        "gaussian": [
            settings.covariance != "full" and str(COVARIANCE_TITLES[settings.covariance]),
            settings.ddof and "N − 1",
            settings.shrinkage and _("shrinkage {amount:g}", amount=settings.shrinkage),
            settings.bayesian and _("Bayesian"),
        ],
        "parzen": [
            settings.window == "box" and _("Box"),
            width and f"{'h₁' if settings.width_rule == 'sqrt' else 'h'} = {number(width)}",
        ],
        "knn": [
            settings.reduction != "condense" and f"k = {settings.k}",
            settings.reduction != "none" and str(REDUCTION_TITLES[settings.reduction]),
        ],
        "mixture": [f"M = {settings.components}"],
    }
    parts = [
        str(METHODS[method].title if has_numbers else NO_NUMBERS),
        *(own.get(method, []) if has_numbers else []),
        "alpha" in rival.options and f"α = {number(settings.alpha)}",
        settings.scale != "none" and _("Standardised"),
        settings.project and f"{KIND_TITLES[settings.project]} {settings.rank or ''}".strip(),
        rival.log and f"ln {' + '.join(map(column_title, rival.log))}",
        " + ".join(map(column_title, rival.features)),
        rival.size and f"N = {rival.size}",
    ]
    return " · ".join(part for part in parts if part and isinstance(part, str))


def comparison(study: Study) -> Blocks:
    found = compare(study)
    yield from error_table(study)
    if found.standings and found.study.dataset.sample.numeric:
        height = 220 * (1 + (len(found.standings) > 3) + (len(found.standings) > 8))
        boundaries = partial(paper_boundaries, found, titles(found))
        yield Figure(_("Decision boundaries"), boundaries, height + 40, None)
        if remark := Backdrop(found, {}, apart=False).remark():
            yield Paragraph(remark, "note")
    yield from confusions(study)
    yield from curves(study)
    yield from by_size(study)


def error_table(study: Study) -> Blocks:
    found = compare(study)
    yield Paragraph(str(verdict(found)), "lead")
    yield Table(_("The methods compared"), summary(found))
    yield from remarks(found)


def summary(found: Comparison) -> Summary:
    ways, rule, rows = ways_to_score(found.study), found.study.settings.rule, []
    costs = [] if rule == "error" else [str(_cost_title(found))]
    for (place, name), entry in zip(titles(found).items(), found.entries, strict=True):
        counted = [entry.errors(way) if isinstance(entry, Entry) else None for way in ways]
        cells = [percent(errors.rate) if errors else NONE for errors in counted]
        figures = [NONE] * (3 + len(costs))
        if one := found.standings.get(place):
            figures = [
                *[number(one.cost, 4) if rule == "risk" else percent(one.cost)] * len(costs),
                NONE if np.isnan(one.area) else shown(f"{one.area:.4f}", one.area),
                "∞" if np.isinf(one.log_loss) else shown(f"{one.log_loss:.4f}", one.log_loss),
                _("best") if np.isnan(one.p_value) else number(one.p_value, 2),
            ]
        rows.append([f"{place + 1}. {name}", *cells, *figures])
    rates = [way_title(way, found.folds) for way in ways]
    test = "p" if rule == "risk" else _("McNemar's p")
    return Summary([_("Method"), *rates, *costs, "AUC", _("Log loss"), test], rows)


def _cost_title(found: Comparison) -> Text:
    settings, classes = found.study.settings, found.study.dataset.classes
    if settings.rule == "risk":
        return Text("Mean loss")
    return Text("{name} missed", name=class_title(classes[1 - held_class(settings, classes)]))


def verdict(found: Comparison) -> Text:
    if not (standings := found.standings):
        return Text("No method could be tested.")
    best = next(place for place, one in standings.items() if np.isnan(one.p_value))
    worse = [str(place + 1) for place, one in standings.items() if one.p_value < SIGNIFICANCE]
    if len(standings) == 1:
        others = Text("There is no other to compare it with.")
    elif not worse:
        others = Text("No other differs from it by more than chance.")
    elif len(worse) == len(standings) - 1:
        others = Text("Every other is clearly worse.")
    else:
        others = Text(
            "Clearly worse: {numbers}. The rest may differ only by chance.", numbers=worse
        )
    if (rule := found.study.settings.rule) != "error":
        cost = standings[best].cost
        return Text(
            "Under the rule {rule}, {name} does best. {title}: {value} ({method}). {others}",
            rule=RULE_TITLES[rule],
            name=titles(found)[best],
            title=_cost_title(found),
            value=number(cost, 4) if rule == "risk" else percent(cost),
            method=way_title(found.way, found.folds),
            others=others,
        )
    return Text(
        "{name} makes the fewest mistakes, {rate} ({method}). {others}",
        name=titles(found)[best],
        rate=percent(standings[best].errors.rate),
        method=way_title(found.way, found.folds),
        others=others,
    )


def remarks(found: Comparison) -> Blocks:
    about = _(
        "All use the same {rows:,} rows and folds. AUC, log loss and the paired test against "
        "the best are by: {method}. Holm's method allows for the number of tests.",
        rows=len(found.study.dataset.used),
        method=way_title(found.way, found.folds),
    )
    if any(rival.size for rival in found.rivals):
        about += " " + _(
            "Where N is given, the first two figures are on the rows that it trains on."
        )
    if any(np.isinf(one.log_loss) for one in found.standings.values()):
        about += " " + _("Log loss is ∞ where a row's own class gets a posterior of 0.")
    yield Paragraph(about, "note")
    if found.study.has_test and found.way != "test":
        yield Paragraph(_("Some test rows equal a training row, so the folds decide."), "note")
    for place, entry in enumerate(found.entries, 1):
        reasons = entry.judged.values() if isinstance(entry, Entry) else [entry]
        for reason in dict.fromkeys(str(one) for one in reasons if isinstance(one, Text)):
            yield Paragraph(f"{place}. {reason}", "note")


def confusions(study: Study) -> Blocks:
    found = compare(study)
    names, way = titles(found), way_title(found.way, found.folds)
    for place, one in found.standings.items():
        table = confusion_table(
            one.entry.decisions(one.rows), one.rows.codes, study.dataset.classes
        )
        yield Table(f"{place + 1}. {names[place]} ({way})", table)


def curves(study: Study) -> Blocks:
    found, classes = compare(study), study.dataset.classes
    index = classes.index(study.settings.positive) if study.settings.positive in classes else 0
    if not any(0 < np.mean(one.rows.codes == index) < 1 for one in found.standings.values()):
        text = _(
            "ROC needs rows both in and outside class {name}. Choose other rows.",
            name=classes[index],
        )
        yield Paragraph(text)
        return
    name, names = class_title(classes[index]), titles(found)
    yield Figure(
        _("ROC curves of {name}", name=name), partial(roc_curves, found, names, index), 420, "tall"
    )
    calibrated = partial(calibration_curves, found, names, index)
    yield Figure(_("Calibration of {name}", name=name), calibrated, 420, "tall")
    about = _(
        "A method's posteriors can be taken at their word where its calibration curve follows "
        "the diagonal."
    )
    yield Paragraph(about, "note")


def by_size(study: Study) -> Blocks:
    found, rates = compare(study), {}
    for place, one in each(list(found.standings.items())):
        rates[place] = {
            outcome.size: float(
                (outcome.errors[0] / outcome.tested).mean(axis=0) @ one.entry.model.priors
            )
            for outcome in found.curve(one.entry)
            if outcome.errors is not None and outcome.tested is not None
        }
    if not (sizes := sorted({size for own in rates.values() for size in own})):
        yield Paragraph(_("There are too few rows to try smaller training sets."))
        return
    names, caption = titles(found), _("Error rate against training size")
    yield Figure(caption, partial(size_curves, rates, names), 380, "tall")
    rows = [
        [f"{place + 1}. {names[place]}", *(percent(own[n]) if n in own else NONE for n in sizes)]
        for place, own in rates.items()
    ]
    yield Table(caption, Summary([_("Method"), *(f"N = {size}" for size in sizes)], rows))
    about = _(
        "N random rows of each class train, and {tested}. Each rate weighs the classes by their "
        "priors, and is the mean of the {repeats} splits, or of those that could be fitted.",
        tested=SCORES["test" if found.way == "test" else "rest"],
        repeats=CURVE_REPEATS,
    )
    yield Paragraph(about, "note")
