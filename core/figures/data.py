"""Figures of the data itself."""

from itertools import combinations
from math import comb

from ..base.display import percent
from ..base.language import _
from ..tables.cleaning.dataset import Dataset
from ..work.study import Study
from .scene import still
from .style import (
    Spec,
    axis,
    class_label,
    clouds,
    column_label,
    corner_note,
    figure,
    look,
    padded,
    thinned,
)

MOST_FEATURES = 6
MOST_POINTS = 10_000
GAP = 0.008


def class_shares(data: Dataset) -> Spec:
    counts = data.counts.tolist()
    places = list(range(len(counts)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": counts,
        "y": places,
        "text": [f"{count:,} ({percent(count / max(sum(counts), 1))})" for count in counts],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "marker": {"color": [look(index).colour for index in places]},
    }
    names = {"tickvals": places, "ticktext": [class_label(name) for name in data.classes]}
    chart = figure(
        [bars],
        xaxis=axis(_("Rows"), range=[0, 1.4 * max(counts, default=1)], fixedrange=True),
        yaxis=axis("", **names, autorange="reversed", automargin=True, fixedrange=True),
        margin={"l": 8, "r": 8, "t": 26, "b": 44},
    )
    return still(chart, _("Rows in each class"), (data.classes, counts))


def scatter_matrix(study: Study, picking: bool = False) -> Spec:
    """Each pair of measurements, below the diagonal, on the rows that are usable for that pair.

    With `picking`, a click takes a panel's pair as the features, and the panels keep their order.
    """
    every = study.numeric(study.all_measurements.features)
    names = list(dict.fromkeys([*study.numeric(study.features), *every]))[:MOST_FEATURES]
    names = [name for name in every if name in names] if picking else names
    size = max(len(names) - 1, 1)
    traces: list[Spec] = []
    axes: Spec = {}
    picks: list[Spec] = []
    thinner = False
    # A row or a column of the matrix is labelled once, so its cells must share their range.
    ranges = [padded(study.using([name]).values) for name in names]
    for cell, (column, row) in enumerate(combinations(range(len(names)), 2), 1):
        data = study.using([names[column], names[row]])
        drawn = thinned(data, MOST_POINTS // comb(len(names), 2))
        thinner |= len(drawn) < len(data.values)
        suffix = "" if cell == 1 else cell
        x, y = f"x{suffix}", f"y{suffix}"
        traces += clouds(data, drawn, 4.5, xaxis=x, yaxis=y, showlegend=cell == 1)
        picks.append({"axes": [x, y], "target": ["features", names[column], names[row]]})
        picks[-1]["chosen"] = {names[column], names[row]} == set(study.features)
        across = [column / size + GAP, (column + 1) / size - GAP]
        up = [1 - row / size + GAP, 1 - (row - 1) / size - GAP]
        for letter, other, domain, index, outer in (
            ("x", y, across, column, row == size),
            ("y", x, up, row, column == 0),
        ):
            title = column_label(names[index]) if outer else ""
            axes[f"{letter}axis{suffix}"] = axis(
                title,
                range=ranges[index],
                domain=domain,
                anchor=other,
                showticklabels=outer,
                fixedrange=True,
            )
    notes = []
    if len(names) < len(study.numeric(study.all_measurements.features)):
        notes.append(_("The first {count} features are shown.", count=len(names)))
    if thinner:
        notes.append(_("A random sample of the rows is drawn."))
    chart = figure(
        traces,
        annotations=corner_note(" ".join(notes), top=True),
        **({"xaxis": {"fixedrange": True}} | axes),
    )
    return still(chart, _("Scatter matrix, to help choose features"), names) | (
        {"picks": picks} if picking else {}
    )
