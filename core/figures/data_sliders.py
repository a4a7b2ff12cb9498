"""The sliders of a classifier that is fitted to data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.classification import Classification
from ..analysis.estimation import Estimate, estimate
from ..analysis.evaluation import way_title
from ..analysis.rules import held_class
from ..analysis.views import View, agreement, separation_shown
from ..base.arrays import Floats, Integers
from ..base.display import percent
from ..base.language import Text, _
from ..models.classifier import Classifier
from ..models.contest import Contest
from ..models.gaussian.bayesian import MeanPriors
from ..models.gaussian.forms import Forms
from ..models.gaussian.learner import Gaussian
from ..models.gaussian.model import Model
from ..models.gaussian.quadratic import Ratio
from ..models.gaussian.theory import class_errors, holding_losses
from ..models.holding import held_thresholds, missed_shares
from ..models.learner import USUAL_FOLDS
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
    view: View

    @classmethod
    def of(cls, view: View, *more: Any) -> Self:
        result = view.result
        spans = [padded(column) for column in result.data.values.T]
        return cls(result.model, result.data.features, result.slice, spans, result, view, *more)

    @property
    def held(self) -> dict[int, float]:
        return self.view.held

    @property
    def by_folds(self) -> bool:
        """Whether ten folds stand in for leave-one-out."""
        return False

    @cached_property
    def judged(self) -> Integers:
        """The rows on which errors are counted."""
        return np.arange(len(self.result.data.values))

    @cached_property
    def contests(self) -> dict[str, list[Contest]]:
        """Each class's, by the start of the names of the values that count its errors."""
        data = self.result.data
        logs = self.model.likelihoods.log_densities(data.values).T
        return {"": [Contest(self.model, c, data.codes, logs) for c in range(len(data.classes))]}

    @property
    def _plotted(self) -> range:
        return range(len(self.features))[:2]

    @property
    def holding(self) -> bool:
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
        values = super().effects(index, shifts, gaussian)
        for key, contests in self.contests.items():
            if gaussian:
                forms = Forms.of(*gaussian)
                errors = contests[index].errors_by_density(forms, self.result.data.values)
            else:
                errors = contests[index].errors_by_shift(np.ravel(shifts)).reshape(np.shape(shifts))
            values |= {f"{key}errors": errors, f"{key}error_rate": errors / len(self.judged)}
        return values

    def missed(self, model: Classifier, logs: Floats, codes: Integers) -> Floats:
        """The error rates of the held class and of the other, on these scores."""
        weights = np.asarray(model.log_weights)
        threshold = weights[self._held_class] - weights[1 - self._held_class]
        return missed_shares(logs, codes, self._held_class, threshold)

    def under_priors(self, index: int, priors: Floats) -> Values:
        if self.holding:  # priors do not move this boundary
            return {"losses": holding_losses(priors, self._held_class, self._held_threshold)}
        return super().under_priors(index, priors)

    def values(self) -> Values:
        values = super().values()
        if len(self.view.titles) < len(self.result.data.sample.numeric):
            values["agreement"] = agreement(self.view)
        if self.holding:
            rate = values["held_rate"] = self.result.study.settings.held_rate
            if isinstance(self.model, Model) and self.result.learner.has_theory:
                missed = np.array([rate, class_errors(self.model)[1 - self._held_class]])
            else:
                missed = self.missed(self.model, *self.result.unseen())
            values["held_missed"], values["other_rate"] = missed
        if priors := self.result.mean_priors:
            for index in range(len(self.model.classes)):
                weights = self.result.posterior(index, priors.part(index)).data_weight
                for j in self._plotted:
                    values[f"prior_mean.{index}.{j}"] = priors.means[index, j]
                    values[f"prior_variance.{index}.{j}"] = priors.variances[index, j]
                    values[f"data_weight.{index}.{j}"] = weights[j]
        return values

    def sections(self) -> list[Spec]:
        rows = len(self.judged)
        errors = Text(
            "Training error: {errors} of {rows} ({rate})",
            errors=Field("errors", detail=9),
            rows=rows,
            rate=Field("error_rate", "percent"),
        )
        readouts = [scene.readout(errors, strong=True)]
        if "unseen_" in self.contests:
            unseen = Text(
                "{method}: {errors} of {rows} ({rate})",
                method=way_title("k_fold" if self.by_folds else "leave_one_out", USUAL_FOLDS),
                errors=Field("unseen_errors", detail=9),
                rows=rows,
                rate=Field("unseen_error_rate", "percent"),
            )
            readouts.append(scene.readout(unseen, strong=True))
        if rows < len(self.result.data.values):
            about = _("Counted on a sample of the rows, with all trained on. Evaluate counts all.")
            readouts.append(scene.note(about))
        empirical = scene.button(_("From the data"), "class_priors", "empirical")
        note = _("The plot is a slice through the full model at these values.")
        return [
            self.class_priors(readouts, [empirical]),
            *([self._held_rate()] if self.holding else self.loss_ratio()),
            *self._faithfulness(),
            *self.slice(note),
            *self._mean_priors(),
        ]

    def _faithfulness(self) -> list[Spec]:
        """How much a picture of two dimensions shows of more."""
        if len(self.view.titles) >= len(self.result.data.sample.numeric):
            return []
        agreeing = Text(
            "{share} of the rows lie in the region of the class that the full model gives them. "
            "Rings mark those that it gets wrong.",
            share=Field("agreement", "percent"),
        )
        items = [scene.readout(agreeing) | {"late": True}]
        if (share := separation_shown(self.view)) is not None:
            items.insert(
                0,
                scene.note(
                    _(
                        "It shows {share} of the separation between the classes.",
                        share=percent(share),
                    )
                ),
            )
        return [scene.section(_("This picture"), items)]

    def _held_rate(self) -> Spec:
        model, held = self.model, self._held_class
        if isinstance(model, Model) and self.result.learner.has_theory:
            own, other = (Ratio.of(model.forms, true, 1 - true) for true in (held, 1 - held))
            levels = self.result.study.remembered(
                ("levels", held), Stage.FIT, lambda: own.threshold(RATE.stops)
            )
            missed = np.array([RATE.stops, other.exceeds(-levels)])
            rates = Text(
                "The model misses {held} of {first} and {other} of {second}. Priors play no part."
            )
        else:
            levels = held_thresholds(*self.result.unseen(), held, RATE.stops)
            missed = missed_shares(*self.result.unseen(), held, levels)
            rates = Text(
                "On rows left out in turn, it misses {held} of {first} and {other} of {second}. "
                "Priors play no part."
            )
        tracks = self.effects(held, levels - self._held_threshold)
        tracks["losses"] = holding_losses(model.priors, held, levels)
        tracks["held_missed"], tracks["other_rate"] = missed
        first, second = (class_title(self.result.data.classes[index]) for index in (held, 1 - held))
        spoken = _("Error rate held for {name}", name=first)
        control = scene.slider(
            "held_rate", ["held_rate"], _("Error rate held"), spoken, RATE, tracks
        )
        rates = rates.filled(
            held=Field("held_missed", "percent"),
            first=first,
            other=Field("other_rate", "percent"),
            second=second,
        )
        return scene.section(_("Neyman–Pearson"), [control, scene.readout(rates)])

    def _mean_priors(self) -> list[Spec]:
        if not (priors := self.result.mean_priors):
            hint = scene.note(_("Drag a prior mean and a prior variance, and watch the boundary."))
            offer = scene.section(
                _("Mean priors"), [hint], [scene.button(_("Show the sliders"), "bayesian")]
            )
            return [offer] if isinstance(self.result.learner, Gaussian) else []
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
        most = min(MOST_TRACK_VALUES, MOST_SWEEP_PRODUCTS // len(self.result.data.values)) // terms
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
