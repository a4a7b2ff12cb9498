"""`bayeslab compare`."""

import math
from argparse import Namespace
from typing import Any

from ..analysis.comparison import Entry, compare
from ..base.language import Text
from ..stats.rates import confusion
from ..topics.blocks import Blocks
from ..topics.comparison import confusions, error_table, titles, verdict
from ..topics.data import left_out, separate_rows, understood
from ..work.checks import checked_study
from ..work.rivals import read_rival, written
from ..work.settings import ScoredBy
from .output import Output
from .record import MAX_PRINTED_NOTES, record
from .settings import study_of

WAYS: tuple[ScoredBy, ...] = ("training", "k_fold", "leave_one_out", "test")


def run_compare(options: Namespace) -> Output:
    study = study_of(options).changed(folds=options.folds)
    rivals = tuple(read_rival(text, study) for text in options.methods)
    study = checked_study(study.changed(rivals=rivals or None))
    found = compare(study)
    dataset, names = found.study.dataset, titles(found)

    def method(place: int, entry: Entry | Text) -> dict[str, Any]:
        counted = {way: entry.errors(way) if isinstance(entry, Entry) else None for way in WAYS}
        reasons = entry.judged if isinstance(entry, Entry) else dict.fromkeys(WAYS, entry)
        one = found.standings.get(place)
        matrix = (
            one
            and confusion(
                one.entry.decisions(one.rows), one.rows.codes, len(dataset.classes)
            ).tolist()
        )
        return {
            "name": options.methods[place] if rivals else written(found.rivals[place]),
            "title": names[place],
            **{way: errors and errors._asdict() for way, errors in counted.items()},
            "reasons": {way: str(why) for way, why in reasons.items() if isinstance(why, Text)},
            "cost": one and one.cost,
            "auc": one and one.area,
            "log_loss": one and one.log_loss,
            "best": bool(one and math.isnan(one.p_value)),
            "mcnemar_p": one and one.p_value,
            "confusion": matrix,
        }

    def data() -> dict[str, Any]:
        return {
            "methods": [method(*pair) for pair in enumerate(found.entries)],
            "ranked_by": found.way,
            "verdict": str(verdict(found)),
            "features": dataset.features,
            "class_names": dataset.classes,
        } | record(study, dataset, found.study.test)

    def blocks() -> Blocks:
        yield from understood(study, dataset)
        yield from error_table(study)
        yield from confusions(study)
        yield from left_out(dataset, MAX_PRINTED_NOTES)
        yield from separate_rows(study, MAX_PRINTED_NOTES)

    return Output(data, blocks)
