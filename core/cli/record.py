"""What every subcommand says about the rows that it used."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from .. import remarks, summaries
from ..language import Text, _
from ..study import Study
from ..summaries import Summary
from ..tables.cleaning.dataset import Dataset, Note
from ..tables.cleaning.split import Condition
from ..tables.reasons import Reason

MAX_PRINTED_NOTES = 30
MAX_PRINTED_ORIGINS = 6


def record(study: Study, dataset: Dataset, test: Dataset | None = None) -> dict[str, Any]:
    def listed(notes: Iterable[Note]) -> list[dict[str, Any]]:
        return [note._asdict() | {"reason": str(note.reason)} for note in notes]

    sets = [dataset, test] if test else [dataset]
    wild = {n: codes * (codes == np.uint8(Reason.WILD)) for n, codes in dataset.suspects.items()}
    return {
        "label": study.label,
        "runner_up": study.runner_up,
        "repeated_rows": dataset.repeated,
        "hidden_rows": remarks.hidden_rows(dataset),
        "left_out": [entry for data in sets for entry in listed(data.left_out)],
        "tidied": [entry for data in sets for entry in listed(data.tidied())],
        "wild": listed(dataset.notes(wild)),
        "remarks": list(understood(study, dataset)),
    }


def understood(study: Study, dataset: Dataset) -> Iterator[str]:
    """How the files were read, each time with the option that would change it."""

    def offering(text: Text | None, option: str) -> Iterator[str]:
        if text:
            yield _("{text} To change that: {option}", text=text, option=option)

    table, split = study.table, study.split
    yield from (str(remarks.origin_text(origin)) for origin in table.origins[:MAX_PRINTED_ORIGINS])
    yield str(remarks.class_column_text(study))
    if isinstance(split, Condition) and split.guessed:
        yield from offering(remarks.split_text(study), "--test-where none")
    elif split:
        yield str(remarks.split_text(study))
    yield from map(str, remarks.file_remarks(table))
    yield from offering(remarks.hidden_text(dataset), "--drop-hidden")
    yield from offering(remarks.wild_text(study, dataset.features), "--drop-wild")


def rows_used(dataset: Dataset) -> Iterator[str | Summary]:
    yield _("{used:,} of {rows:,} rows used.", used=len(dataset.used), rows=dataset.offered)
    notes = list(islice(dataset.notes(dataset.reasons), MAX_PRINTED_NOTES + 1))
    if notes:
        yield summaries.notes(notes[:MAX_PRINTED_NOTES], len(dataset.table.origins) > 1)
    if len(notes) > MAX_PRINTED_NOTES:
        yield _("More cells are left out; --json lists them all.")
