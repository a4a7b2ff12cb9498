"""A report: numbered blocks, with their figures drawn."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..figures.paper import on_paper
from ..topics.blocks import Block, Blocks, Figure, Heading, Table, unfolded


class Document(NamedTuple):
    title: str
    names: str
    language: str
    blocks: Sequence[Block]

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks if isinstance(block, Figure)]


def numbered(blocks: Iterable[Block]) -> Blocks:
    """On paper, the working stands in its place, and every figure is drawn."""
    counts, levels = {Table: 0, Figure: 0}, [0, 0]
    for block in unfolded(blocks):
        if isinstance(block, Figure):
            block = block._replace(chart=on_paper(block.scene(), block.height))
        if isinstance(block, Table | Figure):
            counts[type(block)] += 1
            yield block._replace(number=counts[type(block)])
        elif isinstance(block, Heading):
            levels = [levels[0] + 1, 0] if block.level == 1 else [levels[0], levels[1] + 1]
            yield block._replace(number=".".join(map(str, levels[: block.level])))
        else:
            yield block
