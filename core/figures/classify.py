"""The Classify scene: the data, and the classifier at every stop of every slider."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from ..analysis.classification import Classification
from ..analysis.edits import points_of
from ..analysis.rules import with_rule
from ..analysis.sweeps import judged_rows
from ..base.arrays import Floats, Integers
from ..base.language import Refusal, _
from ..models.gaussian.fisher import fisher_direction
from ..models.gaussian.learner import Gaussian
from ..models.gaussian.model import Model
from ..models.methods import fit_classifier
from ..work.sandbox import truth_of
from ..work.survey_lab import starting_points
from . import scene
from .data_sliders import DataSliders
from .fields import Frame, Plane
from .histograms import histogram_scene
from .levels import bar_layers, levels_figure
from .method_sliders import MethodSliders
from .painting import classifier, from_grid, line_axes, line_key, plane_key
from .sliders import form_values
from .style import (
    TRUE_COLOUR,
    Spec,
    axis,
    clouds,
    column_label,
    corner_note,
    figure,
    key_entry,
    line,
    look,
    padded,
    thinned,
)

MOST_DRAWN_ROWS = 1500
MOST_DRAWN_PRODUCTS = 600_000  # the browser's work in each frame, to mark the misclassified rows
MOST_DRAWS = 16
ELLIPSES = (1, 2)  # Mahalanobis distances
DRAW_COLOUR = "#80808070"
OVERLAY_COLOURS = ("#a07d2f", "#d63a8e", "#17a398", "#7f72dc")


class Overlay(NamedTuple):
    model: Model
    title: str
    colour: str
    along: float  # where on its boundary the title stands
    own_priors: bool = False  # otherwise it follows the sliders
    own_losses: bool = False


def backdrop(result: Classification) -> tuple[Spec, Integers, Floats]:
    """The part of the figure that no slider moves, the rows drawn on it, and their positions."""
    data, plotted = result.data, result.plotted
    if not plotted:
        return levels_figure(data), np.arange(0), np.empty((0, 2))
    if model := result.gaussians:
        drawn = thinned(data, min(MOST_DRAWN_ROWS, MOST_DRAWN_PRODUCTS // model.covariances.size))
    else:  # among the rows that are scored at every stop anyway
        drawn = thinned(data, MOST_DRAWN_ROWS, judged_rows(result))
    in_plane = len(plotted) > 1
    places = data.values[drawn][:, plotted] if in_plane else _strip(result, drawn)
    chart = (_plane if in_plane else _line)(result, drawn, places)
    if len(drawn) < len(data.values):
        note = _(
            "{drawn:,} of {rows:,} rows are drawn; all count in the figures",
            drawn=len(drawn),
            rows=len(data.values),
        )
        chart["layout"]["annotations"] = corner_note(note)
    return chart, drawn, places


def frame_of(chart: Spec, result: Classification) -> Frame:
    return [chart["layout"][name]["range"] for name in ("xaxis", "yaxis")[: len(result.plotted)]]


def plane_of(result: Classification, frame: Frame) -> Plane:
    return Plane.within(result.data, frame, result.held, result.study.settings.log)


def classify_scene(result: Classification, zooms: Mapping[str, Frame] | None = None) -> Spec:
    """`zooms` holds, by a scene's view, the part of it that the visitor is looking at."""
    data, settings, plotted = result.data, result.study.settings, result.plotted
    chart, drawn, places = backdrop(result)
    # For each drawn row: where it is on the plot, its class, its row in the sheet, its features.
    rows = np.column_stack(
        [places, data.codes[drawn], data.table.rows[data.used[drawn]], data.values[drawn]]
    )
    points = points_of(result.study)
    painted = classifier(data.classes, data.features, points, settings.rule) | {
        "ellipses": ELLIPSES if settings.ellipses and result.gaussians else (),
        "overlays": [_painted(overlay) for overlay in overlays(result)],
        "rows": scene.packed(rows),
    }
    if not result.learner.has_theory:  # distances in its units say nothing of what is typical
        painted["far"] = painted["tooFar"]
    view = ([data.features[j] for j in plotted], [padded(data.values[:, j]) for j in plotted[:1]])
    shown = scene.still(chart, _("The data and the decision boundary"), view)
    layers = [_pull(c) for c in range(len(data.classes)) if result.mean_priors and len(plotted) > 1]
    if result.gaussians:
        sliders = DataSliders.of(result)
    else:
        frame = (zooms or {}).get(shown["view"]) or frame_of(chart, result)
        plane = plane_of(result, frame)
        sliders = MethodSliders.of(result, plane, drawn)
        painted |= from_grid(result.model, plane, frame, list(sliders.held))
        layers = [] if plotted else bar_layers(data)
    return shown | {
        "values": scene.plain(sliders.values()),
        "panel": sliders.sections(),
        "layers": layers,
        "classifier": painted,
    }


def _pull(index: int) -> Spec:
    """A mark at the prior mean, tied to the posterior mean."""
    prior = [f"prior_mean.{index}.{j}" for j in range(2)]
    return {"kind": "pull", "prior": prior, "form": f"form.{index}", "colour": look(index).colour}


def overlays(result: Classification) -> list[Overlay]:
    """Other boundaries: of draws from the posterior, of the other covariances, and the true one."""
    settings, data = result.study.settings, result.data
    draws = max(MOST_DRAWS * 2 // len(data.classes), 4) if settings.uncertainty else 0
    found = [Overlay(model, "", DRAW_COLOUR, 0) for model in result.plausible_models(draws)]
    # Under Neyman–Pearson each model has a threshold of its own, whatever the priors.
    holding = settings.rule == "hold"
    variants = result.learner.variants(2) if settings.overlays and result.learner.has_theory else []
    for place, learner in enumerate(variants[::-1]):
        if learner.variant is not result.learner.variant:
            with suppress(Refusal):
                model = with_rule(
                    cast(Model, fit_classifier(learner, data.sample, result.model.priors)),
                    settings,
                    None,
                )
                colour, along = OVERLAY_COLOURS[place], 0.05 + 0.28 * place
                found.append(Overlay(model, str(learner.variant), colour, along, holding, holding))
    if truth := truth_of(result.study):
        with suppress(Refusal):
            found.append(
                Overlay(
                    with_rule(truth, settings, None),
                    _("True boundary"),
                    TRUE_COLOUR,
                    0.15,
                    True,
                    holding,
                )
            )
    return found


def _painted(overlay: Overlay) -> Spec:
    model = overlay.model
    forms = form_values(model.means, model.covariances).tolist()
    painted = {
        "forms": forms,
        "title": overlay.title,
        "colour": overlay.colour,
        "along": overlay.along,
    }
    if overlay.own_priors:
        painted["priors"] = model.priors.tolist()
    if overlay.own_losses:
        painted["ownLosses"] = np.asarray(model.losses).ravel().tolist()
    return painted


def _misclassified() -> Spec:
    return key_entry(_("Misclassified"), "markers", marker={"symbol": "circle-open", "size": 11})


def _kept(result: Classification) -> list[Spec]:
    if getattr(result.learner.core, "reduction", "none") == "none":
        return []
    return [key_entry(_("Kept rows"), "markers", marker={"symbol": "square-open", "size": 12})]


def _plane(result: Classification, drawn: Integers, places: Floats) -> Spec:
    data, settings, likelihoods = result.data, result.study.settings, result.model.likelihoods
    traces = [
        *clouds(data, drawn, 7 if len(drawn) < 600 else 5, places),
        *plane_key(likelihoods.is_smooth),
        _misclassified(),
        *_kept(result),
    ]
    if likelihoods.outlines():
        traces.append(key_entry(_("Components, at 2σ"), line={"width": 2, "color": look(0).colour}))
    if result.mean_priors and settings.uncertainty:
        traces.append(key_entry(_("Posterior draws"), line={"width": 1, "color": DRAW_COLOUR[:7]}))
    if settings.ellipses and result.gaussians:
        traces.append(key_entry(_("1σ and 2σ"), line={"width": 2, "color": look(0).colour}))
    if result.mean_priors:
        traces.append(
            key_entry(_("Prior mean"), "markers", marker={"symbol": "diamond-open", "size": 11})
        )
    extent = np.vstack(
        [data.values.min(axis=0), data.values.max(axis=0), *starting_points(result.study)]
    )
    extent = extent[:, result.plotted]
    if has_fisher(result) and len(data.features) == 2:
        direction = fisher(result)
        reach = 0.4 * direction / np.abs(direction / np.ptp(extent, axis=0)).max()
        ends = data.values.mean(axis=0) + np.outer([-1, 1], reach)
        style = {"dash": "dash", "width": 2}
        traces.append(
            line(ends[:, 0], ends[:, 1], style, name=_("Fisher's direction"), showlegend=True)
        )
    x, y = (
        axis(column_label(data.features[j]), range=padded(values))
        for j, values in zip(result.plotted, extent.T, strict=True)
    )
    return figure(traces, xaxis=x, yaxis=y, hovermode=False)


def _strip(result: Classification, drawn: Integers) -> Floats:
    """On one feature each class has a band, in which its rows are scattered to be seen."""
    scatter = np.random.default_rng(0).uniform(-0.3, 0.3, len(drawn))
    return np.column_stack(
        [result.data.values[drawn, result.plotted[0]], result.data.codes[drawn] + scatter]
    )


def _line(result: Classification, drawn: Integers, places: Floats) -> Spec:
    data = result.data
    [column], has_density = result.plotted, result.model.likelihoods.has_density
    traces = [*clouds(data, drawn, 5, places, yaxis="y3"), *line_key(has_density), _misclassified()]
    traces += _kept(result)
    span = padded(data.values[:, column], 0.15)
    peak = _peak(result, span) if has_density else None
    axes = line_axes(column_label(data.features[column]), span, peak, floor=0.17)
    band = [-0.6, len(data.classes) - 0.4]
    strip = axis(
        "",
        domain=[0, 0.14],
        range=band,
        anchor="x",
        fixedrange=True,
        showticklabels=False,
        showgrid=False,
    )
    return figure(traces, **axes, yaxis3=strip, hovermode=False)


def _peak(result: Classification, span: list[float]) -> float:
    """The top of the densities' axis, which holds still while a prior is dragged."""
    if not (model := result.gaussians):
        axes = plane_of(result, [span]).axes([200])
        return 1.1 * float(np.exp(result.model.likelihoods.on_grid(axes).max())) or 1
    variances = model.covariances
    if isinstance(result.learner, Gaussian):
        variances = result.learner.covariances(result.data.moments)
    return float((2 * np.pi * min(filter(None, variances.ravel()))) ** -0.5)


def has_fisher(result: Classification) -> bool:
    """Under a shared covariance, the boundary is at right angles to Fisher's direction."""
    return getattr(result.learner, "covariance", None) == "shared" and len(result.data.features) > 1


def fisher(result: Classification) -> Floats:
    data, plain = result.data, replace(cast(Gaussian, result.learner), mean_priors=None)
    return fisher_direction(
        cast(Model, fit_classifier(plain, data.sample, None)), data.counts.astype(float)
    )


def projection(result: Classification) -> Spec:
    """The classes' histograms along Fisher's direction, under a shared covariance."""
    data = result.data
    projected = data.values @ fisher(result)
    classes = [
        (name, projected[group], 1.0) for name, group in zip(data.classes, data.groups, strict=True)
    ]
    return histogram_scene(classes, _("Projection on Fisher's direction"))
