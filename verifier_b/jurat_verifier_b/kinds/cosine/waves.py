"""Bounds on F at grid angles, for many sets at once. A set is a row of elements, and a number counts 2^-BITS.

A set has at most 129 elements and a table entry is at most 2^22, so a sum is below 2^30 and fits 32 bits, and a sum
of two squares fits 64. A sum of n entries errs by less than n units, and so does a pair of them as a point.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from .families import NEWMAN
from .grid import BITS, GRID, cosine_table

Sets = NDArray[np.uint8]
Sums = NDArray[np.int32]
Values = NDArray[np.int64]

# No |F| reaches 129^2, so a level beyond this compares with every set as this does.
LEVEL_LIMIT = 1 << BITS + 15

_TILE_ENTRIES = 1 << 16


@cache
def _cosines() -> Sums:
    return np.array(cosine_table(), dtype=np.int32)


def wave_table(family: str, stop: int, angles: list[int] | range) -> Sums:
    """Row a holds cos(a*t) for each angle; for newman, these are followed by sin(a*t) for each."""
    turns = np.outer(np.arange(stop), np.array(angles, dtype=np.int64))
    if family == NEWMAN:
        turns = np.hstack([turns, turns - GRID // 2])
    table: Sums = _cosines()[turns & (2 * GRID - 1)]
    return table


def least_value(family: str, table: Sums, sets: Sets) -> tuple[Values, Values]:
    """For each set, a lower and an upper bound on the least F over the table's angles."""
    terms, angles = sets.shape[1], table.shape[1] // 2
    least = np.empty(len(sets), dtype=np.int64)
    tile = max(1, _TILE_ENTRIES // table.shape[1])
    for start in range(0, len(sets), tile):
        first, *others = sets[start : start + tile].T.astype(np.intp)
        sums = table.take(first, axis=0)
        for elements in others:
            sums += table.take(elements, axis=0)
        if family == NEWMAN:
            squares = np.square(sums, dtype=np.int64)
            least[start : start + tile] = (squares[:, :angles] + squares[:, angles:]).min(axis=1) >> BITS
        else:
            least[start : start + tile] = sums.min(axis=1)
    # If z errs by e, then |z|^2 errs by at most 2e|z| + e^2 <= e(|z|^2 + 1) + e^2. The shifts round down.
    error = terms * ((least >> BITS) + 2) + 2 if family == NEWMAN else terms
    return least - error, least + error


def sag(family: str, sets: Sets, stride: int) -> Values:
    """How far the minimum can lie below the least value on every stride-th grid angle: K * stride^2 * 74 / 10^9.

    K is below 2^27 and stride is at most 2^6, so the product below stays under 2^54.
    """
    elements = sets.astype(np.int64)
    curvature: Values = np.square(elements).sum(axis=1)
    if family == NEWMAN:
        curvature = 2 * (sets.shape[1] * curvature - np.square(elements.sum(axis=1)))
    per_unit = -(-(74 * stride**2 << BITS + 16) // 10**9)
    return (curvature * per_unit >> 16) + 1
