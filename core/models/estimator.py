"""BayesLab's methods as one scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..base.arrays import Floats
from ..stats.priors import GivenPriors
from .library import fit
from .methods import applies


class BayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The arguments are those of `fit`, and `losses` those of `with_losses`.

    Once fitted it has `model_`, BayesLab's own classifier. As elsewhere in scikit-learn, X holds
    numbers, unless `categories` names some of its columns.

    >>> estimator = BayesClassifier(method="parzen", width=0.5)
    >>> estimator.fit([[1], [2], [7], [8]], [0, 0, 1, 1]).score([[3], [6]], [0, 1])
    1.0
    """

    def __init__(
        self,
        method: str = "gaussian",
        *,
        priors: GivenPriors = None,
        losses: Any = None,
        covariance: str = "full",
        ddof: int = 0,
        shrinkage: float = 0,
        width: float | None = None,
        window: str = "gaussian",
        width_rule: str = "fixed",
        k: int = 5,
        reduction: str = "none",
        components: int = 2,
        iterations: int | None = None,
        alpha: float = 1,
        categories: Sequence[str | int] = (),
        log: Sequence[str | int] = (),
        scale: str = "none",
        project: str | None = None,
        rank: int | None = None,
    ) -> None:
        self.method, self.priors, self.losses = method, priors, losses
        self.covariance, self.ddof, self.shrinkage = covariance, ddof, shrinkage
        self.width, self.window, self.width_rule = width, window, width_rule
        self.k, self.reduction = k, reduction
        self.components, self.iterations = components, iterations
        self.alpha, self.categories = alpha, categories
        self.log, self.scale, self.project, self.rank = log, scale, project, rank

    def fit(self, X: Any, y: Any) -> Self:
        rows, y = validate_data(self, X, y, dtype=self._dtype, ensure_min_samples=2)
        check_classification_targets(y)
        options = self.get_params()
        losses = options.pop("losses")
        options = {name: value for name, value in options.items() if applies(name, self.method)}
        model = fit(self._named(rows), y, **options)
        self.model_ = model if losses is None else model.with_losses(losses)
        self.classes_ = np.array(model.classes)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        points = self._points(X)
        return np.asarray(self.model_.predict(points))

    def predict_proba(self, X: Any) -> Floats:
        points = self._points(X)
        return np.asarray(self.model_.predict_proba(points))

    @property
    def _dtype(self) -> type | None:
        return None if np.size(self.categories) else np.float64

    def _named(self, rows: NDArray[Any]) -> Any:
        """scikit-learn's check takes the columns' names off, but `log` may use them."""
        names = getattr(self, "feature_names_in_", None)
        return rows if names is None else dict(zip(names, rows.T, strict=True))

    def _points(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=self._dtype, reset=False))
