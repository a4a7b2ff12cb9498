"""The plane on which a classifier of many features is drawn, and how faithful that picture is."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from ..base.language import Refusal, Text
from ..features.projections import Projected
from ..features.scale import Scaling
from ..models.classifier import changes_along
from ..models.gaussian.thresholds import thresholds
from ..models.learner import Sweep
from ..models.likelihoods import Axes, grid_points
from ..models.prepared import Combined
from ..tables.titles import column_title
from ..work.settings import PlaneKind, Stage
from .classification import Classification
from .discriminant import Measured, measured

PLANE_TITLES: dict[PlaneKind, Text] = {
    "fisher": Text("Fisher's plane"),
    "pca": Text("Principal plane"),
    "slice": Text("Slice"),
}
MOST_JUDGED_ROWS = 500
THRESHOLD_STEPS = 2001


@dataclass(frozen=True, eq=False)
class View:
    """Two of the features, or one, with the others held. A subclass tilts the plane."""

    result: Classification

    @property
    def kind(self) -> PlaneKind | None:
        """None for the model's own projection."""
        return "slice"

    @property
    def columns(self) -> list[int]:
        """The features that are the plot's axes, if any are."""
        return self.result.plotted

    @property
    def titles(self) -> list[str]:
        """One for each axis."""
        return [column_title(self.result.data.features[j]) for j in self.columns]

    @property
    def held(self) -> dict[int, float]:
        """The features that the visitor can hold at a value."""
        features = range(len(self.result.data.features))
        return {
            j: float(self.result.held[j])
            for j in features
            if self.columns and j not in self.columns
        }

    @property
    def seen(self) -> Floats | None:
        """The plot's axes among the method's own features; None if they are the first two."""
        return None

    def places(self, rows: Floats) -> Floats:
        """Where rows of all the features lie on the plot."""
        return self.placed(rows[:, self.result.data.sample.numeric])

    def placed(self, numbers: Floats) -> Floats:
        """The same for rows without their categories."""
        return numbers[:, :2]

    def lifted(self, places: Floats) -> Floats:
        """The rows that these places on the plot stand for."""
        rows = np.tile(self.result.held, (len(places), 1))
        rows[:, self.columns] = places
        return rows

    def logs(self, sweep: Sweep, along: Axes, held: Floats | None = None) -> Floats:
        """On the grid that has these values along each axis; shape (values, k, nodes)."""
        axes = [np.array([value]) for value in (self.result.held if held is None else held)]
        for column, values in zip(self.columns, along, strict=True):
            axes[column] = values
        return sweep.on_grid(axes)

    def thresholds(self) -> Floats:
        """Where the decision changes along a single axis; among the rows, if no formula says."""
        if self.result.gaussians:
            return thresholds(self.result.gaussians)
        model, places = self.result.model.coded, self.places(self.result.data.values)
        grid = np.linspace(places.min(), places.max(), THRESHOLD_STEPS)
        return changes_along(lambda x: model.decide(self.lifted(x[:, None])), grid)


@dataclass(frozen=True, eq=False)
class Tilted(View):
    """A plane through the middle of the data, along two axes of a projection."""

    numbers: Measured
    plane: Projected
    plane_kind: PlaneKind | None

    @property
    def kind(self) -> PlaneKind | None:
        return self.plane_kind

    @property
    def columns(self) -> list[int]:
        return []

    @property
    def titles(self) -> list[str]:
        titles = list(self.plane.names)
        if self.kind == "fisher" and len(self.result.data.classes) == 2:
            titles[1] = str(Text("The largest spread that is left"))
        return titles

    @property
    def held(self) -> dict[int, float]:
        return {j: float(self.result.held[j]) for j in self.result.data.levels}

    @property
    def seen(self) -> Floats | None:
        return self.plane.axes[:2] if self.kind else None

    def placed(self, numbers: Floats) -> Floats:
        for one in (*self.numbers.maps, self.plane):
            numbers = one.apply(numbers)
        return numbers

    def lifted(self, places: Floats) -> Floats:
        rows = np.tile(self.result.held, (len(places), 1))
        for one in (self.plane, *reversed(self.numbers.maps)):
            places = one.undo(places)
        rows[:, self.result.data.sample.numeric] = places
        return rows

    def logs(self, sweep: Sweep, along: Axes, held: Floats | None = None) -> Floats:
        if self.kind:
            return sweep.at(self.lifted(grid_points(along)))
        further = [np.zeros(1)] * (own_projection(self.result).rank - len(along))
        return sweep.on_grid([*along, *further, *(np.array([v]) for v in self.held.values())])

    def affine(self) -> tuple[Floats, Floats, Floats]:
        """The plane's centre, axes and lifts, in the features as they are before any scale."""
        centre, axes, lifts = (
            self.plane.centre,
            self.plane.axes[: self.plane.rank],
            self.plane.lifts[: self.plane.rank],
        )
        for one in self.numbers.maps:
            if isinstance(one, Scaling):
                return one.undo(centre), axes / one.deviations, lifts * one.deviations
        return centre, axes, lifts


def own_projection(result: Classification) -> Projected:
    likelihoods = result.model.likelihoods
    if not isinstance(likelihoods, Combined) or likelihoods.projection is None:
        raise LookupError("The model has no projection.")
    return likelihoods.projection


def has_planes(result: Classification) -> bool:
    """Whether there is a choice of them."""
    return len(result.data.sample.numeric) > 2 and not result.study.settings.project


def view_of(result: Classification) -> View:
    """The visitor's choice; by default the plane whose regions agree with the most rows."""
    settings = result.study.settings
    if settings.project and result.plotted:
        own = own_projection(result)
        return Tilted(result, measured(result.study), own._replace(rank=min(own.rank, 2)), None)
    if not has_planes(result):
        return View(result)
    views = _views(result)
    if settings.plane in views:
        return views[settings.plane]

    # Judged once for these features and this method, so that no slider turns the plane.
    def most_faithful() -> PlaneKind:
        return max(views, key=lambda kind: round(agreement(views[kind]), 2))

    key = ("plane", settings.method, settings.log, settings.scale)
    return views[result.study.remembered(key, Stage.FEATURES, most_faithful)]


def _views(result: Classification) -> dict[PlaneKind, View]:
    numbers, views = measured(result.study), dict[PlaneKind, View]()
    with suppress(Refusal):
        if len((principal := numbers.projected("pca")).axes) > 1:
            views["fisher"] = Tilted(result, numbers, _two_axes(numbers), "fisher")
            views["pca"] = Tilted(result, numbers, principal, "pca")
    return views | {"slice": View(result)}


def _two_axes(numbers: Measured) -> Projected:
    """Two classes have one axis. The second is then the largest spread that the first leaves."""
    fisher = numbers.projected("fisher")
    if len(fisher.axes) > 1:
        return fisher._replace(rank=2)
    pooled, [axis], [lift] = numbers.scatters.pooled, fisher.axes, fisher.lifts
    units = np.where(pooled.diagonal(), np.sqrt(pooled.diagonal()), 1)
    values, vectors = np.linalg.eigh((pooled - np.outer(lift, lift)) / units / units[:, None])
    if values[-1] < 1e-9:
        raise Refusal("No feature varies, so there is nothing to project. Choose other features.")
    direction = vectors[:, -1] * np.sign(vectors[np.abs(vectors[:, -1]).argmax(), -1])
    second = direction / units / values[-1] ** 0.5
    second -= second @ lift * axis
    lifts = np.array([lift, direction * units * values[-1] ** 0.5])
    return fisher._replace(axes=np.array([axis, second]), lifts=lifts, rank=2)


def agreement(view: View) -> float:
    """The share of rows that lie in the region of the class that the full model gives them."""
    data, model = view.result.data, view.result.model.coded
    rows = data.values[:: -(-len(data.values) // MOST_JUDGED_ROWS)]
    return float((model.decide(view.lifted(view.places(rows))) == model.decide(rows)).mean())


def separation_shown(view: View) -> float | None:
    """The plot's share of tr S_w⁻¹S_b. None if that cannot be worked out."""
    numbers = measured(view.result.study)
    axes = (
        view.plane.axes[: view.plane.rank]
        if isinstance(view, Tilted)
        else np.eye(2, len(numbers.sample.numeric))
    )
    within, between = (axes @ matrix @ axes.T for matrix in numbers.scatters[1:])
    with suppress(Refusal, np.linalg.LinAlgError):
        if whole := numbers.projected("fisher").eigenvalues.sum():
            return float(min(np.trace(np.linalg.solve(within, between)) / whole, 1))
    return None
