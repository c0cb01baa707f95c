"""Writes a block as a disjoint union of products of two sides, and adds up table rows over a side."""

from collections.abc import Iterator
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .blocks import Block

# A product is cut again if its long side has more sets than this, and is this many times longer than the other.
_LONG_SIDE = 2048
_IMBALANCE = 48
_REMEMBERED_SETS = 2048


class Choice(NamedTuple):
    """Every way to choose some elements of start, ..., stop - 1."""

    start: int
    stop: int
    choose: int

    @property
    def size(self) -> int:
        """The number of ways."""
        return comb(self.stop - self.start, self.choose)

    def cuts(self) -> Iterator[tuple["Choice", "Choice"]]:
        """The same sets, by how many of their elements lie in the lower half."""
        middle = (self.start + self.stop) // 2
        for lower in range(max(0, self.choose - (self.stop - middle)), min(self.choose, middle - self.start) + 1):
            yield Choice(self.start, middle, lower), Choice(middle, self.stop, self.choose - lower)


# The unions of one set from each choice; the choices have disjoint ranges.
Side = list[Choice]


def products_of(block: Block) -> Iterator[tuple[Side, Side]]:
    """Pairs of a long and a short side. With the prefix, their unions are the block's sets, each exactly once."""
    return _balanced([Choice(block.start, block.stop, block.choose)])


def size_of(side: Side) -> int:
    """How many sets a side holds."""
    return prod(choice.size for choice in side)


def _balanced(choices: list[Choice]) -> Iterator[tuple[Side, Side]]:
    largest, *others = sorted(choices, key=lambda choice: -choice.size)
    long, short = [largest], list[Choice]()
    for choice in others:
        short.append(choice)
        if size_of(short) > size_of(long):
            long, short = short, long
    if size_of(long) <= max(_LONG_SIDE, _IMBALANCE * size_of(short)):
        yield long, short
    else:
        for halves in largest.cuts():
            yield from _balanced([*others, *halves])


class SideSums:
    """Sums of the rows of a table over each set of a side. The order of the sets depends on the side alone."""

    def __init__(self, table: NDArray[Any]) -> None:
        self._table = table
        self._remembered: dict[Choice, NDArray[Any]] = {}

    def over(self, side: Side, prefix: tuple[int, ...] = ()) -> NDArray[Any]:
        """One row for each set of the side, with the prefix added to it."""
        sums: NDArray[Any] = self._table[list(prefix)].sum(axis=0, keepdims=True, dtype=self._table.dtype)
        for choice in reversed(side):
            sums = _outer_sum(sums, self._over_choice(choice))
        return sums

    def _over_choice(self, choice: Choice) -> NDArray[Any]:
        if choice in self._remembered:
            return self._remembered[choice]
        rows = self._table[choice.start : choice.stop]
        if choice.choose == 1:
            return rows
        if choice.size == 1:
            sums: NDArray[Any] = rows[: choice.choose].sum(axis=0, keepdims=True, dtype=rows.dtype)
        elif choice.choose == len(rows) - 1:
            sums = rows.sum(axis=0, dtype=rows.dtype) - rows
        else:
            sums = np.concatenate([_outer_sum(*map(self._over_choice, halves)) for halves in choice.cuts()])
        if choice.size <= _REMEMBERED_SETS:
            self._remembered[choice] = sums
        return sums


def _outer_sum(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    sums: NDArray[Any] = left[:, None, :] + right[None, :, :]
    return sums.reshape(-1, left.shape[1])
