"""The picture of a table that has only categories: each level's probability in each class."""

from html import escape

import numpy as np

from ..base.arrays import Floats
from ..base.language import _
from ..tables.cleaning.dataset import Dataset
from .style import Spec, axis, class_label, column_label, figure, key_entry, look

FILLED = 0.8  # the share of a level's room that its bars take


def _places(data: Dataset) -> list[Floats]:
    """For each category, where its levels stand on the axis. A gap parts the categories."""
    sizes = [len(levels) for levels in data.levels.values()]
    starts = np.cumsum([0, *sizes[:-1]]) + 0.7 * np.arange(len(sizes))
    return [start + np.arange(size) for start, size in zip(starts, sizes, strict=True)]


def levels_figure(data: Dataset) -> Spec:
    """The axes and the key, without the bars."""
    places = _places(data)
    names = [escape(level, quote=False) for levels in data.levels.values() for level in levels]
    titles = [
        {"x": own.mean(), "y": 1, "yref": "paper", "yanchor": "top", "showarrow": False}
        | {"text": f"<b>{column_label(data.features[column])}</b>"}
        for column, own in zip(data.levels, places, strict=True)
    ]
    key = [
        key_entry(
            class_label(name),
            "markers",
            marker={"symbol": "square", "size": 13, "color": look(c).colour},
        )
        for c, name in enumerate(data.classes)
    ]
    ticks = {"tickvals": np.concatenate(places).tolist(), "ticktext": names, "showgrid": False}
    return figure(
        key,
        xaxis=axis(
            "", range=[-0.7, places[-1][-1] + 0.7], fixedrange=True, automargin=True, **ticks
        ),
        yaxis=axis(_("P(level | class)"), range=[0, 1.1], fixedrange=True),
        annotations=titles,
        barmode="overlay",
        hovermode=False,
    )


def bar_layers(data: Dataset) -> list[Spec]:
    """One for each class. Their heights are in the scene's value `bars`, class after class."""
    centres, width = np.concatenate(_places(data)), FILLED / len(data.classes)
    return [
        {"kind": "bars", "key": "bars", "class": c, "width": width, "colour": look(c).colour}
        | {"x": (centres - FILLED / 2 + (c + 0.5) * width).tolist()}
        for c in range(len(data.classes))
    ]


def bar_traces(data: Dataset, heights: Floats) -> list[Spec]:
    return [
        {"type": "bar", "x": layer["x"], "y": own.tolist(), "width": layer["width"]}
        | {
            "marker": {
                "color": layer["colour"],
                "pattern": {"shape": look(c).hatch, "fillmode": "overlay"},
            }
        }
        | {"showlegend": False}
        for c, (layer, own) in enumerate(zip(bar_layers(data), heights, strict=True))
    ]
