"""What the sections of one report share."""

from dataclasses import dataclass

from ..classification import Classification, classify
from ..evaluation import Progress
from ..lazy import lazy
from ..study import Study
from ..work import Work


@dataclass(eq=False)
class Subject:
    work: Work
    progress: Progress  # of the section in hand

    @property
    def study(self) -> Study:
        return self.work.study

    @lazy
    def result(self) -> Classification:
        return classify(self.study)


def columns_of(study: Study) -> list[str]:
    """Every column of numbers that the report mentions."""
    return list(dict.fromkeys([*study.overview.features, *features_of(study)]))


def features_of(study: Study) -> list[str]:
    """Those that get histograms and written-out estimates: by default, those given a prior."""
    settings = study.settings
    believed = [feature for feature, _class in settings.beliefs]
    for wanted in (settings.report.features, [*filter(None, [settings.estimated]), *believed]):
        if found := [
            name for name in study.table.columns if name in wanted and name != study.label
        ]:
            return found
    return [study.estimated]
