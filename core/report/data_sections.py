"""The sections on the data, and on the choices behind every figure."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from .. import remarks, summaries
from ..display import class_title, column_title, number, percent, shown, whole
from ..examples import EXAMPLES
from ..figures.data import class_shares, scatter_matrix
from ..figures.paper import on_paper
from ..language import Text, _
from ..summaries import COVARIANCE_TITLES, RULE_TITLES, Summary
from ..tables import export
from ..tables.cleaning.dataset import Dataset, Note
from .blocks import MOST_PRINTED_ROWS, Blocks, Figure, Paragraph, Table
from .subject import Subject, columns_of


def data(subject: Subject) -> Blocks:
    study, example = subject.study, subject.work.example
    dataset = study.dataset
    if example:
        yield Paragraph(f"{EXAMPLES[example].title}. {EXAMPLES[example].source}")
    elif drawn := study.settings.drawn:
        yield Paragraph(_("The data is simulated, with seed {seed}.", seed=drawn.seed))
    said = [
        *map(remarks.origin_text, study.table.origins),
        Text("The class is in the column {label}.", label=study.label),
        remarks.split_text(study),
        Text(
            "{used:,} of {rows:,} rows are usable for {features}.",
            used=len(dataset.used),
            rows=dataset.offered,
            features=[column_title(name) for name in study.features],
        ),
        remarks.hidden_text(dataset),
        remarks.wild_text(study, study.features),
    ]
    yield from (Paragraph(str(text)) for text in said if text)
    for label, name in study.settings.cleaning.renames.items():
        if name:
            yield Paragraph(
                _("Rows labelled {label} count as class {name}.", label=label, name=name)
            )
    if not len(dataset.used):
        raise dataset.empty()
    rows = [
        [class_title(name), whole(count), percent(count / len(dataset.used))]
        for name, count in zip(dataset.classes, dataset.counts, strict=True)
    ]
    yield Table(_("Rows in each class"), Summary([_("Class"), _("Rows"), _("Share")], rows))
    if len(study.features) > 2:
        yield Figure(_("Each pair of features"), on_paper(scatter_matrix(study), 520))
    else:
        height = min(100 + 28 * len(rows), 700)
        yield Figure(_("Rows in each class"), on_paper(class_shares(dataset), height))

    every = study.using(columns_of(study))
    yield from _notes(
        _("Cells corrected"), every, lambda: export.corrections(study.original, every)
    )
    if any(codes.any() for codes in every.reasons.values()):
        yield Paragraph(_("A row is left out only of the analyses that use the faulty column."))
        yield from _notes(_("Cells left out"), every, lambda: every.notes(every.reasons))
    else:
        yield Paragraph(_("No row is left out."))
    if study.test_files and (test := study.test):
        yield Paragraph(
            _(
                "The test rows come from {files}: {used:,} of {rows:,} are used.",
                files=test.table.files,
                used=len(test.used),
                rows=len(test.table),
            )
        )
        yield from _notes(_("Test cells left out"), test, lambda: test.notes(test.reasons))


def _notes(caption: str, dataset: Dataset, notes: Callable[[], Iterator[Note]]) -> Blocks:
    several = len(dataset.table.origins) > 1

    def rows() -> export.Rows:
        header, body, *_kinds = summaries.notes(notes(), several)
        return chain([header], body)

    first = summaries.notes(islice(notes(), MOST_PRINTED_ROWS + 1), several)
    if first.rows:
        yield from _long_table(caption, first, rows)


def _long_table(caption: str, first: Summary, rows: Callable[[], export.Rows]) -> Blocks:
    yield Table(caption, first._replace(rows=first.rows[:MOST_PRINTED_ROWS]), rows)
    if len(first.rows) > MOST_PRINTED_ROWS:
        yield Paragraph(
            _(
                "The first {count:,} are shown. The report as Excel has them all.",
                count=MOST_PRINTED_ROWS,
            )
        )


def rows(subject: Subject) -> Blocks:
    every = subject.study.using(columns_of(subject.study))
    header, *body = (
        [cell if isinstance(cell, str) else number(cell, 10) for cell in row]
        for row in islice(export.cleaned(every), MOST_PRINTED_ROWS + 2)
    )
    first = Summary(header, body, len(header))
    yield from _long_table(_("The cleaned table"), first, lambda: export.cleaned(every))


def conventions(subject: Subject) -> Blocks:
    settings = subject.study.settings
    cleaning = settings.cleaning
    kept, left_out = _("Kept"), _("Left out")
    priors = {"empirical": _("Each class's share of the rows"), "equal": _("Equal")}
    means = _("Bayesian, with unknown variance") if settings.unknown_variance else _("Bayesian")
    choices = {
        _("Divisor"): summaries.divisor(settings.ddof),
        _("Class priors"): priors[settings.priors]
        if isinstance(settings.priors, str)
        else _("Set by hand"),
        _("Covariance"): str(COVARIANCE_TITLES[settings.covariance]),
        _("Shrinkage"): settings.shrinkage and number(settings.shrinkage),
        _("The classifier's means"): means if settings.bayesian else _("Maximum likelihood"),
        _("Decision rule"): str(RULE_TITLES[settings.rule]),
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
    body = [[name, choice] for name, choice in choices.items() if isinstance(choice, str)]
    yield Table(_("Conventions"), Summary([_("Matter"), _("Choice")], body, 2))
