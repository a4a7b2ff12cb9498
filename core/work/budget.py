"""About how much memory a visitor's work takes, with all that is computed from it."""

from contextlib import suppress

from ..base.language import Refusal
from ..tables.limits import CELL_BYTES, MEGABYTE, limits
from .work import Work

SCORE_BYTES = 40  # for each row and class
COVARIANCE_BYTES = 80  # for each entry of each class's matrix
POINT_BYTES = 2500


def cost_of(work: Work) -> int:
    """In bytes. It reads the tables, which the readers keep within the budget, but fits nothing."""
    study = work.study
    cost = sum(len(file.data) for file in work.files)
    cost += POINT_BYTES * sum(map(len, study.settings.points.values()))
    with suppress(Refusal):
        tables = [study.original, *([study.test_table] if study.test_files else [])]
        cost += CELL_BYTES * sum(len(table) * len(table.columns) for table in tables)
        more = max(len(study.labelled.classes) - 2, 0)  # the cells' own share covers two classes
        cost += more * SCORE_BYTES * sum(map(len, tables))
        cost += more * COVARIANCE_BYTES * len(study.features) ** 2
    return cost


def require_within_budget(work: Work) -> int:
    if (cost := cost_of(work)) > limits.budget:
        raise Refusal(
            "This would take about {needed:,} MB of memory, and this server allows each visitor "
            "{limit:,} MB. Use fewer rows, columns or classes, or run BayesLab on your own "
            "computer.",
            needed=-(-cost // MEGABYTE),
            limit=limits.budget // MEGABYTE,
        )
    return cost
