"""Fixed-point intervals (lo, hi) in units of 2^-bits. Lower ends are rounded down, and upper ends up."""

from fractions import Fraction
from math import isqrt

Interval = tuple[int, int]

PRINTED_DIGITS = 32


def enclose(number: Fraction, bits: int) -> Interval:
    """The narrowest interval around a rational."""
    lo, rest = divmod(number.numerator << bits, number.denominator)
    return lo, lo + bool(rest)


def smallness(number: Fraction) -> int:
    """About how many zero bits follow the binary point. It guides the choice of a scale."""
    return max(number.denominator.bit_length() - number.numerator.bit_length(), 0) if number else 0


def magnitude(x: Interval) -> int:
    """The largest magnitude of a point."""
    return max(x[1], -x[0])


def add(x: Interval, y: Interval) -> Interval:
    """x + y."""
    return x[0] + y[0], x[1] + y[1]


def subtract(x: Interval, y: Interval) -> Interval:
    """x - y."""
    return x[0] - y[1], x[1] - y[0]


def negate(x: Interval) -> Interval:
    """-x."""
    return -x[1], -x[0]


def times(x: Interval, factor: int) -> Interval:
    """x times an integer."""
    return (x[0] * factor, x[1] * factor) if factor >= 0 else (x[1] * factor, x[0] * factor)


def multiply(x: Interval, y: Interval, bits: int) -> Interval:
    """x y."""
    (a, b), (c, d) = x, y
    if a >= 0:
        lo, hi = (a if c >= 0 else b) * c, (b if d >= 0 else a) * d
    elif b <= 0:
        lo, hi = (a if d >= 0 else b) * d, (b if c >= 0 else a) * c
    else:
        lo, hi = min(a * d, b * c), max(a * c, b * d)
    return lo >> bits, -(-hi >> bits)


def divide(x: Interval, y: Interval, bits: int) -> Interval:
    """x / y. Requires that y misses 0."""
    (a, b), (c, d) = (x, y) if y[0] > 0 else (negate(x), negate(y))
    assert c > 0, "the caller checks the divisor"
    return (a << bits) // (d if a >= 0 else c), -((-b << bits) // (c if b >= 0 else d))


def power(x: Interval, exponent: int, bits: int) -> Interval:
    """x to a power that is at least 1. An even power starts no lower than 0."""
    lo, hi = x if exponent % 2 else (max(x[0], -x[1], 0), magnitude(x))
    if exponent <= 4:
        return lo**exponent >> bits * (exponent - 1), -(-(hi**exponent) >> bits * (exponent - 1))
    return _point_power(lo, exponent, bits)[0], _point_power(hi, exponent, bits)[1]


def _point_power(x: int, exponent: int, bits: int) -> Interval:
    result = x, x
    for digit in f"{exponent:b}"[1:]:
        result = power(result, 2, bits)
        if digit == "1":
            result = multiply(result, (x, x), bits)
    return result


def sqrt(x: Interval, bits: int) -> Interval:
    """The roots of the points that are not negative. Requires that there are some."""
    return isqrt(max(x[0], 0) << bits), isqrt((x[1] << bits) - 1) + 1 if x[1] else 0


def printed(x: Interval, bits: int) -> list[str]:
    """Two decimals around x, the larger in magnitude with over 30 digits. Here `bits` may be negative."""
    places = PRINTED_DIGITS - (magnitude(x).bit_length() - bits) * 30103 // 100000
    top, bottom = 10 ** max(places, 0) << max(-bits, 0), 10 ** max(-places, 0) << max(bits, 0)
    return [_decimal(x[0] * top // bottom, places), _decimal(-(-x[1] * top // bottom), places)]


def _decimal(units: int, places: int) -> str:
    sign, digits = "-" * (units < 0), str(abs(units))
    if not units:
        return "0"
    if 0 < places <= 2 * PRINTED_DIGITS:
        digits = digits.rjust(places + 1, "0")
        return f"{sign}{digits[:-places]}.{digits[-places:]}"
    return f"{sign}{digits[0]}.{digits[1:] or 0}e{len(digits) - 1 - places}"
