"""The report's sections, the two labs' choices of them, and the description that they make."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..analysis import training_size
from ..base.language import Text, _, language, speaking
from ..base.progress import listener, listening, part_of
from ..topics import data, errors, estimates
from ..topics.blocks import Blocks, Heading, Space, Topic
from ..topics.boundary import boundary
from ..topics.classifier import classifier
from ..topics.normality import normality
from ..topics.points import points
from ..topics.sizes import sizes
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
    "model": Part(Text("The classifier"), classifier),
    "boundary": Part(Text("Decision boundary"), boundary, True),
    "points": Part(Text("Classified points"), points),
    "errors": Part(Text("Error rates"), errors.errors, True),
    "roc": Part(Text("ROC and prior"), errors.roc, True),
    "normality": Part(Text("Normality"), normality, True),
    "sizes": Part(Text("Training size"), sizes, True),
    "discussion": Part(Text("Discussion"), _discussion),
    "rows": Part(Text("Appendix: all rows"), data.all_rows),
}
SURVEY_SECTIONS = tuple(
    name for name in SECTIONS if name not in ("roc", "normality", "sizes", "rows")
)
IRIS_SECTIONS: tuple[Section, ...] = (
    "data",
    "conventions",
    "model",
    "errors",
    "sizes",
    "discussion",
)


def sections_of(study: Study) -> list[Section]:
    """In the labs' order. By default the survey lab's, unless the Iris lab is set up."""
    chosen, lab = study.settings.report.sections, study.settings.lab
    if chosen is None and lab.protocols == training_size.HANDOUT.protocols:
        chosen = IRIS_SECTIONS
    elif chosen is None:
        chosen = (*SURVEY_SECTIONS, "sizes") if lab.sizes else SURVEY_SECTIONS
    return [name for name in SECTIONS if name in chosen]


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
    options, names, progress = study.settings.report, sections_of(study), listener.get()

    def blocks() -> Blocks:
        for place, name in enumerate(names):
            progress(place / len(names))
            with listening(part_of(progress, place, len(names))):
                section = list(SECTIONS[name].topic(study))
            yield from (Heading(str(SECTIONS[name].title), 1), *section)

    with speaking(options.language or language.get()):
        title = options.title.strip() or _("Bayes classification")
        return Document(title, options.names.strip(), language.get(), list(numbered(blocks())))
