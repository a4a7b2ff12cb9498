"""How the estimate of a mean settles as rows arrive."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.estimation import Estimate
from ..base.language import _
from ..models.gaussian.forms import peak_of
from . import scene
from .style import (
    Spec,
    axis,
    class_label,
    column_label,
    figure,
    key_entry,
    legend,
    line,
    look,
    padded,
)

MOST_SIZES = 300
STAGES = 5


def learning_scene(estimates: Sequence[Estimate], feature: str) -> Spec:
    """Both estimates against N, beside the posterior at a few values of N."""
    traces, layers, ends = [], [], []
    values: dict[str, ArrayLike] = {}
    peaks: list[Spec] = []
    for index, e in enumerate(estimates):
        colour = look(index).colour
        sizes = np.unique(np.geomspace(1, len(e.values), MOST_SIZES).round())
        posterior = e.posterior(rows=sizes)
        low, high = (end[:, 0] for end in posterior.interval())
        band = {"fill": "toself", "fillcolor": colour, "opacity": 0.15}
        traces += [
            line(np.append(sizes, sizes[::-1]), np.append(low, high[::-1]), {"width": 0}, **band),
            line(sizes, e.sample_mean(sizes), {"color": colour, "dash": "dash", "width": 1.5}),
            line(
                sizes,
                posterior.mean[:, 0],
                {"color": colour, "width": 2.5},
                name=class_label(e.name),
                showlegend=True,
            ),
        ]
        ends += [
            *posterior.mean[:, 0],
            *e.sample_mean(sizes),
            low[min(2, len(low) - 1)],
            high[min(2, len(low) - 1)],
        ]
        stages = np.unique(np.geomspace(1, len(e.values), STAGES).round())
        for stage, rows in enumerate(stages):
            shown = e.posterior(rows=np.asarray(rows))
            key, peak = f"{index}.{stage}", float(peak_of(shown.covariance[0, 0], shown.freedom))
            values |= {
                f"mean.{key}": shown.mean[0],
                f"variance.{key}": shown.covariance[0, 0],
                f"peak.{key}": peak,
            }
            keys = {name: f"{name}.{key}" for name in ("mean", "variance", "peak")}
            if shown.freedom is not None:
                values[f"freedom.{key}"], keys["freedom"] = shown.freedom, f"freedom.{key}"
            faded = f"{colour}{round(255 * (stage + 2) / (len(stages) + 1)):02x}"
            layers.append(
                {"kind": "bell", "axes": ["x2", "y2"], "colour": faded, "dash": [], "shift": 0}
                | keys
            )
            peaks.append(
                {
                    "x": shown.mean.item(),
                    "y": peak,
                    "text": f"{rows:.0f}",
                    "font": {"color": colour, "size": 12},
                }
            )
    right = {"xaxis": "x2", "yaxis": "y2", "legend": "legend2"}
    traces += [
        key_entry(_("Bayesian, with 95% interval"), line={"width": 2.5}),
        key_entry(_("Maximum likelihood"), line={"dash": "dash", "width": 1.5}),
        key_entry(_("Posterior after N rows"), **right),
    ]
    span, title = padded(np.array(ends)), _("Mean of {feature}", feature=column_label(feature))
    beside = {
        "xref": "x2",
        "yref": "y2",
        "showarrow": False,
        "yanchor": "bottom",
    }
    chart = figure(
        traces,
        xaxis=axis("N", domain=[0, 0.55], fixedrange=True) | {"type": "log"},
        yaxis=axis(title, range=span, fixedrange=True),
        xaxis2=axis(title, domain=[0.63, 1], range=span, anchor="y2", fixedrange=True),
        yaxis2=axis(
            _("Density"),
            range=[0, 1.12 * max(p["y"] for p in peaks)],
            anchor="x2",
            fixedrange=True,
            exponentformat="e",
        ),
        legend2=legend() | {"x": 0.63},
        annotations=[peak | beside for peak in peaks],
    )
    return scene.still(chart, _("As rows arrive"), span) | {
        "values": scene.plain(values),
        "layers": layers,
    }
