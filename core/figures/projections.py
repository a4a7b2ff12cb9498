"""Figures of a projection: its scree plot, its axes on the scatter, and the projected rows."""

from collections.abc import Mapping

import numpy as np

from ..analysis.discriminant import Measured
from ..base.language import Text, _
from ..features.projections import Projected
from ..stats.rates import Errors
from . import scene
from .compare import stroke_of
from .evaluate import PERCENT
from .histograms import histogram_scene
from .style import Spec, axis, clouds, column_label, figure, line, look, padded, thinned

MOST_DRAWN_ROWS = 1500
MOST_BARS = 30
MOST_ARROWS = 3


def scree(found: Projected) -> Spec:
    shares = found.shares[:MOST_BARS]
    places = list(range(1, len(shares) + 1))
    bars = {"type": "bar", "x": places, "y": shares.tolist(), "name": _("Share explained")}
    dots = {"mode": "lines+markers", "hoverinfo": "x+y", "showlegend": True}
    traces = [
        bars | {"marker": {"color": look(1).colour}},
        line(places, shares.cumsum(), {}, name=_("Cumulative share"), **dots),
    ]
    across = axis(_("Axis"), dtick=1 + len(places) // 16, fixedrange=True)
    chart = figure(
        traces, xaxis=across, yaxis=axis("", range=[0, 1.05], fixedrange=True, **PERCENT)
    )
    return scene.still(chart, _("Scree plot"))


def axes_on_scatter(numbers: Measured, found: Projected) -> Spec:
    """Over the first two features. Each axis reaches two standard deviations of its scores."""
    data, sample = numbers.study.dataset, numbers.sample
    drawn = thinned(data, MOST_DRAWN_ROWS)
    rows, count = sample.rows[drawn], min(len(found.axes), MOST_ARROWS)
    traces, found = clouds(data, drawn, 5, rows), found._replace(rank=count)
    for place, (name, spread) in enumerate(
        zip(found.names, found.apply(rows).std(axis=0), strict=True)
    ):
        length = np.linalg.norm(found.lifts[place]) / np.linalg.norm(found.axes[place])
        x, y = (found.centre + np.outer([-2, 2], spread * length * found.axes[place]))[:, :2].T
        traces.append(line(x, y, stroke_of(place) | {"width": 3}, name=name, showlegend=True))
    x, y = (axis(column_label(sample.name(j)), range=padded(rows[:, j])) for j in range(2))
    if 0.2 < np.ptp(x["range"]) / np.ptp(y["range"]) < 5:  # so that right angles look right
        y["scaleanchor"] = "x"
    return scene.still(figure(traces, xaxis=x, yaxis=y), _("The axes on the scatter"))


def projected_rows(numbers: Measured, found: Projected) -> Spec:
    data, found = numbers.study.dataset, found._replace(rank=min(len(found.axes), 2))
    if found.rank == 1:
        scores = found.apply(numbers.sample.rows)[:, 0]
        parts = zip(data.classes, (scores[group] for group in data.groups), strict=True)
        return histogram_scene(
            [(name, own, float(own.var())) for name, own in parts], found.names[0]
        )
    drawn = thinned(data, MOST_DRAWN_ROWS)
    x, y = map(axis, found.names)
    chart = figure(
        clouds(data, drawn, 5, found.apply(numbers.sample.rows[drawn])), xaxis=x, yaxis=y
    )
    return scene.still(chart, _("The projected rows"))


def rank_curves(curves: Mapping[str, Mapping[int, Errors | Text]], plain: Errors | Text) -> Spec:
    """`curves` holds the errors by rank, under each projection's title."""
    traces, most = [], max(max(errors) for errors in curves.values())
    for place, (title, errors) in enumerate(curves.items()):
        rates, style = (
            {r: e.rate for r, e in errors.items() if isinstance(e, Errors)},
            stroke_of(place),
        )
        dots = {
            "mode": "lines+markers",
            "marker": {"color": style["color"], "symbol": look(place).marker, "size": 9},
        }
        traces.append(
            line(
                [*rates],
                [*rates.values()],
                style,
                name=title,
                showlegend=True,
                hoverinfo="x+y",
                **dots,
            )
        )
    if isinstance(plain, Errors):
        named = {"name": _("No projection"), "showlegend": True}
        traces.append(line([0.7, most + 0.3], [plain.rate] * 2, {"dash": "dot"}, **named))
    across = axis(_("Rank"), dtick=1 + most // 21, fixedrange=True)
    up = axis(_("Error rate"), rangemode="tozero", fixedrange=True, **PERCENT)
    return scene.still(figure(traces, xaxis=across, yaxis=up), _("Error against rank"))
