"""Repairs of packings, each by the least power of ten that serves."""

import cmath
import math
from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations

from jurat_engine.repair.mended import Mended

Rows = list[list[Fraction]]

_EXPONENTS = range(-40, -2)
_FLOAT_MARGIN = 1e-13


def _are_disjoint(circles: Rows) -> bool:
    """Sweep from left to right, so that only circles that share some x are compared."""
    active: Rows = []
    for x, y, r in sorted(circles, key=lambda circle: circle[0] - circle[2]):
        active = [other for other in active if other[0] + other[2] > x - r]
        if any((x - a) ** 2 + (y - b) ** 2 < (r + s) ** 2 for a, b, s in active):
            return False
        active.append([x, y, r])
    return True


def _shrink(circles: Rows, fits: Callable[[Rows], bool]) -> Mended | None:
    def shrunk(exponent: int) -> Rows:
        return [[x, y, max(r - Fraction(10) ** exponent, Fraction(0))] for x, y, r in circles]

    def serves(exponent: int) -> bool:
        smaller = shrunk(exponent)
        return all(r >= -(Fraction(10) ** exponent) for *_, r in circles) and fits(smaller) and _are_disjoint(smaller)

    least = bisect_left(_EXPONENTS, True, key=serves)
    if least == len(_EXPONENTS):
        return None
    return Mended([shrunk(_EXPONENTS[least])], f"shrinking every radius by 1e{_EXPONENTS[least]}")


def shrink_in_square(circles: Rows) -> Mended | None:
    return _shrink(circles, lambda rows: all(r <= min(x, y, 1 - x, 1 - y) for x, y, r in rows))


def _extent(circles: Rows, axis: int) -> Fraction:
    return max(row[axis] + row[2] for row in circles) - min(row[axis] - row[2] for row in circles)


def shrink_in_rectangle(circles: Rows) -> Mended | None:
    return _shrink(circles, lambda rows: _extent(rows, 0) + _extent(rows, 1) <= 2)


def _normals(degrees: Fraction) -> list[complex]:
    return [cmath.rect(1, math.radians(degrees % 60 + 30 + 60 * side)) for side in range(6)]


def _corners(hexagon: list[Fraction]) -> list[complex]:
    x, y, degrees = hexagon
    return [complex(x, y) + cmath.rect(1, math.radians(degrees % 60 + 60 * corner)) for corner in range(6)]


def _gap(first: list[Fraction], second: list[Fraction]) -> float:
    ours, theirs = _corners(first), _corners(second)
    axes = _normals(first[2]) + _normals(second[2])
    return max(min((b / axis).real for b in theirs) - max((a / axis).real for a in ours) for axis in axes)


def _hexagons_fit(hexagons: Rows, centre: list[Fraction], side: Fraction, angle: Fraction) -> bool:
    corners = (corner - complex(*centre) for hexagon in hexagons for corner in _corners(hexagon))
    reach = max((corner / axis).real for corner in corners for axis in _normals(angle))
    near = (pair for pair in combinations(hexagons, 2) if math.dist(pair[0][:2], pair[1][:2]) < 2.1)
    return reach + _FLOAT_MARGIN < side * math.sqrt(3) / 2 and all(_gap(*pair) > _FLOAT_MARGIN for pair in near)


def spread_hexagons(hexagons: Rows, centre: list[Fraction], side: Fraction, angle: Fraction) -> Mended | None:
    """Scale everything but the unit hexagons themselves about the outer centre."""
    a, b = centre
    for exponent in range(-12, -3):
        scale = 1 + Fraction(10) ** exponent
        spread = [[a + (x - a) * scale, b + (y - b) * scale, degrees] for x, y, degrees in hexagons]
        if _hexagons_fit(spread, centre, side * scale, angle):
            change = f"spreading the centres and the outer side by a factor of 1 + 1e{exponent}"
            return Mended([spread, centre, side * scale, angle], change)
    return None
