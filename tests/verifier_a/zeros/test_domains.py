"""Trees on boxes that touch the edge of a domain, and systems at the edges of their rules."""

from functools import reduce

import pytest
from flint import arb, ctx

from jurat_verifier_a.kinds.zeros import krawczyk, system
from jurat_verifier_a.kinds.zeros.tape import Tape
from tests.support.zeros import finding, holds

# x² = 1, from -2 to 2.
SQUARE = {
    "kind": "zeros",
    "version": 1,
    "form": "system",
    "variables": ["x"],
    "equations": [["-", ["**", "x", "2"], "1"]],
    "region": [["-2", "2"]],
}


def tape_of(tree):
    tape = Tape(["x", "y"])
    tape.equate(tree)
    return tape


def listing(*points, radius="0.1"):
    return {"complete": True, "zeros": [{"at": [str(at)], "radius": [radius]} for at in points]}


def nested(depth, *rest):
    return reduce(lambda tree, _: ["**" if rest else "-", tree, *rest], range(depth), "x")


@pytest.mark.parametrize(
    ("tree", "x", "is_excluded", "is_smooth"),
    [
        ("x", arb(0), False, True),
        ("x", arb(0.5), True, True),
        ("x", arb(-0.5), True, True),
        (["sqrt", "x"], arb(0), False, False),
        (["sqrt", "x"], arb(-0.5), True, False),
        (["sqrt", "x"], arb(0, 1).nonnegative_part(), False, False),
        (["log", "x"], arb(0), True, False),
        (["log", "x"], arb(1), False, True),
        (["**", "x", "-1"], arb(0), True, False),
        (["-", ["**", "x", "-1"], "8"], arb(0, 0.5), False, False),
        (["-", ["**", "x", "0"], "1"], arb(0), False, True),
        (["-", ["**", ["/", "1", "x"], "0"], "2"], arb(0, 1), True, False),
        (["-", ["**", ["/", "1", "x"], "2"], "4"], arb(0, 1), False, False),
        (["**", "x", "1000"], arb(32), False, False),
        (["**", "x", "512"], arb(256), False, False),
        (["exp", "x"], arb(0, 5), True, True),
    ],
)
def test_exclusion_and_smoothness(tree, x, is_excluded, is_smooth):
    tape, box = tape_of(tree), [x, arb(0)]
    assert (tape.excludes(box), tape.jet(box) is not None) == (is_excluded, is_smooth)


@pytest.mark.parametrize(("exponent", "x", "value", "slope"), [(0, 0, 1, 0), (-3, 2, 1 / 8, -3 / 16), (-1, 1, 1, -1)])
def test_the_jet_of_a_power(exponent, x, value, slope):
    assert tape_of(["**", "x", str(exponent)]).jet([arb(x), arb(5)]) == ([value], [[slope, 0]])


def test_the_exponential_is_its_own_slope():
    [value], [[slope, _]] = tape_of(["exp", "x"]).jet([arb(1), arb(5)])
    assert value.overlaps(arb.const_e()) and slope.overlaps(arb.const_e())


def test_krawczyk_gives_no_image_without_finite_enclosures():
    box, fine = [arb(0, 1)], ([arb(0)], [[arb(1)]])
    assert krawczyk.holds_one_zero(lambda _: fine, box)
    assert krawczyk.image(lambda at: None if at[0].is_exact() else fine, box) is None
    assert krawczyk.image(lambda _: ([arb("nan")], [[arb(1)]]), box) is None


@pytest.mark.parametrize(("x", "is_inside"), [(-1, False), (0, True), (1, True), (2, False)])
def test_the_region_is_closed(x, is_inside):
    assert system._lies_in(system.Zero([], [arb(x)]), [(arb(0), arb(1))]) is is_inside


def test_a_newton_step_keeps_a_zero_that_it_hits_exactly():
    tape = Tape(["x"])
    tape.equate("x")
    assert system._newton_step(tape, [(arb(-1), arb(1))]) == [(0, 0)]


@pytest.mark.parametrize(("x", "radius", "is_tight"), [(0, 9e-22, True), (0, 1.1e-21, False), (-100, 9e-20, True)])
def test_tightness_is_relative_for_large_numbers(x, radius, is_tight):
    with ctx.workprec(256):
        assert system._is_tight(arb(x, radius)) is is_tight


@pytest.mark.parametrize(
    ("change", "certificate", "verdict", "exact"),
    [
        ({"at_least": 1}, listing(1), "certified", {"found": 1}),
        ({"at_least": 3}, listing(1, -1), "refuted", {"zeros": 2}),
        ({"exactly": 3}, listing(1, -1), "refuted", {"zeros": 2}),
        ({"at_least": 1}, listing(1, radius="1600"), "certified", {"found": 1}),
        ({"at_least": 1}, listing(1, radius="4100"), "refused", None),
    ],
)
def test_counts_and_shrinking_radii(change, certificate, verdict, exact):
    found = finding(SQUARE | change, certificate)
    assert (found["verdict"], found.get("exact")) == (verdict, exact)
    assert not exact or holds(found["enclosures"]["x#1"], 1)


def test_the_zeros_are_named_in_the_detail(monkeypatch):
    monkeypatch.setattr(system, "_SHOWN", 2)
    monkeypatch.setattr(system, "MAX_ZEROS", 2)
    assert finding(SQUARE, listing(1, -1))["detail"] == "The region holds exactly 2 zeros: 1, -1."
    assert finding(SQUARE | {"region": [["2", "3"]]}, listing())["detail"] == "The region holds exactly 0 zeros."
    assert system._point([arb(1e-30, 1e-29), arb(1)]) == "(0, 1)"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"region": [["1", "1"]]}, "malformed"),
        ({"exactly": 1, "at_least": 1}, "malformed"),
        ({"variables": [], "equations": [], "region": []}, "malformed"),
        ({"region": None}, "malformed"),
        ({"region": None, "at_least": 0}, None),
        (
            {"variables": [f"x{n}" for n in range(40)], "equations": ["1"] * 40, "region": [["0", "1"]] * 40},
            "undecided",
        ),
        ({"define": [["x", "1"]]}, "malformed"),
        ({"define": [["1", "2"]]}, "malformed"),
        ({"equations": [[]]}, "malformed"),
        ({"equations": [[1]]}, "malformed"),
        ({"equations": [["**", "x", "1.5"]]}, "unsupported"),
        ({"equations": [["**", "x", "-1000"]]}, "undecided"),
        ({"equations": [["**", "x", "1001"]]}, "over_budget"),
        ({"equations": [nested(120)], "define": [["y", nested(120, "1")]]}, "undecided"),
        ({"equations": [nested(121)]}, "over_budget"),
        ({"equations": [nested(121, "1")]}, "over_budget"),
        ({"equations": [["+", *["x"] * 19_999]]}, "undecided"),
        ({"equations": [["+", *["x"] * 20_000]]}, "over_budget"),
    ],
)
def test_a_system_at_its_limits(change, reason):
    claim = {name: value for name, value in (SQUARE | change).items() if value is not None}
    assert finding(claim, {}).get("reason") == reason


def test_a_radius_of_zero_is_named_as_the_fault():
    assert "must be positive" in finding(SQUARE, listing(1, radius="0"))["detail"]
