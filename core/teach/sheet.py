"""The question sheet, which states every convention that an answer depends on."""

from ..analysis.check_number.questions import Quantity
from ..analysis.classification import classify
from ..analysis.rules import held_class
from ..base.display import number
from ..base.language import Text, _, language
from ..features.projections import KIND_TITLES
from ..models.logistic.learner import RIDGE
from ..report.document import Document, numbered
from ..tables.titles import class_title, column_title
from ..topics.blocks import Blocks, Formula, Heading, Paragraph, Summary, Table, said
from ..topics.classifier import loss_table
from ..topics.data import model_choices
from ..work.settings import Belief
from ..work.study import Study
from .key import TEST_FILE, Key

DEFINITIONS: dict[Quantity, Text] = {
    "covariance": Text("Give a matrix row by row."),
    "bayesian_mean": Text(
        "Unless it is given here, the prior has the mean and variance of all your rows together "
        "(divisor N), and σ² is the variance of the class."
    ),
    "auc": Text("The score is the class's log posterior, less the largest of the others."),
    "fisher": Text(
        "w = S_w⁻¹(m₁ − m₂), where S_w is the sum of the scatter matrices. Any multiple is right."
    ),
    "threshold": Text(
        "The threshold is the midpoint of the projected means, with w = S_w⁻¹(m₁ − m₂) unscaled, "
        "where S_w is the sum of the scatter matrices."
    ),
    "boundary": Text(
        "Give the coefficients of x₁², x₁x₂, x₂², x₁, x₂ and the constant. Any multiple is right."
    ),
}


def question_sheet(key: Key) -> Document:
    return Document(
        key.title or _("Bayes classification"), "", language.get(), [*numbered(_blocks(key))]
    )


def _blocks(key: Key) -> Blocks:
    study = key.study_of(key.students[0])
    yield Heading(_("Your data"), 1)
    yield from said(
        Text(
            "Use the file whose name has your id, and all of its {rows} rows. The class is in the "
            "column {label}: {classes}. The classifier's features, in order, are {features}.",
            rows=len(study.table),
            label=study.label,
            classes=key.classes,
            features=study.features,
        ),
        Text("The test rows are in {file}.", file=TEST_FILE) if key.test else None,
    )
    yield Heading(_("Questions"), 1)
    rows = [
        [str(place), str(asked.question.title), _definition(study, asked.question.quantity)]
        for place, asked in enumerate(key.asked, 1)
    ]
    yield Table(_("Questions"), Summary(["#", _("Quantity"), _("Note")], rows, 3))
    yield Paragraph(
        _(
            "Write your answers in answers.xlsx, in the row of your id. Give at least {digits} "
            "significant digits, and do not round on the way. A rate may be written as 0.0997, "
            "9.97% or 35/351, and a vector as (1.25, 3.48).",
            digits=key.digits,
        )
    )
    yield Heading(_("Conventions"), 1)
    yield from _conventions(study)


def _definition(study: Study, quantity: Quantity) -> str:
    if quantity == "eigenvalue":
        return str(KIND_TITLES[study.settings.project or "pca"])
    if quantity == "covariance" and study.settings.covariance != "full":
        return _("Of the classifier's covariance matrix. Give a matrix row by row.")
    return str(DEFINITIONS.get(quantity, ""))


def _conventions(study: Study) -> Blocks:
    settings, result = study.settings, classify(study)
    rows = [[name, choice] for name, choice in model_choices(study).items()]
    if not isinstance(settings.priors, str):
        priors = zip(result.data.classes, result.model.priors, strict=True)
        rows += [[f"P({class_title(name)})", number(prior, 10)] for name, prior in priors]
    rows += [
        [f"{column_title(feature)}, {class_title(name)}", _belief(belief)]
        for (feature, name), belief in settings.beliefs.items()
    ]
    yield Table(_("Conventions"), Summary([_("Matter"), _("Choice")], rows, 2))
    if numeric := [column_title(name) for name in study.numeric(study.features)]:
        yield from said(result.learner.core.about.filled(features=numeric))
    yield from map(Formula, result.learner.formulas())
    if settings.method == "logistic":
        yield Paragraph(
            _(
                "There is no penalty, unless a plane separates some of your classes completely. "
                "Then use a ridge of λ = {ridge} on the standardised slopes.",
                ridge=RIDGE,
            )
        )
    if settings.rule == "risk" and result.model.losses is not None:
        yield loss_table(result.data.classes, result.model.losses)
    if settings.rule == "hold":
        held = result.data.classes[held_class(settings, result.data.classes)]
        yield Paragraph(
            _("The error rate of {name} is held at {rate:g}.", name=held, rate=settings.held_rate)
        )
    yield Paragraph(_("A row that is left out does not change the class priors."))


def _belief(belief: Belief) -> str:
    symbols = zip(("μ₀", "σ₀²", "σ²", "ν₀", "N"), vars(belief).values(), strict=True)
    return ", ".join(f"{s} = {number(value, 12)}" for s, value in symbols if value is not None)
