"""BayesLab's library: everything that runs without a browser."""

# Each name is imported when it is first used, so that the command starts at once.
lazy from .analysis.classification import classify
lazy from .analysis.comparison import compare
lazy from .analysis.discriminant import fisher_lines, projection
lazy from .analysis.estimation import estimate
lazy from .analysis.evaluation import overview, roc_curve
lazy from .analysis.normality import check_normality
lazy from .analysis.sweeps import tuning
lazy from .analysis.training_size import all_curves
lazy from .base.language import Refusal
lazy from .models.classifier import Classifier
lazy from .models.estimator import BayesClassifier
lazy from .models.gaussian.given import from_parameters
lazy from .models.gaussian.model import Model
lazy from .models.gaussian.theory import bayes_error
lazy from .models.library import fit, leave_one_out, project, tune
lazy from .tables.cleaning.dataset import Dataset
lazy from .tables.cleaning.labelled import Cleaning
lazy from .tables.layout.reading import Reading
lazy from .teach.files import lab_files
lazy from .teach.marking import mark
lazy from .teach.setting import Plan, assign
lazy from .work.opening import load, open_study
lazy from .work.settings import Belief, Lab, Rival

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
