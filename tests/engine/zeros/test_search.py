"""The engine's searches and controls for zeros, judged by verifier A."""

import math
import random
import subprocess
import sys
from fractions import Fraction

import pytest

from jurat_core.kinds.zeros import PlaneMap, census_claim, entropy_claim
from jurat_engine.kinds.zeros import DEPTH, certify, entropy_task, part_count
from jurat_engine.kinds.zeros.controls import controls
from tests.support.zeros import finding, henon, system


def test_controls_get_their_verdicts():
    for seed in range(40):
        for control in controls(random.Random(seed)):
            expected = "certified" if control.true else "refused" if control.may_refuse else "refuted"
            assert finding(control.claim, control.certificate)["verdict"] == expected, control


def test_making_controls_loads_nothing_heavy():
    code = "import sys, jurat_engine.kinds as k; k.controls_for('zeros'); print({'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def entropy(plane_map, depth=DEPTH):
    best = entropy_task({"claim": entropy_claim(plane_map, Fraction("1.000001")), "depth": depth})
    return finding(best["claim"], best["certificate"]), Fraction(best["claim"]["growth"])


def test_entropy_of_the_horseshoe_is_ln_2():
    found, growth = entropy(henon(6))
    assert (found["verdict"], growth) == ("certified", 2)


def test_classical_entropy_lies_between_the_published_bound_and_the_estimate():
    found, growth = entropy(henon())
    assert found["verdict"] == "certified"
    assert 0.4320 < math.log(growth) < 0.4651


@pytest.mark.parametrize("plane_map", [henon("0.6"), henon("-1"), henon(0), henon(1, 0)])
def test_no_entropy_is_claimed_for_a_simple_map(plane_map):
    assert entropy(plane_map, 6)[0]["verdict"] == "refused"


def test_a_claim_of_entropy_is_searched_for_by_itself():
    assert finding(entropy_claim(henon(8, -1), Fraction("1.9")))["verdict"] == "certified"


@pytest.mark.parametrize("a", ["1e-90", "1e-7", "0", "1e7", "1e90"])
def test_extreme_parameters_are_refused_without_a_crash(a):
    assert finding(census_claim(henon(a), 3))["verdict"] == "refused"


@pytest.mark.parametrize(("plane_map", "points"), [(henon("1e6"), 8), (henon("1e-4"), 2), (henon(3, "1e-80"), 8)])
def test_scales_far_from_one(plane_map, points):
    assert finding(census_claim(plane_map, 3))["exact"]["points"] == points


def test_a_resonant_fixed_point_is_refused():
    assert finding(census_claim(PlaneMap([0, 0, 0, 1], -1), 4))["verdict"] == "refused"


def test_long_periods_are_split_and_bad_claims_are_not():
    assert [part_count(census_claim(henon(), period)) > 0 for period in (16, 21, 22, 60, 61)] == [0, 0, 1, 1, 0]
    assert certify(census_claim(henon(), 10**9)) == {}


@pytest.mark.parametrize(
    ("equations", "side", "zeros"),
    [
        (["sin(x)"], (1, 100), 31),
        (["*".join(f"(x - {n})" for n in range(1, 21))], (0, 21), 20),
        (["x - 1e-30"], (-1, 1), 1),
        (["x - 1e12"], (0, "1e13"), 1),
        (["exp(x) - 3"], (-1000, 1000), 1),
        (["sqrt(x) - 1/2"], (0, 1), 1),
        (["1000*x - y", "y^2 - 2"], (-2, 2), 2),
    ],
)
def test_systems(equations, side, zeros):
    assert finding(system("x y"[: 2 * len(equations)], equations, side))["exact"] == {"zeros": zeros}
