"""Cosines of the angles pi * j / 4096, from integers alone. Each errs by less than 0.51 units of 2^-BITS."""

from math import isqrt

GRID = 4096
BITS = 22

_WORKING_BITS = 80


def cosine_table() -> list[int]:
    """2^BITS * cos(pi * j / GRID), rounded, for a full turn: 0 <= j < 2 * GRID."""
    step_x, step_y = _first_angle()
    x, y = 1 << _WORKING_BITS, 0
    quarter = []
    # A product adds the step's error and two roundings, so the error stays below 2^11 * 2^12 working units.
    for _ in range(GRID // 2 + 1):
        quarter.append(((x >> _WORKING_BITS - BITS - 1) + 1) >> 1)
        x, y = (x * step_x - y * step_y) >> _WORKING_BITS, (x * step_y + y * step_x) >> _WORKING_BITS
    half = quarter + [-c for c in quarter[-2::-1]]
    return half + half[-2:0:-1]


def _first_angle() -> tuple[int, int]:
    """The cosine and the sine of pi / GRID, by halving pi / 2; together they err by less than 2^11 working units.

    Halving shrinks the error of a cosine, which stays below 2. The sine, near 1/1304, magnifies that by about 326.
    """
    one, cosine, sine = 1 << _WORKING_BITS, 0, 0
    for _ in range(GRID.bit_length() - 2):
        cosine, sine = isqrt(one * (one + cosine) // 2), isqrt(one * (one - cosine) // 2)
    return cosine, sine
