"""BayesLab's library: everything that runs without a browser."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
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
    from .models.estimator import BayesClassifier
    from .models.gaussian.given import from_parameters
    from .models.gaussian.model import Model
    from .models.gaussian.theory import bayes_error
    from .models.library import fit, leave_one_out, project, tune
    from .tables.cleaning.dataset import Dataset
    from .tables.cleaning.labelled import Cleaning
    from .tables.layout.reading import Reading
    from .teach.files import lab_files
    from .teach.marking import mark
    from .teach.setting import Plan, assign
    from .work.opening import load, open_study
    from .work.settings import Belief, Lab, Rival

# Each name is imported when it is first asked for, so that the command starts at once.
_HOMES = {
    ".analysis.classification": "classify",
    ".analysis.comparison": "compare",
    ".analysis.discriminant": "fisher_lines projection",
    ".analysis.estimation": "estimate",
    ".analysis.evaluation": "overview roc_curve",
    ".analysis.normality": "check_normality",
    ".analysis.sweeps": "tuning",
    ".analysis.training_size": "all_curves",
    ".base.language": "Refusal",
    ".models.classifier": "Classifier",
    ".models.estimator": "BayesClassifier",
    ".models.gaussian.given": "from_parameters",
    ".models.gaussian.model": "Model",
    ".models.gaussian.theory": "bayes_error",
    ".models.library": "fit leave_one_out project tune",
    ".tables.cleaning.dataset": "Dataset",
    ".tables.cleaning.labelled": "Cleaning",
    ".tables.layout.reading": "Reading",
    ".teach.files": "lab_files",
    ".teach.marking": "mark",
    ".teach.setting": "Plan assign",
    ".work.opening": "load open_study",
    ".work.settings": "Belief Lab Rival",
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
    for home, names in _HOMES.items():
        if name in names.split():
            return globals().setdefault(name, getattr(import_module(home, __name__), name))
    raise AttributeError(name)


def __dir__() -> list[str]:
    return [*__all__]
