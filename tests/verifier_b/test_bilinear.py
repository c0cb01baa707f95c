"""The kind bilinear, against sums of fractions taken one equation at a time."""

import json
import os
import random
import struct
from base64 import b64encode
from collections import defaultdict
from fractions import Fraction
from itertools import product

import pytest

from jurat_verifier_b import kinds
from jurat_verifier_b.kinds.bilinear.slots import Slots

MULTIPLIER = int(os.environ.get("TEST_MULTIPLIER", "1"))
RINGS = ["Z", "Q", "Q(i)", "F2", "F3", "F7", "F4294967291"]


def sparse(terms, size):
    """Terms map (row, column, power) to a coefficient."""
    groups = defaultdict(list)
    for (row, column, power), coefficient in terms.items():
        groups[coefficient, power].append(row * size + column)
    return [[str(c), str(d), b64encode(struct.pack(f"<{len(at)}I", *at)).decode()] for (c, d), at in groups.items()]


def schoolbook(n, m, p, layout):
    cells = list(product(range(n), range(m), range(p)))
    return [(r * m + x, x * p + c, r * p + c if layout == "AC" else c * n + r) for r, x, c in cells]


def decide(factors, dimensions, length, /, **members):
    arrays = {name: sparse(terms, size) for name, terms, size in zip("uvw", factors, dimensions, strict=True)}
    claim = {"kind": "bilinear", "version": 1, "length": str(length), **arrays, **members}
    return kinds.decide(json.dumps(claim).encode(), b"{}")


def brute_force(factors, dimensions, targets, ring, laurent):
    def normal(x):
        return x.numerator * pow(x.denominator, -1, int(ring[1:])) % int(ring[1:]) if ring[0] == "F" else x

    sums = defaultdict(lambda: defaultdict(Fraction, {0: Fraction(0)}))
    for ((t, i, d), x), ((s, j, e), y) in product(factors[0].items(), factors[1].items()):
        for (r, k, f), z in factors[2].items() if s == t else ():
            halves, power = divmod(d + e + f, 2) if ring == "Q(i)" else (0, d + e + f)
            sums[i, j, k][power] += x * y * z * (-1) ** halves * (r == t)
    exact = {"products": len(set.intersection(*({t for t, _, _ in terms} for terms in factors)))}
    wrong = []
    for layout, target in targets.items():
        failures = [
            (at, d, normal(x), expected)
            for at in product(*map(range, dimensions))
            for d, x in sorted(sums[at].items())
            if normal(x) != (expected := normal(Fraction(0 if d else target.get(at, 0))))
            and (d <= 0 or laurent != "border")
        ]
        if not failures:
            orders = [d for powers in sums.values() for d, x in powers.items() if d > 0 and normal(x)]
            return exact | {"layout": layout} | ({"error_order": min(orders)} if orders else {})
        at, power, found, expected = failures[0]
        first = {"at": list(at), "power": power, "found": str(found), "expected": str(expected)}
        wrong.append({"layout": layout, "count": len({failure[0] for failure in failures}), **first})
    return exact | {"wrong": wrong}


def random_coefficient(rng, ring):
    numerator = rng.choice([1, -1]) * rng.choice([1, 1, 2, 3, 7, 2**31, 2**64 - 1])
    return Fraction(numerator, 1 if ring == "Z" else rng.choice([1, 1, 5, 11]))


def test_random_schemes_agree_with_brute_force():
    rng, outcomes = random.Random(1), set()
    for _ in range(500 * MULTIPLIER):
        ring, (n, m, p) = rng.choice(RINGS), (rng.randint(1, 3) for _ in range(3))
        laurent = None if ring == "Q(i)" else rng.choice([None, "border", "exact"])
        powers = [-1, 0, 1, 2] if laurent else [0, 1] if ring == "Q(i)" else [0]
        dimensions, cells = (n * m, m * p, n * p), schoolbook(n, m, p, rng.choice(["AC", "CA"]))
        factors, length = [{}, {}, {}], len(cells) + 2
        for t, (i, j, k) in enumerate(cells):
            unit, d = rng.choice([-1, 1] if ring == "Z" else [-1, Fraction(5, 11)]), rng.choice(powers)
            factors[0][t, i, d] = Fraction(unit)
            factors[1][t, j, d if ring == "Q(i)" else -d] = Fraction(-1 if ring == "Q(i)" and d else 1)
            factors[2][t, k, 0] = 1 / Fraction(unit)
        for _ in range(rng.choice([0, 1, 2, 30])):
            side = rng.randrange(3)
            place = rng.randrange(length), rng.randrange(dimensions[side]), rng.choice(powers)
            factors[side][place] = random_coefficient(rng, ring)
        rank = len(cells) - rng.choice([0, 0, 1])
        members = {"ring": ring, "rank": str(rank)} | ({"laurent": laurent} if laurent else {})
        if rng.random() < 0.3:
            target = dict.fromkeys(cells, 1) | rng.choice([{}, {cells[-1]: -6}, {cells[0]: 2**70}])
            terms = {(i * dimensions[1] + j, k, 0): x for (i, j, k), x in target.items()}
            targets = {"explicit": target}
            members |= {"dimensions": list(map(str, dimensions)), "target": sparse(terms, dimensions[2])}
        else:
            layouts = rng.choice([["AC"], ["CA"], ["AC", "CA"]])
            targets = {layout: dict.fromkeys(schoolbook(n, m, p, layout), 1) for layout in layouts}
            members |= {"shape": [str(n), str(m), str(p)], "layouts": layouts}
        finding, exact = (
            decide(factors, dimensions, length, **members),
            brute_force(factors, dimensions, targets, ring, laurent),
        )
        assert finding.get("exact") == exact, (finding, members, factors)
        assert (finding["verdict"] == "certified") == ("layout" in exact and exact["products"] <= rank)
        outcomes |= {finding["verdict"], *exact}
    assert outcomes == {"certified", "refuted", "products", "layout", "error_order", "wrong"}


@pytest.mark.parametrize("ring", RINGS)
def test_damage_at_any_position_refutes(ring):
    cells, dimensions = schoolbook(2, 2, 3, "AC"), (4, 6, 6)
    factors = [{(t, cell[side], 0): 1 for t, cell in enumerate(cells)} for side in range(3)]
    members = {"ring": ring, "rank": "12", "shape": ["2", "2", "3"], "layouts": ["AC"]}
    assert decide(factors, dimensions, 12, **members)["verdict"] == "certified"
    for side, t in product(range(3), range(12)):
        for place in ((t, column, 0) for column in range(dimensions[side])):
            damaged = [
                terms | {place: terms.get(place, 0) + 1} if terms is factors[side] else terms for terms in factors
            ]
            assert decide(damaged, dimensions, 12, **members)["exact"]["wrong"][0]["count"] == 1


@pytest.mark.parametrize("modulus", [0, 2, 3, 5, 127, 257, 4294967291])
def test_slots_at_their_bound(modulus):
    rng = random.Random(2)
    for _ in range(200 * MULTIPLIER):
        bound = max(0, 2 ** rng.randint(0, 80) - rng.choice([0, 1]))
        slots = Slots(6, bound, modulus)
        most = bound if modulus else 2 * bound
        entries = [
            rng.choice([0, most, rng.randint(0, most)]) * (1 if modulus else rng.choice([1, -1])) for _ in range(6)
        ]
        [packed] = slots.reduce([sum(x << slots.width * k for k, x in enumerate(entries))])
        entries = [x % modulus if modulus else x for x in entries]
        assert [slots.entry(packed, k) for k in range(6)] == entries
        assert slots.nonzero(packed).bit_count() == 6 - entries.count(0)
