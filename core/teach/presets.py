"""The questions of the survey lab and of the Iris lab."""

from ..analysis.check_number.questions import Question
from ..analysis.edits import points_of
from ..analysis.estimation import worked_features
from ..work.study import Study


def survey_questions(study: Study) -> tuple[Question, ...]:
    """One feature's estimates in each class, the posterior at each point, and the error."""
    classes, features = study.dataset.classes, tuple(worked_features(study)[:1])
    estimates = (
        Question(quantity, name, features)
        for quantity in ("mean", "variance", "bayesian_mean")
        for name in (classes[:3] if features else ())
    )
    posteriors = (Question("posterior", classes[0], point=tuple(p)) for p in points_of(study)[:2])
    return (*estimates, *posteriors, Question("error_rate"))


def iris_questions(study: Study) -> tuple[Question, ...]:
    """Each class's mean vector and one covariance, and the two error rates."""
    numeric = tuple(study.numeric(study.features))
    classes = study.dataset.classes[:3] if numeric else ()
    return (
        *(Question("mean", name) for name in classes),
        *(Question("covariance", name, (numeric[0], numeric[:2][-1])) for name in classes),
        Question("error_rate"),
        Question("error_rate", tested="leave_one_out"),
    )


QUESTIONS = {"survey": survey_questions, "iris": iris_questions}
