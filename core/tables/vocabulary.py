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
BODY_TERMS = (
    HEIGHT,
    WEIGHT,
    VITAL_CAPACITY,
    Term("shoe size", "鞋码", "鞋码|尺码|shoe", "码"),
    Term("50 m time", "50米成绩", r"(?<!\d)50 ?(?:米|m(?![a-z]))", "s"),
    Term("waist", "腰围", "腰围|waist", "cm"),
)
COLUMN_TERMS = (
    SEX,
    *BODY_TERMS,
    Term("sepal length", "花萼长度", "花萼长|sepal.?length"),
    Term("sepal width", "花萼宽度", "花萼宽|sepal.?width"),
    Term("petal length", "花瓣长度", "花瓣长|petal.?length"),
    Term("petal width", "花瓣宽度", "花瓣宽|petal.?width"),
    Term("id", "编号", "^编号$"),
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
    r"(?<![鞋尺型码])[号號]$|编号|序号|学号|邮编|电话|手机|^#$|^unnamed|^样本$|"
    r"^(?:no\.?|index|row|number|subject|sample|patient|participant|row.?names?|obs)$|"
    + _words(
        "id",
        "seqn",
        "phone",
        "zip(?:.?code)?",
        "post(?:al)?.?code",
        r"\w*nummer",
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
# Further body measurements, which need no name of their own.
BODY_WORDS = re.compile(
    "[胸臀头]围|[脚足腿臂]长|臂展|坐高|" + _words("bmi", "chest", "hips?", "foot", "arm.?span")
)
# Columns that say when or how a row was recorded, as a form's export adds them.
BOOKKEEPING = re.compile(
    r"年份|年度|年级$|月份|日期|时间戳|所用时间|^(?:答[题卷]|作答|填写|问卷)?(?:用时|耗时|总?时长)|"
    r"(?:答[题卷]|作答|填写|提交|开始|结束)时[间长]|^(?:month|day|progress|location.*itude)$|"
    r"^duration \(in seconds\)$|^time.?(?:taken|spent)(?:\W+\w{1,7}\))?$|"
    + _words("date", "timestamp", "(?:completion|start|end).?time")
)
# Names that often head the outcome, but are too common to prove that a column holds it.
OUTCOME = re.compile("y|t|type|kind|sp|cls|status|result|response|output|decision|结果|判定")
ANSWERS = {
    True: frozenset(["1", "yes", "y", "true", "t", "是", "真", "√"]),
    False: frozenset(["0", "no", "n", "false", "f", "否", "假", "×"]),
}
TRAINING = re.compile("train(?:ing)?|训练|訓練", re.IGNORECASE)
TESTING = re.compile("test(?:ing)?|测试|測試", re.IGNORECASE)
VALIDATION = re.compile("val(?:id(?:ation)?)?|hold.?out|验证|驗證", re.IGNORECASE)

_SUMMARIES = (
    "合计|总计|小计|总和|求和|汇总|平均[值数]?|均值|方差|标准差|最[大小]值|中位数|计数|示例|样例",
    "(?:sub|grand ?)?total|sum|mean|average|avg|median|variance|sd|std(?:dev)?|stdev|"
    "standard ?deviation|min(?:imum)?|max(?:imum)?|count|example",
)
# The caption of a row of results, or of the sample row of a form that was handed out.
SUMMARY_CAPTION = re.compile(rf"(?:{'|'.join(_SUMMARIES)})s?(?:[(（]?[μσ][²2]?[)）]?)?")
# The same words anywhere in the title of a table of results.
SUMMARY_TITLE = re.compile(f"{_SUMMARIES[0]}|统计|" + _words(f"(?:{_SUMMARIES[1]})s?", "summary"))
ALSO_NAMES = frozenset(["max", "min", "sum", "sd", "count"])

# White space that parts two headings, unlike that in `height (cm)` or `性别 男1女0`.
HEADING_GAP = r"\s+(?![\s(（\[]|[男女]\W?\d|\d\W?[男女])"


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
