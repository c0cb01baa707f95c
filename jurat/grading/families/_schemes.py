"""Known schemes, as one (u, v, w) for each product. Matrices are flattened row by row."""

from itertools import product

from jurat_engine.kinds.bilinear.controls import STRASSEN

Shape = tuple[int, int, int]
Scheme = list[list[list[int]]]

# Laderman (1976). For each product: the signed entries of A, those of B, and the entries of C that it is added to.
_LADERMAN = """\
11 12 13 -21 -22 -32 -33|22|12
11 -21|-12 22|21 22
22|-11 12 21 -22 -23 -31 33|21
-11 21 22|11 -12 22|12 21 22
21 22|-11 12|12 22
11|11|11 12 13 21 22 31 33
-11 31 32|11 -13 23|13 31 33
-11 31|13 -23|31 33
31 32|-11 13|13 33
11 12 13 -22 -23 -31 -32|23|13
32|-11 13 21 -22 -23 -31 32|31
-13 32 33|22 31 -32|12 31 32
13 -33|22 -32|31 32
13|31|11 12 13 21 23 31 32
32 33|-31 32|12 32
-13 22 23|23 31 -33|13 21 23
13 -23|23 -33|21 23
22 23|-31 33|13 23
12|21|11
23|32|22
21|13|23
31|12|32
33|33|33"""


def _unit(index: int, width: int) -> list[int]:
    return [int(place == index) for place in range(width)]


def schoolbook(shape: Shape) -> Scheme:
    n, m, p = shape
    return [
        [_unit(i * m + j, n * m), _unit(j * p + k, m * p), _unit(i * p + k, n * p)]
        for i, j, k in product(range(n), range(m), range(p))
    ]


def strassen() -> Scheme:
    return [[list(row) for row in rows] for rows in STRASSEN]


def strassen_with_a_column() -> Scheme:
    """Multiply 2×2 by 2×3 in 11 products: Strassen's seven, and four for the last column."""
    widened = [[u, *([*row[:2], 0, *row[2:], 0] for row in (v, w))] for u, v, w in strassen()]
    return widened + schoolbook((2, 2, 3))[2::3]


def _three_by_three(entries: str) -> list[int]:
    signed = set(map(int, entries.split()))
    return [(10 * i + j in signed) - (-10 * i - j in signed) for i, j in product((1, 2, 3), repeat=2)]


def laderman() -> Scheme:
    return [[_three_by_three(entries) for entries in line.split("|")] for line in _LADERMAN.splitlines()]
