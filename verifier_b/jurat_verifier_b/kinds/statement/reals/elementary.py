"""Elementary functions of balls, all from one power series with a bounded remainder."""

from collections.abc import Callable
from functools import lru_cache
from math import isqrt

from ..run import Doubt
from .ball import Ball

GUARD = 24


def series(x: Ball, step: Callable[[int], tuple[int, int]]) -> Ball:
    """The sum of t(0) = 1, t(k) = t(k - 1) x p / q, where (p, q) = step(k). Requires |x| <= 5/8 and |p| <= q.

    In units of the last place, a term's error obeys e <= 5e/8 + 2, so e < 6. Once a term is at most 6 the
    remainder is below 12 * 5/3 = 20. The derivative is at most 1 / (3/8)^2 < 8, which covers the width of x.
    """
    places = x.bits + GUARD
    lo, hi = x.fixed(-places)
    assert 8 * max(hi, -lo) <= 5 << places, "the caller reduces the operand"
    total = term = 1 << places
    k = 0
    while abs(term) > 6:
        k += 1
        p, q = step(k)
        term = (term * lo >> places) * p // q
        total += term
    slack = 6 * k + 20 + 8 * (hi - lo)
    return Ball(total - slack, total + slack, -places, x.bits)


def odd_reciprocal_series(n: int, sign: int, bits: int) -> Ball:
    """atanh(1/n) for sign 1, or atan(1/n) for sign -1; n >= 3. Each term is off by under 3, the remainder under 3."""
    places = bits + GUARD
    power, total, k = (1 << places) // n, 0, 0
    while power:
        total += sign**k * (power // (2 * k + 1))
        power, k = power // (n * n), k + 1
    return Ball(total - 3 * k - 3, total + 3 * k + 3, -places, bits)


@lru_cache(maxsize=64)
def pi(bits: int) -> Ball:
    """Machin's formula."""
    return odd_reciprocal_series(5, -1, bits) * 16 - odd_reciprocal_series(239, -1, bits) * 4


@lru_cache(maxsize=64)
def _log_two(bits: int) -> Ball:
    return odd_reciprocal_series(3, 1, bits) * 2


def _increasing(function: Callable[[Ball], Ball], x: Ball) -> Ball:
    """Apply an increasing function: directly to a narrow ball, and to the ends of a wide one."""
    width = (x.hi - x.lo).bit_length() + x.exp
    if x.lo == x.hi or width < min(x.top(), 0) - 40:
        return function(x).at(x.bits)
    lower, upper = x.ends()
    return function(lower).hull(function(upper)).at(x.bits)


def exp(x: Ball) -> Ball:
    """e^x. The caller bounds x."""
    return _increasing(_exp, x)


def _exp(x: Ball) -> Ball:
    halvings = max(x.top() + isqrt(x.bits), 0)
    result = series(x.at(x.bits + halvings + GUARD).shifted(-halvings), lambda k: (1, k))
    for _ in range(halvings):
        result *= result
    return result


def log(x: Ball) -> Ball:
    """The logarithm."""
    return _increasing(_log, positive(x))


def _log(x: Ball) -> Ball:
    roots, twos = isqrt(x.bits) // 6 + 1, x.top() if x.top() not in (0, 1) else 0
    y = x.at(x.bits + roots + GUARD).shifted(-twos)
    for _ in range(roots):
        y = y.sqrt()
    z = (y - 1) / (y + 1)
    return (z * series(z * z, lambda k: (2 * k - 1, 2 * k + 1))).shifted(roots + 1) + _log_two(y.bits) * twos


def atan(x: Ball) -> Ball:
    """The arctangent."""
    return _increasing(_atan, x)


def _atan(x: Ball) -> Ball:
    halvings = isqrt(x.bits) // 6 + 2
    x = x.at(x.bits + GUARD)
    for _ in range(halvings):
        x /= (x * x + 1).sqrt() + 1
    return (x * series(x * x, lambda k: (1 - 2 * k, 2 * k + 1))).shifted(halvings)


def sin(x: Ball, quarter_turns: int = 0) -> Ball:
    """sin(x + quarter_turns * pi / 2): its value at the midpoint, widened by the radius, as |sin'| <= 1."""
    radius = Ball(x.lo - x.hi, x.hi - x.lo, x.exp - 1, x.bits)
    if x.lo != x.hi and radius.top() > 1:
        return Ball(-1, 1, 0, x.bits)
    centre = Ball(x.lo + x.hi, x.lo + x.hi, x.exp - 1, x.bits + max(x.top(), 0) + GUARD)
    quarter = pi(centre.bits).shifted(-1)
    turns = ((centre / quarter).fixed(-1)[0] + 1) >> 1
    rest = (centre - quarter * turns).at(x.bits + GUARD)
    turns += quarter_turns
    half_square = (rest * rest).shifted(-1)
    if turns % 2:
        value = series(half_square, lambda k: (-1, k * (2 * k - 1)))
    else:
        value = rest * series(half_square, lambda k: (-1, k * (2 * k + 1)))
    return ((-value if turns & 2 else value) + radius).at(x.bits)


def acosh(x: Ball) -> Ball:
    """The inverse hyperbolic cosine. Requires a true value of at least 1."""
    return log(x + ((x - 1) * (x + 1)).sqrt())


def positive(x: Ball) -> Ball:
    """x itself, or a doubt if rounding has let it touch 0."""
    if x.lo <= 0:
        raise Doubt("an enclosure touches 0")
    return x
