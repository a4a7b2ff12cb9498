"""Histograms of the classes on shared bins, with their fitted normal curves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.language import _
from ..models.gaussian.forms import normal_density
from .scene import still
from .style import Spec, axis, class_label, figure, line, look, padded

MOST_BINS = 60


class Histograms(NamedTuple):
    traces: list[Spec]
    span: list[float]  # of the x axis
    top: float  # of the y axis
    width: float  # of a bin


def histograms(
    classes: Sequence[tuple[str, Floats, float]], axes: Sequence[str], density: bool
) -> Histograms:
    """Each class is its name, its values and the variance of its curve; `axes` are y axes."""
    edges = shared_bins(np.concatenate([values for _name, values, _variance in classes]))
    width, span = float(edges[1] - edges[0]), padded(edges, 0.04)
    traces, tallest = [], 0.0
    for index, ((name, values, variance), yaxis) in enumerate(zip(classes, axes, strict=True)):
        style, mean = look(index), float(values.mean())
        counts = np.bincount(((values - edges[0]) / width + 1e-9).astype(int), None, len(edges) - 1)
        unit = 1 / (len(values) * width) if density else 1
        x = np.union1d(
            np.linspace(span[0], span[1], 300), mean + variance**0.5 * np.linspace(-4, 4, 101)
        )
        curve = (
            (normal_density(x, mean, variance) if variance else 0 * x) * len(values) * width * unit
        )
        tallest = max(tallest, counts.max() * unit, curve.max())
        hatch = {"shape": style.hatch, "fillmode": "overlay", "solidity": 0.15, "size": 6}
        bars = {
            "type": "bar",
            "name": class_label(name),
            "x": (edges[:-1] + width / 2).tolist(),
            "y": (counts * unit).tolist(),
            "width": 0.94 * width,
            "yaxis": yaxis,
            "customdata": np.column_stack([edges[:-1], edges[1:], counts]).tolist(),
            "hovertemplate": "%{customdata[0]:.8~g} – %{customdata[1]:.8~g}: %{customdata[2]}",
            "marker": {"color": style.colour, "opacity": 0.45, "pattern": hatch},
        }
        traces += [bars, line(x, curve, {"color": style.colour, "width": 2}, yaxis=yaxis)]
    return Histograms(traces, span, 1.08 * float(tallest), width)


def histogram_scene(classes: Sequence[tuple[str, Floats, float]], title: str) -> Spec:
    """Overlaid densities. `title` is the x axis's, and so Plotly's markup."""
    drawn = histograms(classes, ["y"] * len(classes), density=True)
    x = axis(title, range=drawn.span)
    y = axis(_("Density"), range=[0, drawn.top], fixedrange=True, exponentformat="e")
    return still(figure(drawn.traces, barmode="overlay", xaxis=x, yaxis=y), title, drawn.span)


def shared_bins(values: Floats) -> Floats:
    """Edges at round numbers. On rounded data, every bin covers equally many possible values."""
    low, high = values.min(), values.max()
    rough = (high - low) / min(max(2 * len(values) ** (1 / 3), 8) * 1.8, MOST_BINS)
    power = 10.0 ** np.floor(np.log10(rough))
    width = min(m for m in (1, 2, 5, 10) if m * power >= rough * 0.8) * power
    for grain in (10 * power, power):
        if np.allclose(values[:1000] / grain, (values[:1000] / grain).round(), rtol=0, atol=1e-6):
            width = max(width, grain)
            break
    else:
        grain = 0
    first = np.floor(low / width + 1e-9) * width - grain / 2
    edges: Floats = first + width * np.arange(np.floor((high - first) / width + 1e-9) + 2)
    return edges
