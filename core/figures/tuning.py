"""The error at each value of a method's option."""

from ..base.language import _
from ..models.tuning import Tuning
from . import scene
from .evaluate import PERCENT
from .style import Spec, axis, figure, line, look


def tuning_scene(found: Tuning, label: str, now: float) -> Spec:
    rates = found.errors / found.n
    honest = found.honest.rate if found.honest else None
    top = 1.1 * max(float(rates.max()), honest or 0, 0.01)
    curve = {"mode": "lines+markers", "hoverinfo": "x+y", "name": _("Error rate")}
    ends = [found.values[0], found.values[-1]]
    traces = [
        line(found.values, rates, {"color": look(1).colour}, showlegend=True, **curve),
        line(
            ends,
            [honest] * 2,
            {"dash": "dash"},
            name=_("Chosen anew in each fold"),
            showlegend=True,
        ),
        line([now, now], [0, top], {"dash": "dot", "width": 1}, name=_("In use"), showlegend=True),
    ]
    across = axis(label, fixedrange=True) | {"type": "log" if found.option == "width" else "linear"}
    up = axis(_("Error rate"), range=[0, top], fixedrange=True, **PERCENT)
    return scene.still(figure(traces, xaxis=across, yaxis=up), label, ends)
