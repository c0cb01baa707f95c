"""Verifier A alone on entropy. Coverings are judged by sampling the map in exact rationals."""

import random
from fractions import Fraction
from itertools import product

from jurat_core.kinds.zeros import entropy_claim
from jurat_engine.kinds.zeros.controls import horseshoe
from tests.support.zeros import finding, henon

B = Fraction("0.3")
SAMPLES = [Fraction(n, 8) for n in range(-8, 9)]


def image(source, target, u, s):
    """Return the coordinates, in the target's frame, of the image of a point of the source."""
    cx, cy, ux, uy, sx, sy = map(Fraction, source["frame"].split())
    x, y = cx + u * ux + s * sx, cy + u * uy + s * sy
    cx, cy, ux, uy, sx, sy = map(Fraction, target["frame"].split())
    dx, dy = 1 - 6 * x * x + B * y - cx, x - cy
    return (sy * dx - sx * dy) / (ux * sy - uy * sx), (ux * dy - uy * dx) / (ux * sy - uy * sx)


def stretches_across(source, target):
    left, right = sorted([image(source, target, u, s)[0] for s in SAMPLES] for u in (-1, 1))
    return max(left) < -1 and min(right) > 1


def heights(source, target):
    return [abs(image(source, target, u, s)[1]) for u, s in product(SAMPLES[::4], repeat=2)]


def test_no_shaken_horseshoe_passes_unless_it_covers():
    rng, verdicts = random.Random(1), set()
    for _ in range(150):
        certificate = horseshoe(B, (0,))
        for each in certificate["sets"]:
            each["frame"] = " ".join(f"{float(x) + rng.gauss(0, 0.012):.6f}" for x in each["frame"].split())
        verdict = finding(entropy_claim(henon(6), 2), certificate)["verdict"]
        verdicts.add(verdict)
        if verdict == "certified":
            pairs = product(certificate["sets"], repeat=2)
            assert all(stretches_across(*pair) and max(heights(*pair)) < 1 for pair in pairs)
    assert verdicts == {"certified", "refused"}


def test_images_that_pass_by_fool_a_check_of_the_edges_alone_but_not_this_one():
    forgery = horseshoe(B, (0, 2))
    for pair in product(forgery["sets"], repeat=2):
        assert stretches_across(*pair)
        assert max(heights(*pair)) < 1 or min(heights(*pair)) > 1
    assert "not proved to cover" in finding(entropy_claim(henon(6), 4), forgery)["detail"]


def test_chains_that_are_one_orbit_are_not_counted_twice():
    assert "not disjoint" in finding(entropy_claim(henon(6), 4), horseshoe(B, (0, 0)))["detail"]
