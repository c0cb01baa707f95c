"""The form `entropy` on small integers, where the strict inequalities of zeros-entropy.md often tie."""

import json
import random
from fractions import Fraction
from itertools import product

import pytest

from jurat_verifier_b import kinds
from jurat_verifier_b.kinds.zeros import entropy
from jurat_verifier_b.kinds.zeros.entropy import HSet, Image
from jurat_verifier_b.kinds.zeros.numerals import SHORT_UNIT
from jurat_verifier_b.kinds.zeros.plane_map import PlaneMap

CLAIM = {"kind": "zeros", "version": 1, "form": "entropy", "polynomial": ["1", "0", "-6"], "b": "0.3", "growth": "2"}
LEFT = {"frame": "-0.38 0 0.17 0 -0.0395 0.6", "covers": [0, 1], "weight": 1}
RIGHT = LEFT | {"frame": "0.38 0 0.17 0 0.0395 0.6"}
ENDS = list(product((1, -1), (0, 1)))
CORNERS = list(product((1, -1), (1, -1), (0, 1)))


def random_frame(rng, most):
    while True:
        cx, cy, ux, uy, sx, sy = frame = [rng.randint(-size, size) for size in (most, most, 2, 2, 2, 2)]
        if ux * sy != uy * sx:
            return frame, entropy._read_set(LEFT | {"frame": f"{cx} {cy} {ux} {uy} {sx} {sy}"}, 0, 2)


def point(frame, u, s):
    return frame[0] + frame[2] * u + frame[4] * s, frame[1] + frame[3] * u + frame[5] * s


def coordinates(frame, x, y):
    cx, cy, ux, uy, sx, sy = frame
    determinant = Fraction(ux * sy - uy * sx)
    return ((x - cx) * sy - (y - cy) * sx) / determinant, ((y - cy) * ux - (x - cx) * uy) / determinant


def test_the_quadratics_are_the_map_in_the_targets_coordinates():
    rng = random.Random(1)
    for _ in range(10):
        constant, linear, leading, b = (Fraction(rng.randint(-9, 9) or 1, q) for q in (3, 7, 11, 13))
        (first, source), (second, target) = random_frame(rng, 5), random_frame(rng, 5)
        image = entropy.IntegerMap(PlaneMap([constant, linear, leading], b)).image(source)
        for u, s in [(0, 0), (1, 0), (-1, 1), (1, 1)]:
            x, y = point(first, u, s)
            for axis, g in enumerate(coordinates(second, constant + linear * x + leading * x * x + b * y, x)):
                k, k_u, k_s, kappa = entropy._quadratic(image, target, axis)
                found = k + k_u * u + k_s * s + kappa * (image.alpha * u + image.beta * s) ** 2
                assert found == g * image.scale * target.area and type(found) is int
    assert source.centre[0] == first[0] * SHORT_UNIT


def test_coverings_are_accepted_just_within_the_stated_bounds():
    rng = random.Random(2)
    for _ in range(400):
        k, k_s, kappa, alpha, beta = (rng.randint(-3, 3) for _ in range(5))
        k_u = rng.randint(-60, 60)
        big = 10**30 + 1  # No double holds these products.
        image = Image(2 * big, (k * big, 0), (k_u * big, 0), (k_s * big, 0), kappa * big, alpha, beta)
        square = [k + u * k_u + s * k_s + t * kappa * (abs(alpha) + abs(beta)) ** 2 for u, s, t in CORNERS]
        top, bottom = (
            [k + u * k_u + kappa * (alpha**2 + t * beta**2) + s * (k_s + 2 * u * kappa * alpha * beta) for s, t in ENDS]
            for u in (1, -1)
        )
        reach, stretch = max(map(abs, square)), max(min(min(top), -max(bottom)), min(min(bottom), -max(top)))
        for area in {1, reach // 2, reach // 2 + 1, max(stretch // 2, 1), max(stretch // 2 - 1, 1), stretch // 2 + 1}:
            target = HSet((0, 0), (1, 0), (0, 1), ((1, 0), (1, 0)), max(area, 1), [0], 1)
            assert entropy._stays_between(image, target) == (reach < 2 * target.area)
            assert entropy._stretches_across(image, target) == (stretch > 2 * target.area)


@pytest.mark.parametrize(("k", "stretches"), [(-1, False), (0, True), (1, False)])
def test_one_unit_beyond_each_side_is_enough_to_stretch_across(k, stretches):
    target = HSet((0, 0), (1, 0), (0, 1), ((1, 0), (0, 1)), 1, [0], 1)
    image = Image(scale=5, centre=(k, 0), u=(6, 0), s=(0, 0), bend=0, alpha=0, beta=0)
    assert entropy._stretches_across(image, target) is stretches


def test_sets_that_touch_are_not_separated():
    rng = random.Random(3)
    for _ in range(150):
        (first, one), (second, other) = random_frame(rng, 4), random_frame(rng, 4)
        corners = [coordinates(second, *point(first, u, s)) for u, s in product((1, -1), repeat=2)]
        assert entropy._lies_beyond(one, other) == any(min(g) > 1 or max(g) < -1 for g in zip(*corners, strict=True))


@pytest.mark.parametrize(
    ("members", "sets", "reason"),
    [
        ({}, [LEFT, RIGHT], None),
        ({"growth": "1"}, [LEFT | {"covers": [0]}], None),
        ({"growth": "3/2"}, [LEFT | {"weight": 2}, RIGHT], None),
        ({"growth": "1.51"}, [LEFT | {"weight": 2}, RIGHT], "bad_certificate"),
        ({"growth": "0.99"}, [LEFT, RIGHT], "malformed"),
        ({}, [], "bad_certificate"),
        ({}, [LEFT, LEFT], "bad_certificate"),
        ({}, [LEFT, RIGHT | {"weight": 0}], "bad_certificate"),
        ({}, [LEFT, None], "bad_certificate"),
        *(({}, [LEFT, RIGHT | {"covers": bad}], "bad_certificate") for bad in ([], [1, 1], [-1, 0], [0, 2], [0, True])),
    ],
)
def test_the_edges_of_claim_and_certificate(members, sets, reason):
    finding = kinds.decide(json.dumps(CLAIM | members).encode(), json.dumps({"complete": True, "sets": sets}).encode())
    assert finding.get("reason") == reason


def test_the_most_sets_and_coverings(monkeypatch):
    monkeypatch.setattr(entropy, "MAX_SETS", 9)
    assert len(entropy._read_sets([LEFT | {"covers": list(range(8))}] * 9)) == 9
    for sets in ([LEFT] * 10, [LEFT | {"covers": list(range(9))}] * 9):
        with pytest.raises(entropy.Refusal, match="bad_certificate"):
            entropy._read_sets(sets)


def test_a_side_of_either_set_may_separate():
    frames = ["0 0 1 0 0 1", "2 2 3 -3 0.1 0.1"]
    for order in (frames, frames[::-1]):
        sets = entropy._read_sets([LEFT | {"frame": frame} for frame in order])
        assert entropy._lies_beyond(*sets) != entropy._lies_beyond(*sets[::-1])
        assert entropy._check_separation(sets) is None
