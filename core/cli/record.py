"""What every subcommand says about the rows that it used."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from .. import summaries
from ..language import _
from ..summaries import Summary
from ..tables.dataset import Dataset, Note

MAX_PRINTED_NOTES = 30


def record(dataset: Dataset, test: Dataset | None = None) -> dict[str, Any]:
    def listed(notes: Iterable[Note]) -> list[dict[str, Any]]:
        return [note._asdict() | {"reason": str(note.reason)} for note in notes]

    sets = [dataset, test] if test else [dataset]
    return {
        "label": dataset.labelled.label,
        "repeated_rows": dataset.repeated,
        "left_out": [entry for data in sets for entry in listed(data.left_out)],
        "tidied": [entry for data in sets for entry in listed(data.tidied())],
    }


def rows_used(dataset: Dataset) -> Iterator[str | Summary]:
    yield _("{used:,} of {rows:,} rows used.", used=len(dataset.used), rows=len(dataset.table))
    notes = list(islice(dataset.notes(dataset.reasons), MAX_PRINTED_NOTES + 1))
    if notes:
        yield summaries.notes(notes[:MAX_PRINTED_NOTES], len(dataset.table.origins) > 1)
    if len(notes) > MAX_PRINTED_NOTES:
        yield _("More cells are left out; --json lists them all.")
