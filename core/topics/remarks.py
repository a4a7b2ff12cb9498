"""Sentences on how the data was understood, the same for the page, the report and the command."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..analysis.classification import classify
from ..base.display import number
from ..base.language import Refusal, Text
from ..tables.cells import UNSTORED
from ..tables.cleaning.dataset import Dataset, unstored_formulas
from ..tables.cleaning.split import Condition, Share
from ..tables.formats.decoding import UNICODE
from ..tables.layout.table import Origin, Table
from ..tables.reasons import Reason
from ..tables.titles import class_title, column_title
from ..work.study import Study
from .rates import error_rate

_LAYOUTS = {
    "columns": Text("one sample a column, so rows are numbered as its columns"),
    "blocks": Text("blocks of columns side by side, taken one below the other"),
}


def origin_text(origin: Origin) -> Text:
    parts = [Text("{text}", text=origin.file)]
    if origin.sheet:
        parts.append(Text("sheet {sheet}", sheet=origin.sheet))
    if origin.encoding and origin.encoding not in UNICODE:
        parts.append(Text("encoding {name}", name=origin.encoding))
    if origin.layout in _LAYOUTS:
        parts.append(_LAYOUTS[origin.layout])
    if origin.header_row and origin.layout != "columns":
        parts.append(Text("header in row {row}", row=origin.header_row))
    elif not origin.declares_names and origin.layout == "rows":
        parts.append(Text("no header"))
    if origin.labels_from:
        parts.append(Text("labels from {source}", source=origin.labels_from))
    return Text("Read from {parts}", parts=parts)


def class_column_text(study: Study) -> Text:
    """Where the column is BayesLab's first guess, its second is named too."""
    label = column_title(study.label)
    if study.runner_up:
        return Text(
            "The class is in the column {label}. The next likeliest is {other}.",
            label=label,
            other=column_title(study.runner_up),
        )
    return Text("The class is in the column {label}.", label=label)


def split_text(study: Study) -> Text | None:
    count = int(np.count_nonzero(study.labelled.tested))
    match study.split:
        case Condition() as condition:
            how = Text("those where {condition}", condition=str(condition))
        case Share(share, seed):
            how = Text(
                "{share:g}% of each class, drawn with seed {seed}", share=100 * share, seed=seed
            )
        case _:
            return None
    return Text("Rows set aside for testing: {count:,}, {how}.", count=count, how=how)


def file_remarks(table: Table) -> Iterator[Text]:
    """What the files hold that BayesLab cannot use."""
    if unstored := [name for name, column in table.columns.items() if column.cells.count(UNSTORED)]:
        yield unstored_formulas(unstored).text
    if table.oversized:
        yield Text("Sheets past the limits are passed over: {sheets}.", sheets=table.oversized)


def hidden_rows(data: Dataset) -> int:
    """How many rows of data the files hide or have filtered out."""
    return int(np.count_nonzero(data.table.hidden & (data.table.skipped == 0)))


def hidden_text(data: Dataset) -> Text | None:
    if not (count := hidden_rows(data)) or data.labelled.cleaning.drop_hidden:
        return None
    return Text(
        "Rows that are hidden or filtered out in the file, but used: {count:,}.", count=count
    )


def wild_text(study: Study, features: Sequence[str]) -> Text | None:
    """How many wild values these features keep, and what leaving them out would change."""
    data = study.using(features)
    counts = {
        name: int(np.count_nonzero(data.labelled.screened(name).suspect[data.used] == Reason.WILD))
        for name in features
        if name not in data.labelled.body
    }
    if not any(counts.values()):
        return None
    without = study.changed(cleaning=replace(study.settings.cleaning, drop_wild=True))
    changes = []
    with suppress(Refusal):
        changes.append(_largest_change(data, without.using(features)))
        if tuple(features) == study.features:
            before, after = (error_rate(classify(each).training) for each in (study, without))
            changes.append(
                Text("the training error from {before} to {after}", before=before, after=after)
            )
    kept = Text(
        "Wild values in {features}, far from the rest of their class but kept: {count:,}.",
        features=[column_title(name) for name, count in counts.items() if count],
        count=sum(counts.values()),
    )
    if not changes or len(without.using(features).used) == len(data.used):
        return kept
    return Text("{kept} Leaving them out would change {changes}.", kept=kept, changes=changes)


def _largest_change(data: Dataset, without: Dataset) -> Text:
    """In the class and feature whose spread would shrink the most."""
    moments = [data.moments, without.moments]
    deviations = [
        np.sqrt(m.scatters.diagonal(axis1=1, axis2=2) / m.counts[:, None]) for m in moments
    ]
    shares = deviations[1] / np.where(deviations[0], deviations[0], np.nan)
    place = np.unravel_index(np.nan_to_num(shares, nan=1).argmin(), shares.shape)
    return Text(
        "the mean of {feature} in class {name} from {mean} to {new_mean}, its standard deviation "
        "from {deviation} to {new_deviation}",
        feature=column_title(data.features[place[1]]),
        name=class_title(data.classes[place[0]]),
        mean=number(moments[0].means[place], 4),
        new_mean=number(moments[1].means[place], 4),
        deviation=number(deviations[0][place], 4),
        new_deviation=number(deviations[1][place], 4),
    )
