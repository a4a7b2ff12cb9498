"""Setting a lab: a sample for each student, and the key from each file as it is written."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

import numpy as np

from ..analysis.check_number.quantities import Worker
from ..analysis.check_number.questions import Question, read_question
from ..analysis.check_number.typed import Value, entries_of, written_value
from ..analysis.classification import classify
from ..base.declared import Within, checked_fields
from ..base.display import number
from ..base.language import Refusal, Text
from ..base.progress import each
from ..models.parzen.learner import Parzen
from ..tables.limits import limits
from ..work.checks import without_stale_choices
from ..work.settings import LARGEST_SEED, Settings
from ..work.study import Study
from .key import MOST_QUESTIONS, VERSION, Asked, DigitCount, Key, Scheme, Student, study_on
from .roster import MOST_STUDENTS, id_key
from .sources import MOST_ROWS, FromData, FromModel, Simulation, Source, as_text, random_for

MOST_ATTEMPTS = 50  # at a sample that can be fitted
MOST_CELLS = 4_000_000  # in all the students' files together


@dataclass(frozen=True)
class Plan:
    """What the lecturer chooses, apart from the data, the model and the roster.

    >>> Plan(["mean:setosa:1", "error:training"], rows=30).same_file
    False
    """

    questions: tuple[str | Question, ...] = ()
    rows: Annotated[int, Within(4, MOST_ROWS)] = 60  # for each student, from the open data
    seed: Annotated[int, Within(0, LARGEST_SEED)] = 0
    same_file: bool = False
    test_rows: Annotated[int, Within(0, MOST_ROWS)] = 0
    test_labels: bool = True
    digits: DigitCount = 3
    title: str = ""
    simulation: Simulation | None = None  # in place of the open data


class Sampled(NamedTuple):
    text: str
    study: Study
    expected: tuple[Value, ...]


def asked_about(study: Study, plan: Plan) -> Study:
    """The study whose classes and features the questions name."""
    if plan.simulation is None:
        return study
    return FromModel(study, plan.simulation, plan.test_rows, plan.seed).example


def assign(study: Study, students: Sequence[str], plan: Plan) -> Key:
    """Draw each student's sample, and work out their right answers with the study's model.

    >>> key = assign(open_study("data/iris.csv"), ["001", "002"], Plan(["prior:setosa"], rows=30))
    >>> key.students[0].file, round(key.students[0].expected[0], 3)
    ('data-001.csv', 0.333)
    """
    plan = replace(plan, **checked_fields(Plan, vars(plan)))
    asked = _asked(asked_about(study, plan), plan)
    source = _source(study, plan, asked)
    test = as_text(cells) if (cells := source.test()) else None
    _check_size(source, students, plan)
    usual = _sampled(source, source.settings, test, [], plan.seed, "everyone")
    settings = _stated(without_stale_choices(usual.study))
    files: dict[str, int] = {}
    listed, shared = [], None
    for student in each(students):
        purpose = "everyone" if plan.same_file else f"student {id_key(student)}"
        own = shared or _sampled(source, settings, test, asked, plan.seed, purpose)
        shared = own if plan.same_file else None
        listed.append(Student(student, files.setdefault(own.text, len(files)), own.expected))
    return Key(
        VERSION,
        plan.title.strip(),
        plan.seed,
        plan.digits,
        usual.study.dataset.classes,
        asked,
        settings,
        tuple(listed),
        tuple(files),
        test,
        Scheme(),
    )


def _asked(study: Study, plan: Plan) -> tuple[Asked, ...]:
    if not 0 < len(plan.questions) <= MOST_QUESTIONS:
        raise Refusal("Ask from 1 to {most} questions.", most=MOST_QUESTIONS)
    asked: dict[Question, Asked] = {}
    for given in plan.questions:
        question = read_question(study, given) if isinstance(given, str) else refitted(study, given)
        if question in asked:
            raise Refusal("{question} is asked twice. Remove one.", question=str(given))
        if question.tested == "test" and not (plan.test_rows and plan.test_labels):
            raise Refusal(
                "{question} needs a test file with labels. Add one, or remove the question.",
                question=str(given),
            )
        asked[question] = Asked(str(given).strip(), question)
    return tuple(asked.values())


def refitted(study: Study, question: Question) -> Question:
    """The question under the study's present names, which follow a class that was renamed."""
    renames = study.settings.cleaning.renames
    if question.name and question.name not in study.labelled.classes:
        question = question._replace(name=renames.get(question.name) or question.name)
    try:
        read = read_question(study, str(question))
    except Refusal as refusal:
        raise Refusal(
            "The question {title} no longer fits the data. Remove it, and add it again.",
            title=question.title,
        ) from refusal
    return question._replace(name=read.name, features=read.features[: len(question.features)])


def _source(study: Study, plan: Plan, asked: Sequence[Asked]) -> Source:
    if plan.simulation:
        return FromModel(study, plan.simulation, plan.test_rows, plan.seed)
    named = (name for one in asked for name in one.question.features)
    columns = list(dict.fromkeys([*study.features, *named]))
    return FromData(study, columns, plan.rows, plan.test_rows, plan.seed)


def _check_size(source: Source, students: Sequence[str], plan: Plan) -> None:
    if not 0 < len({*map(id_key, students)} - {""}) == len(students) <= MOST_STUDENTS:
        raise Refusal("Give from 1 to {most:,} ids, each of them once.", most=MOST_STUDENTS)
    cells, most = source.sample(random_for(0, "")), min(MOST_CELLS, limits.cells)
    if len(cells) * len(cells[0]) * (1 if plan.same_file else len(students)) > most:
        raise Refusal(
            "The students' files would hold more than {most:,} cells together. Use fewer rows or "
            "columns.",
            most=most,
        )


def _stated(study: Study) -> Settings:
    """A width that BayesLab would choose from each sample is fixed, so that it can be stated."""
    learner = classify(study).learner.core
    if isinstance(learner, Parzen) and learner.width and study.settings.width is None:
        return study.changed(width=float(number(learner.width, 2))).settings
    return study.settings


def _sampled(
    source: Source,
    settings: Settings,
    test: str | None,
    asked: Sequence[Asked],
    seed: int,
    purpose: str,
) -> Sampled:
    """The first sample in this student's own sequence for which every question has an answer."""
    random = random_for(seed, purpose)
    for _attempt in range(MOST_ATTEMPTS):
        cells = source.sample(random)
        study = study_on(text := as_text(cells), test, settings)
        try:
            _require_whole(study, source, [str(name) for name in cells[0]], len(cells) - 1)
            classify(study)
            return Sampled(text, study, tuple(_answer(study, one) for one in asked))
        except Refusal as refusal:
            reason = refusal.text
    raise Refusal("No sample of this size can be used. {reason}", reason=reason)


def _require_whole(study: Study, source: Source, columns: Sequence[str], rows: int) -> None:
    """The key must be what any program gets from the file, so nothing may be renamed or dropped."""
    names = {*columns, *source.classes}
    if lost := names - {*study.table.columns} - {*study.labelled.classes}:
        raise Refusal(
            "The name {name} would not be read back from a file. Rename it.", name=min(lost)
        )
    if len(study.using(columns[:-1]).used) != rows:
        raise Refusal("Some of its rows would be left out when it is read. Check the names.")


def _answer(study: Study, asked: Asked) -> Value:
    value = Worker(study, asked.question).own()
    if not np.isfinite(entries_of(value)).all():
        raise Refusal("{question} has no value. Remove it.", question=asked.name)
    return value


def common_answers(key: Key) -> list[Text]:
    """A remark on each question that most of the class could answer by copying."""
    remarks = []
    for place, asked in enumerate(key.asked if len(key.files) > 1 else ()):
        values = (student.expected[place] for student in key.students)
        written = (written_value(asked.question, v, key.classes, key.digits) for v in values)
        [(value, count)] = Counter(written).most_common(1)
        if count > len(key.students) / 2:
            remarks.append(
                Text(
                    "Question {number}, {title}: {count} of {students} students have the same "
                    "answer, {value}.",
                    number=place + 1,
                    title=asked.question.title,
                    count=count,
                    students=len(key.students),
                    value=str(value),
                )
            )
    return remarks
