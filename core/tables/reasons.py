"""Why a row or a cell is left out."""

from enum import IntEnum

from ..base.language import Text


class Reason(IntEnum):
    """Stored one byte a row; 0 means that there is no reason."""

    BLANK = 1
    NOT_A_NUMBER = 2
    OTHER_UNIT = 3
    WILD = 4
    UNUSUAL = 5
    BLANK_LABEL = 6
    OUTSIDE_LEGEND = 7
    ALONE = 8
    CLASS_OFF = 9
    REPEATED_HEADER = 10
    SUMMARY = 11
    COMMENT = 12
    MISALIGNED = 13
    BY_HAND = 14
    CODE = 15
    DECLARED = 16
    NAMED = 17
    HIDDEN = 18
    UNSTORED = 19
    NO_LOGARITHM = 20

    @property
    def text(self) -> Text:
        return _TEXTS[self]


_TEXTS = {
    Reason.BLANK: Text("blank"),
    Reason.NOT_A_NUMBER: Text("not a number"),
    Reason.OTHER_UNIT: Text("not in the column's unit"),
    Reason.WILD: Text("wild value, far from the rest of its class"),
    Reason.UNUSUAL: Text("more than 3σ from its class's mean"),
    Reason.BLANK_LABEL: Text("no class given"),
    Reason.OUTSIDE_LEGEND: Text("not in the header's legend"),
    Reason.ALONE: Text("the only row with this label"),
    Reason.CLASS_OFF: Text("its class is switched off"),
    Reason.REPEATED_HEADER: Text("repeats the header"),
    Reason.SUMMARY: Text("a total or other summary"),
    Reason.COMMENT: Text("a comment"),
    Reason.MISALIGNED: Text("too many or too few cells to tell their columns"),
    Reason.BY_HAND: Text("left out by you"),
    Reason.CODE: Text("a code for a missing value"),
    Reason.DECLARED: Text("declared missing by the file"),
    Reason.NAMED: Text("named by you as a code for a missing value"),
    Reason.HIDDEN: Text("hidden or filtered out in the file"),
    Reason.UNSTORED: Text("a formula with no stored value"),
    Reason.NO_LOGARITHM: Text("not above 0, so it has no logarithm"),
}
