"""`bayeslab classify --export`."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ..analysis.classification import Classification
from ..analysis.portable import portable
from ..base.language import Refusal
from ..report.model_function import as_function
from ..report.model_workbook import as_workbook
from ..work.settings import Point
from .writing import write_report


def export_model(result: Classification, points: Sequence[Point], options: Namespace) -> None:
    target, study = Path(options.export), result.study
    if (kind := target.suffix.lower()) not in (".xlsx", ".py"):
        raise Refusal("{file} must end in .xlsx or .py.", file=target.name)
    model = portable(result)
    content = as_function(model) if kind == ".py" else as_workbook(model, points)
    write_report(
        target, content, [f.data for f in (*study.files, *study.test_files)], options.force
    )
