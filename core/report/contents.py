"""The report's sections, the two labs' choices of them, and the description that they make."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..analysis import training_size
from ..analysis.classification import classify
from ..analysis.densities import shows_free_densities
from ..analysis.estimation import worked_features
from ..analysis.sweeps import tuned_option
from ..base.language import Refusal, Text, _, language, speaking
from ..base.progress import each
from ..topics import data, errors, estimates, projections
from ..topics.blocks import Blocks, Heading, Space, Topic
from ..topics.boundary import boundary
from ..topics.classifier import classifier
from ..topics.comparison import comparison
from ..topics.densities import densities
from ..topics.discriminant import discriminant_analysis, separability
from ..topics.normality import normality
from ..topics.points import points
from ..topics.sizes import sizes
from ..topics.tuning import choice_of_option
from ..work import survey_lab
from ..work.settings import Lab, Section
from ..work.study import Study
from .document import Document, numbered


class Part(NamedTuple):
    title: Text
    topic: Topic
    discussed: bool = False  # whether the discussion has a heading for it


def _discussion(study: Study) -> Blocks:
    parts = (SECTIONS[name] for name in sections_of(study))
    for title in [*(part.title for part in parts if part.discussed), Text("Conclusion")]:
        yield Heading(str(title))
        yield Space()


SECTIONS: dict[Section, Part] = {
    "data": Part(Text("Data"), data.data),
    "conventions": Part(Text("Conventions"), data.conventions),
    "histograms": Part(Text("Histograms"), estimates.histograms, True),
    "likelihood": Part(Text("Means and variances"), estimates.likelihood),
    "bayesian": Part(Text("Bayesian estimates"), estimates.bayesian, True),
    "densities": Part(Text("Density estimates"), densities, True),
    "separability": Part(Text("Separability"), separability, True),
    "fisher": Part(Text("Fisher's method"), projections.fisher, True),
    "axes": Part(Text("K-L transforms"), projections.axes, True),
    "discriminant": Part(Text("Discriminant analysis"), discriminant_analysis, True),
    "model": Part(Text("The classifier"), classifier),
    "boundary": Part(Text("Decision boundary"), boundary, True),
    "points": Part(Text("Classified points"), points),
    "errors": Part(Text("Error rates"), errors.errors, True),
    "roc": Part(Text("ROC and prior"), errors.roc, True),
    "tuning": Part(Text("Choice of width or k"), choice_of_option, True),
    "rank": Part(Text("Error against rank"), projections.by_rank, True),
    "normality": Part(Text("Normality"), normality, True),
    "sizes": Part(Text("Training size"), sizes, True),
    "compare": Part(Text("The methods compared"), comparison, True),
    "discussion": Part(Text("Discussion"), _discussion),
    "rows": Part(Text("Appendix: all rows"), data.all_rows),
}
SURVEY_SECTIONS: tuple[Section, ...] = (
    *("data", "conventions", "histograms", "likelihood", "bayesian", "model", "boundary"),
    *("points", "errors", "tuning", "discussion"),
)
IRIS_SECTIONS: tuple[Section, ...] = (
    "data",
    "conventions",
    "model",
    "errors",
    "tuning",
    "sizes",
    "discussion",
)


def sections_that_apply(study: Study) -> list[Section]:
    hidden: set[Section] = {"tuning"}
    with suppress(Refusal):
        if not study.numeric(study.features):
            hidden |= {"normality", "separability", "fisher", "axes", "discriminant", "rank"}
        if not worked_features(study):
            hidden |= {"histograms", "likelihood", "bayesian", "densities"}
        if tuned_option(classify(study)):
            hidden -= {"tuning"}
    return [name for name in SECTIONS if name not in hidden]


def sections_of(study: Study) -> list[Section]:
    """In the labs' order. By default the Iris lab's if that is set up, or else the survey lab's
    and those of the pages that the visitor has used.
    """
    chosen, lab = study.settings.report.sections, study.settings.lab
    if chosen is None and lab.protocols == training_size.HANDOUT.protocols:
        chosen = IRIS_SECTIONS
    elif chosen is None:
        used: dict[Section, object] = {
            "sizes": lab.sizes,
            "densities": shows_free_densities(study.settings),
            "axes": study.settings.project or study.settings.axes,
            "discriminant": study.settings.featured == "discriminant",
            "compare": study.settings.rivals,
        }
        chosen = (*SURVEY_SECTIONS, *filter(used.get, used))
    return [name for name in sections_that_apply(study) if name in chosen]


def with_sections(study: Study, sections: Sequence[Section]) -> Study:
    return study.changed(report=replace(study.settings.report, sections=tuple(sections)))


def survey_preset(study: Study) -> Study:
    """Two features and divisor N. The handout's priors fill in where the visitor has set none."""
    settings = study.settings
    return with_sections(
        study.changed(
            beliefs={**survey_lab.usual_beliefs(study), **settings.beliefs},
            features=settings.features if len(study.features) <= 2 else (),
            ddof=0,
            lab=Lab() if settings.lab == training_size.HANDOUT else settings.lab,
        ),
        SURVEY_SECTIONS,
    )


def iris_preset(study: Study) -> Study:
    """All features and N - 1; and the handout's experiments, unless the visitor has their own."""
    lab, usual = study.settings.lab, survey_lab.usual_beliefs(study)
    beliefs = {key: own for key, own in study.settings.beliefs.items() if own != usual.get(key)}
    study = training_size.with_handout(study).changed(beliefs=beliefs)
    is_own = lab.protocols != Lab().protocols and lab.sizes
    return with_sections(study.changed(lab=lab) if is_own else study, IRIS_SECTIONS)


PRESETS = {"survey": survey_preset, "iris": iris_preset}


def describe(study: Study) -> Document:
    options, names = study.settings.report, sections_of(study)

    def blocks() -> Blocks:
        for name in each(names):
            section = list(SECTIONS[name].topic(study))
            yield from (Heading(str(SECTIONS[name].title), 1), *section)

    with speaking(options.language or language.get()):
        title = options.title.strip() or _("Bayes classification")
        return Document(title, options.names.strip(), language.get(), list(numbered(blocks())))
