"""The equations F_n = P(x_n) + b x_(n-1) - x_(n+1) on Python integers, in units of 2^-BITS.

The coefficients stay exact rationals. Invariant: narrowing a box never loses a zero.
"""

from fractions import Fraction
from math import isqrt, lcm
from typing import NamedTuple

from ..linear import Matrix, dot, propose_inverse
from ..plane_map import PlaneMap

BITS = 80
ONE = 1 << BITS
RESIDUAL_ERROR = 2  # Of each entry of `residuals`, and of each row of the rounded DF, in units.

Narrowed = tuple[int, int, int, int]  # The ends of the narrowed X_n, then those of an enclosure of P on it.


class Polynomial:
    """Integer coefficients, from the constant term upward, over one denominator."""

    def __init__(self, numerators: list[int], denominator: int) -> None:
        self.numerators, self.denominator = numerators, denominator
        self._terms = [one << BITS * (k + 1) for k, one in enumerate(reversed(numerators))]
        self._divisor = denominator << BITS * max(len(numerators) - 1, 0)

    def floor(self, x: int) -> int:
        """The value at x, rounded down."""
        total = 0
        for term in self._terms:
            total = total * x + term
        return total // self._divisor

    def derivative(self) -> "Polynomial":
        """The exact derivative."""
        return Polynomial([k * one for k, one in enumerate(self.numerators)][1:], self.denominator)

    def majorant(self) -> "Polynomial":
        """A polynomial whose value at r bounds this one's magnitude on [-r, r]."""
        return Polynomial([abs(one) for one in self.numerators], self.denominator)


class Linearised(NamedTuple):
    """A matrix Y, and for each row an upper bound on that of |I - Y DF(c)|, summed."""

    inverse: Matrix
    defects: list[int]


class Equations:
    """The equations of a map of any degree."""

    def __init__(self, plane_map: PlaneMap) -> None:
        common = lcm(*(one.denominator for one in plane_map.polynomial))
        self.plane_map = plane_map
        self.value = Polynomial([one.numerator * (common // one.denominator) for one in plane_map.polynomial], common)
        self.slope = self.value.derivative()
        second = self.slope.derivative()
        self.second_bound, self.third_bound = second.majorant(), second.derivative().majorant()
        self.b_top, self.b_bottom = plane_map.b.as_integer_ratio()

    def curvature(self, reach: int) -> int:
        """An upper bound on |P''| over [-reach, reach]."""
        return self.second_bound.floor(reach) + 1

    def residuals(self, x: list[int]) -> list[int]:
        """F(x), to within RESIDUAL_ERROR."""
        value, top, bottom, p = self.value.floor, self.b_top, self.b_bottom, len(x)
        return [value(x[n]) + top * x[n - 1] // bottom - x[n + 1 - p] for n in range(p)]

    def linearise(self, centre: list[int]) -> Linearised | None:
        """Propose an inverse of DF(centre), and bound how far it is from being one."""
        p, b = len(centre), (self.b_top << BITS) // self.b_bottom
        slopes = [self.slope.floor(x) for x in centre]
        jacobian = [[0] * p for _ in centre]
        for n, row in enumerate(jacobian):
            row[n] += slopes[n]
            row[n - 1] += b
            row[n + 1 - p] -= ONE
        inverse = propose_inverse(jacobian, BITS)
        if inverse is None:
            return None
        defects = []
        for i, y in enumerate(inverse):
            product = [slopes[n] * y[n] + b * y[n + 1 - p] - (y[n - 1] << BITS) for n in range(p)]
            product[i] -= ONE << BITS
            defects.append((sum(map(abs, product)) + RESIDUAL_ERROR * sum(map(abs, y)) >> BITS) + 1)
        return Linearised(inverse, defects)

    def newton_step(self, lo: list[int], hi: list[int]) -> bool:
        """Narrow a box in place by Taylor's form of the Newton step. False if nothing is left."""
        centre = [left + right >> 1 for left, right in zip(lo, hi, strict=True)]
        linearised = self.linearise(centre)
        if linearised is None:
            return True
        radii = [right - middle for middle, right in zip(centre, hi, strict=True)]
        remainders = [
            (radius * radius * self.curvature(abs(middle) + radius) >> 2 * BITS + 1) + 1 + RESIDUAL_ERROR
            for middle, radius in zip(centre, radii, strict=True)
        ]
        residuals, widest = self.residuals(centre), max(radii)
        for n, (y, defect) in enumerate(zip(*linearised, strict=True)):
            target = centre[n] - (dot(y, residuals) >> BITS)
            spread = (defect * widest + dot(map(abs, y), remainders) >> BITS) + 2
            lo[n], hi[n] = max(lo[n], target - spread), min(hi[n], target + spread)
            if lo[n] > hi[n]:
                return False
        return True

    def sweep(self, lo: list[int], hi: list[int], places: range) -> bool:
        """Narrow a box in place by the equations at these places, each in (-p, p). False if nothing is left."""
        p, top, bottom, inward = len(lo), self.b_top, self.b_bottom, self.inward
        for n in places:
            before, after = (n - 1) % p, (n + 1) % p
            first, last = (lo[before], hi[before]) if top >= 0 else (hi[before], lo[before])
            drag_lo, drag_hi = top * first // bottom, top * last // bottom + 1
            narrowed = inward(lo[n], hi[n], lo[after] - drag_hi, hi[after] - drag_lo)
            if narrowed is None:
                return False
            lo[n], hi[n], image_lo, image_hi = narrowed
            if not _meet(lo, hi, after, image_lo + drag_lo, image_hi + drag_hi):
                return False
            if top:
                first, last = lo[after] - image_hi, hi[after] - image_lo
                if top < 0:
                    first, last = last, first
                if not _meet(lo, hi, before, first * bottom // top, last * bottom // top + 1):
                    return False
        return True

    def inward(self, lo: int, hi: int, least: int, most: int) -> Narrowed | None:
        """Shave from [lo, hi] points at which P is not in [least, most]. None if no point is left."""
        width, at_lo, at_hi = hi - lo, self.value.floor(lo), self.value.floor(hi)
        # P' is within width^2 max|P'''| / 8 of its chord.
        sag = (width * width * (self.third_bound.floor(max(hi, -lo)) + 1) >> 2 * BITS + 3) + 2
        slopes = self.slope.floor(lo), self.slope.floor(hi)
        fall, rise = max(sag - min(slopes), 1), max(sag + max(slopes), 1)
        down, up = (fall * width >> BITS) + 2, (rise * width >> BITS) + 2
        lo += max(0, (least - at_lo - 1 << BITS) // rise, (at_lo - most << BITS) // fall)
        hi -= max(0, (at_hi - most << BITS) // rise, (least - at_hi - 1 << BITS) // fall)
        return (lo, hi, max(at_lo - down, at_hi - up), min(at_lo + up, at_hi + down)) if lo <= hi else None


class QuadraticEquations(Equations):
    """The equations for P(x) = a (x - h)^2 + k, where `h` and `k` are rounded down."""

    def __init__(self, plane_map: PlaneMap) -> None:
        super().__init__(plane_map)
        a, h, k = vertex_form(plane_map.polynomial)
        self.h, self.k = (h.numerator << BITS) // h.denominator, (k.numerator << BITS) // k.denominator
        self.a_top, self.a_bottom = a.numerator, a.denominator << BITS

    def inward(self, lo: int, hi: int, least: int, most: int) -> Narrowed | None:
        """The hull of the points of [lo, hi] at which P may be in [least, most]. None if there are none."""
        h, k, top, bottom = self.h, self.k, self.a_top, self.a_bottom
        left, right = lo - h - 1, hi - h
        near = left if left > 0 else -right if right < 0 else 0
        far = right if right > -left else -left
        at_near, at_far = top * near * near // bottom + k, top * far * far // bottom + k
        image_lo, image_hi = (at_near, at_far + 2) if top > 0 else (at_far, at_near + 2)
        if least > image_lo or most < image_hi:
            first, last = (least - k - 1, most - k) if top > 0 else (most - k, least - k - 1)
            small, large = first * bottom // top, last * bottom // top + 1
            if large < 0:
                return None
            inner, outer = isqrt(small) if small > 0 else 0, isqrt(large) + 1
            # x - h lies in [-outer, -inner] or in [inner, outer].
            lo = max(lo, h + (inner if left > -inner else -outer))
            hi = min(hi, h + 1 + (-inner if right < inner else outer))
        return (lo, hi, image_lo, image_hi) if lo <= hi else None


def vertex_form(quadratic: list[Fraction]) -> tuple[Fraction, Fraction, Fraction]:
    """(a, h, k) with P(x) = a (x - h)^2 + k."""
    constant, linear, a = quadratic
    h = -linear / (2 * a)
    return a, h, constant + linear * h / 2


def equations_of(plane_map: PlaneMap) -> Equations:
    """The sharpest equations for this map."""
    return QuadraticEquations(plane_map) if len(plane_map.polynomial) == 3 else Equations(plane_map)


def _meet(lo: list[int], hi: list[int], n: int, least: int, most: int) -> bool:
    if least > lo[n]:
        lo[n] = least
    if most < hi[n]:
        hi[n] = most
    return lo[n] <= hi[n]
