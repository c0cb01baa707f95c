"""The exact side of the kind cosine: each bound against fractions, at precisions so low that one unit shows."""

import random
from fractions import Fraction
from math import comb, isqrt

import pytest

from jurat_verifier_b.kinds.cosine import families, levels, polynomial, roots
from jurat_verifier_b.kinds.cosine.levels import Minimum, NegativeRoot, Rational
from jurat_verifier_b.kinds.finding import Refusal


def value(p, y):
    return sum(c * y**k for k, c in enumerate(p))


def product(*factors):
    p = [1]
    for q in factors:
        p = [sum(c * q[k - i] for i, c in enumerate(p) if 0 <= k - i < len(q)) for k in range(len(p) + len(q) - 1)]
    return p


def cosines_from(p):
    """2^degree * p(cos t), by the binomial theorem."""
    cosines = [0] * len(p)
    for k, c in enumerate(p):
        for j in range(k + 1):
            cosines[abs(k - 2 * j)] += c * comb(k, j) << len(p) - 1 - k
    return tuple(cosines)


def test_approximations_and_signs():
    rng = random.Random(1)
    for _ in range(100):
        depth = rng.choice([0, 1, 3, 40])
        y = rng.randint(-(1 << depth), 1 << depth)
        p, precision = [rng.randint(-9, 9) for _ in range(rng.randint(1, 6))], rng.randrange(5)
        exact = value(p, Fraction(y, 1 << depth))
        assert abs(polynomial.approximate(p, y, depth, precision) - exact * 2**precision) < len(p)
        assert polynomial.sign_at(p, y, depth) == (exact > 0) - (exact < 0)


@pytest.mark.parametrize("degree", [1, 2, 3, 4, 7, 12, 65, 66, 67, 130, 200])
def test_the_sign_of_a_value_far_below_the_first_precision(degree):
    for depth in (1, 2, 30, 70):
        for sign in (1, -1):
            assert polynomial.sign_at([0] * degree + [sign], 1, depth) == sign
            assert polynomial.sign_at([0] * degree + [sign], -1, depth) == sign * (-1) ** degree


def test_the_sign_beside_a_multiple_root():
    rng = random.Random(2)
    for _ in range(60):
        depth, order = rng.choice([30, 64, 90]), rng.randint(2, 7)
        y = rng.choice([1, -1]) * (29 << depth) // 31
        p = product(*[[-29 if y > 0 else 29, 31]] * order, [rng.choice([1, -1])])
        exact = value(p, Fraction(y, 1 << depth))
        assert polynomial.sign_at(p, y, depth) == (1 if exact > 0 else -1)


@pytest.mark.parametrize(
    ("simple", "repeated"),
    [
        ([[1, 2]], []),
        ([[1, 2]], [[1, 2]]),
        ([[0, 1], [1, 1]], [[0, 1]]),
        ([[-1, 3], [1, 0, 1]], [[-1, 3], [-1, 3]]),
        ([[-5, 1], [7, 2], [1, -1, 1]], [[1, -1, 1], [7, 2]]),
    ],
)
def test_square_free_parts_of_products(simple, repeated):
    expected = product(*simple)
    assert polynomial.square_free_part(product(*simple, *repeated, [6])) in (expected, [-c for c in expected])


@pytest.mark.parametrize("wrong", [[-1, 1], [1, 2], [3, 1], [1, 1, 1], [-2, 1, 1]])
def test_a_guess_at_the_gcd_must_divide_both(wrong, monkeypatch):
    # The guesses divide p alone, its derivative alone, or neither.
    guesses, digits = [wrong], polynomial._signed_digits
    monkeypatch.setattr(polynomial, "_signed_digits", lambda *given: guesses.pop() if guesses else digits(*given))
    assert polynomial.square_free_part(product([-2, 1, 1], [-2, 1, 1]) if wrong == [1, 2] else [-2, 1, 1]) == [-2, 1, 1]


def test_the_gcd_is_guessed_at_a_point_beyond_twice_the_coefficients(monkeypatch):
    points, at = [], polynomial._at_power_of_two
    monkeypatch.setattr(polynomial, "_at_power_of_two", lambda p, bits: points.append(2**bits) or at(p, bits))
    polynomial.square_free_part([-(2**40) + 1, 1, 1])
    assert min(points) > 2**41


def test_a_cell_keeps_its_root():
    rng = random.Random(3)
    for _ in range(60):
        root = Fraction(rng.randint(-15, 16), rng.choice([16, 16, 17, 1000]))
        sign, bend = rng.choice([1, -1]), rng.choice([[1], [9, 8], [9, -8], [1, 0, 50]])
        cell = roots.Root(product([root.numerator, -root.denominator], bend, bend, [sign]), -1, 0, sign)
        for depth in (1, 2, 5, 6, 20, 70):
            cell.refine(depth)
            assert cell.depth >= depth and cell.left < root * 2**cell.depth <= cell.left + 2


def test_a_cell_keeps_its_root_whatever_is_guessed(monkeypatch):
    rng = random.Random(6)
    monkeypatch.setattr(roots, "approximate", lambda *_: rng.choice([0, 1, 2, -5, 99]))
    for numerator in range(-6, 8):
        cell = roots.Root([numerator, -7], -1, 0, 1)
        cell.refine(20)
        assert cell.left < Fraction(numerator << cell.depth, 7) <= cell.left + 2


def test_the_polynomial_is_evaluated_at_the_middle_of_a_cell(monkeypatch):
    minimum, points = Minimum((0, 1, 3)), []
    monkeypatch.setattr(levels, "approximate", lambda *given: points.append(given) or polynomial.approximate(*given))
    for bits in range(25, 40):
        minimum.enclose(bits)
    assert points and all(abs(y + Fraction(2**depth, 12)) <= 1 for _, y, depth, _ in points)


def test_signed_digits():
    for number in range(1, 600):
        digits = polynomial._signed_digits(number, 3)
        assert value(digits, 8) == number and all(-4 <= digit < 4 for digit in digits)


def test_the_minimum_of_a_polynomial_with_planted_critical_points():
    rng = random.Random(4)
    for _ in range(120):
        critical = [Fraction(rng.randint(-9, 9), rng.choice([7, 8, 9])) for _ in range(rng.randint(0, 5))]
        critical += critical[: rng.choice([0, 0, 1, 2])]
        slope = product(*([-y.numerator, y.denominator] for y in critical), [rng.choice([840, -840])])
        p = [rng.randint(-9, 9), *(c // k for k, c in enumerate(slope, 1))]
        least = min(value(p, y) for y in [-1, 1, *critical] if abs(y) <= 1) * 2 ** (len(p) - 1)
        minimum = Minimum(cosines_from(p))
        for bits in (0, 23, 24, 25, 26, 27, 60, 30):
            lower, upper = minimum.enclose(bits)
            assert lower <= least * 2**bits <= upper <= lower + levels.WIDTH, (p, bits)


def test_small_minima_at_every_precision():
    # a cos t + b cos 2t is least at cos t = -a / 4b, and the same holds of any multiple of t.
    for a, b, step in [(1, 1, 1), (2, 3, 1), (-5, 7, 1), (3, 15, 1), (1, 3, 2), (-7, 5, 3), (1, 1, 1), (5, 63, 1)]:
        minimum = Minimum((0, *[0] * (step - 1), a, *[0] * (step - 1), b))
        for bits in range(24, 90):
            lower, upper = minimum.enclose(bits)
            assert lower <= (-b - Fraction(a * a, 8 * b)) * 2**bits <= upper


@pytest.mark.parametrize("cosines", [(0, 1, 1), (4, -5, 0, 7), (0, 1, *[0] * 9, -1), (3, 2**40, 2**40)])
def test_cells_are_so_narrow_that_the_polynomial_moves_by_half_a_unit(cosines):
    minimum = Minimum(cosines)
    curvature = sum(Fraction(k**4 - k**2, 3) * abs(c) for k, c in enumerate(cosines))  # The sum of |c_k| T_k''(1).
    for bits in range(60, 64):
        minimum.enclose(bits)
        assert minimum._roots and all(curvature * 2**bits <= 4**root.depth for root in minimum._roots)


def test_rationals_and_roots_are_enclosed():
    for p in range(-9, 10):
        for q, bits in [(1, 0), (3, 0), (4, 1), (6, 2), (7, 5)]:
            lower, upper = Rational(p, q).enclose(bits)
            assert lower <= Fraction(p << bits, q) <= upper <= lower + 1
            lower, upper = NegativeRoot(Rational(abs(p), q)).enclose(bits)
            assert upper**2 <= Fraction(abs(p) * 4**bits, q) <= lower**2 and lower + 1 == upper <= 0


@pytest.mark.parametrize(
    ("level", "degree", "height"),
    [
        (lambda: Rational(-48, 3), 1, 5),
        (lambda: Rational(3, 96), 1, 6),
        (lambda: NegativeRoot(Rational(31, 2)), 2, 5),
        (lambda: Minimum((1, -2, 1)), 2, 9),
        (lambda: Minimum((0, 5, 6)), 2, 11),
        (lambda: Minimum((1, -1, 0, 1)), 3, 8),
        (lambda: levels.minimum_of((-8,)), 1, 4),
    ],
)
def test_the_pairs_of_the_gap_theorem(level, degree, height):
    assert (level().degree, level().height) == (degree, height)


class Leaning:
    """The number 2^-place, or 0, with the widest enclosure allowed, all of it on one side."""

    def __init__(self, degree, height, place=None):
        self.degree, self.height, self.place = degree, height, place

    def enclose(self, bits):
        if self.place is None:
            return 0, levels.WIDTH
        upper = -(-(1 << bits) >> self.place)
        return upper - levels.WIDTH, upper


@pytest.mark.parametrize(("d", "h", "e", "k"), [(1, 1, 1, 1), (2, 9, 3, 20), (5, 30, 2, 7), (16, 500, 16, 523)])
def test_numbers_as_close_as_the_gap_theorem_allows_are_told_apart(d, h, e, k):
    zero, gap = Leaning(d, h), Leaning(e, k, d * e * (1 + h + k))
    assert (levels.compare(zero, gap), levels.compare(gap, zero), levels.compare(zero, Leaning(e, k))) == (-1, 1, 0)


def test_past_the_largest_gap_a_tie_is_undecided():
    assert levels.compare(Leaning(1, 2**17), Leaning(1, 2**17, 256)) == -1
    with pytest.raises(Refusal, match="undecided"):
        levels.compare(Leaning(1, 2**17), Leaning(1, 2**17))


def test_shown_values_are_rounded_outward():
    rng = random.Random(5)
    for _ in range(200):
        q = rng.choice([1, 3, 10**10, 2**112, 2**113, 2**224, 7 * 10**33, 10**66])
        x = Fraction(rng.choice([rng.randrange(9), rng.randrange(9 * q), isqrt(q) * rng.randrange(9)]), q)
        for family in ("chowla", "newman", "polynomial"):
            lower, upper = map(Fraction, families.value_enclosure(family, Rational(x.numerator, x.denominator)))
            assert upper - lower <= Fraction(1, 10**30)
            lower, upper = {"chowla": (-upper, -lower), "newman": (lower**2, upper**2)}.get(family, (lower, upper))
            assert lower <= x <= upper, (family, x)
