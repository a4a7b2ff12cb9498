"""Settings that come from a link or a file, checked as the controls would have checked them."""

from .estimation import LARGEST, check_belief
from .evaluation import MOST_FOLDS
from .iris_lab import check_lab
from .presets import PRESETS
from .sandbox import model_of
from .stats.recipe import Recipe
from .stats.theory import HELD_RATE_LIMITS
from .study import Study
from .tables.cleaning.split import split_of

# What reading and checking raise for data that BayesLab did not write.
DAMAGE = (ValueError, TypeError, LookupError, RecursionError, OverflowError)


def check_settings(study: Study) -> None:
    """Raises a Refusal that names the value, or one of DAMAGE."""
    settings = study.settings
    if settings.drawn:
        model_of(settings.drawn.truth)
    if sandbox := settings.sandbox:
        model_of(sandbox)
    for (_feature, name), belief in settings.beliefs.items():
        check_belief(belief, name)
    check_lab(settings.lab)
    Recipe(settings.covariance, settings.ddof, settings.shrinkage)
    split_of(study.original, settings.test_where, settings.test_share, settings.seed)
    cleaning = settings.cleaning
    rows = [*cleaning.dropped, *cleaning.restored, *(row for row, _ in settings.corrections)]
    points = [(key, point) for key, points in settings.points.items() for point in points]
    values = [*settings.slice.values(), *(value for _key, point in points for value in point)]
    if not (
        (settings.reading.header_row or 0) >= 0
        and all(0 <= row < len(study.original) for row in rows)
        and all(column in study.original.columns for _row, column in settings.corrections)
        and all(len(point) == len(key) for key, point in points)
        and all(abs(value) <= LARGEST for value in values)
        and "" not in cleaning.renames.values()
        and (settings.sandbox is None or settings.sandbox.preset in (None, *PRESETS))
        and 2 <= settings.folds <= MOST_FOLDS
        and settings.seed >= 0
        and HELD_RATE_LIMITS[0] <= settings.held_rate <= HELD_RATE_LIMITS[1]
        and (isinstance(settings.priors, str) or all(p > 0 for p in settings.priors.values()))
    ):
        raise ValueError(settings)
