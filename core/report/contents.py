"""The report's sections, the two labs' choices of them, and the description that they make."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from .. import iris_lab, survey_lab
from ..evaluation import Progress, part_of
from ..language import Text, _, language, speaking
from ..settings import Lab, Section
from ..study import Study
from ..work import Work
from . import data_sections, error_sections, estimate_sections, model_sections
from .blocks import Block, Blocks, Document, Heading, Space, numbered
from .subject import Subject


class Part(NamedTuple):
    title: Text
    write: Callable[[Subject], Blocks]
    discussed: bool = False  # whether the discussion has a heading for it


def _discussion(subject: Subject) -> Blocks:
    parts = (SECTIONS[name] for name in sections_of(subject.study))
    for title in [*(part.title for part in parts if part.discussed), Text("Conclusion")]:
        yield Heading(str(title))
        yield Space()


SECTIONS: dict[Section, Part] = {
    "data": Part(Text("Data"), data_sections.data),
    "conventions": Part(Text("Conventions"), data_sections.conventions),
    "histograms": Part(Text("Histograms"), estimate_sections.histograms, True),
    "likelihood": Part(Text("Means and variances"), estimate_sections.likelihood),
    "bayesian": Part(Text("Bayesian estimates"), estimate_sections.bayesian, True),
    "model": Part(Text("The classifier"), model_sections.model),
    "boundary": Part(Text("Decision boundary"), model_sections.boundary, True),
    "points": Part(Text("Classified points"), model_sections.points),
    "errors": Part(Text("Error rates"), error_sections.errors, True),
    "roc": Part(Text("ROC and prior"), error_sections.roc, True),
    "normality": Part(Text("Normality"), error_sections.normality, True),
    "sizes": Part(Text("Training size"), error_sections.sizes, True),
    "discussion": Part(Text("Discussion"), _discussion),
    "rows": Part(Text("Appendix: all rows"), data_sections.rows),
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
    """In the labs' order. By default the Iris lab's, once training sizes have been chosen."""
    chosen = study.settings.report.sections
    if chosen is None:
        chosen = IRIS_SECTIONS if study.settings.lab.sizes else SURVEY_SECTIONS
    return [name for name in SECTIONS if name in chosen]


def with_sections(study: Study, sections: Sequence[Section]) -> Study:
    return study.changed(report=replace(study.settings.report, sections=tuple(sections)))


def survey_preset(study: Study) -> Study:
    """The handout's priors fill in where the visitor has set none; it works on two features."""
    beliefs = {**survey_lab.usual_beliefs(study), **study.settings.beliefs}
    features = study.settings.features if len(study.features) <= 2 else ()
    return with_sections(study.changed(beliefs=beliefs, features=features), SURVEY_SECTIONS)


def iris_preset(study: Study) -> Study:
    """The handout's experiments, unless the visitor has already set up their own."""
    is_set_up = study.settings.lab.protocols != Lab().protocols and study.settings.lab.sizes
    return with_sections(study if is_set_up else iris_lab.with_handout(study), IRIS_SECTIONS)


PRESETS = {"survey": survey_preset, "iris": iris_preset}


def describe(work: Work, progress: Progress = lambda _share: None) -> Document:
    options, names = work.study.settings.report, sections_of(work.study)
    subject = Subject(work, progress)
    blocks: list[Block] = []
    with speaking(options.language or language.get()):
        for place, name in enumerate(names):
            subject.progress = part_of(progress, place, len(names))
            subject.progress(0)
            blocks += [Heading(str(SECTIONS[name].title), 1), *SECTIONS[name].write(subject)]
        title = options.title.strip() or _("Gaussian Bayes classification")
        return Document(title, options.names.strip(), language.get(), list(numbered(blocks)))
