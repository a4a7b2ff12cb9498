"""BayesLab's library: everything that runs without a browser."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .analysis.classification import classify
from .analysis.comparison import compare
from .analysis.discriminant import fisher_lines, projection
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
from .models.library import fit, leave_one_out, project, tune
from .tables.cleaning.dataset import Dataset
from .tables.cleaning.labelled import Cleaning
from .tables.layout.reading import Reading
from .work.opening import load, open_study
from .work.settings import Belief, Lab, Rival

if TYPE_CHECKING:
    from .models.estimator import BayesClassifier
    from .teach.files import lab_files
    from .teach.marking import mark
    from .teach.setting import Plan, assign

# These are imported only when they are asked for. scikit-learn alone takes a second.
_LATE = {
    "BayesClassifier": ".models.estimator",
    "Plan": ".teach.setting",
    "assign": ".teach.setting",
    "lab_files": ".teach.files",
    "mark": ".teach.marking",
}

__all__ = [
    "BayesClassifier",
    "Belief",
    "Classifier",
    "Cleaning",
    "Dataset",
    "Lab",
    "Model",
    "Plan",
    "Reading",
    "Refusal",
    "Rival",
    "all_curves",
    "assign",
    "bayes_error",
    "check_normality",
    "classify",
    "compare",
    "estimate",
    "fisher_lines",
    "fit",
    "from_parameters",
    "lab_files",
    "leave_one_out",
    "load",
    "mark",
    "open_study",
    "overview",
    "project",
    "projection",
    "roc_curve",
    "tune",
    "tuning",
]


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(name)
    return getattr(import_module(_LATE[name], __name__), name)
