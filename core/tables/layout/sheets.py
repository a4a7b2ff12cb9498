"""Which of a workbook's sheets hold the data."""

import re
from dataclasses import replace

from ...base.language import Refusal
from ..vocabulary import TESTING, TRAINING, fold, term_of
from .block import Block
from .class_guess import class_column
from .roles import class_sizes
from .stacking import stack


def data_sheets(blocks: list[Block], only_file: bool) -> list[Block]:
    """The sheet with the most numbers; with the sheets like it if each of them is a class."""
    if len(blocks) == 1:
        return blocks
    largest = max(blocks, key=lambda block: block.size)
    fewest = max(4, len(largest.rows) / 20)
    alike = [
        b for b in blocks if b is largest or (len(b.rows) >= fewest and _resembles(b, largest))
    ]
    if len(alike) == 1:
        return alike
    own = class_column(stack([largest]))
    if own is None or len(class_sizes(own)) < 2:
        return alike if only_file else [largest]
    label = class_column(together := stack(alike))
    if only_file and label and label.name == together.part_column:
        return alike
    raise Refusal(
        "{file} has data on the sheets {sheets}. Choose one, or all together.",
        file=largest.origin.file,
        sheets=[block.origin.sheet for block in alike],
    ).asking("sheet")


def training_and_test_sheets(blocks: list[Block]) -> list[Block]:
    """The sheets that are named for training or for testing, if there are both."""
    training = [block for block in blocks if TRAINING.search(block.title)]
    testing = [block for block in blocks if TESTING.search(block.title) and block not in training]
    if not (training and testing):
        return []
    largest = max(training, key=lambda block: block.size)
    # Rows to be tested may lack the column of labels.
    return [
        replace(block, purpose=purpose, title=_rest_of(block.title))
        for purpose, named in (("train", training), ("test", testing))
        for block in named
        if _resembles(block, largest, share=0.5)
    ]


def _rest_of(title: str) -> str:
    """What a name such as `train_male` or `测试集男` says besides its purpose."""
    purpose = f"(?:{TRAINING.pattern}|{TESTING.pattern})[ _]?(?:set|data|集|数据|样本)*"
    return re.sub(purpose, "", title, flags=re.IGNORECASE).strip(" _-.()（）")


def _resembles(block: Block, other: Block, share: float = 0.7) -> bool:
    """Whether it has mostly the same headings or, where there are none, as many columns."""
    is_headed = [2 * names.count("") < len(names) for names in (block.names, other.names)]
    if not any(is_headed):
        return len(block.names) == len(other.names)
    own, theirs = (
        {term_of(name) or fold(name) for name in b.names if name} for b in (block, other)
    )
    return len(own & theirs) >= share * max(len(own), len(theirs))
