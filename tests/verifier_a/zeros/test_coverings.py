"""Each inequality of an entropy bound at its edge. The numbers are dyadic, so the balls are exact."""

from fractions import Fraction

import pytest
from flint import arb, fmpq

from jurat_core.kinds.zeros import entropy_claim
from jurat_engine.kinds.zeros.controls import horseshoe
from jurat_verifier_a.kinds.finding import Refusal
from jurat_verifier_a.kinds.zeros import entropy
from tests.support.zeros import finding, henon

LEGS = horseshoe(Fraction("0.3"), (0,))["sets"]


def h_set(frame, covers=(0,)):
    return entropy._read_set({"frame": frame, "covers": list(covers), "weight": 1}, 9)


@pytest.mark.parametrize(
    ("linear", "x", "y"), [(8, 6.5, 0), (8, -5.25, 0), (-8, 7.5, 0), (-8, -4.25, 0), (8, 0, 0.5), (8, 0, -0.5)]
)
@pytest.mark.parametrize(("scale", "covers"), [(1, False), (1023 / 1024, True)])
def test_a_covering_needs_room_on_every_side(linear, x, y, scale, covers):
    """The image is (linear·U + S/2 + (U + S/2)², U + S/2). At (x, y), a bound of the spec's section 4 is just ±1."""
    source, target = h_set("0 0 1 0 0.5 1"), h_set(f"{x * scale} {y * scale} 1 0 0 2")
    assert entropy._covers([arb(0), arb(linear), arb(1)], arb(1 - linear) / 2, source, target) is covers


@pytest.mark.parametrize("order", [1, -1])
def test_either_set_may_separate_a_pair_that_does_not_touch(monkeypatch, order):
    monkeypatch.setattr(entropy, "_covers", lambda *_: True)

    def check(centre):
        frames = ["0 0 1 0 0 1", f"{centre} {centre} 0.5 0.5 0.5 -0.5"][::order]
        entropy._check_sets([], arb(0), fmpq(2), [h_set(frame, (0, 1)) for frame in frames])

    check(1.625)
    with pytest.raises(Refusal, match="not disjoint"):
        check(1.5)


def test_a_set_covers_at_most_eight():
    assert len(h_set("0 0 1 0 0 1", range(8)).covers) == 8
    with pytest.raises(Refusal, match="1 to 8"):
        h_set("0 0 1 0 0 1", range(9))


@pytest.mark.parametrize(
    ("growth", "sets", "reason"),
    [
        ("2", [leg | {"weight": 2} for leg in LEGS], None),
        ("2.01", [leg | {"weight": 2} for leg in LEGS], "bad_certificate"),
        ("1", [LEGS[0] | {"covers": [0]}], None),
        ("0.99", LEGS, "malformed"),
        ("1", [], "bad_certificate"),
        ("1", [LEGS[0] | {"covers": [1]}], "bad_certificate"),
        ("1", [leg | {"covers": [1, 0]} for leg in LEGS], "bad_certificate"),
        ("1", [*LEGS, LEGS[0]], "bad_certificate"),
    ],
)
def test_growth_and_the_lists_of_sets(monkeypatch, growth, sets, reason):
    monkeypatch.setattr(entropy, "MAX_SETS", 2)
    claim = entropy_claim(henon(6), Fraction(growth))
    assert finding(claim, {"complete": True, "sets": sets}).get("reason") == reason
