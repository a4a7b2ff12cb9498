"""A class's marks as tables, as a workbook, and as feedback for each student."""

from ..analysis.check_number.typed import written_value
from ..base.display import number, whole
from ..base.language import Text, _
from ..tables.export import as_workbook
from ..topics.blocks import Blocks, Paragraph, Summary, Table, said
from .files import as_zip
from .marking import Marked, Marks, Status, Verdict
from .roster import file_stem

SIGNS: dict[Status, str] = {"right": "✓", "explained": "≈", "wrong": "✗", "missing": "–"}
STATUS_TITLES: dict[Status, Text] = {
    "right": Text("right"),
    "explained": Text("explained by a cause"),
    "wrong": Text("wrong"),
    "missing": Text("missing"),
}
MARKS = Text("Marks")
MOST_SHOWN = 80  # characters of an answer
MOST_NAMED = 50


def headline(marks: Marks) -> Text:
    handed = [one for one in marks.students if one.student.id in marks.collected.latest]
    return Text(
        "{count} of {students} students handed in. Their mean is {mean:.3g} of {most:g} points.",
        count=len(handed),
        students=len(marks.students),
        mean=sum(sum(marks.points(one)) for one in handed) / max(len(handed), 1),
        most=sum(marks.worth),
    )


def facts(marks: Marks) -> list[Text]:
    """What the lecturer should look at: files, ids, and answers that fit another's key."""
    found, lines = marks.collected, list(marks.collected.faults)
    for text, items in (
        (Text("Not on the roster: {ids}."), [row.place for row in found.unknown]),
        (
            Text("Handed in more than once: {ids}."),
            [
                Text("{first} counts, not {second}", first=b.place, second=a.place)
                for a, b in found.repeated
            ],
        ),
        (Text("Nothing handed in: {ids}."), marks.absent),
    ):
        more = [f"… (+{len(items) - MOST_NAMED})"] if len(items) > MOST_NAMED else []
        lines += [text.filled(ids=[*items[:MOST_NAMED], *more])] if items else []
    unanswered = [
        place + 1
        for place in range(len(marks.key.asked))
        if found.latest and not any(row.answers[place] for row in found.latest.values())
    ]
    if unanswered:
        lines.append(
            Text(
                "Nobody answered question {numbers}. Check its column's header.", numbers=unanswered
            )
        )
    return lines + [
        Text(
            "The answers of {id} to question {numbers} match the key of {other}, and not their "
            "own.",
            id=one.student.id,
            other=one.matches[0],
            numbers=[place + 1 for place in one.matches[1]],
        )
        for one in marks.students
        if one.matches
    ]


def slips(marks: Marks) -> Summary:
    rows = [
        [str(cause), whole(students), whole(answers), number(marks.credit(cause))]
        for cause, students, answers in marks.slips
    ]
    return Summary([_("Cause"), _("Students"), _("Answers"), _("Credit")], rows)


def points_table(marks: Marks, names: list[str]) -> Summary:
    rows = [
        [one.student.id, *map(number, points := marks.points(one)), number(sum(points))]
        for one in marks.students
    ]
    return Summary(["id", *names, _("Total")], rows)


def overview(marks: Marks) -> Blocks:
    yield Paragraph(str(headline(marks)), "lead")
    yield from said(*facts(marks))
    if marks.slips:
        yield Table(_("The commonest slips"), slips(marks))
    numbers = [f"Q{place + 1}" for place in range(len(marks.key.asked))]
    yield Table(str(MARKS), points_table(marks, numbers))


def comment(verdict: Verdict) -> str:
    if verdict.causes:
        return _("this is what comes out with: {causes}", causes=verdict.causes)
    return str(verdict.remark or STATUS_TITLES[verdict.status])


def feedback(marks: Marks, marked: Marked) -> list[str]:
    """It speaks of this student alone."""
    key, points = marks.key, marks.points(marked)
    total = _(
        "{id}: {points:g} of {most:g} points.",
        id=marked.student.id,
        points=sum(points),
        most=sum(marks.worth),
    )
    lines = [total]
    for place, (asked, verdict) in enumerate(zip(key.asked, marked.verdicts, strict=True)):
        if verdict.status == "right":
            line = Text("{number}. {title}: right ({points:g}).")
        elif verdict.status == "missing":
            line = Text("{number}. {title}: no answer. The right one is {expected} ({points:g}).")
        else:
            line = Text(
                "{number}. {title}: you gave {typed}; {comment}. The right answer is {expected} "
                "({points:g})."
            )
        filled = line.filled(
            number=place + 1,
            title=asked.question.title,
            typed=" ".join(verdict.typed.split())[:MOST_SHOWN],
            comment=comment(verdict),
            expected=str(
                written_value(asked.question, marked.student.expected[place], key.classes, 6)
            ),
            points=points[place],
        )
        lines.append(str(filled))
    return lines


def feedback_zip(marks: Marks) -> bytes:
    """A text file for each student."""
    return as_zip(
        {
            f"feedback-{file_stem(one.student.id)}.txt": "\r\n".join(feedback(marks, one)).encode(
                "utf-8-sig"
            )
            for one in marks.students
        }
    )


def marks_workbook(marks: Marks) -> bytes:
    key = marks.key
    header = ["id", _("Question"), _("Answer"), _("Expected"), _("Result"), _("Causes"), _("Mark")]
    details = [
        [
            one.student.id,
            asked.name,
            verdict.typed,
            written_value(asked.question, value, key.classes),
            str(STATUS_TITLES[verdict.status]),
            _("{text}", text=verdict.causes or verdict.remark or ""),
            number(points),
        ]
        for one in marks.students
        for asked, verdict, value, points in zip(
            key.asked, one.verdicts, one.student.expected, marks.points(one), strict=True
        )
    ]
    sheets = {
        str(MARKS): points_table(marks, [asked.name for asked in key.asked]).cells(),
        _("Answers"): [header, *details],
        _("Feedback"): [
            [one.student.id, "\n".join(feedback(marks, one))] for one in marks.students
        ],
        _("The commonest slips"): slips(marks).cells(),
        _("Note"): [[str(text)] for text in (headline(marks), *facts(marks))],
    }
    return as_workbook(sheets, width=22)
