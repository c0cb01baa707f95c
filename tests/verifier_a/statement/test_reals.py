"""Verifier A's real numbers against mpmath at a far higher precision, and its surds against identities."""

import random
from fractions import Fraction

import mpmath
import pytest

from jurat_core.kinds.statement import build_claim
from tests.support.statements import MULTIPLIER, finding, outcome, value

FUNCTIONS = {
    "exp": (mpmath.exp, -50, 50),
    "log": (mpmath.log, 0, 50),
    "sin": (mpmath.sin, -50, 50),
    "cos": (mpmath.cos, -50, 50),
    "tan": (mpmath.tan, -50, 50),
    "atan": (mpmath.atan, -50, 50),
    "acosh": (mpmath.acosh, 1, 50),
    "gamma": (mpmath.gamma, -9, 50),
    "zeta": (mpmath.zeta, -9, 20),
    "li2": (lambda x: mpmath.re(mpmath.polylog(2, x)), -3, 1),
}


@pytest.fixture(autouse=True)
def precision():
    with mpmath.workdps(110):
        yield


def real(number):
    return mpmath.mpf(number.numerator) / number.denominator


def assert_encloses(ends, truth, digits=40):
    lower, upper = map(real, ends)
    assert lower <= truth <= upper
    assert upper - lower < max(1, abs(truth)) * 10**-digits


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_enclose_the_truth(name):
    function, low, high = FUNCTIONS[name]
    rng = random.Random(name)
    for _ in range(8 * MULTIPLIER):
        x = low + Fraction(rng.randrange(1, 1009), 1009) * (high - low)
        assert_encloses(value(f"{name}(x)", x=x), function(real(x)))
        assert_encloses(value(f"{name}(x + pi - pi)", x=x), function(real(x)))


def test_nested_radicals_tie_exactly():
    for rng in map(random.Random, range(60 * MULTIPLIER)):
        x, y = (
            "(" + " + ".join(f"{rng.randint(-4, 4)}*sqrt({rng.randint(1, 12)})" for _ in range(2)) + ")" for _ in "xy"
        )
        assert outcome(f"sqrt({x}**2 + 2*{x}*{y} + {y}**2) == abs({x} + {y})") == "certified"
        assert outcome(f"{x} == 0 or {y}/{x}*{x} == {y}") == "certified"
        assert outcome(f"{x}*{y} + 1e-3000 <= {y}*{x}") == "refuted"


def test_a_divisor_whose_conjugate_is_zero():
    assert outcome("1/(sqrt(6) + sqrt(2)*sqrt(3)) == sqrt(6)/12") == "certified"


def test_the_floor_of_a_surd_needs_no_rung():
    assert outcome("floor(sqrt(3)*10**3000) == isqrt(3*10**6000)") == "certified"


def test_a_margin_is_refined_until_it_has_digits():
    found = finding("sqrt(9*10^60 - 1208)/11 == 3*10^30/11")
    assert "off by about 1.8e-29" in found["detail"]


def test_overlap_gives_the_digits_of_agreement():
    found = finding("exp(1) == e + 1e-1500")
    assert found["reason"] == "undecided"
    assert 1220 < int(found["detail"].split("agree to ")[1].split()[0]) < 1240


@pytest.mark.parametrize(
    ("formula", "low", "high"),
    [
        ("x**3 - x - 1", 0, 2),
        ("x**2 - 1", 0, 2),
        ("sin(x) - x/3", 1, 3),
        ("tan(x) - x", 4, 4.6),
        ("atan(x) + log(x) - sqrt(x)", 0.5, 3),
        ("acosh(x) - x**-2", 1.01, 3),
        ("2**x - x**pi", 1, 2),
        ("-exp(x)/(1 + x*x) + 1.4", 1.6, 3),
    ],
)
def test_roots(formula, low, high):
    def f(x):
        return eval(formula.replace("1.4", "mpf('1.4')"), vars(mpmath) | {"x": x})

    truth = mpmath.findroot(f, mpmath.findroot(f, (low, high), solver="bisect", verify=False))
    assert_encloses(value(f"root(lambda x: {formula}, {low}, {high})"), truth)


def test_a_root_at_zero_and_a_bracket_with_three():
    assert_encloses(value("root(lambda x: sin(x), -1, 1)"), 0)
    assert outcome("root(lambda x: (x - 1)*(x - 1.001)*(x - 1.002), 0, 2) > 0") == "undecided"


def test_euler_products():
    zeta = mpmath.zeta
    assert_encloses(value("euler_product(lambda p: 1 + 1/(p*(p - 1)), 2)"), zeta(2) * zeta(3) / zeta(6))
    assert_encloses(value("euler_product(lambda p: 1 - p**-3, 5)"), 1 / zeta(3) * 8 / 7 * 27 / 26)
    assert_encloses(value("euler_product(lambda p: (p*p + 1)/(p*p - 1), 2)"), mpmath.mpf(5) / 2)
    assert_encloses(
        value("euler_product(lambda p: 1 - 900/p**2, 31)/euler_product(lambda p: 1 - 900/p**2, 37)"),
        mpmath.mpf(61) / 961,
    )
    assert (
        outcome('digits(euler_product(lambda p: 1 - 1/(p*(p - 1)), 2), "0.37395581361920228805472805434641641511")')
        == "certified"
    )


def test_matches_against_every_pair():
    for rng in map(random.Random, range(30 * MULTIPLIER)):
        forms = [
            Fraction(rng.randint(-30, 30), rng.randint(1, 12)) * Fraction(10) ** rng.randint(-9, 9) for _ in range(25)
        ]
        lows = [rng.choice([1, 9, 10, 99, 100, 999, 25, 333, rng.randint(1, 999)]) for _ in range(25)]
        windows = [[low, low + rng.choice([1, low])] for low in lows]
        scaled = [[abs(form) * Fraction(10) ** m for m in range(-12, 15)] for form in forms]
        pairs = [[i, j] for i, (a, b) in enumerate(windows) for j in range(25) if any(a <= x < b for x in scaled[j])]
        assert value("matches(W, F)", W=windows, F=forms) == pairs


def test_a_program_that_is_kept_remembers_nothing():
    def claim(x):
        return build_claim([("small", "y < 2")], {"x": x}, define=[("y", "sqrt(x)")])

    assert [outcome(claim(x)) for x in (1, 5, 3, -1, 1)] == [
        "certified",
        "refuted",
        "certified",
        "malformed",
        "certified",
    ]
