"""The Classify figure with its regions, boundaries and points as traces, for the report."""

import numpy as np

from ..analysis.classification import Classification
from ..analysis.edits import points_of
from ..analysis.views import View, view_of
from ..base.arrays import Floats, as_floats
from ..base.language import _
from ..models.classifier import Classifier, normalised
from ..models.gaussian.forms import Forms
from ..models.gaussian.model import Model
from ..models.gaussian.thresholds import thresholds
from ..models.learner import Sweep
from ..models.likelihoods import CIRCLE, comparable
from ..models.neighbours.learner import Voters
from ..models.prepared import core_of
from ..stats.losses import decide
from . import scene
from .classify import ELLIPSES, backdrop, covered, overlays
from .fields import along
from .levels import bar_traces
from .method_sliders import conditional_bars
from .painting import CONTOURS
from .paper import INK, class_mark, marks
from .regions import NODES, Regions
from .style import DASHES, Spec, line, look, padded

CURVE_STEPS = 400
MOST_EXPLAINED = 6  # points whose windows or neighbours are drawn


def decisions_scene(result: Classification) -> Spec:
    data, model = result.data, result.model.coded
    chart, drawn, places = backdrop(view := view_of(result))
    if not result.plotted:
        chart["data"] += bar_traces(data, conditional_bars(model.likelihoods))
        return scene.still(chart, _("Conditional probabilities"))
    cases = data.coded(points_of(result.study))
    points = view.places(cases)
    frame = []
    for name, values in zip(("xaxis", "yaxis"), points.T, strict=False):
        axis = chart["layout"][name]
        if not all(axis["range"][0] < value < axis["range"][1] for value in values):
            axis["range"] = padded(np.append(axis["range"], values), 0.03)
        frame.append(axis["range"])
    in_plane = len(frame) == 2
    under, over = _plane(view, frame) if in_plane else _line(view, frame[0])
    wrong = places[model.decide(data.values[drawn]) != data.codes[drawn]]
    rows_axis = "y" if in_plane else "y3"
    ring = {"symbol": "circle-open", "size": 11, "line": {"width": 0.8}}
    over.append(marks(wrong[:, 0], wrong[:, 1], ring, yaxis=rows_axis))
    if isinstance(voters := core_of(model.likelihoods), Voters) and len(voters.kept) < len(
        data.used
    ):
        kept, square = places[np.isin(drawn, voters.kept)], {"symbol": "square-open", "size": 12}
        over.append(marks(kept[:, 0], kept[:, 1], square, yaxis=rows_axis))
    for case in cases[-MOST_EXPLAINED:] if in_plane else ():
        for stroke in model.likelihoods.account(case, result.titles, view.seen).strokes:
            x, y = view.placed(stroke).T
            over.append(line(x, y, {"width": 1}))
    over.append(
        marks(
            points[:, 0],
            points[:, 1] if in_plane else np.zeros(len(points)),
            {"size": 19, "color": "#fff", "line": {"width": 2, "color": INK}},
            mode="markers+text",
            text=[str(place + 1) for place in range(len(points))],
            hoverinfo="x+y",
            cliponaxis=False,
            yaxis="y" if in_plane or model.likelihoods.has_density else "y2",
        )
    )
    chart["data"] = [*under, *chart["data"], *over]
    chart["layout"] |= {
        "hovermode": "closest",
        "legend": chart["layout"]["legend"] | {"traceorder": "normal"},
    }
    return scene.still(chart, _("The data and the decision boundary"))


def _plane(view: View, frame: list[list[float]]) -> tuple[list[Spec], list[Spec]]:
    """The traces under the data, and those over it."""
    result, model, axes = view.result, view.result.model, along(covered(view, frame), NODES)

    def regions_of(one: Classifier) -> Regions:
        return Regions(one, axes, view.logs(Sweep.of([one.likelihoods]), axes)[0])

    regions = regions_of(model)
    under, over = [], []
    for index in range(len(model.classes)):
        style = look(index)
        x, y = regions.area(index)
        under.append(
            line(
                x, y, {"width": 0}, fill="toself", fillcolor=style.tint(0.15 if index % 2 else 0.06)
            )
        )
        if model.likelihoods.is_smooth:
            x, y = regions.contours(index, CONTOURS)
            under.append(line(x, y, {"width": 0.7, "color": style.colour}))
    for index, outline in model.likelihoods.outlines(view.seen):
        x, y = view.placed(outline).T.tolist()
        over.append(line(x, y, {"width": 2, "color": look(index).colour}))
    for place, other in enumerate(overlays(result)):
        x, y = regions_of(other.model).boundary()
        over.append(line(x, y, **_overlay_look(place, other.title, other.colour)))
    x, y = regions.boundary()
    over.append(line(x, y, {"width": 2.5}))
    return under, over + (_gaussians(view, result.gaussians) if result.gaussians else [])


def _gaussians(view: View, model: Model) -> list[Spec]:
    """Each class's mean, and any ellipses and priors."""
    result, means, traces = view.result, view.places(model.means), []
    for index in range(len(model.classes)):
        style = {"width": 2, "color": look(index).colour}
        for distance in ELLIPSES if result.study.settings.ellipses else ():
            x, y = _ellipse(view, model.forms.at(index), distance).T
            traces.append(line(x, y, style))
        if (priors := result.mean_priors) and view.columns:
            ends = np.array([priors.means[index, :2], model.means[index, :2]]).T
            traces.append(line(ends[0], ends[1], style))
            traces.append(marks(ends[0, :1], ends[1, :1], {"symbol": "diamond-open", "size": 11}))
    for width, colour, key in ((6, "#fff", {}), (2, INK, {"name": _("Mean"), "showlegend": True})):
        cross = {"symbol": "cross-thin", "size": 13, "line": {"width": width, "color": colour}}
        traces.append(marks(means[:, 0], means[:, 1], cross, **key))
    return traces


def _ellipse(view: View, form: Forms, distance: float) -> Floats:
    """Where a Gaussian, on the plane of the picture, has fallen so far from its top there."""
    origin, *steps = view.lifted(np.eye(3, 2, -1))
    turn, whitener = np.linalg.qr(form.whiteners @ (np.array(steps) - origin).T)
    offset = turn.T @ form.whiteners @ (form.means - origin)
    return as_floats(np.linalg.solve(whitener, offset[:, None] + distance * CIRCLE.T).T)


def _line(view: View, span: list[float]) -> tuple[list[Spec], list[Spec]]:
    result, model, cuts = view.result, view.result.model, view.thresholds()
    x = np.append(along(covered(view, [span]), [CURVE_STEPS])[0], cuts)
    if bells := result.gaussians:  # a narrow one needs steps of its own
        steps = np.outer(np.sqrt(bells.covariances[:, 0, 0]), np.linspace(-4, 4, 81))
        x = np.append(x, steps + bells.means)
    x = np.unique(x[(span[0] <= x) & (x <= span[1])])
    logs, log_priors = view.logs(Sweep.of([model.likelihoods]), [x])[0], model.log_priors[:, None]
    scores = comparable(logs) + log_priors
    joint = np.exp(logs + log_priors) if model.likelihoods.has_density else np.zeros(logs.shape)
    mistaken = joint.copy()
    mistaken[decide(scores, model.losses), np.arange(len(x))] = 0
    posteriors = normalised(scores)
    shading = {"fill": "tozeroy", "fillcolor": "rgba(128,128,128,0.5)"}
    under, over = [line(x, mistaken.sum(axis=0), {"width": 0}, **shading)], []
    for axis, curves in (("y", joint), ("y2", posteriors))[not joint.any() :]:
        for index, curve in enumerate(curves):
            marked = [int((joint if joint.any() else posteriors)[index].argmax())]
            over.append(line(x, curve, {"width": 2, "color": look(index).colour}, yaxis=axis))
            over.append(class_mark(index, x[marked], curve[marked], yaxis=axis))
    top = float(joint.max()) or 1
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
