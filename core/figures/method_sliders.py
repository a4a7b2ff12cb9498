"""The sliders and values of a classifier that the browser draws from a grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..analysis import sweeps
from ..analysis.edits import points_of
from ..analysis.sweeps import Swept
from ..base.arrays import Floats, Integers
from ..base.display import number, percent
from ..base.language import Text, _, language
from ..base.progress import each
from ..models.classifier import Classifier
from ..models.contest import Contest
from ..models.learner import WHOLE_OPTIONS, Sweep
from ..models.likelihoods import Likelihoods
from ..models.mixture.em import MOST_ITERATIONS
from ..models.mixture.learner import MOST_COMPONENTS
from ..models.neighbours.learner import MOST_K, Voters
from ..models.parzen.learner import Parzen
from ..models.prepared import Combined, core_of
from ..models.tuning import Tuning
from ..stats.losses import decide
from ..work.settings import LARGEST, SMALLEST, Stage
from . import scene
from .data_sliders import DataSliders
from .fields import (
    FINE_NODES,
    MOST_VALUES,
    QUICK_NODES,
    Frame,
    along,
    coded,
    field_values,
    node_counts,
    weights_of,
)
from .scene import Field, Scale
from .sliders import Values
from .style import Spec

OPTION_LABELS = {
    "width": Text("Window width"),
    "k": Text("Neighbours"),
    "components": Text("Components"),
    "iterations": Text("EM iterations"),
    "alpha": Text("Smoothing α"),
}
LIMITS = {
    "width": (SMALLEST, LARGEST),
    "k": (1, MOST_K),
    "components": (1, MOST_COMPONENTS),
    "iterations": (0, MOST_ITERATIONS),
    "alpha": (0, 1e6),
}
MOST_ACCOUNTS = 30  # the latest so many points are explained
MOST_LIVE_ACCOUNTS = 3  # and so many of those also while a slider moves
MOST_LIVE_SLICES = 3  # with more held features, the picture follows a slice on release
SLICE_STOPS = 30
SLICE_NODES = (72, 45)
NO_DENSITY = -1e300  # since JSON has no infinity


@dataclass(frozen=True, eq=False)
class MethodSliders(DataSliders):
    frame: Frame  # what the grid covers
    drawn: Integers  # the rows on the plot

    @cached_property
    def _present(self) -> Swept:
        return sweeps.present(self.result)

    @cached_property
    def judged(self) -> Integers:
        return self._present.judged

    @cached_property
    def contests(self) -> dict[str, list[Contest]]:
        codes, found = self.result.data.codes[self.judged], self._present
        scores = {"": found.training, "unseen_": found.unseen}
        return {
            key: [Contest(self.model, c, codes, logs[0]) for c in range(len(self.model.classes))]
            for key, logs in scores.items()
            if logs is not None
        }

    @property
    def by_folds(self) -> bool:
        return self._present.sweep.by_folds

    @cached_property
    def _points(self) -> Floats:
        return self.result.data.coded(points_of(self.result.study))

    def values(self) -> Values:
        values = super().values() | self._picture(self._present, [self.model], None)
        values |= {name: sweeps.value_of(self.result, name) for name in self._stops}
        if tuning := self._tuning:
            is_best = values[tuning.option] == tuning.best
            values["curve"] = tuning.errors / tuning.n
            values["tuned"] = scene.Each([str(honest_text(tuning)) if is_best else ""])
        return values

    def _picture(self, found: Swept, models: Sequence[Classifier], option: str | None) -> Values:
        """All that is drawn of each model. With no `option`, of the present one, and finely."""
        result, weights = self.result, np.array([weights_of(model) for model in models])
        fits, values = found.sweep.fits, dict[str, Any]()
        owner = sweeps.whatever(result.study, option) if option else result.study
        seen = (option, self.frame, self.view.kind, self.view.held)
        if self.frame:
            usual = QUICK_NODES if option else FINE_NODES
            nodes = self._nodes(usual, len(models))
            logs = owner.remembered(
                ("grid", seen),
                Stage.FIT,
                lambda: self.view.logs(found.sweep, along(self.frame, nodes)),
            )
            rows = found.training[..., found.judged.searchsorted(self.drawn)]
            values = field_values(logs, weights, nodes, fine=not option)
            values["row_field"] = coded(rows, weights, fine=not option)
        else:
            values["bars"] = [*map(conditional_bars, fits)]
        if len(self._points):
            values["exact"] = found.sweep.at(self._points).mT.clip(NO_DENSITY)
        most = MOST_LIVE_ACCOUNTS if option else MOST_ACCOUNTS
        values["accounts"] = owner.remembered(
            ("accounts", seen, self._points.tolist(), language.get(), result.titles[:2]),
            Stage.FIT,
            lambda: scene.Each([self._accounts(one, most) for one in fits]),
        )
        values["outlines"] = scene.Each([self._outlines(one) for one in fits])
        if getattr(result.learner.core, "reduction", "none") != "none":
            kept = [one.kept for one in map(core_of, fits) if isinstance(one, Voters)]
            values["kept"] = scene.zipped(np.array([np.isin(self.drawn, k) for k in kept], "u1"))
        return values

    def _nodes(self, usual: Sequence[int], stops: int) -> list[int]:
        """Fewer for many classes; and on a tilted plane, where windows are slow to sum."""
        most = MOST_VALUES / len(self.model.classes)
        if self.view.seen is not None and isinstance(self.result.learner.core, Parzen):
            most = min(most, sweeps.MOST_WINDOWS / len(self.result.data.used))
        return node_counts(self.frame, usual, most / stops)

    def _path(self, lines: Sequence[Floats]) -> str:
        """Pairs of x and y, with NaN where the pen is lifted. On a line, y is 0."""
        if not lines:
            return ""
        places, lengths = self.view.placed(np.concatenate(lines)), [*map(len, lines)]
        pairs = np.full((len(places) + len(lines), 2), np.nan)
        drawn = np.arange(len(places)) + np.arange(len(lines)).repeat(lengths)
        pairs[drawn] = 0
        pairs[drawn, : places.shape[1]] = places
        return scene.packed(pairs)

    def _accounts(self, fitted: Likelihoods, most: int) -> list[Spec | None]:
        accounts: list[Spec | None] = [None] * max(len(self._points) - most, 0)
        for point in self._points[-most:]:
            sentences, strokes = fitted.account(point, self.result.titles, self.view.seen)
            accounts.append({"text": " ".join(map(str, sentences)), "path": self._path(strokes)})
        return accounts

    def _outlines(self, fitted: Likelihoods) -> list[Spec]:
        return [
            {"class": index, "path": self._path([line])}
            for index, line in fitted.outlines(self.view.seen)
        ]

    @cached_property
    def _stops(self) -> dict[str, Floats]:
        return {name: s for name, s in sweeps.stops_of(self.result).items() if len(s) > 1}

    @cached_property
    def _tuning(self) -> Tuning | None:
        return sweeps.tuning(self.result) if self._stops.keys() & sweeps.TUNED_OPTIONS else None

    def sections(self) -> list[Spec]:
        items = [self._slider(option) for option in self._stops]
        buttons = []
        if tuning := self._tuning:
            items.insert(1, scene.curve("curve", tuning.option, "unseen_error_rate"))
            items.insert(2, scene.readout(Text("{text}", text=Field("tuned", "text"))))
            buttons.append(scene.button(_("Least error"), "least_error"))
        own = scene.section(str(self.result.learner.variant), items, buttons)
        return [*([own] if items else []), *super().sections()]

    def _slider(self, option: str) -> Spec:
        found, tracks = sweeps.swept(self.result, option), dict[str, Any]()
        if models := sweeps.models_of(self.result, found):
            tracks = self._picture(found, models, option)
            codes = self.result.data.codes[found.judged]
            for key, scores in {"": found.training, "unseen_": found.unseen}.items():
                if scores is not None and key in self.contests:
                    errors = np.array(
                        [
                            np.count_nonzero(decide(s + m.log_priors[:, None], m.losses) != codes)
                            for m, s in zip(models, scores, strict=True)
                        ]
                    )
                    tracks |= {f"{key}errors": errors, f"{key}error_rate": errors / len(codes)}
            if self.holding and found.unseen is not None:
                tracks["losses"] = [model.losses for model in models]
                missed = map(self.missed, models, found.unseen, [codes] * len(models), strict=True)
                tracks["held_missed"], tracks["other_rate"] = np.transpose([*missed])
        least, most = LIMITS[option]
        hint = Text("Give a whole number from {least} to {most}.", least=least, most=most)
        if option not in WHOLE_OPTIONS:
            hint = Text("Give a number above 0.") if least else Text("Give a number from 0 to 1e6.")
        stops, label = self._stops[option], str(OPTION_LABELS[option])
        step = 1 if (np.diff(stops) == 1).all() else None
        scale = Scale(stops, step, (least, most), hint, option in WHOLE_OPTIONS)
        if option == "width" and self.result.study.settings.width_rule == "sqrt":
            label += " h₁"
        return scene.slider(option, ["option", option], label, label, scale, tracks)

    def slice_scale(self, column: int, now: float) -> Scale:
        scale = super().slice_scale(column, now)
        if self.result.is_logged(column):
            scale = scale._replace(stops=scale.stops[scale.stops > 0], limits=(SMALLEST, LARGEST))
        return scale.at_most(SLICE_STOPS)

    def slice_tracks(self, column: int, stops: Floats) -> Values:
        if len(self.result.data.sample.numeric) > 2 + MOST_LIVE_SLICES:
            return {}
        nodes, sweep = self._nodes(SLICE_NODES, len(stops)), Sweep.of([self.model.likelihoods])

        def compute() -> Floats:
            is_moved, axes = np.arange(len(self.features)) == column, along(self.frame, nodes)
            holds = [np.where(is_moved, stop, self.result.held) for stop in stops]
            return np.concatenate([self.view.logs(sweep, axes, held) for held in each(holds)])

        others = {j: value for j, value in self.view.held.items() if j != column}
        key = ("slices", column, stops.tolist(), self.frame, others)
        logs = self.result.study.remembered(key, Stage.FIT, compute)
        weights = np.tile(weights_of(self.model), (len(stops), 1))
        return field_values(logs, weights, nodes, fine=False)


def honest_text(tuning: Tuning) -> Text:
    if tuning.honest is None:
        return Text("The least error is optimistic, and there are too few rows to say by how much.")
    return Text(
        "The least error, {least} at {best}, is optimistic. Choosing again inside each of ten "
        "folds gives {honest}.",
        least=percent(tuning.errors.min() / tuning.n),
        best=number(tuning.best),
        honest=percent(tuning.honest.rate),
    )


def conditional_bars(fitted: Likelihoods) -> Floats:
    """P(level | class) for every level of every category; shape (k, levels)."""
    factors = fitted.factors if isinstance(fitted, Combined) else []
    return np.hstack([factor.probabilities[:, :-1] for factor in factors])
