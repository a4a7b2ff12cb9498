"""`bayeslab evaluate`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .. import error_summaries, iris_lab
from ..classification import classify
from ..display import column_title
from ..evaluation import overview, scored
from ..language import _
from ..settings import Method
from ..stats.curves import Outcome
from ..stats.rates import Errors, confusion
from .output import Output, Printed
from .record import record, rows_used, understood
from .settings import lab_of, study_of

MOST_PRINTED_ROWS = 30


def run_evaluate(options: Namespace) -> Output:
    lab = lab_of(options)
    result = classify(study_of(options).changed(lab=lab, folds=options.folds))
    dataset, test, found = result.data, result.study.test, overview(result)
    [protocol] = iris_lab.protocols_of(result)
    everyone = tuple(range(len(dataset.classes)))
    curve = iris_lab.curve(result, everyone, protocol, lambda _share: None) if lab.sizes else None
    measured = {m: errors for m, errors in found.measured.items() if isinstance(errors, Errors)}
    method: Method = (
        "test" if test else "leave_one_out" if "leave_one_out" in measured else "training"
    )

    def figures(method: Method) -> dict[str, Any] | None:
        if not (errors := measured.get(method)):
            return None
        rows = scored(result, method)
        wrong = rows.data.used[rows.decisions != rows.codes]
        files = [origin.file for origin in rows.data.table.origins]
        return errors._asdict() | {
            "rate": errors.rate,
            **({"shared_rows": found.shared_rows} if method == "test" else {}),
            "interval": None if method == "training" else errors.interval(),
            "confusion": confusion(rows.decisions, rows.codes, len(everyone)).tolist(),
            "misclassified": [
                {"file": files[part], "row": row}
                for part, row in zip(
                    rows.data.table.parts[wrong], rows.data.table.rows[wrong].tolist(), strict=True
                )
            ],
        }

    def data() -> dict[str, Any]:
        return {
            "features": dataset.features,
            "class_names": dataset.classes,
            **{
                method: figures(method)
                for method in ("training", "leave_one_out", "k_fold", "test")
            },
            "reasons": {m: str(why) for m, why in found.measured.items() if m not in measured},
            "largest_class": found.baseline._asdict() | {"name": found.largest},
            "model_error": found.model_error.value,
            "model_standard_error": found.model_error.standard_error,
            **found.bounds._asdict(),
            "curve": [
                _point(outcome, dataset.classes) for outcome in (curve.outcomes if curve else ())
            ],
        } | record(result.study, dataset, test)

    def blocks() -> Iterator[Printed]:
        yield list(understood(result.study, dataset))
        yield _("Features: {names}", names=[column_title(name) for name in dataset.features])
        yield str(error_summaries.headline(found))
        yield error_summaries.error_table(found, len(everyone))
        yield error_summaries.scored_by(result, method, found.folds)
        yield error_summaries.confusion_table(rows := scored(result, method), dataset.classes)
        if 0 < rows.errors.errors <= MOST_PRINTED_ROWS:
            yield error_summaries.misclassified(rows, result, MOST_PRINTED_ROWS)
        if curve:
            yield str(iris_lab.protocol_title(protocol))
            yield error_summaries.curve_table(curve, dataset.classes, protocol)
            yield from map(str, error_summaries.curve_remarks([curve], protocol))
            yield from map(str, error_summaries.partial_fits(curve.outcomes, protocol))
        for used in filter(None, (dataset, test)):
            yield from rows_used(used)

    return Output(data, blocks)


def _point(outcome: Outcome, classes: Sequence[str]) -> dict[str, Any]:
    """Over several random splits, the counts are means."""
    point = {"size": outcome.size, "errors": None, "reason": outcome.reason and str(outcome.reason)}
    if outcome.errors is None or outcome.tested is None:
        return point
    splits = outcome.errors[0]
    counts = splits[0] if len(splits) == 1 else splits.mean(axis=0)
    band = np.percentile(splits / outcome.tested, error_summaries.BAND, axis=0).T
    by_class = {
        "errors": counts,
        "tested": outcome.tested,
        "rates": counts / outcome.tested,
        "band": band,
    }
    named = {
        key: dict(zip(classes, values.tolist(), strict=True)) for key, values in by_class.items()
    }
    return point | named | {"splits": len(splits), "training_rows_tested": outcome.overlap}
