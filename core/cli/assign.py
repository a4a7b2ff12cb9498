"""`bayeslab assign`."""

from argparse import Namespace
from pathlib import Path

from ..base.language import Refusal, _
from ..report.contents import PRESETS
from ..tables.formats.file import File
from ..teach.files import KEY_TABLE, STUDENTS, as_zip, lab_files
from ..teach.key import KEY_FILE, Key, Scheme, read_key
from ..teach.presets import QUESTIONS
from ..teach.roster import read_roster
from ..teach.setting import Plan, assign, common_answers
from ..teach.sources import MOST_ROWS
from ..topics.blocks import Paragraph, said
from ..work.opening import open_work
from .output import Output
from .settings import opened, with_options
from .writing import write_file, writing


def run_assign(options: Namespace) -> Output:
    study = with_options(open_work(opened(options.files)).study, options)
    if options.preset:
        study = with_options(PRESETS[options.preset](study), options)
    test_rows = options.test_rows or (min(len(test.used), MOST_ROWS) if (test := study.test) else 0)
    plan = Plan(
        (*(QUESTIONS[options.preset](study) if options.preset else ()), *options.ask),
        options.rows,
        study.settings.seed,
        options.same_file,
        test_rows,
        not options.unlabelled,
        options.digits,
        options.title or "",
    )
    key, target = assign(study, read_roster(File.open(options.roster)), plan), Path(options.output)
    if target.suffix.lower() == ".zip":
        if target.exists():
            raise _taken(target)
        write_file(target, as_zip(lab_files(key, plan.test_labels)), [], True, bool)
    else:
        _write_folder(target, key, plan.test_labels)
    remarks = common_answers(key)
    written = _(
        "Wrote {folder}. Hand out its students folder, and keep its lecturer folder to yourself.",
        folder=str(target),
    )
    return Output(
        lambda: {
            "students": [{"id": s.id, "file": f"{STUDENTS}/{s.file}"} for s in key.students],
            "questions": [asked.name for asked in key.asked],
            "remarks": [*map(str, remarks)],
        },
        lambda: [Paragraph(written), *said(*remarks)],
    )


def _write_folder(folder: Path, key: Key, test_labels: bool) -> None:
    """A folder that holds this same lab takes late students. Only its key is written again."""
    if has_key := (folder / KEY_FILE).exists():
        old = read_key(File.open(folder / KEY_FILE))
        key = key._replace(scheme=old.scheme)
        if _terms(old) != _terms(key) or not _handed_out(old) <= _handed_out(key):
            raise _taken(folder)
    files = lab_files(key, test_labels)
    for name in (name for name in files if (folder / name).exists()):
        if not has_key or (name.endswith(".csv") and File.open(folder / name).data != files[name]):
            raise _taken(folder)
    for name in sorted(files):  # the key first, so that a second try can complete the folder
        with writing(path := folder / name):
            path.parent.mkdir(parents=True, exist_ok=True)
        if name in (KEY_FILE, KEY_TABLE) or not path.exists():
            write_file(path, files[name], [], True, bool)


def _terms(key: Key) -> Key:
    return key._replace(students=(), files=(), scheme=Scheme())


def _handed_out(key: Key) -> set[object]:
    return {(one.id, key.files[one.data]) for one in key.students}


def _taken(folder: Path) -> Refusal:
    return Refusal(
        "{folder} holds another lab, or students who are not on this roster. Name a new folder.",
        folder=str(folder),
    )
