"""Units, in a header and after a number. They are compared, and never converted."""

import re

from .vocabulary import fold


def _spelled(spellings: dict[str, str]) -> dict[str, str]:
    return {word: unit for unit, words in spellings.items() for word in (unit, *words.split())}


UNITS = _spelled(
    {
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
        **dict.fromkeys("$€£¥", ""),
    }
)
# These count only in a header's brackets. A cell such as `24h` is as often a name as a number.
_HEADER_UNITS = UNITS | _spelled(
    {
        "cm": "centimetres centimeters",
        "m": "metres meters",
        "kg": "kilograms kilos",
        "g": "grams",
        "lb": "pounds",
        "ft": "feet 英尺",
        "μm": "um 微米",
        "min": "mins minutes 分钟",
        "h": "hr hrs hours 小时",
        "days": "天",
        "months": "月",
        "万元": "",
        "°f": "",
        "mmhg": "",
        "kpa": "",
    }
)

_BRACKETED = re.compile(r"[(\[【]\s*([^()\[\]【】]+?)\s*[)\]】]$")
_SUFFIXED = re.compile(r"(?:[/_ ,]|(?<=[\u4e00-\u9fff])(?=[a-z]))([^/_ ,]+)$")
_COMPOUND = re.compile(r"[a-zμ]{1,4}[23]?/[a-zμ]{1,3}[23]?|[cmk]?m[23]")


def unit_named(text: str) -> str:
    word = fold(text).rstrip(".")
    return _HEADER_UNITS.get(word, word)


def split_header(header: str) -> tuple[str, str]:
    """A folded header without its final bracket or unit, and what stood there."""
    folded = fold(header)
    if (match := _BRACKETED.search(folded)) or (
        (match := _SUFFIXED.search(folded)) and match[1] in UNITS
    ):
        return folded[: match.start()].strip(), match[1]
    return folded, ""


def stated_unit(header: str) -> str:
    """`身高（厘米）` and `Height (in cm)` give `cm`; `Weight (no shoes)` gives nothing."""
    remark = re.sub(r"单位\W?|\bin (?=\w)", " ", split_header(header)[1])
    words = (word.rstrip(".") for word in re.split(r"[\s,;:、]+", remark))
    units = [unit_named(w) for w in words if w in _HEADER_UNITS or _COMPOUND.fullmatch(w)]
    return units[0] if len(set(units)) == 1 else ""


def units_differ(header: str, other: str) -> bool:
    """Two short words that are not known, as in `(psi)` and `(bar)`, are taken for units too."""
    units = [stated_unit(header), stated_unit(other)]
    if not any(units):
        remarks = (split_header(name)[1] for name in (header, other))
        units = [remark if re.fullmatch("[a-z]{1,4}", remark) else "" for remark in remarks]
    return all(units) and units[0] != units[1]
