"""The Estimate scene: histograms above, and what is believed about each mean below."""

from collections.abc import Sequence

import numpy as np

from ..analysis.estimation import Estimate, estimate
from ..base.arrays import Floats
from ..base.display import digits_for, number
from ..base.language import Text, _
from ..models.gaussian.forms import peak_of
from ..tables.titles import class_title
from ..work.study import Study
from ..work.survey_lab import usual_beliefs
from . import scene
from .histograms import Histograms, histograms
from .scene import BELIEF_LABELS, Field
from .style import Spec, axis, column_label, figure, key_entry, legend, look, padded

HISTOGRAMS = (0.53, 1.0)  # the part of the figure's height that each panel takes
MEANS = (0.0, 0.31)
UNKNOWN_LABELS = {
    "prior_mean": BELIEF_LABELS["prior_mean"],
    "prior_variance": BELIEF_LABELS["prior_variance"],
    "known_variance": Text("Variance guess s₀²"),
    "freedom": Text("Its weight ν₀"),
    "rows": BELIEF_LABELS["rows"],
}


def estimate_scene(study: Study) -> Spec:
    feature, settings = study.estimated, study.settings
    estimates = estimate(study, feature)
    rows = [_row(index, settings.apart) for index in range(len(estimates))]
    drawn = histograms([(e.name, e.values, e.variance) for e in estimates], rows, settings.density)
    buttons = [scene.button(_("Weak default"), "default_beliefs", feature)]
    if usual_beliefs(study):
        buttons.append(scene.button(_("Survey lab's values"), "lab_beliefs"))
    default = _("By default, the prior has the mean and variance of all classes pooled.")
    panel = [scene.section(_("Prior for the mean"), [scene.note(default)], buttons)]
    values: dict[str, float] = {}
    layers = []
    for index, e in enumerate(estimates):
        area = 1 if settings.density else len(e.values) * drawn.width
        values |= {key: value.item() for key, value in _values(e, index, area).items()}
        panel.append(_section(e, index, feature, area, settings.ddof))
        layers += _layers(index, _row(index, settings.apart), e.unknown_variance)
    chart = _figure(estimates, drawn, feature, settings.apart, settings.density)
    view = (feature, drawn.span, settings.apart, settings.density)
    description = _("Histograms, and the prior, likelihood and posterior of each class's mean")
    return scene.still(chart, description, view) | {
        "values": values,
        "panel": panel,
        "layers": layers,
    }


def _values(e: Estimate, index: int, area: float, **stops: Floats) -> dict[str, Floats]:
    """One class's values that sliders can change: as they are now, or at each stop."""
    given = e.assumed._asdict() | stops
    posterior = e.posterior(**stops)
    predictive = posterior.predictive_covariance[..., 0, 0]
    low, high = posterior.interval()
    values = {
        **given,
        "sample_mean": e.sample_mean(given["rows"]),
        "sampling_variance": given["known_variance"] / given["rows"],
        "mean": posterior.mean[..., 0],
        "variance": posterior.covariance[..., 0, 0],
        "low": low[..., 0],
        "high": high[..., 0],
        "data_weight": posterior.data_weight[..., 0],
        "prior_weight": 1 - posterior.data_weight[..., 0],
        "predictive_variance": predictive,
        "predictive_peak": area * peak_of(predictive, posterior.freedom),
        "conflict": e.conflict(**stops) * 1,
    }
    if posterior.freedom is not None:
        variance = predictive - posterior.covariance[..., 0, 0]
        values |= {
            "posterior_freedom": posterior.freedom,
            "data_variance": variance,
            "sampling_variance": variance / given["rows"],
        }
    # A slider carries only what it changes.
    return {f"{k}.{index}": np.asarray(v) for k, v in values.items() if not stops or np.ndim(v)}


def _section(e: Estimate, index: int, feature: str, area: float, ddof: int) -> Spec:
    sliders = []
    for field, label in (UNKNOWN_LABELS if e.unknown_variance else BELIEF_LABELS).items():
        scale = scene.belief_scale(e, field)
        sliders.append(
            scene.slider(
                f"{field}.{index}",
                ["belief", feature, e.name, field],
                str(label),
                f"{label}: {class_title(e.name)}",
                scale,
                _values(e, index, area, **{field: scale.stops}),
            )
        )
    digits = digits_for(e.mean, e.spread)

    def field_of(key: str, style: str = "number", digits: int = 6) -> Field:
        return Field(f"{key}.{index}", style, digits)

    posterior = Text(
        "Posterior mean {mean}, variance {variance}",
        mean=field_of("mean", digits=digits),
        variance=field_of("variance"),
    )
    if e.unknown_variance:
        posterior = Text(
            "Posterior mean {mean}; the variance is about {variance}",
            mean=field_of("mean", digits=digits),
            variance=field_of("data_variance"),
        )
    clash = _("The prior and the data plainly conflict: one of them is probably wrong.")
    interval = Text(
        "95% credible interval [{low}, {high}]",
        low=field_of("low", digits=digits - 1),
        high=field_of("high", digits=digits - 1),
    )
    weights = Text(
        "Weight: data {data}, prior {prior}",
        data=field_of("data_weight", "percent"),
        prior=field_of("prior_weight", "percent"),
    )
    sample = _(
        "{method}: mean {mean}, variance {variance}, SD {deviation}",
        method=_("Unbiased") if ddof else _("Maximum likelihood"),
        mean=number(e.mean, digits),
        variance=number(e.variance),
        deviation=number(e.variance**0.5, 5),
    )
    items = [
        scene.readout(Text("{text}", text=sample)),
        *sliders,
        scene.readout(posterior, strong=True),
        scene.readout(interval),
        scene.readout(weights, meter=f"data_weight.{index}"),
        scene.readout(Text("{text}", text=Field(f"conflict.{index}", "choice", ("", clash))))
        | {"warning": True},
    ]
    return scene.section("", items) | scene.badge(index, e.name)


def _row(index: int, apart: bool) -> str:
    """The y axis of a class's histogram. y2 belongs to the means."""
    return f"y{index + 3}" if apart else "y"


def _layers(index: int, row: str, heavy: bool) -> list[Spec]:
    def bell(axes: list[str], mean: str, variance: str, dash: list[float], **more: object) -> Spec:
        keys = {"mean": f"{mean}.{index}", "variance": f"{variance}.{index}", "shift": 4 * index}
        return (
            {
                "kind": "bell",
                "class": index,
                "axes": axes,
                "colour": look(index).colour,
                "dash": dash,
            }
            | keys
            | more
        )

    means = ["x2", "y2"]
    before, after = (
        {"freedom": f"{key}.{index}"} if heavy else {} for key in ("freedom", "posterior_freedom")
    )
    return [
        bell(
            ["x", row],
            "mean",
            "predictive_variance",
            [7, 5],
            peak=f"predictive_peak.{index}",
            **after,
        ),
        bell(means, "prior_mean", "prior_variance", [2.5, 5.5], **before),
        bell(means, "sample_mean", "sampling_variance", [7, 5]),
        bell(means, "mean", "variance", [], band=[f"low.{index}", f"high.{index}"], **after),
    ]


def _figure(
    estimates: Sequence[Estimate], drawn: Histograms, feature: str, apart: bool, density: bool
) -> Spec:
    rows = list(dict.fromkeys(_row(index, apart) for index in range(len(estimates))))
    below = {"xaxis": "x2", "yaxis": "y2", "legend": "legend2"}
    traces = [
        *drawn.traces,
        key_entry(_("Fitted normal"), yaxis=rows[0]),
        key_entry(_("Predictive"), yaxis=rows[0], line={"dash": "dash"}),
        key_entry(_("Prior"), line={"dash": "dot"}, **below),
        key_entry(_("Likelihood"), line={"dash": "dash"}, **below),
        key_entry(_("Posterior of the mean"), **below),
    ]
    bottom, top = HISTOGRAMS
    height = (top - bottom) / len(rows)
    axes = {
        f"yaxis{row[1:]}": axis(
            (_("Density") if density else _("Rows")) if place == (len(rows) - 1) // 2 else "",
            domain=[top - (place + 1) * height, top - (place + 0.1 if place else 0) * height],
            range=[0, drawn.top],
            anchor="x",
            exponentformat="e",
            fixedrange=True,
        )
        for place, row in enumerate(rows)
    }
    reach = [e.mean + side * e.spread for e in estimates for side in (-0.6, 0.6)]
    reach += [e.assumed.prior_mean for e in estimates]
    name = column_label(feature)
    return figure(
        traces,
        barmode="overlay",
        legend2=legend(MEANS[1]),
        xaxis=axis(name, range=drawn.span, anchor=rows[-1]),
        xaxis2=axis(
            _("Mean of {feature}; 95% shaded", feature=name),
            range=padded(np.array(reach)),
            anchor="y2",
        ),
        yaxis2=axis(
            _("Density ÷ peak"), domain=MEANS, range=[0, 1.08], anchor="x2", fixedrange=True
        ),
        **axes,
    )
