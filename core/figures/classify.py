"""The Classify scene: the data, and the classifier at every stop of every slider."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import NamedTuple, cast

import numpy as np

from ..analysis.classification import Classification
from ..analysis.edits import points_of
from ..analysis.rules import with_rule
from ..analysis.sweeps import judged_rows
from ..analysis.views import View, view_of
from ..base.arrays import Floats, Integers
from ..base.language import Refusal, _
from ..models.gaussian.fisher import fisher_direction
from ..models.gaussian.learner import Gaussian
from ..models.gaussian.model import Model
from ..models.learner import Sweep
from ..models.methods import fit_classifier
from ..work.sandbox import truth_of
from ..work.survey_lab import starting_points
from . import scene
from .data_sliders import DataSliders
from .fields import Frame, along, positive_part
from .histograms import histogram_scene
from .levels import bar_layers, levels_figure
from .method_sliders import MethodSliders
from .painting import classifier, from_grid, line_axes, line_key, on_plane, plane_key
from .sliders import form_values
from .style import (
    TRUE_COLOUR,
    Spec,
    axis,
    clouds,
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


def backdrop(view: View) -> tuple[Spec, Integers, Floats]:
    """The part of the figure that no slider moves, the rows drawn on it, and their positions."""
    result, data = view.result, view.result.data
    if not view.titles:
        return levels_figure(data), np.arange(0), np.empty((0, 2))
    if model := result.gaussians:
        drawn = thinned(data, min(MOST_DRAWN_ROWS, MOST_DRAWN_PRODUCTS // model.covariances.size))
    else:  # among the rows that are scored at every stop anyway
        drawn = thinned(data, MOST_DRAWN_ROWS, judged_rows(result))
    in_plane = len(view.titles) > 1
    places = view.places(data.values[drawn]) if in_plane else _strip(view, drawn)
    chart = (_plane if in_plane else _line)(view, drawn, places)
    if len(drawn) < len(data.values):
        note = _(
            "{drawn:,} of {rows:,} rows are drawn; all count in the figures",
            drawn=len(drawn),
            rows=len(data.values),
        )
        chart["layout"]["annotations"] = corner_note(note)
    return chart, drawn, places


def frame_of(chart: Spec, view: View) -> Frame:
    return [chart["layout"][name]["range"] for name in ("xaxis", "yaxis")[: len(view.titles)]]


def covered(view: View, frame: Frame) -> Frame:
    return positive_part(view.result.data, view.columns, frame, view.result.study.settings.log)


def classify_scene(result: Classification, zooms: Mapping[str, Frame] | None = None) -> Spec:
    """`zooms` holds, by a scene's view, the part of it that the visitor is looking at."""
    data, settings, view = result.data, result.study.settings, view_of(result)
    chart, drawn, places = backdrop(view)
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
    zoomed = (view.titles, view.kind, view.columns or data.features, frame_of(chart, view))
    shown = scene.still(chart, _("The data and the decision boundary"), zoomed)
    layers = [
        _pull(c) for c in range(len(data.classes)) if result.mean_priors and len(view.columns) > 1
    ]
    painted |= on_plane(view)
    if result.gaussians:
        sliders = DataSliders.of(view)
    else:
        frame = (zooms or {}).get(shown["view"]) or frame_of(chart, view)
        sliders = MethodSliders.of(view, covered(view, frame), drawn)
        painted |= from_grid(result.model, covered(view, frame), frame)
        layers = [] if result.plotted else bar_layers(data)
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
    if (
        not (settings.log and view_of(result).kind != "slice")
        and not settings.project
        and (truth := truth_of(result.study))
    ):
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


def _plane(view: View, drawn: Integers, places: Floats) -> Spec:
    result = view.result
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
    if result.mean_priors and view.columns:
        traces.append(
            key_entry(_("Prior mean"), "markers", marker={"symbol": "diamond-open", "size": 11})
        )
    rows = np.vstack([data.values, *starting_points(result.study)])
    if view.columns:  # the quick way to the same corners
        rows = np.array([rows.min(axis=0), rows.max(axis=0)])
    extent = view.places(rows)
    if has_fisher(result) and len(data.features) == 2:
        direction = fisher(result)
        reach = 0.4 * direction / np.abs(direction / np.ptp(extent, axis=0)).max()
        ends = data.values.mean(axis=0) + np.outer([-1, 1], reach)
        style = {"dash": "dash", "width": 2}
        traces.append(
            line(ends[:, 0], ends[:, 1], style, name=_("Fisher's direction"), showlegend=True)
        )
    x, y = (axis(escape(view.titles[j], quote=False), range=padded(extent[:, j])) for j in range(2))
    return figure(traces, xaxis=x, yaxis=y, hovermode=False)


def _strip(view: View, drawn: Integers) -> Floats:
    """On one feature each class has a band, in which its rows are scattered to be seen."""
    data = view.result.data
    scatter = np.random.default_rng(0).uniform(-0.3, 0.3, len(drawn))
    return np.column_stack([view.places(data.values[drawn]), data.codes[drawn] + scatter])


def _line(view: View, drawn: Integers, places: Floats) -> Spec:
    result, data = view.result, view.result.data
    has_density = result.model.likelihoods.has_density
    traces = [*clouds(data, drawn, 5, places, yaxis="y3"), *line_key(has_density), _misclassified()]
    traces += _kept(result)
    span = padded(view.places(data.values), 0.15)
    peak = _peak(view, span) if has_density else None
    axes = line_axes(escape(view.titles[0], quote=False), span, peak, floor=0.17)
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


def _peak(view: View, span: list[float]) -> float:
    """The top of the densities' axis, which holds still while a prior is dragged."""
    result = view.result
    if not (model := result.gaussians):
        logs = view.logs(Sweep.of([result.model.likelihoods]), along(covered(view, [span]), [200]))
        return 1.1 * float(np.exp(logs.max())) or 1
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
