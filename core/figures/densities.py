"""The Estimate page's other picture: Parzen, neighbours and a mixture beside the fitted normal."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..analysis.densities import MOST_ROWS, STEPS, Densities, smoothing_of
from ..analysis.estimation import estimate
from ..base.arrays import Floats
from ..base.display import number
from ..base.language import Text, _
from ..base.progress import each
from ..models.mixture.learner import MOST_STOPS
from ..models.neighbours.learner import MOST_K
from ..models.parzen.learner import Parzen
from ..work.settings import LARGEST, SMALLEST, Stage
from ..work.study import Study
from . import scene
from .histograms import histograms
from .method_sliders import OPTION_LABELS
from .scene import BELIEF_LABELS, Scale
from .style import (
    TRUE_COLOUR,
    Spec,
    axis,
    class_label,
    column_label,
    dashed,
    figure,
    key_entry,
    line,
    look,
)

K_STOPS, ROW_STOPS = 100, 40  # each stop of the rows refits a mixture
TEXTBOOK_WIDTHS = (0.25, 1, 4)
TEXTBOOK_ROWS = (10, 100, 1000)
GAP = 0.012
# Each curve's title, colour, dashes and thickness, from the bottom one up.
CURVES: dict[str, tuple[Text, str, list[int], float]] = {
    "neighbours": (Text("k nearest neighbours"), "#17a398", [], 1.2),
    "normal": (Text("Fitted normal"), "#8c8c8c", [7, 5], 2),
    "mixture": (Text("Gaussian mixture"), "#7f72dc", [2, 4], 2.5),
    "windows": (Text("Parzen windows"), "#d63a8e", [], 2.5),
}


def _counts(most: int, typed_most: int, count: int = ROW_STOPS) -> Scale:
    stops = np.unique(np.geomspace(1, most, count).round())
    hint = Text("Give a whole number from 1 to {most}.", most=typed_most)
    return Scale(stops, None, (1, typed_most), hint, whole=True)


def _packed(curves: Floats) -> Spec:
    return scene.zipped(curves.clip(max=1e30).astype("<f4"))


def densities_scene(study: Study) -> Spec:
    feature, estimates = study.estimated, estimate(study, study.estimated)
    rows_axes = [f"y{index + 1}" if index else "y" for index in range(len(estimates))]
    drawn = histograms([(e.name, e.values, 0) for e in estimates], rows_axes, density=True)
    found, components = Densities.of(study, drawn.span), smoothing_of(study).components
    width, k, rows = found.chosen()

    def kept(key: tuple[object, ...], compute: Callable[[], Any]) -> Any:
        own = (feature, found.parzen, study.settings.ddof, *key)
        return study.remembered(("densities", own), Stage.CLEANING, compute)

    widths = found.parzen.stops(found.sample(found.most_rows))["width"]
    width_scale = Scale(widths, None, (SMALLEST, LARGEST), Text("Give a number above 0."))
    k_scale = _counts(min(max(found.most_rows // 2, 2), MOST_K), MOST_K, K_STOPS)
    rows_scale, count_scale = (
        _counts(found.most_rows, found.most_rows),
        _counts(MOST_STOPS, MOST_STOPS),
    )

    def at_each_size(key: tuple[object, ...], curve: Callable[[int], Floats]) -> Spec:
        sizes = rows_scale.stops.astype(int).tolist()
        packed: Spec = kept(("sizes", *key), lambda: _packed(np.array([*map(curve, each(sizes))])))
        return packed

    curves: dict[str, tuple[object, Callable[[int], Floats]]] = {
        "windows": (width, lambda n: found.by_windows(np.array([width]), n)[0]),
        "neighbours": (k, lambda n: found.by_neighbours(np.array([k]), n)[0]),
        "mixture": (
            components,
            lambda n: kept((n, components), partial(found.by_mixture, n, components)),
        ),
        "normal": (None, found.by_normal),
    }
    tracks = {
        "width": {
            "windows": kept(("widths", rows), lambda: _packed(found.by_windows(widths, rows)))
        },
        "k": {
            "neighbours": kept(
                ("ks", rows), lambda: _packed(found.by_neighbours(k_scale.stops.astype(int), rows))
            )
        },
        "components": {
            "mixture": kept(
                ("counts", rows),
                lambda: _packed(
                    np.array([found.by_mixture(rows, int(m)) for m in count_scale.stops])
                ),
            )
        },
        "rows": {name: at_each_size((name, own), curve) for name, (own, curve) in curves.items()},
    }
    labels = OPTION_LABELS | {"rows": BELIEF_LABELS["rows"]}
    scales = {"width": width_scale, "k": k_scale, "components": count_scale, "rows": rows_scale}
    items = [
        scene.slider(
            key, ["smoothing", feature, key], str(labels[key]), str(labels[key]), scale, tracks[key]
        )
        for key, scale in scales.items()
    ]
    notes = [
        _("The curves use each class's first N rows. The bars show all of its rows."),
        _("The neighbours' estimate k / (N V) has spikes, and its area is not 1."),
    ]
    if found.most_rows == MOST_ROWS:
        notes.append(_("At most {rows:,} rows of a class are used.", rows=MOST_ROWS))
    values = {"width": width, "k": k, "components": components, "rows": rows}
    layers = [
        {"kind": "curve", "axes": ["x", yaxis], "key": name, "class": index, "count": STEPS}
        | {"span": drawn.span, "colour": colour, "dash": dash, "width": thickness}
        for index, yaxis in enumerate(rows_axes)
        for name, (_title, colour, dash, thickness) in CURVES.items()
    ]
    chart = _figure(
        found, [t for t in drawn.traces if t["type"] == "bar"], rows_axes, 1.3 * drawn.top
    )
    reset = scene.button(_("Automatic"), "default_smoothing", feature)
    return scene.still(chart, _("Density estimates"), (feature, drawn.span)) | {
        "values": scene.plain(
            values | {name: curve(rows).clip(max=1e30) for name, (_own, curve) in curves.items()}
        ),
        "panel": [
            scene.section(_("Density estimates"), [*items, *map(scene.note, notes)], [reset])
        ],
        "layers": layers,
    }


def _figure(found: Densities, bars: list[Spec], rows_axes: list[str], top: float) -> Spec:
    traces = [bar | {"marker": bar["marker"] | {"opacity": 0.25}} for bar in bars]
    for title, colour, dash, thickness in reversed(CURVES.values()):
        pattern = dashed(dash)
        traces.append(
            key_entry(str(title), line={"color": colour, "dash": pattern, "width": thickness})
        )
    for index, curve in enumerate([] if (truth := found.true()) is None else truth):
        named = {"name": _("True density"), "showlegend": not index, "yaxis": rows_axes[index]}
        traces.append(line(found.x, curve, {"color": TRUE_COLOUR, "width": 2}, **named))
    height = 1 / len(rows_axes)
    axes = {
        f"yaxis{name[1:]}": axis(
            _("Density"),
            domain=[max(1 - (place + 1) * height, 0), 1 - (place + 0.08) * height],
            range=[0, top],
            anchor="x",
            exponentformat="e",
            fixedrange=True,
        )
        for place, name in enumerate(rows_axes)
    }
    across = axis(
        column_label(found.feature), range=found.x[[0, -1]].tolist(), anchor=rows_axes[-1]
    )
    return figure(traces, barmode="overlay", xaxis=across, **axes)


def textbook_unit(study: Study) -> float:
    """The textbook's widths are for a standard deviation of 1. Other data gets a round multiple."""
    spread = float(np.mean([e.variance for e in estimate(study, study.estimated)]) ** 0.5)
    return 1 if 0.5 <= spread <= 2 else float(f"{spread:.1g}")


def width_grid(study: Study) -> Spec:
    """Parzen estimates with h = h₁/√N: a column for each h₁, and a row for each N."""
    estimates, unit = estimate(study, study.estimated), textbook_unit(study)
    drawn = histograms(
        [(e.name, e.values, e.variance) for e in estimates], ["y"] * len(estimates), True
    )
    found = Densities.of(study, drawn.span)
    parzen = Parzen(None, found.smoothing.window, "sqrt")
    sizes = [*(n for n in TEXTBOOK_ROWS if n < found.most_rows), found.most_rows]
    widths, truth = unit * np.array(TEXTBOOK_WIDTHS), found.true()
    traces: list[Spec] = []
    layout: Spec = {"annotations": []}
    for row, size in enumerate(sizes):
        for column, curves in enumerate(found.by_windows(widths, size, parzen)):
            cell = row * len(widths) + column
            suffix = cell + 1 if cell else ""
            place = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
            for index, curve in enumerate(curves):
                named = {"name": class_label(estimates[index].name), "showlegend": not cell}
                traces.append(
                    line(
                        found.x,
                        curve,
                        {"color": look(index).colour, "width": 1.3},
                        **place,
                        **named,
                    )
                )
                if truth is not None:
                    traces.append(
                        line(
                            found.x,
                            truth[index],
                            {"color": TRUE_COLOUR, "width": 1, "dash": "dot"},
                            **place,
                        )
                    )
            left, top, is_last = column / len(widths), 1 - row / len(sizes), row == len(sizes) - 1
            layout[f"xaxis{suffix}"] = axis(
                column_label(found.feature) if is_last else "",
                domain=[left + GAP, left + 1 / len(widths) - GAP],
                range=drawn.span,
                anchor=place["yaxis"],
                showticklabels=is_last,
                fixedrange=True,
            )
            layout[f"yaxis{suffix}"] = axis(
                "",
                domain=[max(top - 1 / len(sizes), 0), top - 0.14 / len(sizes)],
                range=[0, 2 * drawn.top],
                anchor=place["xaxis"],
                showticklabels=not column,
                exponentformat="e",
                fixedrange=True,
            )
            count = _("all rows") if is_last else f"N = {size}"
            corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "top"}
            text = {"text": f"h₁ = {number(widths[column])}, {count}", "showarrow": False}
            layout["annotations"].append({"x": left + GAP, "y": top} | corner | text)
    return scene.still(figure(traces, **layout), _("Window width against rows"))
