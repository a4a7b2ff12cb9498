"""The minimum-distance classifier."""

import numpy as np

from ..base.arrays import Floats
from ..base.language import Text
from ..stats.sample import Sample
from .gaussian.model import Gaussians
from .learner import Learner


class NearestMean(Learner):
    """Gaussians of unit variance at the class means, so that equal priors give the nearest mean."""

    title = Text("Nearest mean")
    about = Text(
        "Each class is a Gaussian of unit variance at its mean, over {features}. With equal "
        "priors, a point goes to the nearest mean."
    )

    @property
    def most_refits(self) -> None:
        return None

    def fit(self, sample: Sample) -> Gaussians:
        means = sample.moments.means
        return Gaussians(means, np.tile(np.eye(means.shape[1]), (len(means), 1, 1)))

    def formulas(self) -> list[str]:
        return [r"\mu_i = \frac1{N_i} {\sum_k x_k}, \quad \Sigma_i = I"]

    def leave_one_out(self, sample: Sample) -> Floats:
        """Without a row, its class's mean is N / (N - 1) times as far from it."""
        logs = self.fit(sample).log_densities(sample.rows).T
        for own, mean, group in zip(logs, sample.moments.means, sample.groups, strict=True):
            stretch = len(group) / (len(group) - 1)
            own[group] -= (stretch**2 - 1) * ((sample.rows[group] - mean) ** 2).sum(axis=1) / 2
        return logs
