"""Every change to a visitor's work, as one list of steps to undo and redo."""

from dataclasses import dataclass, field, replace

from ..tables.limits import MEGABYTE
from .work import Work

MOST_STEPS = 100
MOST_BYTES = 400 * MEGABYTE  # of the files that earlier steps had open


@dataclass
class History:
    present: Work
    past: list[Work] = field(default_factory=list)  # the latest last
    future: list[Work] = field(default_factory=list)  # the next last

    def step(self, work: Work) -> None:
        if _same(work, self.present):
            self.present = work
            return
        self.past.append(_bare(self.present))
        self.present, self.future = work, []
        self._trim()

    def undo(self) -> None:
        if self.past:
            self.future.append(_bare(self.present))
            self.present = self._revived(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(_bare(self.present))
            self.present = self._revived(self.future.pop())

    @property
    def own_work(self) -> Work | None:
        """The latest step on the visitor's own data, while something else is open."""
        if self.present.is_own:
            return None
        return next((work for work in reversed(self.past) if work.is_own), None)

    def _revived(self, work: Work) -> Work:
        """On the same files, the tables that are already read serve again."""
        now, study = self.present.study, work.study
        if (study.files, study.test_files) != (now.files, now.test_files):
            return work
        return work._replace(study=now.changed(**vars(study.settings)))

    def _trim(self) -> None:
        """The oldest steps go first, but never the last one, nor the way back to own data."""
        own = self.own_work

        def size() -> int:
            return sum({id(f.data): len(f.data) for work in self.past for f in work.files}.values())

        while len(self.past) > MOST_STEPS or size() > MOST_BYTES:
            spare = [place for place, work in enumerate(self.past[:-1]) if work is not own]
            if not spare:
                break
            del self.past[spare[0]]


def _bare(work: Work) -> Work:
    """The work without its computed tables and results, so that old steps take little memory."""
    return work._replace(study=replace(work.study))


def _same(work: Work, other: Work) -> bool:
    return (work.files, work.example, work.study.settings) == (
        other.files,
        other.example,
        other.study.settings,
    )
