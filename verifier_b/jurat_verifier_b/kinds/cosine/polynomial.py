"""Integer polynomials, as lists of coefficients from the constant term up, with no trailing zero."""

from collections.abc import Sequence
from itertools import accumulate
from math import comb, gcd, lcm
from operator import add

Polynomial = list[int]


def from_chebyshev(coefficients: Sequence[int]) -> Polynomial:
    """The sum of c_k * T_k, by Clenshaw's recurrence."""
    later: list[int] = []
    last: list[int] = []
    for k in reversed(range(len(coefficients))):
        factor = 2 if k else 1
        times_y = [coefficients[k], *(factor * c for c in last)]
        later, last = last, [a - b for a, b in zip(times_y, [*later, 0, 0], strict=False)]
    return last


def derivative(p: Polynomial) -> Polynomial:
    """The derivative."""
    return [k * c for k, c in enumerate(p)][1:]


def square_free_part(p: Polynomial) -> Polynomial:
    """A polynomial with the same roots as p, all simple. Requires p != 0."""
    p = _primitive(p)
    if len(p) <= 2:
        return p
    slope = _primitive(derivative(p))
    # Take the gcd of the values at 2^bits > 2 * max|c| + 2, and read its signed digits as a polynomial. If that
    # divides both, it is their gcd (Char, Geddes and Gonnet); and it does once 2^bits is large enough.
    bits = max(map(abs, p + slope)).bit_length() + 8
    while True:
        common = _primitive(_signed_digits(gcd(_at_power_of_two(p, bits), _at_power_of_two(slope, bits)), bits))
        if len(common) == 1:
            return p
        if (quotient := _divide(p, common)) and _divide(slope, common):
            return quotient
        bits *= 2


def approximate(p: Polynomial, numerator: int, depth: int, precision: int) -> int:
    """2^precision * p(y) at y = numerator / 2^depth in [-1, 1], with an error below len(p).

    Each step rounds by less than 1, and |y| <= 1 lets no error grow.
    """
    total = 0
    for c in reversed(p):
        total = (total * numerator >> depth) + (c << precision)
    return total


def sign_at(p: Polynomial, numerator: int, depth: int) -> int:
    """The exact sign of p(numerator / 2^depth), for a point of [-1, 1]."""
    precision = depth + 64
    while True:
        value = approximate(p, numerator, depth, precision)
        # With depth * degree bits, nothing is rounded.
        if abs(value) >= len(p) or precision >= depth * len(p):
            return (value > 0) - (value < 0)
        precision *= 2


def bernstein(p: Polynomial) -> tuple[list[int], int]:
    """The Bernstein coefficients of p on [-1, 1], as numerators and one positive denominator."""
    degree = len(p) - 1
    # Substitute y = 2x - 1, and then x = z / (1 + z): the coefficient of z^k is C(degree, k) times the k-th.
    reflected = _shift_by_one([-c if k & 1 else c for k, c in enumerate(p)])
    on_unit_interval = [(-c if k & 1 else c) << k for k, c in enumerate(reflected)]
    weighted = _shift_by_one(on_unit_interval[::-1])[::-1]
    binomials = [comb(degree, k) for k in range(degree + 1)]
    denominator = lcm(*binomials)
    return [c * (denominator // binomial) for c, binomial in zip(weighted, binomials, strict=True)], denominator


def halves(coefficients: list[int]) -> tuple[list[int], list[int]]:
    """The Bernstein coefficients on the two halves of an interval, times 2^degree (de Casteljau)."""
    left, right, row = [], [], coefficients
    for remaining in reversed(range(len(coefficients))):
        left.append(row[0] << remaining)
        right.append(row[-1] << remaining)
        row = list(map(add, row, row[1:]))
    return left, right[::-1]


def _shift_by_one(p: Polynomial) -> Polynomial:
    """The coefficients of p(x + 1), by repeated synthetic division."""
    row, shifted = p[::-1], []
    while row:
        row = list(accumulate(row))
        shifted.append(row.pop())
    return shifted


def _primitive(p: Polynomial) -> Polynomial:
    content = gcd(*p)
    return [c // content for c in p]


def _at_power_of_two(p: Polynomial, bits: int) -> int:
    return sum(c << bits * k for k, c in enumerate(p))


def _signed_digits(value: int, bits: int) -> Polynomial:
    digits, half = [], 1 << bits - 1
    while value:
        digits.append(((value + half) & (2 * half - 1)) - half)
        value = (value - digits[-1]) >> bits
    return digits


def _divide(p: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """The quotient, or None if the division is not exact over the integers."""
    rest, quotient = list(p), []
    for start in reversed(range(len(p) - len(divisor) + 1)):
        quotient.append(rest[start + len(divisor) - 1] // divisor[-1])
        for k, c in enumerate(divisor, start):
            rest[k] -= quotient[-1] * c
    return None if any(rest) else quotient[::-1]
