"""A student's answers, worked out in pandas and SciPy from their file alone."""

import io

import numpy as np
import pandas as pd
from scipy.stats import multivariate_normal


def answers(data, label, name, feature, features, point, ddof=0, equal=False):
    """The mean, the variance, the posterior at a point, and the training error."""
    frame = pd.read_csv(io.BytesIO(data), dtype={label: str})
    groups = dict(list(frame.groupby(label)))

    def weighted(rows):
        return pd.DataFrame(
            {
                key: np.atleast_1d(
                    multivariate_normal(g[features].mean(), g[features].cov(ddof=ddof)).pdf(rows)
                )
                * (1 if equal else len(g))
                for key, g in groups.items()
            }
        )

    at = weighted([point]).iloc[0]
    wrong = weighted(frame[features]).idxmax(axis=1) != frame[label]
    own = groups[name][feature]
    return [float(v) for v in (own.mean(), own.var(ddof=ddof), at[name] / at.sum(), wrong.mean())]


def sheet(header, rows):
    return pd.DataFrame(rows, columns=header).to_csv(index=False).encode()
