"""The Classify scene: the data, and the classifier at every stop of every slider."""

import numpy as np

from ..classification import Classification
from ..display import class_title, column_title
from ..edits import points_of
from ..estimation import LARGEST, estimate
from ..language import Text, _
from ..stats.arrays import Floats, Integers
from ..stats.bayesian import MeanPosterior
from ..stats.gaussians import Forms
from ..stats.priors import shift_prior
from ..stats.sweeps import Contest
from ..survey_lab import starting_points
from . import scene
from .scene import BELIEF_LABELS, PROBABILITY, Field
from .style import (
    Spec,
    axis,
    clouds,
    column_label,
    corner_note,
    figure,
    key_entry,
    look,
    padded,
    thinned,
)

MOST_DRAWN_ROWS = 3000
CONTOURS = (0.75, 0.9, 0.99)


def classify_scene(result: Classification) -> Spec:
    model, data, settings = result.model, result.data, result.study.settings
    likelihoods = model.forms.log_density(data.X)
    indices = range(len(data.classes))
    contests = [Contest(model, index, data.X, data.codes, likelihoods) for index in indices]
    values = _error_values(np.array(result.training.errors), len(data.X))
    values |= {f"prior.{index}": model.priors[index] for index in indices}
    values |= {f"form.{index}": form for index, form in enumerate(_form_values(model.forms))}
    panel = [_class_priors(result, contests)]
    layers = []
    if settings.bayesian:
        values |= _belief_values(result)
        panel += _mean_priors(result, contests)
        layers = [_pull(index) for index in indices]
    drawn = thinned(data, MOST_DRAWN_ROWS)
    chart = _figure(result, drawn)
    view = (data.features, chart["layout"]["xaxis"]["range"], chart["layout"]["yaxis"]["range"])
    return scene.still(chart, _("The data and the decision boundary"), view) | {
        "values": {key: np.asarray(value).tolist() for key, value in values.items()},
        "panel": panel,
        "layers": layers,
        "classifier": _classifier(result, drawn),
    }


def _form_values(forms: Forms) -> Floats:
    """The six numbers from which the browser evaluates each log density; see forms.js."""
    whiteners = forms.whiteners[:, [0, 1, 1], [0, 0, 1]]
    return np.column_stack([forms.means, whiteners, forms.constants])


def _error_values(errors: Integers, rows: int) -> dict[str, Floats]:
    return {"errors": errors.astype(float), "error_rate": errors / rows}


def _class_priors(result: Classification, contests: list[Contest]) -> Spec:
    data, items = result.data, []
    for index, name in enumerate(data.classes):
        priors = shift_prior(result.model.priors, index, PROBABILITY.stops)
        tracks = {f"prior.{other}": track for other, track in enumerate(priors.T)}
        tracks |= _error_values(contests[index].errors_by_prior(PROBABILITY.stops), len(data.X))
        title = class_title(name)
        spoken = f"{_('Class prior')}: {title}"
        control = scene.slider(
            f"prior.{index}", ["class_prior", name], title, spoken, PROBABILITY, tracks
        )
        items.append(control | scene.badge(index, name))
    errors = Text(
        "Training error: {errors} of {rows} ({rate})",
        errors=Field("errors", digits=9),
        rows=len(data.X),
        rate=Field("error_rate", "percent"),
    )
    presets = [
        scene.button(_("From the data"), "class_priors", "empirical"),
        scene.button(_("Equal"), "class_priors", "equal"),
    ]
    return scene.section(_("Class priors"), [*items, scene.readout(errors, strong=True)], presets)


def _weight_values(index: int, posterior: MeanPosterior) -> dict[str, Floats]:
    return {f"data_weight.{index}.{j}": posterior.data_weight[..., j] for j in range(2)}


def _belief_values(result: Classification) -> dict[str, Floats]:
    values: dict[str, Floats] = {}
    for index, (means, variances) in enumerate(zip(*result.mean_priors, strict=True)):
        values |= _weight_values(index, result.posterior(index, means, variances))
        for j in range(2):
            values[f"prior_mean.{index}.{j}"] = means[j]
            values[f"prior_variance.{index}.{j}"] = variances[j]
    return values


def _mean_priors(result: Classification, contests: list[Contest]) -> list[Spec]:
    features = result.data.features
    buttons = [
        scene.button(_("Weak default"), "default_beliefs", *features),
        scene.button(_("Strong, at the sample means"), "strong_beliefs", *features),
    ]
    hint = scene.note(_("A weak prior barely moves the boundary: lower its variance."))
    sections = [scene.section(_("Mean priors"), [hint], buttons)]
    estimates = [estimate(result.study, feature) for feature in features]
    for index, name in enumerate(result.data.classes):
        for j, feature in enumerate(features):
            title = f"{class_title(name)} · {column_title(feature)}"
            items = []
            for which, field in enumerate(("prior_mean", "prior_variance")):
                scale = scene.belief_scale(estimates[j][index], field)
                prior = [np.tile(now[index], (len(scale.stops), 1)) for now in result.mean_priors]
                prior[which][:, j] = scale.stops
                posterior = result.posterior(index, *prior)
                forms = Forms.of(posterior.mean, posterior.predictive_covariance)
                tracks = {f"form.{index}": _form_values(forms)} | _weight_values(index, posterior)
                tracks |= _error_values(
                    contests[index].errors_by_density(forms), len(result.data.X)
                )
                label, target = str(BELIEF_LABELS[field]), ["belief", feature, name, field]
                key = f"{field}.{index}.{j}"
                items.append(scene.slider(key, target, label, f"{label}: {title}", scale, tracks))
            weight = Text("data {share}", share=Field(key := f"data_weight.{index}.{j}", "percent"))
            heading = {"title": title, "aside": scene.readout(weight, meter=key)}
            sections.append(scene.section("", items) | scene.badge(index, name) | heading)
    return sections


def _pull(index: int) -> Spec:
    """A mark at the prior mean, tied to the posterior mean."""
    prior = [f"prior_mean.{index}.{j}" for j in range(2)]
    style = {"axes": ["x", "y"], "colour": look(index).colour}
    return {"kind": "pull", "prior": prior, "form": f"form.{index}"} | style


def _figure(result: Classification, drawn: Integers) -> Spec:
    data, settings = result.data, result.study.settings
    traces = clouds(data, drawn, size=7 if len(drawn) < 600 else 5)
    levels = [f"{level:g}" for level in CONTOURS]
    traces += [
        key_entry(_("Decision boundary"), line={"width": 3}),
        key_entry(_("Posterior {levels}", levels=levels), line={"width": 1}),
        key_entry(_("Misclassified"), "markers", marker={"symbol": "circle-open", "size": 11}),
    ]
    if settings.ellipses:
        traces.append(key_entry(_("1σ and 2σ"), line={"width": 2, "color": look(0).colour}))
    if settings.bayesian:
        marker = {"symbol": "diamond-open", "size": 11}
        traces.append(key_entry(_("Prior mean"), "markers", marker=marker))
    notes = []
    if len(drawn) < len(data.X):
        text = _(
            "{drawn:,} of {rows:,} rows are drawn; all count in the figures",
            drawn=len(drawn),
            rows=len(data.X),
        )
        notes = corner_note(text)
    extent = np.vstack([data.X.min(axis=0), data.X.max(axis=0), *starting_points(result.study)])
    x, y = (
        axis(column_label(name), range=padded(extent[:, j])) for j, name in enumerate(data.features)
    )
    return figure(traces, xaxis=x, yaxis=y, hovermode=False, annotations=notes)


def _classifier(result: Classification, drawn: Integers) -> Spec:
    """What the browser needs to paint the regions and to answer the pointer."""
    data = result.data
    winner, rival = Field("winner", "text"), Field("rival", "text")
    verdict = Text(
        "{point} is {winner}, with posterior probability {posterior}.",
        point=Field("point", "text"),
        winner=winner,
        posterior=Field("posterior", "probability"),
    )
    terms = Text(
        "Log odds against {rival}: likelihood term {likelihood}, prior term {prior}, sum {total}.",
        rival=rival,
        **{key: Field(key, "signed") for key in ("likelihood", "prior", "total")},
    )
    flip = Text(
        "The verdict flips when the priors reach {flip} for {winner} and {rival_flip} for {rival}.",
        winner=winner,
        rival=rival,
        **{key: Field(key, "probability") for key in ("flip", "rival_flip")},
    )
    return {
        "classes": [
            scene.badge(index, name) | {"form": f"form.{index}", "prior": f"prior.{index}"}
            for index, name in enumerate(data.classes)
        ],
        "contours": CONTOURS,
        "ellipses": [1, 2] if result.study.settings.ellipses else [],
        # x, y, class and sheet row of each drawn row
        "rows": scene.packed(
            np.column_stack([data.X[drawn], data.codes[drawn], data.table.rows[data.used[drawn]]])
        ),
        "features": [column_title(name) for name in data.features],
        "points": points_of(result.study),
        "target": ["points", *data.features],
        "largest": LARGEST,
        "verdict": [scene.sentence(text) for text in (verdict, terms, flip)],
        "words": {
            "title": _("Points"),
            "add": _("Classify point"),
            "remove": _("Remove"),
            "clear": _("Remove all"),
            "row": _("Row"),
            "alone": scene.sentence(
                Text("No boundary in view: {winner} wins everywhere here", winner=winner)
            ),
            "hint": _("Give a number."),
            "empty": _("Click the plot, or type a point, to classify it. Drag to zoom."),
        },
    }
