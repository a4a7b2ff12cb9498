"""BayesLab's library: everything that runs without a browser."""

from .language import Refusal
from .stats.fitting import fit
from .stats.model import Model
from .study import load
from .tables.dataset import Dataset

__all__ = ["Dataset", "Model", "Refusal", "fit", "load"]
