"""BayesLab's library: everything that runs without a browser."""

from .analysis.classification import classify
from .analysis.comparison import compare
from .analysis.estimation import estimate
from .analysis.evaluation import overview, roc_curve
from .analysis.normality import check_normality
from .analysis.sweeps import tuning
from .analysis.training_size import all_curves
from .base.language import Refusal
from .models.classifier import Classifier
from .models.gaussian.given import from_parameters
from .models.gaussian.model import Model
from .models.gaussian.theory import bayes_error
from .models.library import fit, leave_one_out, tune
from .tables.cleaning.dataset import Dataset
from .tables.cleaning.labelled import Cleaning
from .tables.layout.reading import Reading
from .work.opening import load, open_study
from .work.settings import Belief, Lab, Rival

__all__ = [
    "Belief",
    "Classifier",
    "Cleaning",
    "Dataset",
    "Lab",
    "Model",
    "Reading",
    "Refusal",
    "Rival",
    "all_curves",
    "bayes_error",
    "check_normality",
    "classify",
    "compare",
    "estimate",
    "fit",
    "from_parameters",
    "leave_one_out",
    "load",
    "open_study",
    "overview",
    "roc_curve",
    "tune",
    "tuning",
]
