"""A scene: a Plotly figure, named values, and sliders that know those values at every stop.

The live plot shows a scene without computing any statistic. While a slider moves, it copies that
stop's entries from the slider's tracks into the values, and paints again.
"""

import base64
import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..analysis.estimation import Estimate
from ..base.arrays import Floats
from ..base.language import Text, _, translate
from ..models.gaussian.theory import HELD_RATE_LIMITS
from ..tables.titles import class_title
from ..work.settings import FREEDOM_LIMITS, LARGEST, SMALLEST
from .style import Spec, look

# A slider is about 200 pixels long, and should have a stop for each.
FEWEST_STOPS = 200
MOST_COUNTED_STOPS = 400
FEWEST_THINNED_STOPS = 30


class Scale(NamedTuple):
    stops: Floats
    step: float | None  # None if the stops are unevenly spaced
    limits: tuple[float, float]  # of a value typed into the slider's box
    hint: Text  # shown for a typed value outside the limits
    whole: bool = False

    def at_most(self, most: int) -> Scale:
        """Fewer stops if there are too many; even ones stay at round numbers."""
        needed = len(self.stops) / max(most, FEWEST_THINNED_STOPS)
        stride = next((n for n in (1, 2, 4, 5, 10) if n >= needed), math.ceil(needed))
        first = -round(self.stops[0] / self.step) % stride if self.step else 0
        step = self.step and float(f"{self.step * stride:.12g}")
        return self._replace(stops=self.stops[first::stride], step=step)


PROBABILITY = Scale(
    np.arange(1, 200) / 200,
    0.005,
    (SMALLEST, 1 - 1e-12),
    Text("Give a number between 0 and 1."),
)


def linear_scale(low: float, high: float) -> Scale:
    rough = (high - low) / FEWEST_STOPS
    power = math.floor(math.log10(rough))
    step = max(m for m in (1, 2, 5) if m * 10.0**power <= rough * 1.001) * 10.0**power
    stops = np.arange(math.floor(low / step), math.ceil(high / step) + 1, dtype=float) * step
    return Scale(stops.round(-power), step, (-LARGEST, LARGEST), Text("Give a number."))


def log_scale(low: float, high: float, whole_decades: bool = True) -> Scale:
    first, last = math.log10(low), math.log10(high)
    if whole_decades:
        first, last = math.floor(first), math.ceil(last)
    each = min(math.ceil(FEWEST_STOPS / (last - first)), 150)
    powers = np.arange(math.floor(first * each), math.ceil(last * each) + 1) / each
    stops = np.array([float(f"{value:.3g}") for value in 10.0**powers])
    return Scale(stops, None, (SMALLEST, LARGEST), Text("Give a number above 0."))


LOSS_RATIO = log_scale(0.01, 100)._replace(
    limits=(1e-9, 1e9), hint=Text("Give a number from 1e-9 to 1e9.")
)
RATE = PROBABILITY._replace(stops=np.arange(1, 201) / 400, step=0.0025, limits=HELD_RATE_LIMITS)


def count_scale(most: int) -> Scale:
    hint = Text("Give a whole number from 1 to {most}.", most=most)
    if most <= MOST_COUNTED_STOPS:
        return Scale(np.arange(1.0, most + 1), 1, (1, most), hint, whole=True)
    stops = np.unique(np.geomspace(1, most, MOST_COUNTED_STOPS).round())
    return Scale(stops, None, (1, most), hint, whole=True)


def belief_scale(estimate: Estimate, field: str) -> Scale:
    """Ranges come from the data, and reach far enough for either the prior or the data to win."""
    default, now = estimate.default, getattr(estimate.assumed, field)
    if field == "rows":
        return count_scale(default.rows)
    if field == "freedom":
        scale = log_scale(min(1, now), max(1000, now))
        return scale._replace(limits=FREEDOM_LIMITS, hint=Text("Give a number from 0.1 to 1e9."))
    if field == "prior_mean":
        reach = max(4 * default.prior_variance**0.5, 1.5 * abs(estimate.mean - default.prior_mean))
        return linear_scale(
            min(default.prior_mean - reach, now), max(default.prior_mean + reach, now)
        )
    low, high = default.known_variance / 10, default.known_variance * 10
    if field == "prior_variance":
        low, high = default.known_variance / default.rows / 100, default.prior_variance * 10
    return log_scale(min(low, now), max(high, now))


BELIEF_LABELS = {
    "prior_mean": Text("Prior mean μ₀"),
    "prior_variance": Text("Prior variance σ₀²"),
    "known_variance": Text("Known variance σ²"),
    "rows": Text("Rows used N"),
}


def packed(values: ArrayLike) -> str:
    """Doubles in base64: exact, and much quicker to write and read than JSON numbers."""
    return base64.b64encode(np.asarray(values, dtype="<f8").tobytes()).decode()


def zipped(values: NDArray[Any]) -> Spec:
    """Bytes, 16-bit whole numbers or single floats, which the browser gets as a typed array."""
    packed_bytes = base64.b64encode(zlib.compress(values.tobytes(), 1)).decode()
    return {"zip": packed_bytes, "type": values.dtype.str[1:]}


@dataclass(frozen=True)
class Each:
    """A value that is no number, for each stop; or a list of one, as a scene's present value."""

    stops: Sequence[object]


def _track(track: Any) -> object:
    return (
        track.stops
        if isinstance(track, Each)
        else track
        if isinstance(track, dict)
        else packed(track)
    )


def slider(
    key: str,
    target: Sequence[str],
    label: str,
    name: str,
    scale: Scale,
    tracks: Mapping[str, Any],
) -> Spec:
    """A slider for the value `key`. Screen readers call it `name`.

    On release it sends an edit for `target`; see core/analysis/edits.py.
    """
    return {
        "kind": "slider",
        "key": key,
        "target": target,
        "label": label,
        "name": name,
        "count": len(scale.stops),
        "step": scale.step,
        "limits": scale.limits,
        "whole": scale.whole,
        "hint": str(scale.hint),
        "tracks": {k: _track(track) for k, track in {**tracks, key: scale.stops}.items()},
    }


def prior_slider(
    index: int, name: str, tracks: Mapping[str, Any], owner: Sequence[str] = ()
) -> Spec:
    title = class_title(name)
    spoken = f"{_('Class prior')}: {title}"
    return slider(
        f"prior.{index}", [*owner, "class_prior", name], title, spoken, PROBABILITY, tracks
    ) | badge(index, name)


def plain(values: Mapping[str, Any]) -> Spec:
    """The values as plain numbers and lists, since JSON has no arrays and no NaN."""

    def as_json(value: Any) -> object:
        if isinstance(value, Each | dict):
            return value.stops[0] if isinstance(value, Each) else value
        array = np.asarray(value, dtype=float)
        array = array.ravel() if array.ndim else array
        return np.where(np.isnan(array), np.array(None), array).tolist()

    return {key: as_json(value) for key, value in values.items()}


class Field(NamedTuple):
    """A live value inside a sentence."""

    key: str
    style: str = "number"  # or percent, probability, signed, list, choice, text
    detail: int | tuple[str, ...] = 6  # significant digits, or the words for a choice


def sentence(text: Text) -> list[str | Spec]:
    """A message in parts: plain strings, and the Fields that the browser fills in."""
    parts: list[str | Spec] = []
    for literal, name, _spec, _conversion in Formatter().parse(translate(text.template)):
        parts.append(literal)
        if name:
            value = text.values[name]
            parts.append(value._asdict() if isinstance(value, Field) else str(value))
    return parts


def readout(text: Text, meter: str | None = None, strong: bool = False) -> Spec:
    """`meter` names a share to show as a bar beside the sentence."""
    return {"kind": "readout", "parts": sentence(text), "meter": meter, "strong": strong}


def curve(key: str, slider_key: str, height_key: str, style: str = "percent") -> Spec:
    """A small curve of a value at each stop of a slider, with a dot where that slider stands."""
    return {"kind": "curve", "key": key, "slider": slider_key, "height": height_key, "style": style}


def choice(key: str, target: Sequence[str], label: str, options: Sequence[str]) -> Spec:
    """A list to choose from. The value `key` is the index of the chosen option."""
    return {"kind": "choice", "key": key, "target": target, "label": label, "options": options}


def note(text: str) -> Spec:
    return {"kind": "note", "text": text}


def button(label: str, *target: str) -> Spec:
    return {"label": label, "target": target}


def section(title: str, items: Sequence[Spec], buttons: Sequence[Spec] = ()) -> Spec:
    return {"title": title, "items": items, "buttons": buttons}


def badge(index: int, name: str) -> Spec:
    return {"title": class_title(name), "colour": look(index).colour, "glyph": look(index).glyph}


def still(figure: Spec, description: str, view: Sequence[object] = ()) -> Spec:
    """A scene without sliders. The visitor's zoom is kept for as long as `view` stays equal."""
    return {
        "figure": figure,
        "description": description,
        "view": repr(view),
        "values": {},
        "panel": [],
        "layers": [],
        "words": {
            "Zoom": _("Zoom"),
            "Pan": _("Pan"),
            "Zoom in": _("Zoom in"),
            "Zoom out": _("Zoom out"),
            "reset": _("Reset axes"),
            "save": _("Save as PNG"),
            "exact": _("exact value"),
        },
    }
