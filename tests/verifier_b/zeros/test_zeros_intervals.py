"""Fixed-point intervals and elementary functions, at scales so coarse that one unit shows."""

import random
from fractions import Fraction
from itertools import combinations_with_replacement, product

import mpmath
import pytest

from jurat_verifier_b.kinds.zeros import elementary, interval

INTERVALS = list(combinations_with_replacement([-7, -3, -1, 0, 1, 2, 5], 2))


def hull(values):
    return min(values) // 1, -(-max(values) // 1)


def test_arithmetic_is_the_exact_range_rounded_outward():
    for x, y in product(INTERVALS, repeat=2):
        corners = list(product(x, y))
        assert interval.add(x, y) == hull([a + b for a, b in corners])
        assert interval.subtract(x, y) == hull([a - b for a, b in corners])
        assert interval.times(x, y[0]) == hull([a * y[0] for a in x])
        assert interval.multiply(x, y, 1) == hull([a * b / 2 for a, b in corners])
        if y[0] * y[1] > 0:
            assert interval.divide(x, y, 2) == hull([a * 4 / b for a, b in corners])


def test_powers_and_roots():
    for x in INTERVALS:
        points = range(x[0], x[1] + 1)
        assert interval.magnitude(x) == max(map(abs, points)) and interval.negate(x) == hull([-a for a in x])
        for exponent in range(1, 8):
            least, most = hull([a**exponent / 4 ** (exponent - 1) for a in points])
            lo, hi = interval.power(x, exponent, 2)
            assert lo <= least and most <= hi and interval.power(x, exponent, 0) == hull([a**exponent for a in points])
        for bits in (0, 1, 4) if x[1] >= 0 else ():
            assert interval.sqrt(x, bits) == hull([(a << bits) ** 0.5 for a in points if a >= 0])
    assert [interval.enclose(Fraction(p, 6), 1) for p in (-4, -3, 0, 1)] == [(-2, -1), (-1, -1), (0, 0), (0, 1)]


def test_printed_ends_are_rounded_outward_to_over_30_digits():
    rng = random.Random(1)
    for bits in [*range(-130, 330, 3), -3000, 3000]:
        x = tuple(sorted(rng.choice([0, 1, -1, 1, -1]) * rng.getrandbits(rng.choice([1, 3, 120])) for _ in range(2)))
        lower, upper = (Fraction(text) * Fraction(2) ** bits for text in interval.printed(x, bits))
        error = Fraction(interval.magnitude(x), 10**30)
        assert x[0] - error <= lower <= x[0] and x[1] <= upper <= x[1] + error, (x, bits)


def scaled(name, x, bits):
    return mpmath.ldexp(getattr(mpmath, name)(mpmath.ldexp(x, -bits)), bits)


@pytest.mark.parametrize("name", ["exp", "log", "atan", "sin", "cos"])
def test_functions_hold_their_range_and_little_more(name):
    rng = random.Random(2)
    with mpmath.workprec(500):
        for _ in range(150):
            bits = rng.choice([4, 9, 64, 192])
            size = rng.choice([1, bits // 2, bits, bits + 2, bits + 3, bits + (7 if name == "exp" else 60)])
            lo = rng.getrandbits(size) + 1 if name == "log" else rng.getrandbits(size) * rng.choice([1, -1])
            hi = lo + rng.getrandbits(rng.choice([0, 1, bits // 4, bits // 2, bits, bits + 2, bits + 3]))
            values = [scaled(name, x, bits) for x in (lo, hi)]
            if name in ("sin", "cos"):
                first, last = (int(mpmath.floor(2 * mpmath.ldexp(x, -bits) / mpmath.pi)) for x in (lo, hi))
                turns = range(first + 1 + (name == "cos"), last + 1 + (name == "cos"))
                values += [(0, 1, 0, -1)[turn % 4] << bits for turn in turns if turn % 2]
            lower, upper = getattr(elementary, name)((lo, hi), bits)
            assert lower <= min(values) and max(values) <= upper, (lo, hi, bits)
            rounding = (6 + (hi - lo) / 2**48) * (1 + (max(values) / 2**bits if name == "exp" else 0))
            assert upper - lower <= 3 * (max(values) - min(values) + rounding), (lo, hi, bits)


@pytest.mark.parametrize(
    ("name", "x"), [("exp", -(1 << 8)), ("exp", -(1 << 9)), ("exp", -40), ("exp", 2839 << 4), ("log", 1), ("atan", 0)]
)
def test_functions_at_the_ends_of_their_domains(name, x):
    with mpmath.workprec(200):
        lower, upper = getattr(elementary, name)((x, x), 4)
        assert lower <= scaled(name, x, 4) <= upper


def test_the_constants():
    with mpmath.workprec(400):
        for bits in range(0, 300, 7):
            for (lower, upper), true in ((elementary.pi(bits), mpmath.pi), (elementary.log_two(bits), mpmath.ln2)):
                assert lower <= mpmath.ldexp(true, bits) <= upper <= lower + 4


def test_the_slack_is_rounded_outward():
    for value, places in product([-5, 0, 3], [-2, -1, 0, 1]):
        ends = [(value + slack) * Fraction(2) ** places for slack in (-elementary.SLACK, elementary.SLACK)]
        assert elementary._widened(value, places) == hull(ends)


def test_the_logarithm_of_the_widest_operand_that_is_taken_from_one_end():
    for lo in range(4, 200):
        assert elementary.log((lo, lo + lo // 4), 5)[1] >= 32 * mpmath.log((lo + lo // 4) / 32)


def test_the_sine_of_many_turns():
    assert elementary.sin((0, 1 << 200), 4) == (-16, 16)
