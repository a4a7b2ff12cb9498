"""One colour and one marker for each class, and what all figures share."""

import html
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Integers
from ..tables.cleaning.dataset import Dataset
from ..tables.titles import class_title, column_title

type Spec = dict[str, Any]

# After Okabe and Ito's palette for colour-blind readers, in tones that show on light and dark.
COLOURS = ("#e8710a", "#2b87d1", "#0fa37f", "#cc6fae", "#c9a400", "#7f72dc", "#8c8c8c")
TRUE_COLOUR = "#e0353f"  # of what is known about the model behind a drawn sample
MARKERS = (
    ("circle", "●", 1),
    ("triangle-up", "▲", 1.25),
    ("square", "■", 0.9),
    ("diamond", "◆", 1),
    ("star", "★", 1.2),
    ("triangle-down", "▼", 1.25),
)
DASHES = ("solid", "dash", "dot", "dashdot")
HATCHES = ("", "/", ".", "x", "\\")


class Look(NamedTuple):
    colour: str
    marker: str
    glyph: str
    hatch: str
    scale: float  # gives markers of every shape about the same area

    @property
    def translucent(self) -> str:
        """The colour made see-through. That draws faster than a marker's own opacity does."""
        return self.tint(0.75)

    @property
    def shade(self) -> str:
        return f"#{bytes(value * 3 // 5 for value in bytes.fromhex(self.colour[1:])).hex()}"

    def tint(self, opacity: float) -> str:
        return "rgba({}, {}, {}, {})".format(*bytes.fromhex(self.colour[1:]), opacity)


def look(index: int) -> Look:
    marker, glyph, scale = MARKERS[index % len(MARKERS)]
    return Look(COLOURS[index % len(COLOURS)], marker, glyph, HATCHES[index % len(HATCHES)], scale)


def class_label(name: str) -> str:
    """Plotly reads its labels as markup, so users' text is escaped."""
    return html.escape(class_title(name), quote=False)


def column_label(name: str) -> str:
    return html.escape(column_title(name), quote=False)


def axis(title: str, **options: Any) -> Spec:
    return {
        "title": {"text": title, "standoff": 8, "font": {"size": 14}},
        "zeroline": False,
        "type": "linear",
        **options,
    }


def legend(y: float = 1) -> Spec:
    row = {"orientation": "h", "x": 0, "y": y, "yanchor": "bottom"}
    return row | {"itemclick": False, "itemdoubleclick": False}


def key_entry(name: str, mode: str = "lines", **style: Any) -> Spec:
    """A legend entry for something that the live layers paint."""
    return {"type": "scatter", "x": [None], "y": [None], "mode": mode, "name": name, **style}


def line(
    x: ArrayLike | Sequence[Any], y: ArrayLike | Sequence[Any], style: Spec, **options: Any
) -> Spec:
    points = {"x": np.asarray(x).tolist(), "y": np.asarray(y).tolist()}
    quiet = {"showlegend": False, "hoverinfo": "skip"}
    return {"type": "scatter", "mode": "lines", "line": style} | points | quiet | options


def dashed(lengths: Sequence[float]) -> str:
    """A canvas's pattern of dashes, as Plotly writes it."""
    return ",".join(f"{length}px" for length in lengths) or "solid"


def figure(traces: list[Spec], **layout: Any) -> Spec:
    shared = {"margin": {"l": 58, "r": 30, "t": 30, "b": 44}, "legend": legend()}
    return {"data": traces, "layout": shared | layout}


def padded(values: Floats, share: float = 0.08) -> list[float]:
    low, high = (float(values.min()), float(values.max())) if values.size else (0, 0)
    margin = share * (high - low) or 1
    return [low - margin, high + margin]


def thinned(data: Dataset, most: int, among: Integers | None = None) -> Integers:
    """At most about `most` rows of X, drawn at random, and some of even the smallest class."""
    rows = np.arange(len(data.used)) if among is None else among
    if len(rows) <= most:
        return rows
    groups = data.groups if among is None else [np.intersect1d(g, among) for g in data.groups]
    random = np.random.default_rng(0)
    sizes = [min(len(group), max(most * len(group) // len(rows), 20)) for group in groups]
    picks = [random.choice(g, size, replace=False) for g, size in zip(groups, sizes, strict=True)]
    return np.sort(np.concatenate(picks))


def clouds(
    data: Dataset, drawn: Integers, size: float, places: Floats | None = None, **options: Any
) -> list[Spec]:
    """A scatter trace for each class. The largest goes underneath, where it hides no other."""
    traces, places = [], data.values[drawn] if places is None else places
    for index in np.argsort(-data.counts, kind="stable").tolist():
        style, points = look(index), places[data.codes[drawn] == index]
        marker = {"color": style.translucent, "symbol": style.marker, "size": size * style.scale}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": class_label(data.classes[index]),
                "legendrank": index,
                "x": points[:, 0].tolist(),
                "y": points[:, 1].tolist(),
                "marker": marker,
                **options,
            }
        )
    return traces


def corner_note(text: str, top: bool = False) -> list[Spec]:
    place = {"xref": "paper", "yref": "paper", "x": 1, "y": int(top), "showarrow": False}
    return [{"text": text, **place}] if text else []
