"""BayesLab's library: everything that runs without a browser."""

from .language import Refusal
from .opening import load
from .stats.fitting import fit, from_parameters
from .stats.model import Model
from .stats.theory import bayes_error
from .stats.validation import leave_one_out
from .tables.dataset import Dataset

__all__ = [
    "Dataset",
    "Model",
    "Refusal",
    "bayes_error",
    "fit",
    "from_parameters",
    "leave_one_out",
    "load",
]
