"""Every change to a visitor's work, as one list of steps to undo and redo."""

from dataclasses import dataclass, field, replace

from ..tables.limits import MEGABYTE, limits
from .work import Work

MOST_STEPS = 100
MOST_BYTES = 400 * MEGABYTE  # of the files that earlier steps had open
MOST_OWN_WORKS = 2  # sets of the visitor's files that are kept behind an example


@dataclass
class History:
    present: Work
    past: list[Work] = field(default_factory=list)  # the latest last
    future: list[Work] = field(default_factory=list)  # the next last

    def step(self, work: Work) -> None:
        if _same(work, self.present):
            self.present = work
            return
        # A new step ends Redo, so own files that only Redo led to go among the earlier steps.
        undone = [own for own in self.own_works if any(own is each for each in self.future)]
        self.past += [*undone, _bare(self.present)]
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
    def own_works(self) -> list[Work]:
        """While an example or a sample is open: the last step on each recent set of own files.

        They are in order of time, and include steps that were undone.
        """
        if self.present.is_own:
            return []
        found: list[Work] = []
        seen = set(self.present.own_files)
        for work in (*self.future, *reversed(self.past)):
            if not work.own_files <= seen and len(found) < MOST_OWN_WORKS:
                found.insert(0, work)
                seen |= work.own_files
        return found

    @property
    def size(self) -> int:
        """The bytes of the files that earlier steps had open."""
        return sum({id(f.data): len(f.data) for work in self.past for f in work.files}.values())

    def _revived(self, work: Work) -> Work:
        """On the same files, the tables that are already read serve again."""
        now, study = self.present.study, work.study
        if (study.files, study.test_files) != (now.files, now.test_files):
            return work
        return work._replace(study=now.changed(**vars(study.settings)))

    def _trim(self) -> None:
        """The oldest steps go first, but never the last one, nor the way back to own data."""
        own = set(map(id, self.own_works))

        while len(self.past) > MOST_STEPS or self.size > limits.scaled(MOST_BYTES):
            spare = [place for place, work in enumerate(self.past[:-1]) if id(work) not in own]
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
