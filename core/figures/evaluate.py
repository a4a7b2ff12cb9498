"""Figures of how good the classifier is."""

from collections.abc import Sequence
from html import escape

import numpy as np

from ..analysis.classification import Classification
from ..analysis.evaluation import Overview, Scored, roc_contest, true_error, way_title
from ..analysis.normality import NormalityCheck
from ..analysis.training_size import BAND, Curve, prior_title
from ..base.arrays import Floats
from ..base.display import number
from ..base.language import Text, _
from ..stats.priors import prior_shifts
from ..stats.rates import Errors, roc
from ..tables.titles import class_title
from ..work.sandbox import truth_of
from . import scene
from .scene import PROBABILITY, Field
from .style import (
    DASHES,
    TRUE_COLOUR,
    Spec,
    axis,
    class_label,
    column_label,
    figure,
    key_entry,
    legend,
    line,
    look,
)

# On a narrow screen, the two panels stand one above the other.
STACKED = {
    "xaxis": {"domain": [0, 1]},
    "xaxis2": {"domain": [0, 1]},
    "yaxis": {"domain": [0.63, 1]},
    "yaxis2": {"domain": [0, 0.35]},
    "legend2": {"x": 0, "y": 0.35, "font": {"size": 11}},
}
MOST_ROC_POINTS = 1000
PERCENT = {"tickformat": ".1~%"}


def error_rates(found: Overview) -> Spec:
    rows = [
        (
            way_title(way, found.folds),
            e.rate,
            (e.rate, e.rate) if way == "training" else e.interval(),
        )
        for way, e in found.measured.items()
        if isinstance(e, Errors)
    ]
    if own := found.model_error:
        rows.append((_("The model's own error"), own.value, (own.value, own.value)))
    titles = [title for title, _rate, _span in rows]
    rates, spans = np.array([row[1] for row in rows]), np.array([row[2] for row in rows])
    places = list(range(len(titles)))
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": rates.tolist(),
        "y": places,
        "error_x": {
            "array": (spans[:, 1] - rates).tolist(),
            "arrayminus": (rates - spans[:, 0]).tolist(),
            "width": 0,
            "thickness": 3,
            "color": look(1).colour,
        },
        "marker": {"size": 12, "color": look(1).colour},
        "name": _("Error rate and 95% interval"),
        "hovertemplate": "%{x:.2%}<extra></extra>",
    }
    extent = [len(titles) - 0.5, -0.5]
    guess = escape(_("Always guess {name}", name=class_title(found.largest)), quote=False)
    baseline = line(
        [found.baseline.rate] * 2, extent, {"dash": "dash"}, name=guess, showlegend=True
    )
    reach = 1.06 * max(found.baseline.rate, float(spans.max()))
    chart = figure(
        [dots, baseline],
        xaxis=axis(_("Error rate"), range=[-0.01 * reach, reach], fixedrange=True, **PERCENT),
        yaxis=axis(
            "", tickvals=places, ticktext=titles, range=extent, automargin=True, fixedrange=True
        ),
    )
    return scene.still(chart, _("Error rate"), rates.tolist())


def roc_scene(result: Classification, rows: Scored, index: int) -> Spec:
    """One class against the rest under the minimum-error rule, as its prior changes."""
    name, model = result.data.classes[index], result.model
    contest, positive = roc_contest(result, rows, index), rows.codes == index
    curve = roc(contest.leads, positive)

    def rates(shifts: Floats) -> dict[str, Floats]:
        hits, alarms = (
            contest.won(np.flatnonzero(part), shifts) / part.sum() for part in (positive, ~positive)
        )
        errors = contest.errors_by_shift(shifts) / len(positive)
        return {"hits": hits, "misses": 1 - hits, "alarms": alarms, "error_rate": errors}

    tracks = rates(prior_shifts(model.priors, index, PROBABILITY.stops))
    shown = np.unique(np.linspace(0, len(curve.hits) - 1, MOST_ROC_POINTS).astype(int))
    colour, right = (
        look(index).colour,
        {"xaxis": "x2", "yaxis": "y2", "legend": "legend2", "showlegend": True},
    )
    area = _("ROC, AUC {area}", area=f"{curve.area:.4f}")
    missed = _("{name} missed", name=class_label(name))
    traces = [
        line(
            curve.false_alarms[shown],
            curve.hits[shown],
            {"color": colour, "width": 2.5},
            name=area,
            showlegend=True,
        ),
        line([0, 1], [0, 1], {"dash": "dot", "width": 1}, name=_("Guessing"), showlegend=True),
        line(PROBABILITY.stops, tracks["error_rate"], {"width": 2.5}, name=_("All rows"), **right),
        line(
            PROBABILITY.stops,
            tracks["misses"],
            {"color": colour, "dash": "dash"},
            name=missed,
            **right,
        ),
        line(
            PROBABILITY.stops,
            tracks["alarms"],
            {"color": "#8c8c8c", "dash": "dot"},
            name=_("False alarms"),
            **right,
        ),
    ]
    unit = {"range": [-0.02, 1.02]}
    highest = max(float(tracks[key].max()) for key in ("misses", "alarms", "error_rate")) or 1
    chart = figure(
        traces,
        xaxis=axis(_("False alarms"), domain=[0, 0.45], **unit, **PERCENT),
        yaxis=axis(_("{name} found", name=class_label(name)), **unit, **PERCENT),
        xaxis2=axis(
            _("Prior of {name}", name=class_label(name)), domain=[0.56, 1], anchor="y2", **unit
        ),
        yaxis2=axis(
            _("Error rate"), anchor="x2", range=[-0.02 * highest, 1.04 * highest], **PERCENT
        ),
        legend2=legend() | {"x": 0.54},
    )
    readouts = [
        scene.readout(
            Text("All rows: {rate} wrong", rate=Field("error_rate", "percent")), strong=True
        ),
        scene.readout(
            Text("{name} missed: {rate}", name=class_title(name), rate=Field("misses", "percent"))
        ),
        scene.readout(Text("False alarms: {rate}", rate=Field("alarms", "percent"))),
        scene.note(_("The same prior as on Classify. These curves use the minimum-error rule.")),
    ]
    key = f"prior.{index}"
    now = {label: track[0] for label, track in rates(np.zeros(1)).items()}
    return scene.still(chart, area, (name, result.data.features)) | {
        "narrow": STACKED,
        "values": scene.plain(now | {key: model.priors[index]}),
        "panel": [
            scene.section(_("Class prior"), [scene.prior_slider(index, name, tracks), *readouts])
        ],
        "layers": [
            {"kind": "dot", "axes": ["x", "y"], "at": ["alarms", "hits"], "colour": colour},
            {"kind": "dot", "axes": ["x2", "y2"], "at": [key, "error_rate"], "colour": colour},
        ],
    }


def learning_curves(result: Classification, curve: Curve) -> Spec:
    """A size that cannot be fitted leaves a gap, never a zero."""
    classes = result.data.classes
    names = [classes[index] for index in curve.classes]
    model, error = truth_of(result.study, names), true_error(result.study, names)
    truth = None if model is None or error is None else (model.priors, error)  # of a drawn sample
    done = [
        (o.size, o.errors / o.tested)
        for o in curve.outcomes
        if o.errors is not None and o.tested is not None
    ]
    sizes, traces = [size for size, _rates in done], []
    for place, index in enumerate(curve.classes):
        style = look(index)
        for which in range(len(curve.priors)):
            splits = [rates[which, :, place] for _size, rates in done]
            if any(len(rates) > 1 for rates in splits):
                low, high = np.transpose([np.percentile(rates, BAND) for rates in splits])
                band = {"fill": "toself", "fillcolor": style.colour, "opacity": 0.12}
                traces.append(line(sizes + sizes[::-1], [*low, *high[::-1]], {"width": 0}, **band))
            marks = {
                "mode": "lines+markers",
                "marker": {"symbol": style.marker, "size": 7, "color": style.colour},
            }
            shown = {
                "name": class_label(classes[index]),
                "showlegend": not which,
                "hoverinfo": "x+y+name",
            }
            means = [rates.mean() for rates in splits]
            traces.append(
                line(sizes, means, {"color": style.colour, "dash": DASHES[which]}, **marks, **shown)
            )
    if len(curve.priors) > 1:
        traces += [
            key_entry(prior_title(p), line={"dash": d})
            for p, d in zip(curve.priors.tolist(), DASHES, strict=False)
        ]
    every = [outcome.size for outcome in curve.outcomes]
    if truth:
        overall = [rates[0].mean(axis=0) @ truth[0] for _size, rates in done]
        level = _("True Bayes error")
        traces.append(line(sizes, overall, {"width": 3}, name=_("All rows"), showlegend=True))
        traces.append(
            line(
                [0, 2 * max(every)],
                [truth[1]] * 2,
                {"color": TRUE_COLOUR, "dash": "dot"},
                name=level,
                showlegend=True,
            )
        )
    highest = max(
        (float(np.percentile(rates, BAND[1], axis=1).max()) for _size, rates in done), default=0
    )
    highest = max(highest, truth[1] if truth else 0)
    chart = figure(
        traces,
        xaxis=axis("N", range=[0, 1.04 * max(every)], tickvals=every, fixedrange=True),
        yaxis=axis(
            _("Error rate"),
            range=[-0.05 * max(highest, 0.05), 1.08 * max(highest, 0.05)],
            fixedrange=True,
            **PERCENT,
        ),
    )
    return scene.still(chart, _("Error rate against training size"), every)


def quantile_plots(check: NormalityCheck, feature: str, classes: Sequence[str]) -> Spec:
    traces, reach = [], 2.0
    for index, name in enumerate(classes):
        expected, observed, p_value = check.results[feature, name]
        reach, style = max(reach, float(expected.max())), look(index)
        label = (
            class_label(name)
            if np.isnan(p_value)
            else f"{class_label(name)}, p = {number(p_value, 2)}"
        )
        marker = {
            "symbol": style.marker,
            "size": 5 * style.scale,
            "color": style.translucent,
        }
        traces.append(
            line(
                expected,
                observed,
                {},
                mode="markers",
                marker=marker,
                name=label,
                showlegend=True,
                legendrank=index,
            )
        )
    traces.append(line([-reach, reach], [-reach, reach], {"width": 1}))
    chart = figure(
        traces,
        xaxis=axis(_("Normal quantiles"), fixedrange=True),
        yaxis=axis(_("{feature}, standardised", feature=column_label(feature)), fixedrange=True),
    )
    return scene.still(chart, _("Q–Q plot"), [feature])
