"""Takes a large block through the sieve, the probes and the grid test (cosine.md, sections 4 and 6)."""

from collections.abc import Iterator

import numpy as np

from ..finding import Refusal
from .blocks import Block, Set
from .grid import BITS, GRID
from .levels import Level
from .sieve import Sieve
from .waves import LEVEL_LIMIT, Sets, Sums, least_value, sag, wave_table

MAX_SURVIVORS = 2**20

_BATCH_SETS = 1 << 13
_FIRST_PROBES = 32
_STRIDES = (64, 16, 4, 1)


def contenders(family: str, block: Block, bar: Level, probes: list[int]) -> Iterator[tuple[list[Set], list[Set]]]:
    """Batches of sets proved better than the bar, and of sets left open. Every other set is proved worse."""
    lower, upper = (min(max(bound, -LEVEL_LIMIT), LEVEL_LIMIT) for bound in bar.enclose(BITS))
    tests = _Tests(family, block.stop, lower, upper, probes)
    survivors = 0
    for sets in _batches(Sieve(family, block, lower, probes).remaining()):
        sets = tests.survivors(sets)
        yield tests.grid_test(sets)
        survivors += len(sets)
        if survivors > MAX_SURVIVORS:
            raise Refusal("bad_certificate", f"the probes leave more than {MAX_SURVIVORS} sets")


class _Tests:
    """Tests on whole sets with the fine tables, for a level between `lower` and `upper`."""

    def __init__(self, family: str, stop: int, lower: int, upper: int, probes: list[int]) -> None:
        self._family, self._stop, self._lower, self._upper = family, stop, lower, upper
        self._probe_tables = [wave_table(family, stop, run) for run in _growing_runs(probes)]
        self._grid_tables: dict[int, Sums] = {}

    def survivors(self, sets: Sets) -> Sets:
        """The sets that no probe excludes."""
        for table in self._probe_tables:
            sets = sets[least_value(self._family, table, sets)[1] >= self._lower]
        return sets

    def grid_test(self, sets: Sets) -> tuple[list[Set], list[Set]]:
        """The better sets and the open ones. Coarser grids go first, since they settle most."""
        better: list[Set] = []
        for stride in _STRIDES:
            if not len(sets):
                break
            if stride not in self._grid_tables:
                self._grid_tables[stride] = wave_table(self._family, self._stop, range(0, GRID + 1, stride))
            low, high = least_value(self._family, self._grid_tables[stride], sets)
            is_better = low - sag(self._family, sets, stride) > self._upper
            better += map(tuple, sets[is_better].tolist())
            sets = sets[~is_better & (high >= self._lower)]
        return better, list(map(tuple, sets.tolist()))


def _growing_runs(probes: list[int]) -> Iterator[list[int]]:
    start, length = 0, _FIRST_PROBES
    while start < len(probes):
        yield probes[start : start + length]
        start += length
        length = start


def _batches(pieces: Iterator[Sets]) -> Iterator[Sets]:
    """The same sets, in arrays large enough to be worth a call."""
    pending: list[Sets] = []
    count = 0
    for piece in pieces:
        pending.append(piece)
        count += len(piece)
        if count >= _BATCH_SETS:
            yield np.concatenate(pending)
            pending, count = [], 0
    if pending:
        yield np.concatenate(pending)
