"""Marking a class: each answer is right, explained by a cause, wrong or missing."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ..analysis.check_number.quantities import ON_ROWS
from ..analysis.check_number.questions import Question
from ..analysis.check_number.rows import Causes
from ..analysis.check_number.search import explanations, names_of
from ..analysis.check_number.typed import entries_of, is_same, read_answer
from ..base.language import Refusal, Text
from ..base.progress import each
from ..work.opening import Source, opened
from ..work.study import Study
from .answers import Collected, collect
from .judging import Answer, chance_of_cause, leeway, spans_of
from .key import Key, Scheme, Student

MOST_CHANCE = 0.05  # that a cause fits a wrong answer by luck
MOST_MATCH_CHANCE = 0.02  # that a student's wrong answers fit anyone else's key by luck

type Status = Literal["right", "explained", "wrong", "missing"]
TOO_FEW_DIGITS = Text("too few digits")
UNREADABLE = Text("not read as an answer to this question")


class Verdict(NamedTuple):
    typed: str
    status: Status
    causes: Causes = ()
    remark: Text | None = None


class Marked(NamedTuple):
    student: Student
    verdicts: tuple[Verdict, ...]
    matches: tuple[str, tuple[int, ...]] | None  # another student's id, and the questions' places


class Marks(NamedTuple):
    key: Key
    collected: Collected
    students: list[Marked]

    def under(self, scheme: Scheme) -> Marks:
        return self._replace(key=self.key._replace(scheme=scheme))

    @property
    def worth(self) -> list[float]:
        return [self.key.scheme.points.get(asked.name, 1.0) for asked in self.key.asked]

    def credit(self, cause: Text) -> float:
        return self.key.scheme.credits.get(cause.key, self.key.scheme.credit)

    def points(self, marked: Marked) -> list[float]:
        """An answer with several causes earns the least of their credits."""
        points = []
        for asked, verdict, worth in zip(self.key.asked, marked.verdicts, self.worth, strict=True):
            share = min(map(self.credit, verdict.causes), default=verdict.status == "right")
            points.append(
                self.key.scheme.overrides.get((marked.student.id, asked.name), worth * share)
            )
        return points

    @property
    def slips(self) -> list[tuple[Text, int, int]]:
        """Each cause with its counts of students and of answers, the commonest first."""
        own = [[cause for v in one.verdicts for cause in v.causes] for one in self.students]
        texts = {cause.key: cause for causes in own for cause in causes}
        answers = Counter(cause.key for causes in own for cause in causes)
        students = Counter(key for causes in own for key in dict.fromkeys(c.key for c in causes))
        return [(texts[key], count, answers[key]) for key, count in students.most_common()]

    @property
    def absent(self) -> list[str]:
        return [one.id for one in self.key.students if one.id not in self.collected.latest]


def mark(key: Key, *sheets: Source) -> Marks:
    """Mark sheets of answers, given as paths.

    >>> key = assign(open_study("data/iris.csv"), ["001"], Plan(["prior:setosa"], rows=30))
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (sheet := pathlib.Path(folder, "answers.csv")).write_text("id,Q1\\n001,33.3%")
    ...     mark(key, sheet).students[0].verdicts[0].status
    'right'
    """
    collected, marker = collect(key, opened(sheets)), _Marker(key)
    blank = ("",) * len(key.asked)
    marked = [
        marker.marked(one, row.answers if (row := collected.latest.get(one.id)) else blank)
        for one in each(key.students)
    ]
    return Marks(key, collected, marked)


@dataclass(eq=False)
class _Marker:
    key: Key
    _open: tuple[int, Study] | None = None  # where all have the same file, it is searched once

    @cached_property
    def _spans(self) -> list[list[float]]:
        return [
            spans_of(values)
            for values in zip(*(s.expected for s in self.key.students), strict=True)
        ]

    @cached_property
    def _firsts(self) -> np.ndarray:
        """The first entry of each right answer; shape (students, questions)."""
        return np.array([[entries_of(v)[0] for v in one.expected] for one in self.key.students])

    def _study(self, student: Student) -> Study:
        if self._open is None or self._open[0] != student.data:
            self._open = student.data, self.key.study_of(student)
        return self._open[1]

    def marked(self, student: Student, texts: Sequence[str]) -> Marked:
        verdicts, misses = [], dict[int, Answer]()
        for place, (text, own) in enumerate(zip(texts, student.expected, strict=True)):
            question = self.key.asked[place].question
            try:
                typed = read_answer(text, question, own, self.key.classes)
            except Refusal:
                is_blank = not text.strip("-–—/ ")
                verdicts.append(
                    Verdict(text, "missing") if is_blank else Verdict(text, "wrong", (), UNREADABLE)
                )
                continue
            if (answer := Answer(typed, self.key.digits, question.kind.is_share)).equals(own):
                verdicts.append(Verdict(text, "right"))
                continue
            misses[place] = answer
            remark = (
                TOO_FEW_DIGITS if typed.fits(own) else None if typed.beside(own) else UNREADABLE
            )
            verdicts.append(Verdict(text, "wrong", (), remark))
        for place, causes in self._explained(student, misses).items():
            verdicts[place] = Verdict(texts[place], "explained", causes)
            del misses[place]
        return Marked(student, tuple(verdicts), self._match(student, misses))

    def _explained(self, student: Student, misses: dict[int, Answer]) -> dict[int, Causes]:
        """A cause that might be luck still counts if another of the student's answers shows it."""
        fitting = {place: self._fitting(student, place, answer) for place, answer in misses.items()}
        sure = {
            place: names_of(found[0][0])
            for place, found in fitting.items()
            if found and found[0][1] <= MOST_CHANCE
        }
        explained = {}
        for place, found in fitting.items():
            shown = frozenset[str]().union(*(names for p, names in sure.items() if p != place))
            known = [causes for causes, _chance in found if names_of(causes) <= shown]
            if known or place in sure:
                explained[place] = known[0] if known else found[0][0]
        return explained

    def _fitting(self, student: Student, place: int, answer: Answer) -> list[tuple[Causes, float]]:
        """The causes that give this answer, the simplest first, each with its chance by luck."""
        question, own = self.key.asked[place].question, student.expected[place]
        with suppress(Refusal):
            every = explanations(self._study(student), question)
            if not is_same(every[0].value, own):  # the key stands, whatever a later release finds
                return []
            spans, step = self._spans[place], self._step(student, question)
            return [
                (one.causes, chance_of_cause(answer, one, every, spans, step))
                for one in every
                if one.causes and answer.equals(one.value)
            ]
        return []

    def _step(self, student: Student, question: Question) -> float:
        if question.quantity == "class":
            return np.inf
        if question.quantity not in ON_ROWS or question.quantity == "auc":
            return 0
        study = self._study(student)
        data = (study.test if question.tested == "test" else None) or study.dataset
        own = data.counts[data.classes.index(question.name)] if question.name in data.classes else 0
        return 1 / (int(own) or len(data.used))

    def _match(
        self, student: Student, misses: dict[int, Answer]
    ) -> tuple[str, tuple[int, ...]] | None:
        """The student whose key these wrong answers fit, where that is beyond chance."""
        students, chances = self.key.students, np.ones(len(self.key.students))
        places: dict[int, list[int]] = {}
        for place, answer in misses.items():
            first, near = answer.typed.entries[0], np.ones(len(students), dtype=bool)
            if answer.typed.freedom == "none":
                reach = leeway(first) + 1e-5 * abs(first.value)
                near = np.abs(self._firsts[:, place] - first.value) <= reach
            same = [
                i
                for i in np.flatnonzero(near).tolist()
                if answer.equals(students[i].expected[place])
            ]
            step = self._step(student, self.key.asked[place].question) if same else 0
            for index in same:
                luck = answer.chance(students[index].expected[place], self._spans[place], step)
                # Answers crowd in the middle of their span, and any miss could have fitted.
                luck = max(2 * luck, (len(same) - 1) / len(students)) * len(misses)
                chances[index] *= min(luck / (len(places.get(index, ())) + 1), 1)
                places.setdefault(index, []).append(place)
        best = int(chances.argmin())
        if chances[best] * len(students) > MOST_MATCH_CHANCE:
            return None
        return students[best].id, tuple(places[best])
