"""Verifier A alone on systems: against exact root counts and mpmath, and with damaged certificates."""

import os
import random
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb, ctx

from jurat_core.kinds.statement import tree_of
from jurat_engine.kinds.zeros import certify
from jurat_verifier_a.kinds.zeros.numbers import enclosure
from jurat_verifier_a.kinds.zeros.tape import Tape
from tests.support.zeros import finding, holds, system

ROUNDS = 20 * int(os.environ.get("TEST_MULTIPLIER", "1"))


def test_polynomials_against_sturm():
    rng, x = random.Random(1), sympy.Symbol("x")
    for _ in range(ROUNDS):
        polynomial = sympy.Poly([rng.randint(1, 9), *(rng.randint(-20, 20) for _ in range(6))], x).sqf_part()
        found = finding(system("x", [str(polynomial.as_expr())], ("-101/33", "101/33")))
        assert found["exact"] == {"zeros": polynomial.count_roots(Fraction(-101, 33), Fraction(101, 33))}, polynomial


def test_a_planted_grid_of_zeros():
    claim = system("x y", ["(x + y - 1)*(x + y + 1/3)", "(x - y)*(x - y - 1/7)*(x - y + 1)"], (-2, 2), exactly=6)
    enclosures = finding(claim)["enclosures"]
    for total in 1, Fraction(-1, 3):
        for gap in 0, Fraction(1, 7), -1:
            x, y = Fraction(total + gap) / 2, Fraction(total - gap) / 2
            assert sum(holds(enclosures[f"x#{n}"], x) and holds(enclosures[f"y#{n}"], y) for n in range(1, 7)) == 1


@pytest.mark.parametrize(
    "text", ["sin(3*x)*cos(y)", "sqrt(x^2 + y)", "log(x + y)/x", "atan(x*y) - exp(-x)", "x^-3 + y^4 - (x - y)^5"]
)
def test_values_and_derivatives_contain_mpmaths(text):
    rng, tape, symbols = random.Random(2), Tape(["x", "y"]), sympy.symbols("x y")
    tape.equate(tree_of(text, "xy"))
    formula = sympy.sympify(text)
    truths = [sympy.lambdify(symbols, each, "mpmath") for each in (formula, *map(formula.diff, symbols))]
    smooth = 0
    with mpmath.workdps(60):
        for _ in range(5 * ROUNDS):
            centre, radius = [rng.randint(-200, 300) / 128 for _ in "xy"], rng.choice([2**-20, 1 / 64, 1])
            if jet := tape.jet([arb(middle, radius) for middle in centre]):
                smooth += 1
                point = [mpmath.mpf(middle) + rng.choice([-1, 0, 0.5, 1]) * radius for middle in centre]
                for ball, truth in zip([jet[0][0], *jet[1][0]], truths, strict=True):
                    assert ball.overlaps(arb(str(truth(*point)))), (centre, radius)
    assert smooth > ROUNDS


def test_any_zero_removed_or_doubled_is_rejected():
    claim = system("x y", ["x^2 + y^2 - 4", "y - 3*sin(2*x)"], (-3, 3))
    certificate = certify(claim)
    zeros = certificate["zeros"]
    assert finding(claim, certificate)["exact"] == {"zeros": 6}
    for place, zero in enumerate(zeros):
        for damaged in zeros[:place] + zeros[place + 1 :], [*zeros, zero]:
            assert finding(claim, certificate | {"zeros": damaged})["reason"] == "bad_certificate"


@pytest.mark.parametrize("equation", ["x^2", "x^3", "1/x - 2", "x - x", "exp(x) - e"])
def test_what_intervals_cannot_decide_is_refused(equation):
    assert finding(system("x", [equation], (-1, 1)))["reason"] == "undecided"


@pytest.mark.parametrize("value", ["0", "1/3", "-22/7", "1e-70", "-3e-99", "7e80", "123456789/1000"])
def test_decimals_are_rounded_outward(value):
    with ctx.workprec(256):
        lower, upper = enclosure(arb(Fraction(value).numerator) / Fraction(value).denominator)
    assert holds((lower, upper), value)
    assert Fraction(upper) - Fraction(lower) <= abs(Fraction(value)) / 10**25 + Fraction(1, 10**115)
