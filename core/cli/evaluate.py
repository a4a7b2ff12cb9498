"""`bayeslab evaluate`."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..analysis import training_size
from ..analysis.classification import classify
from ..analysis.evaluation import overview, scored
from ..models.curves import Outcome
from ..models.gaussian.theory import Bounds
from ..stats.rates import Errors, confusion, measures
from ..topics.blocks import Blocks
from ..topics.data import left_out, separate_rows, understood
from ..topics.errors import errors
from ..topics.sizes import sizes
from ..work.checks import checked_study
from ..work.settings import ScoredBy
from .output import Output
from .record import MAX_PRINTED_NOTES, record
from .settings import lab_of, study_of


def run_evaluate(options: Namespace) -> Output:
    lab = lab_of(options)
    study = checked_study(study_of(options).changed(lab=lab, folds=options.folds))
    result = classify(study)
    dataset, test, found = result.data, study.test, overview(result)
    [protocol] = training_size.protocols_of(result)
    everyone = tuple(range(len(dataset.classes)))
    curve = training_size.curve(result, everyone, protocol) if lab.sizes else None
    measured = {way: e for way, e in found.measured.items() if isinstance(e, Errors)}

    def figures(way: ScoredBy) -> dict[str, Any] | None:
        if not (counted := measured.get(way)):
            return None
        rows = scored(result, way)
        wrong = rows.data.used[rows.decisions != rows.codes]
        files = [origin.file for origin in rows.data.table.origins]
        return counted._asdict() | {
            "rate": counted.rate,
            **({"shared_rows": found.shared_rows} if way == "test" else {}),
            "interval": None if way == "training" else counted.interval(),
            "confusion": (matrix := confusion(rows.decisions, rows.codes, len(everyone))).tolist(),
            **{name: values.tolist() for name, values in measures(matrix)._asdict().items()},
            "misclassified": [
                {"file": files[part], "row": row}
                for part, row in zip(
                    rows.data.table.parts[wrong], rows.data.table.rows[wrong].tolist(), strict=True
                )
            ],
        }

    def data() -> dict[str, Any]:
        own = found.model_error
        return {
            "features": dataset.features,
            "class_names": dataset.classes,
            **{way: figures(way) for way in ("training", "leave_one_out", "k_fold", "test")},
            "reasons": {m: str(why) for m, why in found.measured.items() if m not in measured},
            "largest_class": found.baseline._asdict() | {"name": found.largest},
            "model_error": own and own.value,
            "model_standard_error": own and own.standard_error,
            **(found.bounds._asdict() if found.bounds else dict.fromkeys(Bounds._fields)),
            "curve": [
                _point(outcome, dataset.classes) for outcome in (curve.outcomes if curve else ())
            ],
        } | record(study, dataset, test)

    def blocks() -> Blocks:
        yield from understood(study, dataset)
        yield from errors(study)
        if curve:
            yield from sizes(study, pairs=False)
        yield from left_out(dataset, MAX_PRINTED_NOTES)
        yield from separate_rows(study, MAX_PRINTED_NOTES)

    return Output(data, blocks)


def _point(outcome: Outcome, classes: Sequence[str]) -> dict[str, Any]:
    """Over several random splits, the counts are means."""
    point = {"size": outcome.size, "errors": None, "reason": outcome.reason and str(outcome.reason)}
    if outcome.errors is None or outcome.tested is None:
        return point
    splits = outcome.errors[0]
    counts = splits[0] if len(splits) == 1 else splits.mean(axis=0)
    band = np.percentile(splits / outcome.tested, training_size.BAND, axis=0).T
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
