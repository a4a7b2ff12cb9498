"""What the JSON of every subcommand says about the rows that it used."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..tables.cleaning.dataset import Dataset, Note
from ..tables.reasons import Reason
from ..topics import remarks
from ..topics.blocks import Paragraph
from ..topics.data import understood
from ..work.study import Study

MAX_PRINTED_NOTES = 30


def record(study: Study, dataset: Dataset, test: Dataset | None = None) -> dict[str, Any]:
    def listed(notes: Iterable[Note]) -> list[dict[str, Any]]:
        return [note._asdict() | {"reason": str(note.reason)} for note in notes]

    sets = [dataset, test] if test else [dataset]
    wild = {n: np.where(codes == Reason.WILD, codes, 0) for n, codes in dataset.suspects.items()}
    return {
        "label": study.label,
        "runner_up": study.runner_up,
        "repeated_rows": dataset.repeated,
        "hidden_rows": remarks.hidden_rows(dataset),
        "left_out": [entry for data in sets for entry in listed(data.left_out)],
        "tidied": [entry for data in sets for entry in listed(data.tidied())],
        "wild": listed(dataset.notes(wild)),
        "remarks": [
            block.text for block in understood(study, dataset) if isinstance(block, Paragraph)
        ],
    }
