import random
from dataclasses import asdict
from fractions import Fraction

import pytest

from jurat_core.claims import canonical
from jurat_core.kinds import cosine, statement_of
from jurat_engine.families.cosine import best_of_part, count_in_part, first_best
from jurat_engine.kinds import certificate_for, count_parts
from jurat_engine.kinds.cosine.algebraic import minimal_polynomial
from jurat_engine.kinds.cosine.boxes import Box
from jurat_engine.kinds.cosine.controls import controls
from jurat_verifier_a.kinds import decide
from tests.support import cosine as truth


@pytest.mark.parametrize(
    "box",
    [
        Box("chowla", 6, 15, 10**6),
        Box("chowla", 5, 14, 500),
        Box("chowla", 1, 4, 10),
        Box("chowla", 9, 9, 10),
        Box("newman", 7, 15, 3000),
        Box("newman", 2, 6, 10),
        Box("newman", 1, 6, 10),
    ],
    ids=str,
)
def test_the_screen_finds_the_first_of_the_best_sets(box):
    parts = [best_of_part({"box": asdict(box), "index": index}) for index in range(box.parts)]
    _, witness = first_best([(part["minimum"], part["set"]) for part in parts])
    assert witness == truth.best_sets(box.family, box.terms, box.top)[0]


def test_the_count_of_a_census_stops_at_its_cap():
    box = Box("chowla", 6, 14, 10**6)
    task = {"box": asdict(box), "index": 0, "claim": cosine.census_claim("chowla", 6, 14, cosine.merit_bar("0.81"))}
    expected = sum(truth.rough_minimum("chowla", s) > -0.81 * 6**0.5 for s in truth.box("chowla", 6, 14))
    assert count_in_part(task | {"most": 1000})["count"] == expected > 4
    assert count_in_part(task | {"most": 4})["count"] == 4


def test_parts_are_those_of_the_specification():
    box = Box("chowla", 3, 6, 6)
    parts = [box.part(index) for index in range(box.parts)]
    assert [(p.prefix, p.start, p.count) for p in parts] == [((1, 2), 3, 1), ((1,), 3, 2), ((2,), 3, 2), ((), 3, 3)]


def test_a_claim_that_comes_without_a_sweep_gets_working_probes():
    claim = cosine.optimum_claim("chowla", 6, 50, [1, 2, 4, 6, 7, 8])
    assert decide(canonical(claim), canonical(certificate_for(claim)))["verdict"] == "certified"


@pytest.mark.parametrize("change", [{"terms": "x"}, {"max": "10000000"}, {"part_size": "0"}, {"family": []}])
def test_a_bad_box_is_left_for_the_verifiers_to_refuse(change):
    claim = cosine.optimum_claim("chowla", 6, 50, [1, 2, 4, 6, 7, 8]) | change
    assert (count_parts(claim), certificate_for(claim)) == (0, {})


def test_controls_are_what_they_say():
    for seed in range(40 * truth.MULTIPLIER):
        for control in controls(random.Random(seed)):
            verdict = decide(canonical(control.claim), canonical(control.certificate))["verdict"]
            assert verdict == ("certified" if control.true else "refuted"), statement_of(control.claim)


@pytest.mark.parametrize(
    ("members", "digits", "expected"),
    [
        ([1, 2, 3], "1.315565", [-2, -34, 27]),
        ([1, 2, 3, 4], "1.519557", [125, 600, -1227, 512]),
        ([1, 2, 4, 5, 6], "1.627460", [301799, -761656, 441594, 282712, -358625, 93312]),
    ],
)
def test_minimal_polynomials_are_the_published_ones(members, digits, expected):
    assert minimal_polynomial(members, Fraction(digits), Fraction(digits) + Fraction(1, 10**6)) == expected


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        (cosine.set_claim("chowla", [2, 1], "<=", cosine.value_bar("1.125")), "the dip of {1,2} ≤ 9/8"),
        (cosine.set_claim("newman", [0, 1, 3], ">", cosine.merit_bar("1/3")), "modulus of {0,1,3} > (1/3)·√3"),
        (cosine.polynomial_claim([1, 0, -2], ">", cosine.value_bar(-2)), "the minimum of 1 - 2·cos(2t) > -2"),
        (cosine.optimum_claim("newman", 3, 9, [0, 1, 3]), "0 and 2 of 1..9 has a greater minimum modulus than {0,1,3}"),
    ],
)
def test_statements_are_printed_from_the_claim(claim, text):
    assert statement_of(claim).endswith(text)
