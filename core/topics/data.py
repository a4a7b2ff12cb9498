"""The data: where it came from, how it was understood, and what is left out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np

from ..analysis.classification import classify
from ..analysis.discriminant import measured
from ..analysis.estimation import mentioned_columns
from ..analysis.sweeps import stops_of, value_of
from ..base.display import number, percent, shown, whole
from ..base.language import Refusal, _
from ..features.projections import KIND_TITLES
from ..figures.data import class_shares, scatter_matrix
from ..figures.method_sliders import OPTION_LABELS
from ..models.gaussian.learner import COVARIANCE_TITLES, divisor
from ..models.methods import METHODS
from ..models.neighbours.learner import REDUCTION_TITLES
from ..models.parzen.learner import WINDOW_TITLES
from ..models.prepared import NO_NUMBERS
from ..tables import export
from ..tables.cleaning.dataset import Dataset, Note
from ..tables.export import Rows
from ..tables.titles import class_title, column_title
from ..work.examples import example_in
from ..work.settings import RULE_TITLES
from ..work.study import Study
from . import remarks
from .blocks import MOST_PRINTED_ROWS, Blocks, Figure, Paragraph, Summary, Table, first_rows, said

MOST_NAMED_ORIGINS = 12


def data(study: Study) -> Blocks:
    dataset = study.dataset
    if example := example_in(study.files):
        yield Paragraph(_("{title}. {source}", title=example.title, source=example.source))
    elif drawn := study.settings.drawn:
        yield Paragraph(_("The data is simulated, with seed {seed}.", seed=drawn.seed))
    yield from understood(study, dataset)
    if not len(dataset.used):
        raise dataset.empty()
    rows = [
        [class_title(name), whole(count), percent(count / len(dataset.used))]
        for name, count in zip(dataset.classes, dataset.counts, strict=True)
    ]
    yield Table(_("Rows in each class"), Summary([_("Class"), _("Rows"), _("Share")], rows))
    if len(study.numeric(study.features)) > 2:
        yield Figure(_("Each pair of features"), partial(scatter_matrix, study), 520)
    else:
        height = min(100 + 28 * len(rows), 700)
        yield Figure(_("Rows in each class"), partial(class_shares, dataset), height)
    every = study.using(mentioned_columns(study))
    yield from listed(
        _("Cells corrected"), every, lambda: export.corrections(study.original, every)
    )
    yield from left_out(every)
    yield from separate_rows(study)


def understood(study: Study, dataset: Dataset) -> Blocks:
    """How the files were read, each time with the option that would change it."""
    table, split = study.table, study.split
    yield from said(*map(remarks.origin_text, table.origins[:MOST_NAMED_ORIGINS]))
    yield from said(remarks.class_column_text(study), *remarks.file_remarks(table))
    for label, name in study.settings.cleaning.renames.items():
        if name:
            yield Paragraph(
                _("Rows labelled {label} count as class {name}.", label=label, name=name)
            )
    for text, option in (
        (
            remarks.split_text(study),
            "--test-where none" if getattr(split, "guessed", False) else "",
        ),
        (remarks.hidden_text(dataset), "--drop-hidden"),
        (remarks.wild_text(study, dataset.features), "--drop-wild"),
    ):
        if text:
            yield Paragraph(str(text), option=option)
    yield Paragraph(
        _(
            "{used:,} of {rows:,} rows are usable for {features}.",
            used=len(dataset.used),
            rows=dataset.offered,
            features=[column_title(name) for name in dataset.features],
        )
    )


def left_out(dataset: Dataset, most: int = MOST_PRINTED_ROWS) -> Blocks:
    if count := sum(int(np.count_nonzero(codes)) for codes in dataset.reasons.values()):
        caption = _("Cells left out: {count:,}", count=count)
        yield from listed(caption, dataset, lambda: dataset.notes(dataset.reasons), most)
        yield Paragraph(
            _("A row is left out only of the analyses that use the faulty column."), "note"
        )
    else:
        yield Paragraph(_("No row is left out."))


def separate_rows(study: Study, most: int = MOST_PRINTED_ROWS) -> Blocks:
    if study.test_files and (test := study.test):
        yield Paragraph(
            _(
                "The test rows come from {files}: {used:,} of {rows:,} are used.",
                files=test.table.files,
                used=len(test.used),
                rows=len(test.table),
            )
        )
        yield from listed(_("Test cells left out"), test, lambda: test.notes(test.reasons), most)


def listed(
    caption: str,
    dataset: Dataset,
    notes: Callable[[], Iterator[Note]],
    most: int = MOST_PRINTED_ROWS,
) -> Blocks:
    """A table of notes on cells; nothing if there are none."""
    names_files = len(dataset.table.origins) > 1

    def summary(some: Iterable[Note]) -> Summary:
        header = [_("Row"), _("Column"), _("Value"), _("Reason")]
        rows = []
        for note in some:
            column = column_title(note.column) or _("(whole row)")
            cells = [whole(note.row, grouped=False), column, note.value, str(note.reason)]
            rows.append([note.place, *cells] if names_files else cells)
        header = [_("File"), *header] if names_files else header
        return Summary(header, rows, len(header))

    if (first := summary(islice(notes(), most + 1))).rows:
        yield from first_rows(caption, first, most, lambda: summary(notes()).cells())


def all_rows(study: Study) -> Blocks:
    every = study.using(mentioned_columns(study))
    first = plain_summary(islice(export.cleaned(every), MOST_PRINTED_ROWS + 2), 10)
    yield from first_rows(
        _("The cleaned table"), first, MOST_PRINTED_ROWS, lambda: export.cleaned(every)
    )


def plain_summary(rows: Rows, digits: int = 6) -> Summary:
    header, *body = ([c if isinstance(c, str) else number(c, digits) for c in row] for row in rows)
    return Summary(header, body, len(header))


def model_choices(study: Study) -> dict[str, str]:
    """Each choice that applies to the method, under its label."""
    settings, method = study.settings, METHODS[study.settings.method]
    numeric = study.numeric(study.features)
    options = method.options() if numeric else []
    logged = [column_title(name) for name in numeric if name in settings.log]
    priors = {"empirical": _("Each class's share of the rows"), "equal": _("Equal")}
    means = _("Bayesian, with unknown variance") if settings.unknown_variance else _("Bayesian")
    choices = {
        _("Method"): str(method.title if numeric else NO_NUMBERS),
        **{
            str(label): number(value)
            for option, label in OPTION_LABELS.items()
            if (value := _option(study, option)) is not None
        },
        _("Window"): "window" in options and str(WINDOW_TITLES[settings.window]),
        _("Width rule"): "width_rule" in options and settings.width_rule != "fixed" and "h₁/√N",
        **(
            {
                _("Neighbours"): number(settings.k),
                _("Rows that vote"): str(REDUCTION_TITLES[settings.reduction]),
            }
            if "reduction" in options
            else {}
        ),
        _("Logarithm"): bool(logged) and _("{text}", text=logged),
        _("Scale"): settings.scale != "none" and _("Standardised"),
        _("Divisor"): divisor(settings.ddof),
        _("Class priors"): priors[settings.priors]
        if isinstance(settings.priors, str)
        else _("Set by hand"),
        _("Projection"): settings.project and str(KIND_TITLES[settings.project]),
        _("Rank"): _rank(study),
        _("Covariance"): "covariance" in options and str(COVARIANCE_TITLES[settings.covariance]),
        _("Shrinkage"): "shrinkage" in options
        and settings.shrinkage
        and number(settings.shrinkage),
        _("The classifier's means"): means
        if settings.bayesian and "mean_priors" in options
        else "mean_priors" in options and _("Maximum likelihood"),
        _("Decision rule"): str(RULE_TITLES[settings.rule]),
    }
    return {name: choice for name, choice in choices.items() if isinstance(choice, str)}


def conventions(study: Study) -> Blocks:
    settings, cleaning = study.settings, study.settings.cleaning
    kept, left_out = _("Kept"), _("Left out")
    choices = model_choices(study) | {
        _("Codes for missing values, and wild body measurements"): kept
        if cleaning.keep_wild
        else left_out,
        _("Other wild values, far from the rest of their class"): left_out
        if cleaning.drops_other_wild
        else kept,
        _("Other values beyond 3σ in their class"): left_out if cleaning.drop_unusual else kept,
        _("Repeated rows"): kept,
        _("Seed of folds and random splits"): shown(str(settings.seed), settings.seed),
    }
    body = [[name, choice] for name, choice in choices.items()]
    yield Table(_("Conventions"), Summary([_("Matter"), _("Choice")], body, 2))


def _rank(study: Study) -> str | None:
    with suppress(Refusal):
        if (kind := study.settings.project) and study.numeric(study.features):
            return number(study.settings.rank or measured(study).projected(kind).rank)
    return None


def _option(study: Study, option: str) -> float | None:
    """Its value, if the method has it and can be fitted."""
    with suppress(Refusal):
        if option in stops_of(result := classify(study)):
            return float(value_of(result, option))
    return None
