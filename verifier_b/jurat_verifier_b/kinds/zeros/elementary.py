"""Elementary functions of fixed-point intervals, for scales of at most 2^-4000.

Each is summed with GUARD spare bits. A series runs until its term is 0, so has under 2^12 terms; each is less than
half the one before and is off by under 4 units, and the remainder is under 8. So every sum is within 2^15 units. The
comments say how much the reduction of the operand adds to that, and SLACK covers the total.
"""

from collections.abc import Callable
from functools import lru_cache
from math import isqrt

from .interval import Interval

GUARD = 36
SLACK = 1 << 28
MAX_EXP_OPERAND = 2839  # exp of this is just under 2^4096.

_AtPoint = Callable[[int, int, int], Interval]


def _odd_series(z: int, sign: int, work: int) -> int:
    """atanh z for sign 1, or atan z for sign -1. Requires 0 <= z <= 1/3."""
    square, total, k, factor = z * z >> work, 0, 1, 1
    while z:
        total += factor * (z // k)
        z, k, factor = z * square >> work, k + 2, factor * sign
    return total


@lru_cache(maxsize=128)
def _constants(work: int) -> tuple[int, int]:
    """ln 2 and pi / 2, the second by Machin's formula. The series stay within 2^20 units up to 2^14 bits."""
    one = 1 << work
    quarter_turn = 8 * _odd_series(one // 5, -1, work) - 2 * _odd_series(one // 239, -1, work)
    return 2 * _odd_series(one // 3, 1, work), quarter_turn


def _constant(which: int, work: int) -> int:
    """One of `_constants`, to within 2 units."""
    cached = (work + GUARD) | 127
    return _constants(cached)[which] >> cached - work


def log_two(bits: int) -> Interval:
    """ln 2."""
    value = _constant(0, bits)
    return value - 2, value + 2


def pi(bits: int) -> Interval:
    """The number pi."""
    value = _constant(1, bits + 1)
    return value - 2, value + 2


def _shifted(x: int, places: int) -> int:
    return x << places if places >= 0 else x >> -places


def _widened(value: int, places: int) -> Interval:
    """value +- SLACK, times 2^places."""
    return _shifted(value - SLACK, places), -_shifted(-value - SLACK, places)


def _work_for(x: Interval, bits: int) -> int:
    """A wide operand needs few bits: twice those that it has itself, and some more."""
    return min(bits, 48 + 2 * max(bits - (x[1] - x[0]).bit_length(), 0)) + GUARD


def _exp_at(x: int, bits: int, work: int) -> Interval:
    if x < -bits << bits:
        return 0, 1
    # |twos| < 2^13, so the rest is off by under 2^15, and by 2^7 once divided by 2^8. Eight squarings multiply
    # the sum's relative error by about 2^8, and the result is about 2 at most: under 2^26 in all.
    twos, rest = divmod(_shifted(x, work - bits), _constant(0, work))
    total, term, k, rest = 0, 1 << work, 0, rest >> 8
    while term:
        total, k = total + term, k + 1
        term = (term * rest >> work) // k
    for _ in range(8):
        total = total * total >> work
    return _widened(total, twos + bits - work)


def _log_at(x: int, bits: int, work: int) -> Interval:
    # Four square roots of a number in [1, 2) leave it off by under 3. The sum's error is multiplied by 2^5, and
    # that of ln 2 by under 2^14.
    top, one = x.bit_length() - 1, 1 << work
    y = _shifted(x, work - top)
    for _ in range(4):
        y = isqrt(y << work)
    value = (_odd_series((y - one << work) // (y + one), 1, work) << 5) + (top - bits) * _constant(0, work)
    return _widened(value, bits - work)


def _atan_at(x: int, bits: int, work: int) -> Interval:
    # Halving the angle halves the error so far and adds under 2. The sum's error is multiplied by 2^4.
    y, one = _shifted(abs(x), work - bits), 1 << work
    for _ in range(4):
        y = (y << work) // (one + isqrt((one << work) + y * y))
    value = _odd_series(y, -1, work) << 4
    return _widened(value if x >= 0 else -value, bits - work)


def _increasing(function: _AtPoint, x: Interval, bits: int) -> Interval:
    work = _work_for(x, bits)
    lower = function(x[0], bits, work)
    return lower if x[0] == x[1] else (lower[0], function(x[1], bits, work)[1])


def exp(x: Interval, bits: int) -> Interval:
    """e^x. Requires x <= MAX_EXP_OPERAND."""
    assert x[1] <= MAX_EXP_OPERAND << bits, "the caller bounds the operand"
    width = x[1] - x[0]
    if width.bit_length() > bits // 4:
        return _increasing(_exp_at, x, bits)
    lo, hi = _exp_at(x[0], bits, bits + GUARD)
    return lo, hi + (2 * width * hi >> bits) + 1  # e^w <= 1 + 2w for w in [0, 1].


def log(x: Interval, bits: int) -> Interval:
    """ln x. Requires x > 0."""
    assert x[0] > 0, "the caller checks the operand"
    width = x[1] - x[0]
    if width << bits // 2 > x[0]:
        return _increasing(_log_at, x, bits)
    lo, hi = _log_at(x[0], bits, bits + GUARD)
    return lo, hi + (width << bits) // x[0] + 1  # The logarithm is concave.


def atan(x: Interval, bits: int) -> Interval:
    """The arctangent."""
    return _increasing(_atan_at, x, bits)


def sin(x: Interval, bits: int, quarter_turns: int = 0) -> Interval:
    """sin(x + quarter_turns * pi / 2)."""
    one = 1 << bits
    if x[1] - x[0] >= 7 * one:
        return -one, one
    work = _work_for(x, bits)
    first, at_first = _sin_at(x[0], bits, work, quarter_turns)
    last, at_last = _sin_at(x[1], bits, work, quarter_turns) if x[0] != x[1] else (first, at_first)
    # An extremum that rounding puts on the wrong side of an end is so near it that SLACK covers the difference.
    passed = {turn % 4 for turn in range(first + 1, last + 1)}
    lo, hi = min(at_first[0], at_last[0]), max(at_first[1], at_last[1])
    return -one if 3 in passed else max(lo, -one), one if 1 in passed else min(hi, one)


def cos(x: Interval, bits: int) -> Interval:
    """The cosine."""
    return sin(x, bits, 1)


def _sin_at(x: int, bits: int, work: int, quarter_turns: int) -> tuple[int, Interval]:
    """The number of whole quarter turns in the angle, and its sine."""
    extra = max(x.bit_length() - bits, 0) + 2  # With these bits more, the rest is off by under 4 units.
    quarter = _constant(1, work + extra)
    turns, rest = divmod(_shifted(x, work + extra - bits), quarter)
    turns += quarter_turns
    angle = (quarter - rest if turns % 2 else rest) >> extra
    square, total, term, k, sign = angle * angle >> work, 0, angle, 1, -1 if turns & 2 else 1
    while term:
        total, k, sign = total + sign * term, k + 2, -sign
        term = (term * square >> work) // (k * (k - 1))
    return turns, _widened(total, bits - work)
