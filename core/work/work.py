"""All that one visitor has open."""

from typing import NamedTuple

from ..tables.formats.file import File
from .study import Study


class Work(NamedTuple):
    study: Study
    example: str | None = None  # the key of a built-in example; None for the visitor's own files
    unlabelled: tuple[File, ...] = ()  # to be scored

    @property
    def files(self) -> tuple[File, ...]:
        return (*self.study.files, *self.study.test_files, *self.unlabelled)

    @property
    def own_files(self) -> frozenset[File]:
        """The files that the visitor brought. With an example, those to test on or to score."""
        return frozenset(self.files if self.is_own else (*self.study.test_files, *self.unlabelled))

    @property
    def is_own(self) -> bool:
        """Whether the data came from the visitor, so that nobody else could make it again."""
        return self.example is None and self.study.settings.drawn is None
