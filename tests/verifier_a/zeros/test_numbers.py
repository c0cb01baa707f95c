"""Numerals and maps at their limits, and enclosures as they are written."""

import pytest
from flint import arb, ctx, fmpz

from jurat_verifier_a.kinds.finding import Refusal
from jurat_verifier_a.kinds.zeros import numbers


def plane_map(*polynomial):
    return numbers.plane_map({"polynomial": list(map(str, polynomial)), "b": "0"})


@pytest.mark.parametrize(
    ("read", "arguments", "reason"),
    [
        (numbers.numeral, ["1" * 200], None),
        (numbers.numeral, ["1" * 201], "over_budget"),
        (numbers.numeral, ["1" * 201, "bad_certificate"], "bad_certificate"),
        (numbers.numeral, ["1e-100"], None),
        (numbers.numeral, ["1e-101"], "over_budget"),
        (numbers.count, [True, ""], "malformed"),
        (numbers.count, [-1, ""], "malformed"),
        (numbers.objects, [[{}, []], ""], "bad_certificate"),
        (numbers.shorts, ["1 nan", 2, ""], "bad_certificate"),
        (plane_map, [1] * 9, None),
        (plane_map, [1] * 10, "over_budget"),
        (plane_map, [], "malformed"),
        (plane_map, [0], "unsupported"),
        (plane_map, [1, 0], "malformed"),
        (plane_map, [0, 0, -(2**20)], None),
        (plane_map, [0, 0, -(2**20) - 1], "over_budget"),
    ],
)
def test_what_is_read(read, arguments, reason):
    try:
        read(*arguments)
    except Refusal as refusal:
        assert refusal.reason == reason
    else:
        assert reason is None


@pytest.mark.parametrize(
    ("ball", "lower", "upper"),
    [
        ("0", "0", "0"),
        ("[0 +/- 5e-121]", "-1e-120", "1e-120"),
        ("[-2 +/- 1e-40]", "-2." + "0" * 29 + "1", "-1." + "9" * 30),
        ("[0.5 +/- 1e-40]", "0.4" + "9" * 29, "0.5" + "0" * 28 + "1"),
        ("[2e29 +/- 1e-9]", "1" + "9" * 29 + ".9", "2" + "0" * 29 + ".1"),
        ("[2e30 +/- 1e-9]", "1" + "9" * 30 + "e0", "2" + "0" * 29 + "1e0"),
    ],
)
def test_an_enclosure_ends_at_the_next_decimals(ball, lower, upper):
    with ctx.workprec(256):
        assert numbers.enclosure(arb(ball)) == (lower, upper)


@pytest.mark.parametrize(("places", "text"), [(60, "0." + "0" * 59 + "7"), (61, "7e-61"), (-2, "7e2")])
def test_only_a_modest_number_of_places_is_written_out(places, text):
    assert numbers._decimal(fmpz(7), places) == text
