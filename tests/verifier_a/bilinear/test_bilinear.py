"""Verifier A alone, by both of its routes, against the definition summed term by term."""

import itertools
import json
import os
import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from jurat_core.claims import canonical
from jurat_core.kinds.bilinear import Factor, scheme_claim, tensor_claim
from jurat_engine.kinds.bilinear.controls import STRASSEN
from jurat_verifier_a.kinds import bilinear, decide
from jurat_verifier_a.kinds.bilinear import bounded

ROUNDS = int(os.environ.get("TEST_MULTIPLIER", "1"))
VECTORS = Path(__file__).parents[3] / "docs" / "spec" / "vectors" / "bilinear.jsonl"


@pytest.fixture(autouse=True, params=["flint", "numpy"])
def route(request, monkeypatch):
    monkeypatch.setattr(bilinear, "FEW_EQUATIONS", 0 if request.param == "numpy" else 1 << 25)


def finding_of(claim):
    return decide(canonical(claim), b"{}")


def factors_of(products):
    return tuple(Factor.from_rows(rows) for rows in zip(*products, strict=True))


def summed(products, ring):
    """Map (i, j, k, power) to the coefficient, straight from the definition."""
    total = Counter()
    for forms in products:
        terms = [[(i, d, x) for i, entry in enumerate(form) for d, x in entry.items()] for form in forms]
        for (i, d, x), (j, e, y), (k, f, z) in itertools.product(*terms):
            power, value = d + e + f, x * y * z
            if ring == "Q(i)":
                power, value = power % 2, value * (-1) ** (power // 2)
            total[i, j, k, power] += value
    return total


def in_ring(value, ring):
    value = Fraction(value)
    if ring.startswith("F"):
        return value.numerator * pow(value.denominator, -1, int(ring[1:])) % int(ring[1:])
    return value


def random_products(rng, powers, denominators):
    widths = [rng.randint(1, 4) for _ in range(3)]
    height = rng.choice([1, 7, 31, 1000, 2**20, 2**21, 2**70])

    def entry():
        values = (Fraction(rng.choice([-height, -1, 1, height]), rng.choice(denominators)) for _ in powers)
        return {power: value for power, value in zip(powers, values, strict=True) if rng.random() < 0.6}

    return [[[entry() for _ in range(width)] for width in widths] for _ in range(rng.randint(1, 5))]


def test_the_vectors():
    for vector in map(json.loads, VECTORS.read_text(encoding="utf-8").splitlines()):
        finding = finding_of(vector["claim"])
        for member in ("verdict", "reason", "exact"):
            assert finding.get(member) == vector.get(member), vector["name"]


@pytest.mark.parametrize(
    ("ring", "laurent", "powers"),
    [
        ("Q", None, [0]),
        ("Q(i)", None, [0, 1]),
        ("F5", None, [0]),
        ("F4294967291", None, [0]),
        ("Q", "border", [-1, 0, 2]),
        ("F3", "exact", [-1, 0, 1]),
    ],
)
def test_wrong_equations_are_counted_and_the_first_is_named(ring, laurent, powers):
    rng = random.Random(ring)
    for _ in range(25 * ROUNDS):
        products = random_products(rng, powers, rng.choice([[1], [1, 2]]))
        found = summed(products, ring)
        target = {key[:3]: int(value) for key, value in found.items() if key[3] == 0 and rng.random() < 0.9}
        expected = Counter({(*key, 0): value for key, value in target.items()})
        keys = (key for key in found.keys() | expected.keys() if laurent != "border" or key[3] <= 0)
        wrong = sorted(key for key in keys if in_ring(found[key] - expected[key], ring))
        finding = finding_of(tensor_claim(factors_of(products), target, ring=ring, rank=5, laurent=laurent))
        assert finding["verdict"] == ("refuted" if wrong else "certified"), products
        if wrong:
            assert finding["exact"]["wrong"] == [
                {
                    "layout": "explicit",
                    "count": len({key[:3] for key in wrong}),
                    "at": list(wrong[0][:3]),
                    "power": wrong[0][3],
                    "found": str(in_ring(found[wrong[0]], ring)),
                    "expected": str(in_ring(expected[wrong[0]], ring)),
                }
            ], products


@pytest.mark.parametrize("ring", ["Q", "F2"])
def test_strassen_fails_when_any_coefficient_is_changed(ring):
    for t, side, index in itertools.product(range(7), range(3), range(4)):
        products = [[list(form) for form in product] for product in STRASSEN]
        products[t][side][index] += 1 if ring == "F2" else Fraction(1, 10**9)
        assert finding_of(scheme_claim(factors_of(products), (2, 2, 2), ring=ring, rank=7))["verdict"] == "refuted"


@pytest.mark.parametrize("bits", [15, 16, 31, 32, 63, 64])
@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_sums_at_the_edge_of_a_machine_integer_do_not_wrap(bits, offset):
    half = 2 ** (bits - 1)
    factors = factors_of([[[half], [1], [1]], [[half + offset], [1], [1]]])
    [wrong] = finding_of(tensor_claim(factors, {}, ring="Z", rank=2))["exact"]["wrong"]
    assert wrong["found"] == str(2 * half + offset)


def test_products_may_be_taken_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr(bounded, "_BLOCK", 32)
    assert finding_of(scheme_claim(factors_of(STRASSEN), (2, 2, 2), ring="Z", rank=7))["verdict"] == "certified"


def test_a_refutation_names_the_equation_in_words():
    claim = scheme_claim(factors_of(STRASSEN[:6]), (2, 2, 2), ring="Z", rank=7)
    assert finding_of(claim)["detail"] == (
        "4 of 64 equations fail over Z in the closer layout, AC: "
        "the coefficient of a12*b21 in entry (1,1) of AB is 0, not 1"
    )
