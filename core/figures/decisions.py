"""The Classify figure with its regions, boundaries and points as traces, for the report."""

import numpy as np

from ..analysis.classification import Classification
from ..analysis.edits import points_of
from ..base.arrays import Floats
from ..base.language import _
from ..models.gaussian.thresholds import thresholds
from . import scene
from .classify import ELLIPSES, backdrop, overlays
from .painting import CONTOURS
from .paper import INK, class_mark, marks
from .regions import Regions
from .style import DASHES, Spec, line, look, padded

CURVE_STEPS = 400
CIRCLE = np.array([f(np.linspace(0, 2 * np.pi, 91)) for f in (np.cos, np.sin)])


def decisions_scene(result: Classification) -> Spec:
    data, model = result.data, result.model
    chart, drawn, places = backdrop(result)
    points = np.reshape(points_of(result.study), (-1, len(data.features)))
    frame = []
    for name, values in zip(("xaxis", "yaxis"), points.T, strict=False):
        axis = chart["layout"][name]
        if not all(axis["range"][0] < value < axis["range"][1] for value in values):
            axis["range"] = padded(np.append(axis["range"], values), 0.03)
        frame.append(axis["range"])
    in_plane = len(frame) == 2
    under, over = _plane(result, frame) if in_plane else _line(result, frame[0])
    wrong = places[model.decide(data.X[drawn]) != data.codes[drawn]]
    ring = {"symbol": "circle-open", "size": 11, "line": {"width": 0.8}}
    over.append(marks(wrong[:, 0], wrong[:, 1], ring, yaxis="y" if in_plane else "y3"))
    over.append(
        marks(
            points[:, 0],
            points[:, 1] if in_plane else np.zeros(len(points)),
            {"size": 19, "color": "#fff", "line": {"width": 2, "color": INK}},
            mode="markers+text",
            text=[str(place + 1) for place in range(len(points))],
            hoverinfo="x+y",
            cliponaxis=False,
        )
    )
    chart["data"] = [*under, *chart["data"], *over]
    chart["layout"] |= {
        "hovermode": "closest",
        "legend": chart["layout"]["legend"] | {"traceorder": "normal"},
    }
    return scene.still(chart, _("The data and the decision boundary"))


def _plane(result: Classification, frame: list[list[float]]) -> tuple[list[Spec], list[Spec]]:
    """The traces under the data, and those over it."""
    model, settings, slice_at = result.model, result.study.settings, result.slice
    regions, forms = Regions(model, slice_at, frame), model.forms.sliced(slice_at)
    under, over = [], []
    for index in range(len(model.classes)):
        style = look(index)
        (x, y), (across, up) = regions.area(index), regions.contours(index, CONTOURS)
        under.append(
            line(
                x, y, {"width": 0}, fill="toself", fillcolor=style.tint(0.15 if index % 2 else 0.06)
            )
        )
        under.append(line(across, up, {"width": 0.7, "color": style.colour}))
        for distance in ELLIPSES if settings.ellipses else ():
            ring = forms.means[index, :, None] + np.linalg.solve(
                forms.whiteners[index], distance * CIRCLE
            )
            over.append(line(ring[0], ring[1], {"width": 2, "color": style.colour}))
        if priors := result.mean_priors:
            ends = np.array([priors.means[index, :2], model.means[index, :2]]).T
            over.append(line(ends[0], ends[1], {"width": 2, "color": style.colour}))
            over.append(marks(ends[0, :1], ends[1, :1], {"symbol": "diamond-open", "size": 11}))
    for place, other in enumerate(overlays(result)):
        x, y = Regions(other.model, slice_at, frame).boundary()
        over.append(line(x, y, **_overlay_look(place, other.title, other.colour)))
    x, y = regions.boundary()
    over.append(line(x, y, {"width": 2.5}))
    for width, colour, key in ((6, "#fff", {}), (2, INK, {"name": _("Mean"), "showlegend": True})):
        cross = {"symbol": "cross-thin", "size": 13, "line": {"width": width, "color": colour}}
        over.append(marks(model.means[:, 0], model.means[:, 1], cross, **key))
    return under, over


def _line(result: Classification, span: list[float]) -> tuple[list[Spec], list[Spec]]:
    model = result.model
    cuts = thresholds(model)
    near = np.outer(np.sqrt(model.covariances[:, 0, 0]), np.linspace(-4, 4, 81)) + model.means
    x = np.unique(np.concatenate([np.linspace(span[0], span[1], CURVE_STEPS), *near, cuts]))
    x = x[(span[0] <= x) & (x <= span[1])]
    joint = np.exp(model.forms.log_density(x[:, None]) + model.log_priors[:, None])
    posteriors, mistaken = model.predict_proba(x).T, joint.copy()
    mistaken[model.decide(x), np.arange(len(x))] = 0
    shading = {"fill": "tozeroy", "fillcolor": "rgba(128,128,128,0.5)"}
    under, over = [line(x, mistaken.sum(axis=0), {"width": 0}, **shading)], []
    for axis, curves in (("y", joint), ("y2", posteriors)):
        for index, curve in enumerate(curves):
            marked = [int(joint[index].argmax())]
            over.append(line(x, curve, {"width": 2, "color": look(index).colour}, yaxis=axis))
            over.append(class_mark(index, x[marked], curve[marked], yaxis=axis))
    top = float(joint.max())
    for place, other in enumerate(overlays(result)):
        uprights = _uprights(thresholds(other.model), top)
        over.append(line(*uprights, **_overlay_look(place, other.title, other.colour)))
    over.append(line(*_uprights(cuts, top), {"width": 2.5}))
    return under, [*over, line(*_uprights(cuts, 1), {"width": 2.5}, yaxis="y2")]


def _uprights(cuts: Floats, top: float) -> tuple[Floats, Floats]:
    return np.repeat(cuts, 3), np.tile(np.array([0, top, None]), len(cuts))


def _overlay_look(place: int, title: str, colour: str) -> Spec:
    if not title:
        return {"style": {"width": 0.7, "color": colour[:7]}}
    style = {"width": 2, "color": colour, "dash": DASHES[1 + place % 3]}
    return {"style": style, "name": title, "showlegend": True}
