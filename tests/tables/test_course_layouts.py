"""The layouts that courses hand out, results on the sheet, and the guess of the class column."""

from itertools import zip_longest

import numpy as np
import pytest

from core import Reading, Refusal, classify, load, open_study
from core.tables.formats.file import File
from core.topics import remarks
from samples import BY_SEX, HEAD, MEN, PEOPLE, WOMEN, classes_of, csv_file, text, xlsx

XY = [row[1:] for row in PEOPLE]
SEXES = [row[0] for row in PEOPLE]
CODES = [int(sex == "男") for sex in SEXES]
MEANS = [
    [sex, *np.mean(rows, axis=0).round(1).tolist()] for sex, rows in (("男", MEN), ("女", WOMEN))
]
DEVIATIONS = [
    [s, *np.std(r, axis=0, ddof=1).round(2).tolist()] for s, r in (("男", MEN), ("女", WOMEN))
]
ALL_MEAN = np.mean(XY, axis=0).round(2).tolist()
NAMED = [[f"student {place}", *row] for place, row in enumerate(PEOPLE)]


def turned(rows):
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def beside(left, right, start=0, gap=1):
    width = max(map(len, left))
    pairs = zip_longest(left, [*[[]] * start, *right], fillvalue=[])
    return [[*a, *[""] * (width + gap - len(a)), *b] for a, b in pairs]


def renamed(names):
    return [[names.get(place, row[0]), *row[1:]] for place, row in enumerate(NAMED)]


SIDES = beside(MEN, WOMEN, gap=0)
SHEETS = {
    # Notes, names and results.
    "notes on the right": beside(
        [HEAD, *PEOPLE], [["平均值", 170.2], ["Max", 185], ["Total", 60]], 58
    ),
    "notes on the left": [
        [*({1: ["Average", 170.2], 60: ["合计", 60]}.get(r, ["", ""])), "", *row]
        for r, row in enumerate([HEAD, *PEOPLE])
    ],
    "a remark that says average": [[*HEAD, "备注"], *PEOPLE[:-1], [*PEOPLE[-1], "average"]],
    "students named Max and Min": [["Name", *HEAD], *renamed({0: "Min", 30: "Sum", 59: "Max"})],
    "class means under names": [["Name", *HEAD], *NAMED, *(["Mean", *row] for row in MEANS)],
    "a maximum under names": [["Name", *HEAD], *NAMED, ["Max", "", *np.max(XY, axis=0).tolist()]],
    "means beside": beside([HEAD, *PEOPLE], [HEAD, *MEANS]),
    "means beside, with no gap": beside([HEAD, *PEOPLE], [HEAD, *MEANS, *DEVIATIONS], gap=0),
    "means beside an empty row": beside(
        [HEAD, PEOPLE[0], [], *PEOPLE[1:]], [HEAD, MEANS[0], [], MEANS[1]]
    ),
    "means on the left": beside([HEAD, *MEANS], [HEAD, *PEOPLE]),
    "rounded means beside": beside(
        [HEAD, *PEOPLE], [HEAD, *([s, round(h), round(w)] for s, h, w in MEANS)]
    ),
    "means beside, further down": beside([HEAD, *PEOPLE], [HEAD, *MEANS], 5),
    "titled means beside": beside([["数据"], HEAD, *PEOPLE], [["均值"], HEAD, *MEANS]),
    "means below": [HEAD, *PEOPLE, [], *MEANS],
    "means right below": [HEAD, *PEOPLE, *MEANS],
    "means below the same header": [HEAD, *PEOPLE, [], [], HEAD, *MEANS],
    "means below in another order": [HEAD, *PEOPLE, [], *([a, c, b] for a, b, c in [HEAD, *MEANS])],
    "titled means in another order": [
        HEAD,
        *PEOPLE,
        [],
        ["Results"],
        *(r[::-1] for r in [HEAD, *MEANS]),
    ],
    "means below, turned": [
        HEAD,
        *PEOPLE,
        [],
        *turned([HEAD, *MEANS]),
        [],
        *turned([HEAD, *DEVIATIONS]),
    ],
    "stale means below a title": [
        HEAD,
        *PEOPLE,
        [],
        ["Class means"],
        [],
        ["男", 180, 60],
        ["女", 150, 58],
    ],
    "means above": [HEAD, *MEANS, [], HEAD, *PEOPLE],
    "an overall mean below": [HEAD, *PEOPLE, [], ["all", *ALL_MEAN], ["all", *ALL_MEAN]],
    "latecomers below": [HEAD, *PEOPLE[:57], [], ["Wednesday's group"], *PEOPLE[57:]],
    "latecomers beside": beside([HEAD, *PEOPLE[:58]], [HEAD, *PEOPLE[58:]]),
    # One sample a column.
    "across": turned([HEAD, *PEOPLE]),
    "across, with a title": [
        ["Table 1"],
        [],
        *turned([["no", "a", "b", "kind"], *([i, *r[1:], r[0]] for i, r in enumerate(PEOPLE, 1))]),
    ],
    "across, with names": turned([["Name", *HEAD], *NAMED]),
    "across, with codes": turned(
        [["a", "b", "y"], *([*xy, c] for xy, c in zip(XY, CODES, strict=True))]
    ),
    "across, with no names": turned([[*row[1:], row[0]] for row in PEOPLE]),
    "across, only numbers": turned([[*xy, code] for xy, code in zip(XY, CODES, strict=True)]),
    # A block of columns for each class.
    "blocks": [["ω1", "", "ω2", ""], ["x1", "x2"] * 2, *SIDES],
    "blocks with a counter": [
        ["", "", "A", "", "B"],
        ["no", "a", "b", "a", "b"],
        *([i, *r] for i, r in enumerate(SIDES, 1)),
    ],
    "blocks with gaps": [
        ["Table 2"],
        *beside([["第一类"], HEAD[1:], *MEN], [["第二类"], HEAD[1:], *WOMEN]),
    ],
    "blocks as pandas writes them": [["m", "m", "f", "f"], ["a", "b"] * 2, *SIDES],
    "blocks under numbers": [[1, "", 2, ""], ["a", "b"] * 2, *SIDES],
    "blocks named like units": [["Salmon", "", "Bass", ""], ["L", "M"] * 2, *SIDES],
    "measurements above the classes": [
        ["Height", "", "Weight", ""],
        ["Male", "Female"] * 2,
        *([*r, "", ""][:4][::2] + [*r, "", ""][:4][1::2] for r in SIDES),
    ],
    "a mean under each class": [
        HEAD,
        *(["男", *r] for r in MEN),
        MEANS[0],
        *(["女", *r] for r in WOMEN),
        MEANS[1],
    ],
    "counts below": [HEAD, *PEOPLE, [], ["", "n", "prior"], ["男", 40, 0.67], ["女", 20, 0.33]],
    "a company named Total": [["Name", *HEAD], *renamed({20: "Total", 21: "Example 2"})],
    "blocks with only titles": [["cats", "", "dogs", ""], *SIDES],
    "before and after": [
        ["", "before", "", "after", ""],
        [*HEAD, *HEAD[1:]],
        *([*r, 1 + r[1], r[2]] for r in PEOPLE),
    ],
}


@pytest.mark.parametrize(
    "write",
    [xlsx, lambda rows: text([[*r, *[""] * (max(map(len, rows)) - len(r))] for r in rows])],
    ids=["xlsx", "csv"],
)
@pytest.mark.parametrize("layout", SHEETS)
def test_each_person_once_in_the_right_class(layout, write):
    assert classes_of(load(File("a", write(SHEETS[layout])))) == BY_SEX


def test_a_student_named_max_in_a_file_of_one_class():
    files = [
        csv_file(
            [
                ["name", "h", "w"],
                *([f"s{i}", *r] for i, r in enumerate(rows[:-1])),
                ["Max", *rows[-1]],
            ],
            f"{name}.csv",
        )
        for name, rows in (("a", MEN), ("b", WOMEN))
    ]
    assert classes_of(load(files)) == BY_SEX


def test_a_rare_class_called_average_is_a_class():
    rows = [
        ["rating", "a", "b"],
        *(["Average" if i % 20 == 7 else r[0], *r[1:]] for i, r in enumerate(PEOPLE)),
    ]
    assert load(csv_file(rows)).classes == ("Average", "女", "男")


def test_people_are_hardly_ever_taken_for_results():
    random = np.random.default_rng(0)
    for _ in range(150):
        rows = [[sex, *random.normal((170, 60), 7).round().tolist()] for sex in "男女" * 15]
        assert not load(csv_file([HEAD, *rows[:-2], [], *rows[-2:]])).table.skipped.any()


IDS = [f"p{place * 7 % 61}" for place in range(60)]
SEVERAL = {
    "words": [text(XY, " "), text([[sex] for sex in SEXES])],
    "codes first": [text([[code] for code in CODES]), text(XY)],
    "with headers": [text([["a", "b"], *XY]), text([["y"], *([code] for code in CODES)])],
    "in one line": [text(turned(XY), " "), text([CODES], " ")],
    "words in one line": [text(XY), text([SEXES])],
    "as NumPy writes them": [text(XY), text([[f"{code:.18e}"] for code in CODES])],
    "from an unnamed Series": [text([["a", "b"], *XY]), text([[0], *([code] for code in CODES)])],
    "one-hot": [text(XY), text([[code, 1 - code] for code in CODES])],
    "with counters": [
        text([["", "a", "b"], *([i, *r] for i, r in enumerate(XY))]),
        text([["", "kind"], *enumerate(SEXES)]),
    ],
    "by id, in another order": [
        text([["id", "a", "b"], *([i, *r] for i, r in zip(IDS, XY, strict=True))]),
        text([["id", "label"], *sorted(zip(IDS, SEXES, strict=True))]),
    ],
    "on another sheet": [xlsx(XY, [[sex] for sex in SEXES])],
    "two pairs of files": [
        text(XY[:25]),
        text(XY[25:]),
        *(text([[c] for c in part]) for part in (CODES[:25], CODES[25:])),
    ],
    "one flat file a class": [text(turned(MEN), " "), text(turned(WOMEN), " ")],
}


@pytest.mark.parametrize("form", SEVERAL)
def test_labels_of_their_own(form):
    files = [File(f"{place}.dat", data) for place, data in enumerate(SEVERAL[form])]
    assert classes_of(load(files)) == BY_SEX


def test_too_few_labels_are_refused():
    with pytest.raises(Refusal, match=r"y\.txt holds 59 labels, which do not match the 60 rows"):
        load(File("x.txt", text(XY)), File("y.txt", text([[sex] for sex in SEXES[1:]])))


def test_each_layout_is_named_and_can_be_overridden():
    for name, words, rows in (("across", "one sample a column", 3), ("blocks", "side by side", 40)):
        file = File("a", xlsx(SHEETS[name]))
        assert words in str(remarks.origin_text(load(file).table.origins[0]))
        plain = open_study(file, reading=Reading(layout="rows", header_row=2 * (name == "blocks")))
        assert len(plain.table) == rows
    few = File("a", text(turned([[1, 2, "a"], [2, 1, "a"], [5, 5, "b"], [6, 7, "b"]])))
    assert load(few, layout="columns").X.tolist() == [[1, 2], [2, 1], [5, 5], [6, 7]]
    columns = csv_file(
        [["men", "women"], *zip_longest(turned(MEN)[0], turned(WOMEN)[0], fillvalue="")]
    )
    assert load(columns, layout="blocks").counts.tolist() == [40, 20]


def test_more_samples_across_than_a_table_may_have_columns():
    assert len(load(File("a", text(turned([HEAD, *PEOPLE * 30])))).X) == 1800


def marked(name, training, test):
    return text(
        [
            ["a", "b", "y", name],
            *(
                [*xy, c, training if i < 45 else test]
                for i, (xy, c) in enumerate(zip(XY, CODES, strict=True))
            ),
        ]
    )


SPLIT = {
    "sheets": xlsx([HEAD, *PEOPLE[45:]], [HEAD, *PEOPLE[:45]], names=["Test", "Training set"]),
    "Chinese sheets": xlsx(
        [["说明"]], PEOPLE[:45], PEOPLE[45:], names=["说明", "训练集", "测试集"]
    ),
    "is_train": marked("is_train", 1, 0),
    "train": marked("train", "T", "F"),
    "is_test": marked("IsTest", "no", "yes"),
    "是否训练集": marked("是否训练集", "是", "否"),
    "with a row of units": marked("is_train", 1, 0).replace(b"\n", b"\n-,-,-,-\n", 1),
    "Modeler": marked("Partition", "1_Training", "2_Testing"),
    "holdout": marked("holdout", 0, 1),
    "German sheets": xlsx(PEOPLE[:45], PEOPLE[45:], names=["Trainingsdaten", "Testdaten"]),
    "split": marked("split", "train", "test"),
    "用途": marked("用途", "训练集", "测试集"),
}


@pytest.mark.parametrize("form", SPLIT)
def test_the_file_says_which_rows_are_for_testing(form):
    study = open_study(File("a", SPLIT[form]))
    assert (study.dataset.X.tolist(), study.test.X.tolist()) == (XY[:45], XY[45:])
    assert study.dataset.counts.tolist() == [15, 30]
    assert str(remarks.split_text(study)).startswith("Rows set aside for testing: 15,")
    whole = study.changed(test_where="")
    assert (len(whole.dataset.X), whole.test, whole.label) == (60, None, study.label)


def test_a_sheet_for_each_class_and_purpose():
    sheets = {"train_m": MEN[:30], "train_f": WOMEN[:15], "test_m": MEN[30:], "test_f": WOMEN[15:]}
    study = open_study(File("a", xlsx(*sheets.values(), names=list(sheets))))
    assert (study.dataset.classes, study.test.counts.tolist()) == (("f", "m"), [5, 10])


def test_the_result_of_a_test_is_no_mark_of_test_rows():
    study = open_study(
        csv_file([["a", "b", "test"], *([*xy, c] for xy, c in zip(XY, CODES, strict=True))])
    )
    assert (study.label, study.test) == ("test", None)


DATED = csv_file(
    [
        ["Year", "day", "pay", *HEAD],
        *(
            [2001 + i // 12, f"2024/{1 + i // 5}/1", ("<=50K", ">50K")[i >= 48], *r]
            for i, r in enumerate(PEOPLE)
        ),
    ]
)


@pytest.mark.parametrize(
    "where", ["Year=2005", "year >= 2005", "1>2004", "Year==2005.0", "day>2024-10-01", "pay=>50K"]
)
def test_rows_that_meet_a_condition_are_tested(where):
    study = open_study(DATED, test_where=where)
    first = 50 if "day" in where else 48
    assert (study.dataset.X.tolist(), study.test.X.tolist()) == (XY[:first], XY[first:])
    apart = open_study(csv_file([HEAD, *PEOPLE[:first]]), test=[csv_file([HEAD, *PEOPLE[first:]])])
    assert classify(study).test == classify(apart).test


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"test_where": "Year=1999"}, "holds for 0 of the 60 rows"),
        ({"test_where": "Year<3000"}, "holds for 60 of the 60 rows"),
        ({"test_where": "age=3"}, "There is no column age"),
        ({"test_where": "Year"}, "COL=VALUE"),
        ({"test_where": "pay<a"}, "only numbers and dates"),
        ({"test_share": 30}, "between 0 and 1"),
        ({"test_share": 0.3, "test_where": "Year=2005"}, "not by both"),
    ],
)
def test_a_bad_choice_of_test_rows_is_named(settings, cause):
    with pytest.raises(Refusal, match=cause):
        classify(open_study(DATED, **settings))


def test_a_share_is_stratified_and_seeded():
    study = open_study(DATED, test_share=0.3)
    assert study.test.counts.tolist() == [6, 12]
    assert sorted([*study.test.used, *study.dataset.used]) == list(range(60))
    assert study.test.used.tolist() == open_study(DATED, test_share=0.3).test.used.tolist()
    assert study.test.used.tolist() != study.changed(seed=1).test.used.tolist()


VALUES = {
    "sex": SEXES,
    "a": turned(XY)[1],
    "b": [weight * 3 % 17 for weight in turned(XY)[1]],
    "height": turned(XY)[0],
    "weight": turned(XY)[1],
    "smoker": ["yes", "no", "no", "no"] * 15,
    "age group": ["young", "old"] * 30,
    "chd": [0, 1, 1, 0, 0] * 12,
    "species": ["wren", "robin"] * 30,
    "notes": ["", "", "", "", "late", ""] * 10,
    "year": [2007, 2008, 2009] * 20,
    "出生年": [2003, 2004, 2005, 2004] * 15,
    "所用时间": [f"{30 + i * 7 % 50}秒" for i in range(60)],
    "Duration (in seconds)": [30 + i * 7 % 50 for i in range(60)],
    "n": [f" {i}" for i in range(1, 61)],
}


@pytest.mark.parametrize(
    ("columns", "label", "runner_up"),
    [
        ("a,b,sex,smoker,chd", "chd", "sex"),
        ("sex,age group,a,b,chd,notes", "chd", "age group"),
        ("sex,height,weight,smoker,chd", "sex", "chd"),
        ("smoker,sex,a,b", "sex", "smoker"),
        ("species,a,b,sex,year", "species", "sex"),
        ("n,year,出生年,所用时间,Duration (in seconds),sex,a,b", "sex", None),
    ],
)
def test_guesses(columns, label, runner_up):
    names = columns.split(",")
    study = open_study(File("a", xlsx(turned([[name, *VALUES[name]] for name in names]))))
    assert (study.label, study.runner_up) == (label, runner_up)
    assert study.features in (("a", "b"), ("height", "weight"))
    assert study.changed(features=("all",)).features == study.features
