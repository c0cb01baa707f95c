"""The kind `zeros` against closed forms and other libraries, and with damaged certificates."""

import json
import os
import random
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

from jurat_verifier_b import kinds
from jurat_verifier_b.kinds.zeros import census, elementary
from jurat_verifier_b.kinds.zeros.census.equations import BITS, equations_of
from jurat_verifier_b.kinds.zeros.census.grid import Grid
from jurat_verifier_b.kinds.zeros.plane_map import PlaneMap

RUNS = int(os.environ.get("TEST_MULTIPLIER", "1"))
LINES = (Path(__file__).parents[3] / "docs/spec/vectors/zeros.jsonl").read_bytes().splitlines()
VECTORS = [one for one in map(json.loads, LINES) if "claim" in one and "parts" not in one]


def decide(claim, certificate):
    claim = {"kind": "zeros", "version": 1} | claim
    finding = kinds.decide(json.dumps(claim).encode(), json.dumps(certificate).encode())
    assert not finding.get("detail", "").startswith("unexpected"), finding
    return finding


def accepted(form):
    chosen = [one for one in VECTORS if one["claim"].get("form") == form and one["verdict"] == "certified"]
    return [pytest.param(one["claim"], one.get("certificate", {}), id=one["name"]) for one in chosen]


@pytest.mark.parametrize("name", ["exp", "log", "atan", "sin", "cos"])
def test_elementary_functions_contain_mpmath(name):
    rng = random.Random(1)
    for _ in range(400 * RUNS):
        bits = rng.choice([128, 192, 700])
        lo = (rng.getrandbits(rng.randint(1, bits + 10)) + 1) * (1 if name == "log" else rng.choice([1, -1]))
        hi = lo + rng.getrandbits(rng.choice([0, 3, bits // 2, bits, bits + 3]))
        lower, upper = getattr(elementary, name)((lo, hi), bits)
        with mpmath.workprec(3000):
            for x in (lo, hi, rng.randint(lo, hi)):
                assert lower <= mpmath.ldexp(getattr(mpmath, name)(mpmath.ldexp(x, -bits)), bits) <= upper, (lo, hi)


def test_narrowing_keeps_a_planted_cycle():
    import numpy as np

    rng = random.Random(2)
    for _ in range(300 * RUNS):
        # The two lowest coefficients are solved for, so that (x, y) is a cycle.
        x, y = Fraction(rng.randint(1, 50), 101), Fraction(-rng.randint(1, 50), 103)
        b = Fraction(rng.randint(-9, 9), 10)
        upper = [Fraction(rng.randint(-9, 9), 7) for _ in range(rng.randint(0, 3))] + [
            rng.choice([-1, 1]) * Fraction(61, 3)
        ]
        at_x, at_y = ((1 - b) * v - sum(c * u**k for k, c in enumerate(upper, 2)) for u, v in ((x, y), (y, x)))
        linear = (at_x - at_y) / (x - y)
        equations = equations_of(PlaneMap([at_x - linear * x, linear, *upper], b))
        grid = Grid(equations, (1 << BITS) - 1, 2)
        for bits in (BITS, grid.bits):
            zero = [x * 2**bits, y * 2**bits]
            lo = [z // 1 - rng.getrandbits(rng.randint(0, bits - 2)) for z in zero]
            hi = [z // 1 + 1 + rng.getrandbits(rng.randint(0, bits - 2)) for z in zero]
            for _ in range(4):
                if bits == BITS:
                    assert equations.sweep(lo, hi, range(2)) and equations.newton_step(lo, hi)
                else:
                    box = grid.newton_step(*grid.sweep(np.array([lo]).T, np.array([hi]).T))
                    lo, hi = (side[:, 0].tolist() for side in box[:2])
                assert all(left <= z <= right for left, z, right in zip(lo, zero, hi, strict=True))


@pytest.mark.parametrize("threshold", [0, 1 << 62], ids=["grid", "integers"])
@pytest.mark.parametrize(("claim", "certificate"), accepted("census"))
def test_damaged_census(claim, certificate, threshold, monkeypatch):
    expected, zeros = decide(claim, certificate), certificate["zeros"]
    monkeypatch.setattr(census, "MOST_WORDS_WITHOUT_GRID", threshold)
    assert decide(claim, certificate) == expected
    assert decide(claim, certificate | {"bound": "0.001"})["reason"] == "bad_certificate"
    for i in range(min(len(zeros), 6 * RUNS)):
        for damaged in (zeros[:i] + zeros[i + 1 :], [*zeros, zeros[i]]):
            assert decide(claim, certificate | {"zeros": damaged})["reason"] == "bad_certificate"


@pytest.mark.parametrize(("claim", "certificate"), accepted("entropy"))
def test_moving_any_set_breaks_the_entropy_bound(claim, certificate):
    sets = certificate["sets"]
    for i, one in enumerate(sets[: 30 * RUNS]):
        moved = one | {"frame": "50 " + one["frame"].split(" ", 1)[1]}
        assert decide(claim, certificate | {"sets": [*sets[:i], moved, *sets[i + 1 :]]})["reason"] == "bad_certificate"


def test_system_with_planted_roots():
    rng = random.Random(3)
    for _ in range(10 * RUNS):
        roots = [Fraction(k, 7) for k in rng.sample(range(-20, 20), 3)]
        tree = ["*", *(["-", "x", str(root)] for root in roots)]
        claim = {"form": "system", "variables": ["x"], "equations": [tree], "region": [["-3", "3"]]}
        zeros = [{"at": [f"{float(root):.8f}"], "radius": ["0.01"]} for root in roots]
        finding = decide(claim, {"complete": True, "zeros": zeros})
        assert finding["exact"] == {"zeros": 3}
        for i, root in enumerate(roots):
            lower, upper = map(Fraction, finding["enclosures"][f"x#{i + 1}"])
            assert lower <= root <= upper <= lower + Fraction(3, 10**19)
            for damaged in (zeros[:i] + zeros[i + 1 :], [*zeros, zeros[i]]):
                assert decide(claim, {"complete": True, "zeros": damaged})["reason"] == "bad_certificate"


def test_fit_of_two_lengths_meets_both_rates():
    rng = random.Random(4)
    for _ in range(20 * RUNS):
        short, long = rng.sample(range(10, 91), 2)
        tasks = [["1", f"{short}/100", "1", 2], ["8", f"{long}/100", "3", 5]]
        claim = {"form": "fit", "tasks": tasks, "penalty": "0", "percents": sorted([short, long])}
        enclosures = decide(claim, {"at": ["0", "0"]})["enclosures"]
        for percent, minutes in ((short, 1), (long, 8)):
            lower, upper = map(Fraction, enclosures[f"p{percent}"])
            assert lower <= minutes <= upper <= lower + Fraction(1, 10**20)
