"""Matrices of fixed-point integers."""

from collections.abc import Iterable
from operator import mul

Matrix = list[list[int]]


def dot(left: Iterable[int], right: Iterable[int]) -> int:
    """The exact scalar product."""
    total: int = sum(map(mul, left, right))
    return total


def propose_inverse(matrix: Matrix, bits: int) -> Matrix | None:
    """A rough inverse at the same scale 2^-bits, or None without a pivot. No proof relies on its quality."""
    n = len(matrix)
    rows = [[*row, *[0] * i, 1 << bits, *[0] * (n - 1 - i)] for i, row in enumerate(matrix)]
    for k in range(n):
        # Columns are dropped as they are cleared, so the pivot is always in the first.
        sizes = [abs(row[0]) for row in rows[k:]]
        best = k + sizes.index(max(sizes))
        rows[k], rows[best] = rows[best], rows[k]
        pivot, *rest = rows[k]
        if not pivot:
            return None
        lead = [(entry << bits) // pivot for entry in rest]
        for i, (factor, *row) in enumerate(rows):
            if factor and i != k:
                row = [x - (factor * y >> bits) if y else x for x, y in zip(row, lead, strict=True)]
            rows[i] = row
        rows[k] = lead
    return rows
