"""Figures of several methods at once. A rival keeps one colour and one dash in all of them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.classification import classify
from ..analysis.comparison import Comparison, Entry
from ..analysis.evaluation import way_title
from ..analysis.views import PLANE_TITLES, view_of
from ..base.arrays import Floats
from ..base.display import number
from ..base.language import Text, _
from ..models.classifier import Classifier
from ..models.contest import Contest
from ..models.likelihoods import grid_points
from ..stats.rates import roc
from ..stats.scores import calibration, log_odds, log_posteriors
from ..tables.titles import column_title
from ..work.settings import Stage
from . import scene
from .evaluate import MOST_ROC_POINTS, PERCENT
from .fields import FINENESS, KNEE, along, field_values, weights_of
from .regions import Regions
from .scene import Field
from .sliders import MeanAndCovariance, ModelSliders, Values
from .style import (
    Spec,
    axis,
    class_label,
    clouds,
    dashed,
    figure,
    key_entry,
    line,
    look,
    padded,
    thinned,
)

COLOURS = ("#a07d2f", "#d63a8e", "#17a398", "#7f72dc", "#e0353f", "#5b9b1f", "#8c8c8c")
DASHES: tuple[list[int], ...] = ([], [9, 4], [2, 3], [10, 3, 2, 3])
NODES = (150, 100)
MOST_DRAWN_ROWS = 600
GAP = 0.012

Names = Mapping[int, str]  # each rival's title, by its place in the list


def stroke_of(place: int) -> Spec:
    dash = dashed(DASHES[place % len(DASHES)])
    return {"color": COLOURS[place % len(COLOURS)], "dash": dash, "width": 2}


def _named(place: int, names: Names) -> Spec:
    return {"name": escape(f"{place + 1}. {names[place]}", quote=False), "showlegend": True}


@dataclass(frozen=True, eq=False)
class SharedPriors(ModelSliders):
    """One set of sliders, which moves every rival's boundary and error."""

    found: Comparison

    @cached_property
    def _contests(self) -> dict[int, list[Contest]]:
        classes = range(len(self.model.classes))
        return {
            place: [Contest(one.entry.model, c, one.rows.codes, one.rows.logs) for c in classes]
            for place, one in self.found.standings.items()
        }

    def effects(
        self, index: int = 0, shifts: ArrayLike = 0, gaussian: MeanAndCovariance | None = None
    ) -> Values:
        moved = np.ravel(shifts) * (self.found.study.settings.rule != "hold")
        return {
            f"rate.{place}": contests[index].errors_by_shift(moved).reshape(np.shape(shifts))
            / self.found.standings[place].errors.n
            for place, contests in self._contests.items()
        }


class Backdrop:
    """The rows on one plane, in one panel or in one for each rival."""

    def __init__(self, found: Comparison, names: Names, apart: bool) -> None:
        data, plane = found.study.dataset, found.study.settings.plane or "fisher"
        self.found = found
        self.view = view_of(
            classify(found.study.changed(method="nearest-mean", rule="error", plane=plane))
        )
        drawn, every = thinned(data, MOST_DRAWN_ROWS), self.view.places(data.values)
        places, ranges = every[drawn], [padded(values) for values in every.T]
        titles = [escape(title, quote=False) for title in self.view.titles]
        if len(titles) == 1:  # each class gets a band, in which its rows are scattered
            scatter = np.random.default_rng(0).uniform(-0.3, 0.3, len(drawn))
            places = np.column_stack([places, data.codes[drawn] + scatter])
            titles, ranges = [*titles, ""], [*ranges, [-0.6, len(data.classes) - 0.4]]
        self.ranges = ranges
        panels = list(found.standings) if apart else [0]
        across = math.ceil(len(panels) / (down := 1 + (len(panels) > 3) + (len(panels) > 8)))
        self.traces: list[Spec] = []
        self.layout: Spec = {"annotations": [], "hovermode": False}
        self.axes = {place: ["x", "y"] for place in found.standings}
        for cell, place in enumerate(panels):
            row, column, suffix = cell // across, cell % across, cell + 1 if cell else ""
            x, y = self.axes[place] = [f"x{suffix}", f"y{suffix}"]
            self.traces += clouds(
                data, drawn, 4 if apart else 6, places, xaxis=x, yaxis=y, showlegend=not cell
            )
            left, top = column / across, 1 - (row + 0.1 * apart) / down
            domains = [left + GAP, left + 1 / across - GAP], [1 - (row + 1) / down + GAP, top]
            is_outer = cell + across >= len(panels), column == 0 and bool(titles[1])
            for j, (letter, other) in enumerate((("x", y), ("y", x))):
                self.layout[f"{letter}axis{suffix}"] = axis(
                    titles[j] if is_outer[j] else "",
                    range=ranges[j],
                    domain=domains[j],
                    anchor=other,
                    showticklabels=is_outer[j],
                    fixedrange=True,
                )
            if apart:
                corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
                text = {
                    "text": _named(place, names)["name"],
                    "showarrow": False,
                    "font": {"size": 12},
                }
                self.layout["annotations"].append({"x": left + GAP, "y": top} | corner | text)

    def logs(self, entry: Entry) -> Floats:
        """Shape (k, nodes). Where a rival has no logarithm, its nearest decision carries on."""
        study, data = self.found.study, self.found.study.dataset

        def compute() -> Floats:
            places = grid_points(along(self.ranges[: len(self.view.titles)], NODES))
            rows = self.view.lifted(places)
            for j in (j for j in data.sample.numeric if data.features[j] in entry.rival.log):
                rows[:, j] = rows[:, j].clip(data.values[:, j].min() / 100)
            logs = entry.model.likelihoods.log_densities(rows[:, entry.columns]).T
            return np.repeat(logs, np.prod(NODES) // len(places), axis=1)

        key = ("rival's grid", entry.rival, entry.columns, self.view.kind, self.view.held)
        return study.remembered(
            key, Stage.DECISION if "project" in entry.rival.options else Stage.FIT, compute
        )

    def remark(self) -> str:
        """What the picture leaves out."""
        data, parts = self.found.study.dataset, []
        if self.view.kind and self.view.kind != "slice":
            parts.append(
                _(
                    "The picture is one plane through all the features: {plane}.",
                    plane=PLANE_TITLES[self.view.kind],
                )
            )
        held = []
        for j, value in self.view.held.items():
            shown = data.levels[j][int(value)] if j in data.levels else number(value)
            held.append(f"{column_title(data.features[j])} = {shown}")
        return " ".join(
            [*parts, *([_("This is the slice at {values}.", values=held)] if held else [])]
        )


def boundaries_scene(found: Comparison, names: Names, apart: bool) -> Spec:
    """Live, under one set of class priors."""
    data, model = found.study.dataset, next(iter(found.standings.values())).entry.model
    holding = found.study.settings.rule == "hold"
    bare = Classifier(
        model.classes, model.likelihoods, model.priors, losses=None if holding else model.losses
    )
    sliders = SharedPriors(bare, data.features, np.empty(0), [], found)
    values, layers, back = sliders.values(), [], Backdrop(found, names, apart)
    for place, standing in found.standings.items():
        entry, style = standing.entry, stroke_of(place)
        field = field_values(back.logs(entry), weights_of(entry.model), NODES, True)
        values |= {f"{key}.{place}": value for key, value in field.items()}
        layer = {"kind": "regions", "axes": back.axes[place], "place": place, "filled": apart}
        layer |= {
            "extent": back.ranges,
            "colour": style["color"],
            "title": str(place + 1),
            "along": (0.1 + 0.37 * place) % 1,
        }
        if holding:  # its threshold is its own, whatever the priors
            layer |= {
                "priors": model.priors.tolist(),
                "ownLosses": np.asarray(entry.model.losses).ravel().tolist(),
            }
        layers.append(layer)
        if not apart:
            back.traces.append(key_entry(line=style | {"dash": "solid"}, **_named(place, names)))
    readouts = [
        scene.readout(
            Text("{name}: {rate}", name=f"{p + 1}. {names[p]}", rate=Field(f"rate.{p}", "percent"))
        )
        for p in found.standings
    ]
    way = way_title(found.way, found.folds)
    empirical = scene.button(_("From the data"), "class_priors", "empirical")
    panel = [
        sliders.class_priors([], [empirical]),
        *sliders.loss_ratio(),
        scene.section(
            _("Error rate ({method})", method=way), [*readouts, scene.note(back.remark())]
        ),
    ]
    classes = [
        scene.badge(c, name) | {"prior": f"prior.{c}"} for c, name in enumerate(data.classes)
    ]
    return scene.still(figure(back.traces, **back.layout), _("Decision boundaries")) | {
        "values": scene.plain(values),
        "panel": panel,
        "layers": layers,
        "rivals": {"classes": classes, "grid": {"fineness": FINENESS, "knee": KNEE}},
    }


def paper_boundaries(found: Comparison, names: Names) -> Spec:
    back = Backdrop(found, names, apart=True)
    for place, standing in found.standings.items():
        entry = standing.entry
        axes = along(back.ranges, NODES)
        x, y = Regions(entry.model, axes, back.logs(entry)).boundary()
        back.traces.append(
            line(x, y, {"width": 1.5}, xaxis=back.axes[place][0], yaxis=back.axes[place][1])
        )
    return scene.still(figure(back.traces, **back.layout), _("Decision boundaries"))


def _unit_square(traces: list[Spec], across: str, up: str, description: str) -> Spec:
    unit = {"range": [-0.02, 1.02], **PERCENT}
    diagonal = line([0, 1], [0, 1], {"dash": "dot", "width": 1})
    chart = figure([*traces, diagonal], xaxis=axis(across, **unit), yaxis=axis(up, **unit))
    return scene.still(chart, description)


def roc_curves(found: Comparison, names: Names, index: int) -> Spec:
    traces = []
    for place, one in found.standings.items():
        curve = roc(log_odds(one.entry.scores(one.rows), index), one.rows.codes == index)
        shown = np.unique(np.linspace(0, len(curve.hits) - 1, MOST_ROC_POINTS).astype(int))
        traces.append(
            line(
                curve.false_alarms[shown],
                curve.hits[shown],
                stroke_of(place),
                **_named(place, names),
            )
        )
    name = class_label(found.study.dataset.classes[index])
    return _unit_square(traces, _("False alarms"), _("{name} found", name=name), _("ROC curves"))


def calibration_curves(found: Comparison, names: Names, index: int) -> Spec:
    traces = []
    for place, one in found.standings.items():
        posteriors = np.exp(log_posteriors(one.entry.scores(one.rows))[index])
        bins, style = calibration(posteriors, one.rows.codes == index), stroke_of(place)
        marker = {"color": style["color"], "symbol": look(place).marker}
        dots = {"mode": "lines+markers", "marker": marker, "hoverinfo": "x+y+name"}
        traces.append(line(bins.claimed, bins.found, style, **dots, **_named(place, names)))
    name = class_label(found.study.dataset.classes[index])
    across, up = _("Posterior of {name}", name=name), _("Share that is {name}", name=name)
    return _unit_square(traces, across, up, _("Calibration"))


def size_curves(rates: Mapping[int, Mapping[int, float]], names: Names) -> Spec:
    """`rates` holds each rival's error rate by training size."""
    traces = []
    for place, own in rates.items():
        style = stroke_of(place)
        dots = {
            "mode": "lines+markers",
            "marker": {"color": style["color"]},
            "hoverinfo": "x+y+name",
        }
        traces.append(line([*own], [*own.values()], style, **dots, **_named(place, names)))
    sizes = sorted({size for own in rates.values() for size in own})
    chart = figure(
        traces,
        xaxis=axis("N", tickvals=sizes, fixedrange=True) | {"type": "log"},
        yaxis=axis(_("Error rate"), rangemode="tozero", fixedrange=True, **PERCENT),
    )
    return scene.still(chart, _("Error rate against training size"))
