"""Fisher's method under the hand: a line that turns through the scatter of two features."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..analysis.classification import SWAMPS_FROM
from ..analysis.discriminant import measured
from ..base.arrays import Floats
from ..base.language import Text, _
from ..features.projections import Projection
from ..features.scale import Standard
from ..stats.discriminant import Scatters
from ..stats.sample import Sample
from ..work.settings import Stage
from ..work.study import Study
from . import scene
from .scene import Field, Scale
from .style import Spec, axis, clouds, column_label, figure, key_entry, look, padded, thinned

BINS = 40
MOST_DRAWN_ROWS = 800
MOST_COUNTED_ROWS = 50_000
BLOCK_ROWS = 500
DEGREES = np.arange(180.0)


class Pair(NamedTuple):
    """The first two features. A right angle must look like one, so both axes have one scale."""

    sample: Sample
    is_standardised: bool
    fisher: float  # the angles of these two axes, in degrees
    principal: float


def _pair(study: Study) -> Pair:
    sample = measured(study).sample.on_columns([0, 1])
    scaling = Standard().fit(sample)
    is_swamped = scaling.deviations.max() > SWAMPS_FROM * scaling.deviations.min()
    if is_swamped:
        sample = replace(sample, rows=scaling.apply(sample.rows))
    first_axes = (Projection(kind).fit(sample).axes[0] for kind in ("fisher", "pca"))
    angles = (round(float(np.degrees(np.arctan2(y, x))), 6) % 180 for x, y in first_axes)
    return Pair(sample, bool(is_swamped) or study.settings.scale != "none", *angles)


def _at_angles(sample: Sample, degrees: Floats, reach: float) -> dict[str, Floats]:
    """All that depends on the angle. A row goes to the nearest of the projected means."""
    w = np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    scatters, (counts, means, _each) = Scatters.of(sample.moments), sample.moments
    centre = counts @ means / counts.sum()
    within, between = (np.einsum("si,ij,sj->s", w, matrix, w) for matrix in scatters[1:])
    projected = w @ (means - centre).T  # (angles, k)
    ranks, ordered = projected.argsort(axis=1, kind="stable").argsort(axis=1), np.sort(projected)
    cuts = (ordered[:, 1:] + ordered[:, :-1]) / 2
    edges = np.pad(cuts, ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf))
    step, angles = -(-counts.sum() // MOST_COUNTED_ROWS), np.arange(len(w))
    bars, wrong, counted = np.zeros((len(w), len(counts), BINS)), np.zeros(len(w)), 0
    for index, group in enumerate(sample.groups):
        rows = sample.rows[group[::step]] - centre
        low, high = (edges[angles, ranks[:, index] + side, None] for side in (0, 1))
        for start in range(0, len(rows), BLOCK_ROWS):
            along = w @ rows[start : start + BLOCK_ROWS].T
            wrong += np.count_nonzero((along <= low) | (along > high), axis=1)
            bins = ((along / reach + 1) * (BINS / 2)).clip(0, BINS - 1).astype(np.intp)
            bins += BINS * angles[:, None]
            bars[:, index] += np.bincount(bins.ravel(), minlength=len(w) * BINS).reshape(-1, BINS)
        bars[:, index] /= len(rows)
        counted += len(rows)
    criterion = between / np.maximum(within, 1e-12 * between + 1e-300)
    if len(counts) == 2:  # as the textbooks have it for two classes
        criterion *= counts.sum() / counts.prod()
    return {
        "bars": bars / bars.max(axis=(1, 2), keepdims=True),
        "criterion": criterion,
        "error_rate": wrong / counted,
        "w1": w[:, 0].round(12),
        "w2": w[:, 1].round(12),
        "cuts": cuts,
    }


def turning_scene(study: Study) -> Spec:
    data, settings = study.dataset, study.settings
    kept = (settings.log, settings.scale)
    pair = study.remembered(("pair", kept), Stage.FEATURES, lambda: _pair(study))
    sample = pair.sample
    centre = sample.rows.mean(axis=0)
    reach = 1.02 * float(np.linalg.norm(sample.rows - centre, axis=1).max())
    stops = np.unique([*DEGREES, pair.fisher, pair.principal])
    tracks = study.remembered(
        ("turns", kept), Stage.FEATURES, lambda: _at_angles(sample, stops, reach)
    )
    named = {"fisher": pair.fisher, "pca": pair.principal}
    angle = named[settings.angle] if isinstance(settings.angle, str) else settings.angle
    values = {key: value[0] for key, value in _at_angles(sample, np.array([angle]), reach).items()}

    scale = Scale(stops, None, (0, 180), Text("Give an angle from 0 to 180."))
    label = _("Angle of the line")
    items = [
        scene.slider("angle", ["angle"], label, label, scale, tracks),
        scene.curve("criteria", "angle", "criterion", "number"),
        scene.readout(Text("J(w) = {value}", value=Field("criterion", detail=4)), strong=True),
        scene.readout(
            Text("Training error: {rate}", rate=Field("error_rate", "percent")), strong=True
        ),
        scene.readout(Text("w = ±({x}, {y})", x=Field("w1", detail=4), y=Field("w2", detail=4))),
        scene.note(
            _(
                "Drag on the plot to turn the line. J(w) is the scatter between the projected "
                "classes over that within them. A row goes to the nearest projected mean."
            )
        ),
    ]
    snaps = [
        scene.button(_("Fisher's direction"), "angle", "fisher"),
        scene.button(_("First principal axis"), "angle", "pca"),
    ]
    why = _(
        "Fisher's direction makes J(w) largest. The principal axis follows the spread of all "
        "rows, whatever their class."
    )
    drawn = thinned(data, MOST_DRAWN_ROWS)
    colours = [look(index).colour for index in range(len(data.classes))]
    rows = np.column_stack([sample.rows[drawn], data.codes[drawn]])
    layers: list[Spec] = [
        {
            "kind": "turn",
            "centre": centre.tolist(),
            "reach": reach,
            "colours": colours,
            "rows": scene.packed(rows),
        },
        *(
            {
                "kind": "bars",
                "axes": ["x2", "y2"],
                "key": "bars",
                "class": index,
                "colour": f"{colour}90",
            }
            | {
                "x": (reach * ((np.arange(BINS) + 0.5) / BINS * 2 - 1)).tolist(),
                "width": 2 * reach / BINS,
            }
            for index, colour in enumerate(colours)
        ),
        {"kind": "uprights", "axes": ["x2", "y2"], "key": "cuts"},
    ]
    traces = [
        *clouds(data, drawn, 5, sample.rows[drawn]),
        key_entry(_("The line, along w"), line={"width": 2.5}),
        key_entry(_("Threshold"), line={"dash": "dash"}),
        key_entry("", xaxis="x2", yaxis="y2", showlegend=False),
    ]
    x, y = (
        axis(
            _axis_title(sample.name(j), pair.is_standardised),
            range=padded(sample.rows[:, j]),
            fixedrange=True,
        )
        for j in range(2)
    )
    chart = figure(
        traces,
        xaxis=x,
        yaxis=y | {"domain": [0.33, 1], "scaleanchor": "x"},
        xaxis2=axis(
            _("Projection on the line"), range=[-reach, reach], anchor="y2", fixedrange=True
        ),
        yaxis2=axis(
            "", domain=[0, 0.2], range=[0, 1.05], anchor="x2", visible=False, fixedrange=True
        ),
        hovermode=False,
    )
    return scene.still(chart, _("A line through the data, and the rows projected on it")) | {
        "values": scene.plain(values | {"angle": angle, "criteria": tracks["criterion"]}),
        "panel": [
            scene.section(_("Fisher's criterion"), items),
            scene.section("", [scene.note(why)], snaps),
        ],
        "layers": layers,
    }


def _axis_title(name: str, is_standardised: bool) -> str:
    title = column_label(name)
    return _("{feature}, standardised", feature=title) if is_standardised else title
