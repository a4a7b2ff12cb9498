"""BayesLab's library: everything that runs without a browser."""

from .classification import classify
from .estimation import estimate
from .evaluation import overview
from .iris_lab import all_curves
from .language import Refusal
from .opening import load, open_study
from .settings import Belief, Lab
from .stats.fitting import fit, from_parameters
from .stats.model import Model
from .stats.theory import bayes_error
from .stats.validation import leave_one_out
from .tables.cleaning.dataset import Dataset
from .tables.cleaning.labelled import Cleaning
from .tables.layout.reading import Reading

__all__ = [
    "Belief",
    "Cleaning",
    "Dataset",
    "Lab",
    "Model",
    "Reading",
    "Refusal",
    "all_curves",
    "bayes_error",
    "classify",
    "estimate",
    "fit",
    "from_parameters",
    "leave_one_out",
    "load",
    "open_study",
    "overview",
]
