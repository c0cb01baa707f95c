import json

import pytest

from jurat_coordinator.consensus import conclude
from jurat_coordinator.findings import read_vote


def vote(verdict="certified", stance="stands", **members):
    return read_vote(f"{stance}\n{json.dumps({'verdict': verdict, **members})}")


def test_the_hull_is_recorded():
    a = vote(exact={"witness": [1, 2]}, enclosures={"value": ["9", "10.5"], "x": ["-1e-3", "0"]})
    b = vote(exact={"witness": [1, 2]}, enclosures={"value": ["10", "11"], "x": ["-0.01", "-1e-3"]})
    outcome = conclude(a, b)
    assert (outcome.verdict, outcome.reason) == ("CERTIFIED", None)
    assert outcome.values == {"witness": [1, 2], "lower": "9", "upper": "11", "x": {"lower": "-0.01", "upper": "0"}}


@pytest.mark.parametrize(
    "other",
    [
        {"exact": {"n": 2}, "enclosures": {"value": ["1", "2"]}},
        {"exact": {"n": True}, "enclosures": {"value": ["1", "2"]}},
        {"exact": {"n": 1}, "enclosures": {"value": ["2.0000000000000000000000000000000001", "3"]}},
        {"exact": {"n": 1}, "enclosures": {"value": ["0", "0.9"]}},
        {"exact": {"n": 1}},
    ],
)
def test_values_that_conflict_are_a_disagreement_even_if_both_stand(other):
    one = vote(exact={"n": 1}, enclosures={"value": ["1", "2"]})
    for pair in ((one, vote(**other)), (vote(**other), one)):
        outcome = conclude(*pair)
        assert (outcome.verdict, outcome.reason, outcome.values) == ("REFUSED", "disagreement", {})


def test_a_disagreement_gives_both_findings():
    detail = conclude(vote(detail="all hold"), vote("refuted", "objects no", detail="one fails")).detail
    assert "all hold" in detail and "one fails" in detail


def test_two_undecided_findings_keep_only_what_agrees():
    a = vote("refused", reason="undecided", exact={"n": 1, "m": 1}, enclosures={"x": ["1", "2"], "y": ["1", "2"]})
    b = vote("refused", reason="undecided", exact={"n": 1, "m": 2}, enclosures={"x": ["2", "3"], "y": ["3", "4"]})
    assert conclude(a, b).values == {"n": 1, "x": {"lower": "1", "upper": "3"}}


@pytest.mark.parametrize(
    "opinion",
    [
        'stands\n{"verdict": "true"}',
        'stands\n{"verdict": "refused"}',
        'stands\n{"verdict": "certified", "exact": []}',
        'stands\n{"verdict": "certified", "keys": [1]}',
        'stands\n{"verdict": "certified", "enclosures": {"x": ["2", "1"]}}',
        'stands\n{"verdict": "certified", "enclosures": {"x": [1, 2]}}',
        'stands\n{"verdict": "certified", "enclosures": {"x": ["NaN", "1"]}}',
        'stands\n{"verdict": "certified", "exact": {"x": ' + "[" * 300 + "]" * 300 + "}}",
        'stands\n{"verdict":\n"certified"}',
        'agrees\n{"verdict": "certified"}',
        "stands\n[]",
        "",
    ],
)
def test_a_misshapen_vote_is_an_outage(opinion):
    assert read_vote(opinion) is None
    assert conclude(vote(), None)[:2] == conclude(None, vote())[:2] == ("REFUSED", "unavailable")


@pytest.mark.parametrize("pair", [(vote(), vote("refuted")), (vote(), vote(stance="objects no"))])
def test_one_sign_of_conflict_is_a_disagreement(pair):
    for outcome in (conclude(*pair), conclude(*reversed(pair))):
        assert outcome[:2] == ("REFUSED", "disagreement") and outcome.detail.startswith("The verifiers disagree.")


def refusal(reason, detail):
    return vote("refused", reason=reason, detail=detail)


@pytest.mark.parametrize(
    ("a", "b", "detail"),
    [
        (vote(detail="a"), vote(detail="b"), "a"),
        (refusal("malformed", "a"), refusal("undecided", "b"), "a"),
        (refusal("undecided", "a"), refusal("malformed", "b"), "b"),
        (
            refusal("undecided", "a"),
            vote(detail="b"),
            "Verifier A found it refused (a). Verifier B found it certified (b).",
        ),
        (
            vote(detail="a"),
            refusal("undecided", "b"),
            "Verifier A found it certified (a). Verifier B found it refused (b).",
        ),
        (
            vote(detail="a"),
            vote(stance="withdraws too slow", detail="b"),
            "Verifier A found it certified (a). Verifier B found it certified (b) and withdraws: too slow.",
        ),
    ],
)
def test_the_detail_explains_the_recorded_reason(a, b, detail):
    assert conclude(a, b).detail == detail


def test_only_a_refutation_with_evidence_names_a_failure():
    named = {"evidence": {"at": 3}}
    assert conclude(vote("refuted", **named), vote("refuted", **named)).values == {"failure": {"at": 3}}
    assert conclude(vote("refuted"), vote("refuted")).values == conclude(vote(**named), vote(**named)).values == {}
