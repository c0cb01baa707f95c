"""The kind bilinear at the edges of its limits, and with sums that fill their slots."""

import json
import struct
from base64 import b64encode
from itertools import product

import pytest

from jurat_verifier_b import kinds
from jurat_verifier_b.kinds.bilinear import claim as reader
from jurat_verifier_b.kinds.bilinear.slots import Slots
from jurat_verifier_b.kinds.bilinear.tensor import Equations
from jurat_verifier_b.kinds.dispatch import check_evidence
from jurat_verifier_b.kinds.finding import Refusal


def group(coefficient, *positions, power=0):
    return [str(coefficient), str(power), b64encode(struct.pack(f"<{len(positions)}I", *positions)).decode()]


def claim(dimensions=(1, 1, 1), length=1, **members):
    base = {"kind": "bilinear", "version": 1, "ring": "Q", "rank": "0", "u": [], "v": [], "w": [], "target": []}
    return base | {"dimensions": list(map(str, dimensions)), "length": str(length)} | members


def powers(count):
    return [group(1, 0, power=d) for d in range(count)]


def heavy(terms, bits):
    """With 64 terms and 2048 bits in all, the work is 64 * 4 * 2 * 256 * 512 * 32^2 = 2^36."""
    u, v, w = [group(2 ** (bits - 3), *range(terms))], powers(4), powers(2)
    return claim((1, 128, 384), 100, laurent="exact", u=u, v=v, w=w)


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        (claim(length=0), None),
        (claim((1024, 1024, 32)), None),
        (claim((1024, 993, 33)), "over_budget"),
        (claim(length=32_768, laurent="exact", v=powers(2)), None),
        (claim(length=21_846, laurent="exact", v=powers(3)), "over_budget"),
        (heavy(64, 2048), None),
        (heavy(65, 2048), "over_budget"),
        (heavy(64, 2049), "over_budget"),
        (heavy(64, 2048) | {"dimensions": ["1", "129", "384"]}, "over_budget"),
        (heavy(64, 2048) | {"dimensions": ["1", "128", "385"]}, "over_budget"),
        (heavy(68, 1984), None),
        (heavy(68, 1985), "over_budget"),
        (claim(ring="F4"), "malformed"),
        (claim(ring="F9"), "malformed"),
        (claim(ring="F1"), "malformed"),
        (claim(ring="F2", u=[group("2/4", 0)]), "malformed"),
        (claim(ring="F2", u=[group("2/6", 0)]), None),
        (claim(ring="Z", u=[group("6/3", 0)]), None),
        (claim(target=[group("1/2", 0)]), "malformed"),
        (claim((2, 3, 5), target=[group(1, 29)]), None),
        (claim((2, 3, 5), target=[group(1, 30)]), "malformed"),
        (claim((2, 3, 5), 7, w=[group(1, 34)]), None),
        (claim((2, 3, 5), 7, w=[group(1, 35)]), "malformed"),
        (claim(u=[["1", "0", "AAAAAAA="]]), "malformed"),
        (claim(u=[["1", "0", 0]]), "malformed"),
        (claim(u=[["1", "0", ""]]), "malformed"),
    ],
)
def test_the_edges_of_the_limits(members, reason):
    try:
        reader.read_scheme(members)
    except Refusal as refusal:
        assert refusal.reason == reason
    else:
        assert reason is None


def test_the_limit_on_terms_counts_every_group(monkeypatch):
    monkeypatch.setattr(reader, "MAX_TERMS", 7)
    assert reader.read_scheme(claim(length=9, u=[group(1, 0, 1), group(2, *range(2, 7))])).u.terms == 7
    with pytest.raises(Refusal, match="over_budget"):
        reader.read_scheme(claim(length=9, u=[group(1, 0, 1), group(2, *range(2, 8))]))


def test_no_evidence_is_a_failure():
    assert check_evidence(json.dumps(claim(target=[group(1, 0)])).encode(), b"{}", {}, {"at": [0, 0, 0]}) is False


@pytest.mark.parametrize("modulus", [0, 2, 3, 5, 7, 17, 31])
def test_every_entry_that_a_small_slot_can_hold(modulus):
    for bound in (0, 1, 3, 7, 15, 31, 63, 127):
        slots = Slots(3, bound, modulus)
        for x in range(bound + 1) if modulus else range(-2 * bound, 2 * bound + 1):
            [packed] = slots.reduce([x + (x << 2 * slots.width)])
            x = x % modulus if modulus else x
            for sign in (1, -1):
                assert [slots.entry(sign * packed, k) for k in range(3)] == [sign * x, 0, sign * x]
                assert slots.nonzero(sign * packed).bit_count() == 2 * bool(x)
            assert not x or slots.first(slots.nonzero(packed << slots.width)) == 1


@pytest.mark.parametrize(("length", "count", "size", "target"), list(product([1, 7], [1, 5], ["7", "1/7"], [1, -999])))
def test_the_largest_sums_are_read_back(length, count, size, target):
    factor = [group(size, *range(length), power=-d) for d in range(count)]
    members = claim(length=length, laurent="exact", u=factor, v=factor, w=factor, target=[group(target, 0)])
    equations = Equations(reader.read_scheme(members))
    unit, scale = (343, 1) if size == "7" else (1, 343)
    for power, [packed] in equations.found(0).items():
        ways = sum(sum(split) == -power for split in product(range(count), repeat=3))
        assert equations.slots.entry(packed, 0) == length * ways * unit
    assert equations.slots.entry(equations.expected("explicit", 0)[0], 0) == target * scale


def test_a_large_denominator_does_not_spill_into_the_next_equation():
    members = claim(u=[group("1/1024", 0)], v=[group(1, 0)], w=[group(1, 0)], shape=["1", "1", "2"], layouts=["AC"])
    del members["dimensions"], members["target"]
    wrong = {"layout": "AC", "count": 2, "at": [0, 0, 0], "power": 0, "found": "1/1024", "expected": "1"}
    assert kinds.decide(json.dumps(members).encode(), b"{}")["exact"] == {"products": 1, "wrong": [wrong]}
