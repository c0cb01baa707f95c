"""Verifier A alone on censuses: against published counts and exact algebra, and with damaged certificates."""

import os
import random
from fractions import Fraction

import pytest
import sympy

from jurat_core.kinds.zeros import PlaneMap, census_claim
from jurat_engine.kinds.zeros import certify
from tests.support.zeros import HENON_POINTS, HOLMES_POINTS, facts, finding, henon, holmes

ROUNDS = 20 * int(os.environ.get("TEST_MULTIPLIER", "1"))


def counts(plane_map, period, **more):
    return finding(census_claim(plane_map, period, **more))["exact"]


@pytest.mark.parametrize(("plane_map", "published"), [(henon(), HENON_POINTS), (holmes(), HOLMES_POINTS)])
def test_published_counts(plane_map, published):
    for period, points in enumerate(published, 1):
        least = sum(sympy.mobius(period // d) * published[d - 1] for d in sympy.divisors(period))
        found = counts(plane_map, period)
        assert (found["points"], found["orbits"]) == (points, least // period)


def test_published_tables(shared_data):
    tables = facts(shared_data, "henon"), facts(shared_data, "holmes")
    for make, table in (
        (henon, tables[0]["classical"]),
        (holmes, tables[1]["classical"]),
        (holmes, tables[1]["opposite_sign"]),
    ):
        for row in table["rows"]:
            found = counts(make(table.get("a", table.get("d")), table["b"]), row["p"])
            assert (found["points"], found["orbits"]) == (row["points"], row["primitive_orbits"]), row


def test_maps_of_the_line_against_sturm():
    """With b = 0 the periodic points are the real roots of one polynomial."""
    rng, x = random.Random(1), sympy.Symbol("x")
    for _ in range(ROUNDS):
        degree = rng.choice([2, 2, 3, 4])
        coefficients = [Fraction(rng.randint(-300, 300), 101) for _ in range(degree)] + [rng.choice([-1, 1, 2])]
        step, iterate = sympy.Poly(coefficients[::-1], x, domain="QQ"), sympy.Poly(x, x, domain="QQ")
        for period in range(1, 5 if degree == 2 else 3):
            iterate = step.compose(iterate)
            assert counts(PlaneMap(coefficients, 0), period)["points"] == (iterate - x).count_roots(), coefficients


def test_periods_one_and_two_against_closed_forms():
    rng = random.Random(2)
    for _ in range(2 * ROUNDS):
        a, b = Fraction(2 * rng.randint(-100, 200) + 1, 199), Fraction(rng.randint(-200, 200), 101)
        fixed, swapped = 2 * ((1 - b) ** 2 + 4 * a > 0), 2 * (4 * a > 3 * (1 - b) ** 2)
        assert counts(henon(a, b), 1)["points"] == fixed
        assert b == 1 or counts(henon(a, b), 2)["points"] == fixed + swapped, (a, b)


def test_a_horseshoe_has_every_word():
    assert counts(henon(6), 11)["points"] == 2**11


@pytest.mark.parametrize(("plane_map", "period"), [(henon(), 12), (henon("0.4"), 6), (holmes(), 6), (henon(1, -1), 8)])
def test_parts_add_up_to_the_whole(plane_map, period):
    assert counts(plane_map, period, parts=5) == counts(plane_map, period, parts=0)


@pytest.mark.parametrize(
    ("plane_map", "period"), [(henon(), 8), (henon("0.92"), 4), (holmes(), 3), (henon("1.2", -1), 6)]
)
def test_any_zero_removed_doubled_or_moved_is_rejected(plane_map, period):
    claim = census_claim(plane_map, period)
    certificate = certify(claim)
    zeros = certificate["zeros"]
    for place, zero in enumerate(zeros):
        others = zeros[:place] + zeros[place + 1 :]
        moved = zero | {"at": " ".join(f"{float(x) + 3 * float(zero['radius']):.12f}" for x in zero["at"].split())}
        for damaged in others, [*zeros, zero], [*others, moved]:
            assert finding(claim, certificate | {"zeros": damaged})["reason"] == "bad_certificate"


def test_a_shrunken_bound_is_rejected_though_it_holds_every_zero():
    claim = census_claim(henon(), 7)
    assert finding(claim, certify(claim) | {"bound": "1.4285714285"})["reason"] == "bad_certificate"
    assert finding(claim, certify(claim) | {"bound": "1.4285714286"})["verdict"] == "certified"


@pytest.mark.parametrize(
    ("plane_map", "nearby", "period"),
    [
        (henon("-0.1225"), henon("-0.1226"), 1),
        (henon("0.3675"), henon("0.3674"), 2),
        (holmes("0.8"), holmes("0.79"), 1),
    ],
)
def test_a_bifurcation_is_refused_whatever_the_certificate(plane_map, nearby, period):
    claim = census_claim(plane_map, period)
    borrowed = certify(census_claim(nearby, period)) | {"bound": "20"}
    assert finding(claim)["reason"] == "undecided"
    assert finding(claim, borrowed)["verdict"] == "refused"


@pytest.mark.slow
def test_period_24_in_parts_and_whole():
    assert counts(henon(), 24) == counts(henon(), 24, parts=0)


@pytest.mark.slow
@pytest.mark.parametrize(("make", "name", "parameter"), [(henon, "henon", "a"), (holmes, "holmes", "d")])
def test_published_grids(shared_data, make, name, parameter):
    grid = facts(shared_data, name)["grid"]
    for row in grid["rows"]:
        assert [counts(make(row[parameter], grid["b"]), period)["points"] for period in grid["periods"]] == row[
            "points"
        ]
