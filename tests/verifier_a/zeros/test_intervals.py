"""The arithmetic under a census, against exact rationals."""

import operator
import os
import random
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq

from jurat_core.kinds.zeros import PlaneMap, census_claim
from jurat_verifier_a.kinds.zeros.census.claim import Census
from jurat_verifier_a.kinds.zeros.census.intervals import Intervals, horner
from jurat_verifier_a.kinds.zeros.census.recurrence import Krawczyk, Recurrence

ROUNDS = 200 * int(os.environ.get("TEST_MULTIPLIER", "1"))


def drawn(rng):
    """Return an interval, often a single point, and an exact member, often an end."""
    scale = rng.choice([1e-170, 1e-9, 1, 1, 1e6])
    lower, upper = sorted(rng.uniform(-scale, scale) for _ in range(2))
    upper = rng.choice([lower, upper])
    member = Fraction(lower) + (Fraction(upper) - Fraction(lower)) * Fraction(rng.randint(0, 3), 3)
    return Intervals.between(np.array([lower]), np.array([upper])), member


def contains(intervals, value):
    lower, upper = Fraction(intervals.lower[0]), Fraction(intervals.upper[0])
    return lower <= value <= upper and max(-lower, upper) <= intervals.size


def constant(value):
    return Intervals.around(fmpq(value.numerator, value.denominator))


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul])
def test_results_contain_the_exact_ones(operation):
    rng = random.Random(1)
    for _ in range(ROUNDS):
        (x, a), (y, b) = drawn(rng), drawn(rng)
        assert contains(operation(x, y), operation(a, b)), (x, y)


def test_constants_squares_roots_and_polynomials():
    rng = random.Random(2)
    for _ in range(ROUNDS):
        x, a = drawn(rng)
        coefficients = [Fraction(rng.randint(-99, 99), rng.randint(1, 99)) for _ in range(4)]
        assert contains(x.times(constant(coefficients[0])), a * coefficients[0])
        assert contains(x.square(), a * a)
        assert contains(x.square().root(), abs(a))
        assert contains(horner(list(map(constant, coefficients)), x), sum(c * a**k for k, c in enumerate(coefficients)))


def planted(rng):
    """Return a recurrence that has a chosen cycle exactly, by interpolating P through it."""
    period = rng.randint(1, 4)
    cycle = [Fraction(n, 16) for n in rng.sample(range(-24, 25), period)]
    b = rng.choice([0, Fraction(rng.randint(-150, 150), 100)])
    nodes = [(x, cycle[(n + 1) % period] - b * cycle[n - 1]) for n, x in enumerate(cycle)]
    nodes += [
        (Fraction(2 + k), Fraction(rng.randint(1, 10**6), 99991)) for k in range(max(3 - period, rng.randint(0, 1)))
    ]
    polynomial = np.zeros(len(nodes), object)
    for x, y in nodes:
        basis = np.array([y], object)
        for other in (other for other, _ in nodes if other != x):
            basis = np.convolve(basis, np.array([-other, 1], object)) / (x - other)
        polynomial = polynomial + basis
    polynomial = np.trim_zeros(polynomial, "b")
    if len(polynomial) < 3:
        return planted(rng)
    return Recurrence(Census.read(census_claim(PlaneMap(list(polynomial), b), period))), np.array(cycle, float)[:, None]


def test_no_contraction_or_newton_step_loses_a_zero():
    rng, draws = random.Random(3), np.random.default_rng(3)
    for _ in range(ROUNDS // 2):
        recurrence, zero = planted(rng)
        below, above = draws.random((2, len(zero), 40)) * draws.choice([0, 1e-15, 1e-6, 0.1, 2], (2, len(zero), 40))
        boxes = Intervals.between(zero - below, zero + above)
        for _ in range(4):
            centres = boxes.middle()
            boxes = recurrence.sweep(boxes & Krawczyk(recurrence, centres).image(boxes.distance_from(centres)))
            assert ((boxes.lower <= zero) & (zero <= boxes.upper)).all()
