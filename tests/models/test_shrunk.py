"""Leave-one-out under shrinkage, against SciPy refitted for each row."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from core.models.gaussian.learner import COVARIANCES, Gaussian
from core.models.gaussian.shrunk import shrunk_leave_one_out
from core.stats.sample import Sample


def refitted(X, y, row, kind, ddof, amount):
    groups = [np.delete(X, row, 0)[np.delete(y, row) == name] for name in range(3)]
    own = [np.cov(group.T, ddof=ddof) for group in groups]
    pooled = np.average(own, 0, [len(group) - ddof for group in groups])
    logs = []
    for group, matrix in zip(groups, own, strict=True):
        matrix = (1 - amount) * (pooled if kind == "shared" else matrix)
        matrix += amount * np.diag(pooled.diagonal())
        matrix = {"diagonal": matrix.diagonal(), "spherical": matrix.diagonal().mean()}.get(
            kind, matrix
        )
        logs.append(multivariate_normal(group.mean(axis=0), matrix).logpdf(X[row]))
    return logs


@pytest.mark.parametrize("kind", COVARIANCES)
@pytest.mark.parametrize(("rows", "ddof", "amount"), [(45, 0, 0.3), (6000, 1, 0.1), (6000, 0, 1)])
def test_it_equals_refitting(kind, rows, ddof, amount):
    random, y = np.random.default_rng(1), np.arange(rows) % 3
    X = (
        random.normal(size=(rows, 8)) @ random.normal(size=(8, 8)) * np.logspace(-1, 1, 8)
        + y[:, None]
    )
    X[0] *= 30  # for such a row the series is of no use
    sample, learner = Sample.of(X, y), Gaussian(kind, ddof, amount)
    expected = [refitted(X, y, row, kind, ddof, amount) for row in range(12)]
    np.testing.assert_allclose(learner.leave_one_out(sample).T[:12], expected, 1e-10, 1e-8)
    if rows > 1000:
        with np.errstate(invalid="ignore"):
            assert np.isnan(shrunk_leave_one_out(sample, learner)).mean() < 0.01
