"""Words that BayesLab recognises in headers and labels, in English and Chinese."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple


class Term(NamedTuple):
    english: str
    chinese: str
    pattern: str  # searched for in the folded text
    unit: str = ""  # the unit that is usual where the header gives none


def _words(*words: str) -> str:
    return rf"(?<![a-z])(?:{'|'.join(words)})(?![a-z])"


SEX = Term("sex", "性别", "性别|性別|" + _words("sex", "gender"))
CLASS = Term(
    "class",
    "类别",
    "类别|類別|分类|类型|标签|种类|品种|组别|^类$|"
    + _words(
        "class",
        "label",
        "species",
        "variety",
        "category",
        "group",
        "target",
        "diagnosis",
        "outcome",
        "survived",
        "purchased",
    ),
)
HEIGHT = Term(
    "height", "身高", "身高|" + _words("(?:body|standing)?height(?:cm)?", "stature"), "cm"
)
WEIGHT = Term("weight", "体重", "体重|體重|" + _words("(?:body)?weight(?:kg)?"), "kg")
VITAL_CAPACITY = Term("vital capacity", "肺活量", "肺活量|(?:vital|lung).?capacity", "ml")
FILE = Term("file", "文件", "^file$")
SHEET = Term("sheet", "工作表", "^sheet$")
COLUMN_TERMS = (
    SEX,
    HEIGHT,
    WEIGHT,
    VITAL_CAPACITY,
    Term("shoe size", "鞋码", "鞋码|尺码|shoe", "码"),
    Term("50 m time", "50米成绩", r"(?<!\d)50 ?(?:米|m(?![a-z]))", "s"),
    Term("waist", "腰围", "腰围|waist", "cm"),
    Term("sepal length", "花萼长度", "花萼长|sepal.?length"),
    Term("sepal width", "花萼宽度", "花萼宽|sepal.?width"),
    Term("petal length", "花瓣长度", "花瓣长|petal.?length"),
    Term("petal width", "花瓣宽度", "花瓣宽|petal.?width"),
    CLASS,
    FILE,
    SHEET,
)

MALE = Term("male", "男", "^(?:男[生性]?|m|males?|m[ae]n|boys?)$")
FEMALE = Term("female", "女", "^(?:女[生性]?|f|females?|wom[ae]n|girls?)$")
CLASS_TERMS = (
    MALE,
    FEMALE,
    Term("setosa", "山鸢尾", "^(?:(?:iris.?)?setosa|山鸢尾)$"),
    Term("versicolor", "变色鸢尾", "^(?:(?:iris.?)?versicolou?r|变色鸢尾)$"),
    Term("virginica", "维吉尼亚鸢尾", "^(?:(?:iris.?)?virginica|维吉尼亚鸢尾)$"),
)

IDENTIFIER = re.compile(
    r"(?<![鞋尺型码])[号號]$|编号|序号|学号|电话|手机|^#$|^unnamed|^样本$|"
    r"^(?:no\.?|index|row|number|subject|sample|patient|participant)$|"
    + _words(
        "id",
        "seqn",
        "phone",
        r"(?:student|serial|row|case|patient|subject|sample|user|customer|passenger).?"
        r"(?:id|no|number|code)",
    )
)
MISSING = frozenset(
    [
        "na",
        "n/a",
        "#n/a",
        "nan",
        "null",
        "?",
        "-",
        "--",
        "—",
        "/",
        "×",
        "缺",
        "缺失",
        "缺考",
        "未测",
        "免测",
        "未知",
    ]
)
# Also the sample row of a form that was handed out.
SUMMARIES = re.compile(
    "(?:合计|总计|小计|总和|求和|汇总|平均[值数]?|均值|方差|标准差|最[大小]值|中位数|计数|示例|样例|"
    "(?:sub|grand)?totals?|sum|mean|average|avg|median|variance|sd|std(?:dev)?|stdev|"
    "standarddeviation|min(?:imum)?|max(?:imum)?|count|example)[(（]?[μσ]?[²2]?[)）]?"
)

_UNIT_SPELLINGS = {
    "cm": "厘米 公分",
    "m": "米",
    "mm": "毫米",
    "km": "千米 公里",
    "in": "inch inches 英寸",
    "kg": "kgs 千克 公斤",
    "g": "克",
    "mg": "毫克",
    "斤": "",
    "lb": "lbs 磅",
    "s": "sec secs seconds 秒",
    "ms": "毫秒",
    "ml": "cc 毫升",
    "l": "升",
    "码": "",
    "years": "year yr yrs 岁",
    "分": "",
    "元": "",
    "°c": "",
    "%": "",
}
UNITS = {word: unit for unit, words in _UNIT_SPELLINGS.items() for word in (unit, *words.split())}

_BRACKETED = re.compile(r"[(\[【]\s*(?:单位:?)?([^()\[\]【】]+?)\s*[)\]】]$")
_SUFFIXED = re.compile(r"(?:[/_ ,]|(?<=[\u4e00-\u9fff])(?=[a-z]))([^/_ ,]+)$")


def visible(text: str) -> str:
    """Without invisible marks, and with each run of white space as one space."""
    if not text.isprintable():
        text = "".join(
            c for c in text if c.isspace() or unicodedata.category(c) not in ("Cf", "Cc")
        )
    return " ".join(text.split())


def fold(text: str) -> str:
    """The form in which words are compared: no case, no full-width letters, no invisible marks."""
    return unicodedata.normalize("NFKC", visible(text)).casefold()


@lru_cache(maxsize=1024)
def term_of(text: str, terms: tuple[Term, ...] = COLUMN_TERMS) -> Term | None:
    folded = fold(text)
    return next((term for term in terms if re.search(term.pattern, folded)), None)


def unit_named(text: str) -> str:
    word = fold(text).rstrip(".")
    return UNITS.get(word, word)


def split_unit(header: str) -> tuple[str, str]:
    """A folded header without its unit, and the unit: `身高（厘米）` gives `身高` and `cm`."""
    folded = fold(header)
    if (match := _BRACKETED.search(folded)) or (
        (match := _SUFFIXED.search(folded)) and match[1] in UNITS
    ):
        return folded[: match.start()].strip(), unit_named(match[1])
    return folded, ""
