"""The sliders that move a classifier, each with the classifier's values at all its stops."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..classification import Classification, held_class
from ..display import class_title, column_title
from ..estimation import estimate
from ..language import Text, _
from ..lazy import lazy
from ..stats.arrays import Floats, Integers
from ..stats.gaussians import Forms
from ..stats.losses import regrets
from ..stats.priors import shift_prior
from ..stats.quadratic import Ratio
from ..stats.sweeps import Contest
from ..stats.theory import class_errors, holding_losses
from ..stats.thresholds import crossings
from . import scene
from .scene import BELIEF_LABELS, LOSS_RATIO, PROBABILITY, RATE, Field
from .style import Spec, padded

Values = dict[str, ArrayLike]

# With many features or rows, the sliders for the means get fewer stops, to stay within these.
MOST_TRACK_VALUES = 20_000
MOST_SWEEP_PRODUCTS = 400_000_000


def form_values(means: Floats, covariances: Floats) -> Floats:
    """The numbers from which the browser evaluates each log density; see forms.js.

    The whitener is upper triangular, so holding all but the first two features leaves a form in
    the plane.
    """
    forms = Forms.of(means[..., ::-1], covariances[..., ::-1, ::-1])
    i, j = np.triu_indices(means.shape[-1])
    return np.column_stack([means, forms.whiteners[:, ::-1, ::-1][:, i, j], forms.constants])


@dataclass(frozen=True, eq=False)
class Sliders:
    result: Classification

    @lazy
    def _contests(self) -> list[Contest]:
        model, data = self.result.model, self.result.data
        likelihoods = model.forms.log_density(data.X)
        return [
            Contest(model, index, data.codes, likelihoods) for index in range(len(data.classes))
        ]

    def values(self) -> Values:
        """What the sliders and the plot show now."""
        result, model = self.result, self.result.model
        values = self._errors(np.array(result.training.errors)) | self._thresholds()
        for index, form in enumerate(form_values(model.means, model.covariances)):
            values |= {f"prior.{index}": model.priors[index], f"form.{index}": form}
        values |= {f"slice.{j}": value for j, value in enumerate(result.slice, 2)}
        if model.losses is not None:
            values["losses"] = model.losses.ravel()
        if result.study.settings.rule == "risk" and model.losses is not None:
            values["loss_ratio"] = _loss_ratio(model.losses)
        if result.study.settings.rule == "hold":
            values["held_rate"] = result.study.settings.held_rate
            values["other_rate"] = class_errors(model)[1 - self._held]
        for index, prior in enumerate(zip(*result.recipe.mean_priors or (), strict=True)):
            weights = result.posterior(index, *prior).data_weight
            for j in self._plotted:
                values[f"prior_mean.{index}.{j}"] = prior[0][j]
                values[f"prior_variance.{index}.{j}"] = prior[1][j]
                values[f"data_weight.{index}.{j}"] = weights[j]
        return values

    def sections(self) -> list[Spec]:
        return [self._class_priors(), *self._rule(), *self._slice(), *self._mean_priors()]

    @property
    def _plotted(self) -> range:
        return range(len(self.result.data.features))[:2]

    @property
    def _held(self) -> int:
        return held_class(self.result.study.settings, self.result.data.classes)

    def _errors(self, errors: Integers) -> Values:
        return {"errors": errors, "error_rate": errors / len(self.result.data.X)}

    def _thresholds(
        self, index: int = 0, shifts: ArrayLike = 0, gaussian: tuple[Floats, Floats] | None = None
    ) -> Values:
        """On one feature, with one class's score shifted or its Gaussian replaced."""
        model = self.result.model
        if model.means.shape[1] > 1 or model.log_weights is None:
            return {}
        own = np.arange(len(model.classes)) == index
        means, variances = model.means[:, 0], model.covariances[:, 0, 0]
        if gaussian:
            means, variances = (
                np.where(own, gaussian[0], means),
                np.where(own, gaussian[1][:, 0], variances),
            )
        weights = model.log_weights + own * np.asarray(shifts)[..., None]
        return {"thresholds": crossings(means, variances, weights)}

    def _shifted(self, index: int, shifts: Floats) -> Values:
        return self._errors(self._contests[index].errors_by_shift(shifts)) | self._thresholds(
            index, shifts
        )

    def _class_priors(self) -> Spec:
        model, data, items = self.result.model, self.result.data, []
        for index, name in enumerate(data.classes):
            priors = shift_prior(model.priors, index, PROBABILITY.stops)
            tracks: Values = {f"prior.{other}": track for other, track in enumerate(priors.T)}
            if self.result.study.settings.rule == "hold":  # priors do not move this boundary
                tracks["losses"] = holding_losses(priors, self._held, self._held_threshold)
            else:
                tracks |= self._shifted(
                    index, self._contests[index].prior_shifts(PROBABILITY.stops)
                )
            items.append(scene.prior_slider(index, name, tracks))
        errors = Text(
            "Training error: {errors} of {rows} ({rate})",
            errors=Field("errors", digits=9),
            rows=len(data.X),
            rate=Field("error_rate", "percent"),
        )
        items.append(scene.readout(errors, strong=True))
        if self._thresholds():
            items.append(
                scene.readout(Text("Thresholds: {values}", values=Field("thresholds", "list")))
            )
        presets = [
            scene.button(_("From the data"), "class_priors", "empirical"),
            scene.button(_("Equal"), "class_priors", "equal"),
        ]
        return scene.section(_("Class priors"), items, presets)

    @property
    def _held_threshold(self) -> Floats:
        weights = np.asarray(self.result.model.log_weights)
        return np.asarray(weights[self._held] - weights[1 - self._held])

    def _rule(self) -> list[Spec]:
        model, classes = self.result.model, self.result.data.classes
        if model.losses is None or len(classes) != 2:
            return []
        first, second = map(class_title, classes)
        if self.result.study.settings.rule == "risk":
            losses = np.tile(model.losses, (len(LOSS_RATIO.stops), 1, 1))
            losses[:, 1, 0] = losses[:, 0, 0] + LOSS_RATIO.stops * regrets(model.losses)[0, 1]
            tracks = self._shifted(0, np.log(LOSS_RATIO.stops / _loss_ratio(model.losses)))
            label, target = _("Loss ratio"), ["loss_ratio", *classes]
            meaning = _(
                "The cost of missing {first}, over that of missing {second}.",
                first=first,
                second=second,
            )
            control = scene.slider(
                "loss_ratio", target, label, label, LOSS_RATIO, tracks | {"losses": losses}
            )
            return [scene.section(_("Minimum risk"), [control, scene.note(meaning)])]

        held, key = self._held, ("levels", model.means.tolist(), model.covariances.tolist())
        ratios = [Ratio.of(model.forms, true, 1 - true) for true in (held, 1 - held)]
        levels = self.result.study.remembered((key, held), lambda: ratios[0].threshold(RATE.stops))
        tracks = self._shifted(held, levels - self._held_threshold)
        tracks |= {
            "losses": holding_losses(model.priors, held, levels),
            "other_rate": ratios[1].exceeds(-levels),
        }
        kept, other = (first, second)[held], (first, second)[1 - held]
        spoken = _("Error rate held for {name}", name=kept)
        control = scene.slider(
            "held_rate", ["held_rate"], _("Error rate held"), spoken, RATE, tracks
        )
        rates = Text(
            "The model misses {held} of {first} and {other} of {second}. Priors play no part.",
            held=Field("held_rate", "percent"),
            first=kept,
            other=Field("other_rate", "percent"),
            second=other,
        )
        return [scene.section(_("Neyman–Pearson"), [control, scene.readout(rates)])]

    def _slice(self) -> list[Spec]:
        data = self.result.data
        items = []
        for j, now in enumerate(self.result.slice, 2):
            low, high = padded(data.X[:, j])
            title, scale = (
                column_title(data.features[j]),
                scene.linear_scale(min(low, now), max(high, now)),
            )
            spoken = f"{_('Slice')}: {title}"
            items.append(
                scene.slider(f"slice.{j}", ["slice", data.features[j]], title, spoken, scale, {})
            )
        note = _(
            "The plot is a slice through the full model at these values. Rings mark rows that the "
            "full model gets wrong."
        )
        return [scene.section(_("Slice"), [*items, scene.note(note)])] if items else []

    def _mean_priors(self) -> list[Spec]:
        if not (priors := self.result.recipe.mean_priors):
            return []
        features = self.result.data.features
        buttons = [
            scene.button(_("Weak default"), "default_beliefs", *features),
            scene.button(_("Strong, at the sample means"), "strong_beliefs", *features),
        ]
        notes = [scene.note(_("A weak prior barely moves the boundary: lower its variance."))]
        if len(features) > 2:
            notes.append(scene.note(_("The other features' priors are set on Estimate.")))
        sections = [scene.section(_("Mean priors"), notes, buttons)]
        estimates = [estimate(self.result.study, features[j]) for j in self._plotted]
        terms = (len(features) + 1) * (len(features) + 2) // 2
        most = min(MOST_TRACK_VALUES, MOST_SWEEP_PRODUCTS // len(self.result.data.X)) // terms
        for index, name in enumerate(self.result.data.classes):
            for j in self._plotted:
                title = f"{class_title(name)} · {column_title(features[j])}"
                items = []
                for which, field in enumerate(("prior_mean", "prior_variance")):
                    scale = scene.belief_scale(estimates[j][index], field).at_most(most)
                    prior = [np.tile(now[index], (len(scale.stops), 1)) for now in priors]
                    prior[which][:, j] = scale.stops
                    label, target = str(BELIEF_LABELS[field]), ["belief", features[j], name, field]
                    tracks = self._under_prior(index, *prior)
                    items.append(
                        scene.slider(
                            f"{field}.{index}.{j}",
                            target,
                            label,
                            f"{label}: {title}",
                            scale,
                            tracks,
                        )
                    )
                weight = Text(
                    "data {share}", share=Field(key := f"data_weight.{index}.{j}", "percent")
                )
                heading = {"title": title, "aside": scene.readout(weight, meter=key)}
                sections.append(scene.section("", items) | scene.badge(index, name) | heading)
        return sections

    def _under_prior(self, index: int, means: Floats, variances: Floats) -> Values:
        posterior = self.result.posterior(index, means, variances)
        gaussian = posterior.mean, posterior.predictive_covariance
        errors = self._contests[index].errors_by_density(Forms.of(*gaussian), self.result.data.X)
        tracks = self._errors(errors) | self._thresholds(index, gaussian=gaussian)
        tracks[f"form.{index}"] = form_values(*gaussian)
        return tracks | {
            f"data_weight.{index}.{j}": posterior.data_weight[:, j] for j in self._plotted
        }


def _loss_ratio(losses: Floats) -> float:
    return float(regrets(losses)[1, 0] / regrets(losses)[0, 1])
