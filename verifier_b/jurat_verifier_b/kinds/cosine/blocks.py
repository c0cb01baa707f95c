"""Blocks of sets, and how a box is cut into parts (cosine.md, section 3)."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple

Set = tuple[int, ...]


class Block(NamedTuple):
    """Every set made of `prefix` and `choose` elements of start, ..., stop - 1."""

    prefix: Set
    start: int
    stop: int
    choose: int

    @property
    def size(self) -> int:
        """How many sets it holds."""
        return comb(self.stop - self.start, self.choose)

    @property
    def terms(self) -> int:
        """How many elements each set has."""
        return len(self.prefix) + self.choose

    def sets(self) -> Iterator[Set]:
        """Its sets, in increasing order."""
        return (self.prefix + rest for rest in combinations(range(self.start, self.stop), self.choose))

    def holds(self, elements: Sequence[int]) -> bool:
        """Whether it holds a set, given in strictly increasing order."""
        head, rest = elements[: len(self.prefix)], elements[len(self.prefix) :]
        return (
            tuple(head) == self.prefix and len(rest) == self.choose and all(self.start <= a < self.stop for a in rest)
        )

    def leaves(self, part_size: int) -> int:
        """How many leaves it is cut into."""
        return _leaves(self.stop - self.start, self.choose, part_size)

    def leaf(self, index: int, part_size: int) -> "Block":
        """The leaf with this index. Requires 0 <= index < leaves(part_size)."""
        block = self
        while block.size > part_size:
            prefix, start, stop, choose = block
            block = Block((*prefix, start), start + 1, stop, choose - 1)
            if index >= block.leaves(part_size):
                index -= block.leaves(part_size)
                block = Block(prefix, start + 1, stop, choose)
        return block


@lru_cache(maxsize=1 << 15)
def _leaves(available: int, choose: int, part_size: int) -> int:
    if comb(available, choose) <= part_size:
        return 1
    return _leaves(available - 1, choose - 1, part_size) + _leaves(available - 1, choose, part_size)
