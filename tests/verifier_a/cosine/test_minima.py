import random
from fractions import Fraction

import mpmath
import pytest
from flint import fmpq

from jurat_core.claims import canonical
from jurat_core.kinds import cosine
from jurat_verifier_a.kinds import decide
from jurat_verifier_a.kinds.cosine.minimum import Minimum, Surd, compare
from tests.support import cosine as truth


def enclosure(claim):
    finding = decide(canonical(claim), b"{}")
    assert finding["verdict"] == "certified", finding
    return [Fraction(end) for end in finding["enclosures"]["value"]]


def test_enclosures_hold_the_minimum_of_random_polynomials():
    rng = random.Random(1)
    for _ in range(25 * truth.MULTIPLIER):
        c = [rng.choice([0, 0, 1, rng.randint(-9, 9)]) for _ in range(rng.randint(2, 24))] + [1]
        lower, upper = enclosure(cosine.polynomial_claim(c))
        expected = Fraction(mpmath.nstr(truth.minimum(c), 40))
        assert lower - Fraction(1, 10**34) <= expected <= upper + Fraction(1, 10**34), c
        assert upper - lower <= Fraction(1, 10**30)


@pytest.mark.parametrize("members", [[0, 1], [0, 1, 2], [0, 1, 3, 4], [0, 1, 4, 5, 10, 11, 14, 15]])
def test_a_zero_on_the_circle_is_enclosed_as_tightly(members):
    lower, upper = enclosure(cosine.set_claim("newman", members))
    assert lower <= 0 <= upper <= Fraction(1, 10**30)


def test_an_irrational_tie_between_unlike_polynomials_is_decided():
    # P(-y) has the minimum of P(y), which for {1,2,4,5,6} is of degree 5.
    plain, mirrored = [0, 1, 1, 0, 1, 1, 1], [0, -1, 1, 0, 1, -1, 1]
    assert compare(Minimum(plain), Minimum(mirrored)) == 0


def test_minima_that_agree_to_sixty_digits_are_told_apart():
    big = [10**60 * c for c in (0, 1, 1, 0, 1, 1, 1)]
    assert compare(Minimum(big), Minimum([1, *big[1:]])) == -1


def test_a_tie_with_a_surd_is_not_a_tie_with_its_conjugate():
    # cos 3t - 3 cos t = 4y³ - 6y is least at y = 1/√2, where it is -2√2.
    minimum = Minimum([0, -3, 0, 1])
    assert compare(minimum, Surd(fmpq(-2), 2)) == 0
    assert compare(minimum, Surd(fmpq(2), 2)) == -1
    assert compare(minimum, Surd(fmpq(-2) - fmpq(1, 10**90), 2)) == 1
