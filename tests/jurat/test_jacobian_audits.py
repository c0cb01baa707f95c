"""Counterexamples to the Jacobian conjecture: the examples, and the layout of their certificate."""

import copy
import json
from pathlib import Path

import sympy

EXAMPLE = Path(__file__).parents[2] / "examples" / "audits" / "jacobian.txt"


def test_the_examples_hold_and_a_nudged_coefficient_fails(client, tmp_path):
    assert [result.verdict.value for result in client.verify_many(EXAMPLE)] == ["CERTIFIED"] * 11
    path = tmp_path / "nudged.txt"
    path.write_text(EXAMPLE.read_text(encoding="utf-8").replace("x^3*z", "1.000001*x^3*z"), encoding="utf-8")
    standing = [result.name for result in client.verify_many(path) if result.verdict.value != "REFUTED"]
    assert standing == ["meng-yang-hessian"]


def alpoge():
    x, y, z = sympy.symbols("x y z")
    u, t = 1 + x * y, 4 + 3 * x * y
    components = [u**3 * z + y**2 * u * t, y + 3 * x * u**2 * z + 3 * x * y**2 * t, 2 * x - 3 * x**2 * y - x**3 * z]
    return {
        "id": "keller-0",
        "n": 3,
        "F": [[[*powers, str(c)] for powers, c in sympy.Poly(f, x, y, z).terms()] for f in components],
        "det": "-2",
        "collisions": [["0", "0", "-1/4"], ["1", "-3/2", "13/2"]],
        "image": ["-1/4", "0", "0"],
        "statement": "prose",
    }


def test_the_keller_certificate_and_its_damaged_copies(client, tmp_path):
    good = alpoge()
    nudged = copy.deepcopy(good)
    nudged["F"][0][0][3] = "1000001/1000000"
    damaged = {
        "det DF is that constant": nudged,
        "F is a gradient": good | {"hessian": True},
        "there are two or more points, all distinct": good | {"collisions": [["0", "0", "-1/4"], ["0", "0", "-2/8"]]},
        "each point goes to the image": good | {"collisions": [["0", "0", "-1/4"], ["1", "-3/2", "6"]]},
        "the determinant is not 0": good | {"F": [[], [], []], "det": "0", "image": [0, 0, 0]},
    }
    entries = [good, good | {"image": ["0"]}, *damaged.values()]
    (tmp_path / "k.json").write_text(json.dumps({"polynomialFormat": "prose", "entries": entries}, indent=1))
    first, short, *rest = client.verify_many(tmp_path / "k.json")
    assert (first.name, first.verdict.value, short.reason) == ("keller-0", "CERTIFIED", "malformed")
    assert [result.values["condition"] for result in rest] == list(damaged)
