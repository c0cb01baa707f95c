"""The forms `fit` and `trend` against closed forms and mpmath, and at the edges of their rules."""

import json
import random
from fractions import Fraction

import mpmath
import pytest

from jurat_verifier_b import kinds
from jurat_verifier_b.kinds.finding import Refusal
from jurat_verifier_b.kinds.zeros import fit, linear
from jurat_verifier_b.kinds.zeros.fit import optimum, tasks, trend

TASKS = [["1/2", "0.8", "1", 2], ["8", "0.2", "3", 5]]  # Two lengths, so that the fit meets both rates.
FIT = {"form": "fit", "tasks": TASKS, "penalty": "0", "percents": [20, 50, 80]}


def decide(members, at):
    claim = {"kind": "zeros", "version": 1} | members
    return kinds.decide(json.dumps(claim).encode(), json.dumps({"at": at}).encode())


def holds(enclosure, number):
    lower, upper = map(Fraction, enclosure)
    return lower <= number <= upper <= lower + abs(number) / Fraction(10**24)


def test_the_horizons_of_two_lengths():
    finding = decide(FIT, ["-0.6", "0.6"])
    assert finding["exact"] == {"tasks": 2, "separable": False} and "detail" not in finding
    assert all(holds(finding["enclosures"][f"p{q}"], t) for q, t in ((20, 8), (50, 2), (80, Fraction(1, 2))))


def models(*pairs):
    """In each model success falls to a half at 2^exponent minutes."""
    lengths = [(day, Fraction(2) ** (exponent - 1), Fraction(2) ** (exponent + 1)) for day, exponent in pairs]
    return [{"released": day, "tasks": [[str(a), "0.6", "1", 1], [str(b), "0.4", "1", 1]]} for day, a, b in lengths]


def test_the_doubling_time_is_that_of_least_squares():
    listed = models(("2024-02-28", -1), ("2024-03-01", 2), ("2024-03-06", 1))
    finding = decide({"form": "trend", "models": listed, "penalty": "0", "percent": 50}, [["-0.4", "0.3"]] * 3)
    assert finding["exact"] == {"models": 3} and holds(finding["enclosures"]["doubling_days"], Fraction(26, 5))


def test_the_gradient_and_the_hessian():
    rows = [["1/3", "1", "1/999", 2], ["5", "1/3", "2/999", 3], ["5", "0", "1/99", 1], ["5", "0", "1/99", 1]]
    groups = optimum._groups(tasks.read_tasks(rows), 40)
    numbers = [[float(Fraction(x)) for x in row] for row in rows]
    total = sum(v / k**0.5 for _, _, v, k in numbers)
    for w, c in ((1, -1), (-2, 3)):
        expected = [w / 4, 0, 1 / 4, 0, 0]
        for t, y, v, k in numbers:
            x, share = mpmath.log(t, 2), v / k**0.5 / total
            p = 1 / (1 + mpmath.exp(-w * x - c))
            terms = (p - y) * x, p - y, p * (1 - p) * x * x, p * (1 - p) * x, p * (1 - p)
            expected = [so_far + share * term for so_far, term in zip(expected, terms, strict=True)]
        found = optimum._derivatives(groups, (1 << 38, 1 << 38), w << 40, c << 40, 40)
        assert all(lo <= x * 2**40 <= hi < lo + 10**4 for (lo, hi), x in zip(found, expected, strict=True))


def test_the_error_is_that_of_strong_convexity(monkeypatch):
    # With the digits asked for taken away, the radius of convexity is all that limits the error.
    monkeypatch.setattr(optimum, "REQUIRED_DIGITS", 0)
    monkeypatch.setattr(optimum, "NEWTON_STEPS", 0)
    rng, rows, proved = random.Random(1), tasks.read_tasks([["1", "1", "1", 1], ["15", "0", "1", 1]]), 0
    for _ in range(300):
        ranges = [(-9, 4), (-9, 4), (0, 900), (-300, 300), (0, 900)]
        at = optimum.Derivatives(*((lo := rng.randint(*span), lo + rng.choice([0, 9])) for span in ranges))
        monkeypatch.setattr(optimum, "_derivatives", lambda *_, at=at: at)
        try:
            found = optimum.enclose_optimum(rows, Fraction(0), [Fraction(1), Fraction(-1)], 10)
        except Refusal:
            continue
        mu = Fraction(at.ww[0] * at.cc[0] - max(x * x for x in at.wc), 2 * (at.ww[1] + at.cc[1]))
        error = (max(map(abs, at.w)) + max(map(abs, at.c))) / mu * 1024
        for (lo, hi), middle in zip(found, (1024, -1024), strict=True):
            assert lo <= middle - error and middle + error <= hi and mu > 0
        assert error * (1 + mpmath.log(15, 2)) < 512  # No logit moves by a half.
        proved += 1
    assert proved > 20


def test_a_slope_or_an_exponent_at_its_limit_has_no_horizon():
    one, tiny = 1 << 80, (1 << 80) // 10**12
    assert [optimum.is_near_zero(x, 80) for x in [(tiny, one), (-one, -tiny), (-one, one)]] == [True] * 3
    assert [optimum.is_near_zero(x, 80) for x in [(tiny + 1, one), (-one, -tiny - 1)]] == [False] * 2
    assert optimum.horizon_exponent(optimum.Optimum((one, one), (999 * one, 999 * one)), 50, 80)[0] >> 80 == -1000
    with pytest.raises(Refusal, match="undecided"):
        optimum.horizon_exponent(optimum.Optimum((one, one), (1000 * one, 1000 * one)), 50, 80)


def test_a_power_of_two_holds_both_ends():
    for lo, hi in [(-7, -5), (2, 5), (-2, 1)]:
        lower, upper = map(float, fit._power_of_two((lo << 38, hi << 38), 40))
        assert lower <= 2 ** (lo / 4) < lower * 1.001 and upper / 1.001 < 2 ** (hi / 4) <= upper


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ({"percents": [1, 99]}, "certified"),
        ({"percents": list(range(1, 21))}, "certified"),
        *(({"percents": bad}, "malformed") for bad in ([0], [100], [5, 5], list(range(1, 22)))),
        *(({"tasks": [*TASKS, bad]}, "malformed") for bad in (["0", "1", "1", 1], ["1", "1", "0", 1], "1111", 1)),
        *(({"tasks": [*TASKS, bad]}, "malformed") for bad in (["1", "1.1", "1", 1], ["1", "1", "1", True])),
        ({"tasks": [["1", "1", "1", 1], ["2", "1/2", "1", 1], ["3", "0", "1", 1]]}, "refuted"),
        ({"tasks": [["1", "0", "1", 1], ["2", "1/2", "1", 1], ["3", "1", "1", 1]]}, "refuted"),
        ({"tasks": [["1", "1", "1", 1], ["3", "0", "1", 1]], "penalty": "1"}, "certified"),
        ({"penalty": "-1e-9"}, "malformed"),
    ],
)
def test_the_edges_of_a_fit(members, expected):
    finding = decide(FIT | members, ["-0.6", "0.6"])
    assert finding.get("reason", finding["verdict"]) == expected


def test_the_most_tasks_and_models(monkeypatch):
    listed = models(("2024-01-01", 0), ("2024-01-02", 1))
    for module, name, most in ((tasks, "MAX_TASKS", 2), (trend, "MAX_TASKS", 4), (trend, "MAX_MODELS", 2)):
        monkeypatch.setattr(module, name, most - 1)
        with pytest.raises(Refusal, match="over_budget"):
            trend._read_models(listed, Fraction(0))
        monkeypatch.setattr(module, name, most)
        assert len(trend._read_models(listed, Fraction(0))) == 2


def test_a_proposed_inverse_is_near_the_true_one():
    matrix = [[0, 2, 1], [1, 0, 3], [4, 1, 0]]
    inverse = linear.propose_inverse([[x << 20 for x in row] for row in matrix], 20)
    for i, row in enumerate(inverse):
        assert all(
            abs(linear.dot(row, column) - ((i == j) << 20)) < 20 for j, column in enumerate(zip(*matrix, strict=True))
        )
    assert linear.propose_inverse([[4, 8], [2, 4]], 2) is None


def test_sums_start_from_exactly_zero():
    [group] = optimum._groups(tasks.read_tasks([["2", "1/2", "1", 1]]), 20)
    assert (group.share, group.successes) == ((1 << 20, 1 << 20), (1 << 19, 1 << 19))
    first, _ = optimum._groups(tasks.read_tasks([["1", "1", "1", 1], ["2", "1", "1/8", 1]]), 4)
    assert first.share == (14, 15)  # 16 * 8/9.
    assert optimum._derivatives([], (0, 0), 5, 7, 20) == ((0, 0),) * 5


@pytest.mark.parametrize("logit", [(0, 300), (-300, 0), (-300, 1), (-1, 300), (1, 300)])
def test_the_logistic_function_around_zero(logit):
    lo, hi = optimum._logistic(logit, 8)
    assert all(lo <= 256 / (1 + mpmath.exp(-x / 256)) <= hi for x in logit)


@pytest.mark.parametrize("rate", ["1/2", "1e-40"])
@pytest.mark.parametrize("weight", ["1e-40", "1e40"])
def test_the_scale_has_at_least_192_bits(rate, weight):
    assert optimum.bits_for(tasks.read_tasks([["1", rate, weight, 1]]), Fraction(1, 10**9)) >= 192


def test_an_enclosure_that_is_too_wide_or_not_convex_is_refused(monkeypatch):
    monkeypatch.setattr(optimum, "NEWTON_STEPS", 0)
    # The slope is -ln(2) and the intercept ln(2).
    assert decide(FIT, ["-0.69314718055994530942", "0.69314718055994530942"])["reason"] == "bad_certificate"
    monkeypatch.setattr(optimum, "_derivatives", lambda *_: optimum.Derivatives(*[(0, 0)] * 5))
    assert decide(FIT, ["0", "0"])["reason"] == "bad_certificate"


def test_separable_tasks_are_said_to_be():
    finding = decide(FIT | {"tasks": [["2", "1/2", "1", 1]], "penalty": "1", "percents": []}, ["0", "0"])
    assert finding["exact"]["separable"] is True and "penalty" in finding["detail"]
