"""A page's figure for the report: black on white, with what the live plot paints as traces.

Colour never carries a meaning alone, since reports are often printed in grey.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .style import Spec, dashed, line, look

WIDTH = 640  # pixels; the text's width on A4
INK = "#111"
FONT = "Arial, 'Microsoft YaHei', 'PingFang SC', 'Noto Sans CJK SC', sans-serif"
_AXIS = {"gridcolor": "#e8e8e8", "linecolor": "#777", "showline": True, "automargin": True}
TEMPLATE = {
    "layout": {
        "font": {"color": INK, "family": FONT, "size": 12},
        "paper_bgcolor": "#fff",
        "plot_bgcolor": "#fff",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "hoverlabel": {"namelength": -1},
    },
    "data": {"scatter": [{"line": {"color": INK}, "marker": {"color": INK}}]},
}
BELL = np.sinh(np.linspace(-4, 4, 161)) / 2  # in units of scale: fine at the top, far in the tails


def on_paper(scene: Spec, height: int) -> Spec:
    chart = scene["figure"]
    layout = chart["layout"] | {"template": TEMPLATE, "width": WIDTH, "height": height}
    if layout.get("legend2", {}).get("x"):  # two legends in a row would run into each other
        layout |= {key: layout[key] | {"orientation": "v"} for key in ("legend", "legend2")}
    drawn = [t for layer in scene["layers"] for t in _LAYERS[layer["kind"]](layer, scene["values"])]
    return {"data": [*map(_inked, chart["data"]), *drawn], "layout": layout}


def _inked(trace: Spec) -> Spec:
    """Bars get dark hatching; the classes' markers are pale, dark and hollow in turn."""
    marker = trace.get("marker", {})
    if "pattern" in marker:
        hatching = {"fgcolor": INK, "fgopacity": 1, "solidity": 0.15, "size": 7}
        return trace | {"marker": marker | {"pattern": marker["pattern"] | hatching}}
    if (index := trace.get("legendrank")) is None:
        return trace
    style = look(index)
    fill = (style.tint(0.35), style.shade, "#fff")[index % 3]
    edge = {"width": 0.7, "color": style.colour if index % 3 == 0 else style.shade}
    return trace | {"marker": marker | {"color": fill, "line": edge}}


def marks(x: ArrayLike, y: ArrayLike, marker: Spec, **options: object) -> Spec:
    return line(x, y, {}, **{"mode": "markers", "marker": marker} | options)


def class_mark(index: int, x: ArrayLike, y: ArrayLike, **options: object) -> Spec:
    """The class's marker, drawn on its curve so that the curve can be told without colour."""
    style = look(index)
    marker = {"symbol": style.marker, "size": 8 * style.scale, "color": style.colour}
    return marks(x, y, marker | {"line": {"width": 1, "color": INK}}, **options)


def _bell(layer: Spec, values: Mapping[str, float]) -> list[Spec]:
    mean, scale = values[layer["mean"]], values[layer["variance"]] ** 0.5
    peak, freedom = values.get(layer.get("peak", ""), 1), values.get(layer.get("freedom", ""))
    place = dict(zip(("xaxis", "yaxis"), layer["axes"], strict=True))

    def curve(z: ArrayLike, style: Spec, **options: object) -> Spec:
        squares = np.asarray(z) ** 2
        shape = (1 + squares / freedom) ** (-(freedom + 1) / 2) if freedom else np.exp(-squares / 2)
        return line(mean + scale * np.asarray(z), peak * shape, style, **place, **options)

    dash = dashed(layer["dash"])
    traces = [curve(BELL, {"color": layer["colour"], "dash": dash, "width": 2})]
    if band := layer.get("band"):
        low, high = ((values[key] - mean) / scale for key in band)
        shading = {"fill": "tozeroy", "fillcolor": look(layer["class"]).tint(0.3)}
        traces.append(curve(np.linspace(low, high, 61), {"width": 0}, **shading))
    return [*traces, class_mark(layer["class"], [mean], [peak], **place)]


def _dot(layer: Spec, values: Mapping[str, float]) -> list[Spec]:
    marker = {"size": 11, "color": layer["colour"], "line": {"width": 2, "color": INK}}
    x, y = ([values[key]] for key in layer["at"])
    return [marks(x, y, marker, xaxis=layer["axes"][0], yaxis=layer["axes"][1])]


def _curve(layer: Spec, values: Mapping[str, Any]) -> list[Spec]:
    count, dash = layer["count"], dashed(layer["dash"])
    heights = values[layer["key"]][layer["class"] * count :][:count]
    style = {"color": layer["colour"], "dash": dash, "width": 0.8 * layer["width"]}
    x = np.linspace(layer["span"][0], layer["span"][1], count)
    return [line(x, heights, style, yaxis=layer["axes"][1])]


_LAYERS = {"bell": _bell, "dot": _dot, "curve": _curve}
