"""Red controls: Strassen's scheme in a fresh disguise, whole and with one change that must break it."""

import random
from fractions import Fraction

from jurat_core.claims import Json
from jurat_core.controls import Control
from jurat_core.kinds.bilinear import Factor, Rational, scheme_claim

Product = list[list[Rational]]

# The linear forms of each product in A, B and C, row by row (Strassen, 1969).
STRASSEN = (
    ((1, 0, 0, 1), (1, 0, 0, 1), (1, 0, 0, 1)),
    ((0, 0, 1, 1), (1, 0, 0, 0), (0, 0, 1, -1)),
    ((1, 0, 0, 0), (0, 1, 0, -1), (0, 1, 0, 1)),
    ((0, 0, 0, 1), (-1, 0, 1, 0), (1, 0, 1, 0)),
    ((1, 1, 0, 0), (0, 0, 0, 1), (-1, 1, 0, 0)),
    ((-1, 0, 1, 0), (1, 1, 0, 0), (0, 0, 0, 1)),
    ((0, 1, 0, -1), (0, 0, 1, 1), (1, 0, 0, 0)),
)
_RINGS = ("Z", "Q", "Q(i)", "F2", "F3", "F101")


def _disguised(rng: random.Random) -> list[Product]:
    """Reorder the products, and replace A by AP and B by P⁻¹B for a random shear P."""
    shear = rng.randint(-999, 999)
    products: list[Product] = []
    for (a11, a12, a21, a22), (b11, b12, b21, b22), (c11, c12, c21, c22) in rng.sample(STRASSEN, len(STRASSEN)):
        u: list[Rational] = [a11 + shear * a12, a12, a21 + shear * a22, a22]
        v: list[Rational] = [b11, b12, b21 - shear * b11, b22 - shear * b12]
        products.append([u, v, [c11, c12, c21, c22]])
    return products


def _claim(products: list[Product], ring: str, rank: int = 7) -> Json:
    u, v, w = (Factor.from_rows(rows) for rows in zip(*products, strict=True))
    return scheme_claim((u, v, w), (2, 2, 2), ring=ring, rank=rank, layouts=["AC"])


def _false_claim(rng: random.Random, ring: str) -> Json:
    """Every linear form is non-zero in every ring, so any change to one coefficient changes the sum."""
    products = _disguised(rng)
    if rng.random() < 0.2:
        return _claim(products, ring, rank=6)
    error = Fraction(1, 10 ** rng.randint(9, 30)) if ring.startswith("Q") else 1
    rng.choice(rng.choice(products))[rng.randrange(4)] += error
    return _claim(products, ring)


def controls(rng: random.Random) -> list[Control]:
    return [
        Control(_false_claim(rng, rng.choice(_RINGS)), true=False),
        Control(_claim(_disguised(rng), rng.choice(_RINGS)), true=True),
    ]
