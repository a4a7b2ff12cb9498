"""The weighted densities in three dimensions, with the decision boundary on the floor."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Floats
from ..base.language import _
from ..models.gaussian.model import Model
from ..models.likelihoods import grid_points
from . import scene
from .fields import along
from .regions import NODES, Regions
from .style import Spec, class_label, figure, look

RINGS, SPOKES, REACH = 40, 61, 3
SURFACE: Spec = {"type": "surface", "showscale": False, "hoverinfo": "skip"}
FLOOR_DEPTH = 0.8  # below the surfaces, as a share of their height


def surface_scene(model: Model, slice_at: Floats, frame: Sequence[Sequence[float]]) -> Spec:
    forms, traces, top = model.forms.sliced(slice_at), [], 1e-300
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, SPOKES)) * np.linspace(0, REACH, RINGS)[:, None]
    for index, name in enumerate(model.classes.tolist()):
        # Each surface ends at an ellipse around its mean, so that the floor can be seen.
        bell, colour = forms.at(index), look(index).colour
        points = (
            bell.means + np.stack([circle.real, circle.imag], -1) @ np.linalg.inv(bell.whiteners).T
        )
        heights = np.exp(bell.log_density(points) + model.log_priors[index])
        top = max(top, float(heights.max()))
        mesh = {"x": points[..., 0].tolist(), "y": points[..., 1].tolist(), "z": heights.tolist()}
        lit = {"lighting": {"ambient": 0.6, "diffuse": 0.7, "specular": 0.2}, "showlegend": True}
        traces.append(
            SURFACE
            | mesh
            | lit
            | {"name": class_label(name), "colorscale": [[0, colour], [1, colour]]}
        )

    axes = along(frame[:2], NODES)
    x, y = Regions(model, axes, forms.log_density(grid_points(axes))).boundary()
    depth = -FLOOR_DEPTH * top
    grey = {"colorscale": [[0, "#999"], [1, "#999"]], "opacity": 0.2}
    traces.append(
        SURFACE | grey | {"x": list(frame[0]), "y": list(frame[1]), "z": [[1.005 * depth] * 2] * 2}
    )
    traces.append(
        {
            "type": "scatter3d",
            "mode": "lines",
            "name": _("Decision boundary"),
            "x": x,
            "y": y,
            "z": [depth] * len(x),
            "line": {"width": 7, "color": "#e0353f"},
            "hoverinfo": "skip",
        }
    )
    ticks = [float(f"{top * share:.1g}") for share in (0, 0.5, 0.9)]
    space = {
        "xaxis": {"title": {"text": "x₁"}, "range": list(frame[0])},
        "yaxis": {"title": {"text": "x₂"}, "range": list(frame[1])},
        "zaxis": {
            "title": {"text": _("Prior × density")},
            "range": [1.01 * depth, 1.02 * top],
            "tickvals": ticks,
        },
        "aspectratio": {"x": 1.6, "y": 1.1, "z": 0.95},
        "camera": {"eye": {"x": 0.6, "y": -1.9, "z": 0.45}, "center": {"z": -0.15}},
    }
    chart = figure(traces, scene=space, margin={"l": 0, "r": 0, "t": 30, "b": 0})
    return scene.still(chart, _("The weighted densities in 3-D"), frame)
