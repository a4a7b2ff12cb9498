"""The sliders of a classifier that is fitted to data."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.classification import Classification, held_class
from ..analysis.estimation import Estimate, estimate
from ..base.arrays import Floats
from ..base.language import Text, _
from ..base.lazy import lazy
from ..models.gaussian.bayesian import MeanPriors
from ..models.gaussian.forms import Forms
from ..models.gaussian.quadratic import Ratio
from ..models.gaussian.sweeps import Contest
from ..models.gaussian.theory import class_errors, holding_losses
from ..tables.titles import class_title, column_title
from ..work.settings import Stage
from . import scene
from .scene import BELIEF_LABELS, RATE, Field
from .sliders import MeanAndCovariance, ModelSliders, Values, form_values
from .style import Spec, padded

# With many features or rows, the sliders for the means get fewer stops, to stay within these.
MOST_TRACK_VALUES = 20_000
MOST_SWEEP_PRODUCTS = 400_000_000


@dataclass(frozen=True, eq=False)
class DataSliders(ModelSliders):
    result: Classification

    @classmethod
    def of(cls, result: Classification) -> Self:
        spans = [padded(column) for column in result.data.X.T]
        return cls(result.model, result.data.features, result.slice, spans, result)

    @lazy
    def _contests(self) -> list[Contest]:
        data, likelihoods = self.result.data, self.model.forms.log_density(self.result.data.X)
        return [
            Contest(self.model, index, data.codes, likelihoods)
            for index in range(len(data.classes))
        ]

    @property
    def _plotted(self) -> range:
        return range(len(self.features))[:2]

    @property
    def _holding(self) -> bool:
        return self.result.study.settings.rule == "hold"

    @property
    def _held_class(self) -> int:
        return held_class(self.result.study.settings, self.result.data.classes)

    @property
    def _held_threshold(self) -> Floats:
        weights = np.asarray(self.model.log_weights)
        return np.asarray(weights[self._held_class] - weights[1 - self._held_class])

    def effects(
        self, index: int = 0, shifts: ArrayLike = 0, gaussian: MeanAndCovariance | None = None
    ) -> Values:
        rows = self.result.data.X
        if gaussian:
            errors = self._contests[index].errors_by_density(Forms.of(*gaussian), rows)
        elif np.ndim(shifts):
            errors = self._contests[index].errors_by_shift(np.asarray(shifts))
        else:
            errors = np.array(self.result.training.errors)
        return super().effects(index, shifts, gaussian) | {
            "errors": errors,
            "error_rate": errors / len(rows),
        }

    def under_priors(self, index: int, priors: Floats) -> Values:
        if self._holding:  # priors do not move this boundary
            return {"losses": holding_losses(priors, self._held_class, self._held_threshold)}
        return super().under_priors(index, priors)

    def values(self) -> Values:
        values = super().values()
        if self._holding:
            values["held_rate"] = self.result.study.settings.held_rate
            values["other_rate"] = class_errors(self.model)[1 - self._held_class]
        if priors := self.result.mean_priors:
            for index in range(len(self.model.classes)):
                weights = self.result.posterior(index, priors.part(index)).data_weight
                for j in self._plotted:
                    values[f"prior_mean.{index}.{j}"] = priors.means[index, j]
                    values[f"prior_variance.{index}.{j}"] = priors.variances[index, j]
                    values[f"data_weight.{index}.{j}"] = weights[j]
        return values

    def sections(self) -> list[Spec]:
        errors = Text(
            "Training error: {errors} of {rows} ({rate})",
            errors=Field("errors", detail=9),
            rows=len(self.result.data.X),
            rate=Field("error_rate", "percent"),
        )
        empirical = scene.button(_("From the data"), "class_priors", "empirical")
        note = _(
            "The plot is a slice through the full model at these values. Rings mark rows that the "
            "full model gets wrong."
        )
        return [
            self.class_priors([scene.readout(errors, strong=True)], [empirical]),
            *([self._held_rate()] if self._holding else self.loss_ratio()),
            *self.slice(note),
            *self._mean_priors(),
        ]

    def _held_rate(self) -> Spec:
        model, held = self.model, self._held_class
        own, other = (Ratio.of(model.forms, true, 1 - true) for true in (held, 1 - held))
        levels = self.result.study.remembered(
            ("levels", held), Stage.FIT, lambda: own.threshold(RATE.stops)
        )
        tracks = self.effects(held, levels - self._held_threshold)
        tracks["losses"] = holding_losses(model.priors, held, levels)
        tracks["other_rate"] = other.exceeds(-levels)
        first, second = (class_title(self.result.data.classes[index]) for index in (held, 1 - held))
        spoken = _("Error rate held for {name}", name=first)
        control = scene.slider(
            "held_rate", ["held_rate"], _("Error rate held"), spoken, RATE, tracks
        )
        rates = Text(
            "The model misses {held} of {first} and {other} of {second}. Priors play no part.",
            held=Field("held_rate", "percent"),
            first=first,
            other=Field("other_rate", "percent"),
            second=second,
        )
        return scene.section(_("Neyman–Pearson"), [control, scene.readout(rates)])

    def _mean_priors(self) -> list[Spec]:
        if not (priors := self.result.mean_priors):
            return []
        buttons = [
            scene.button(_("Weak default"), "default_beliefs", *self.features),
            scene.button(_("Strong, at the sample means"), "strong_beliefs", *self.features),
        ]
        notes = [scene.note(_("A weak prior barely moves the boundary: lower its variance."))]
        if len(self.features) > 2:
            notes.append(scene.note(_("The other features' priors are set on Estimate.")))
        estimates = [estimate(self.result.study, self.features[j]) for j in self._plotted]
        beliefs = [
            self._belief(index, j, estimates[j][index], priors.part(index))
            for index in range(len(self.model.classes))
            for j in self._plotted
        ]
        return [scene.section(_("Mean priors"), notes, buttons), *beliefs]

    def _belief(self, index: int, j: int, one: Estimate, now: MeanPriors) -> Spec:
        terms = (len(self.features) + 1) * (len(self.features) + 2) // 2
        most = min(MOST_TRACK_VALUES, MOST_SWEEP_PRODUCTS // len(self.result.data.X)) // terms
        title, items = f"{class_title(one.name)} · {column_title(self.features[j])}", []
        for which, field in enumerate(("prior_mean", "prior_variance")):
            scale = scene.belief_scale(one, field).at_most(most)
            moved = [np.tile(part, (len(scale.stops), 1)) for part in (now.means, now.variances)]
            moved[which][:, j] = scale.stops
            posterior = self.result.posterior(
                index, now._replace(means=moved[0], variances=moved[1])
            )
            gaussian = posterior.mean, posterior.predictive_covariance
            tracks = self.effects(index, gaussian=gaussian) | {
                f"form.{index}": form_values(*gaussian)
            }
            tracks |= {
                f"data_weight.{index}.{i}": posterior.data_weight[:, i] for i in self._plotted
            }
            label, target = str(BELIEF_LABELS[field]), ["belief", self.features[j], one.name, field]
            items.append(
                scene.slider(
                    f"{field}.{index}.{j}", target, label, f"{label}: {title}", scale, tracks
                )
            )
        weight = Text("data {share}", share=Field(key := f"data_weight.{index}.{j}", "percent"))
        heading = {"title": title, "aside": scene.readout(weight, meter=key)}
        return scene.section("", items) | scene.badge(index, one.name) | heading
