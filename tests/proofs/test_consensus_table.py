"""The rule that Spin checks is the rule that ships. `make proofs` shows that table.txt is the model's."""

from itertools import product
from pathlib import Path

import pytest

from jurat_coordinator.consensus import Position, rule
from jurat_coordinator.findings import REASONS

TABLE = Path(__file__).parents[2] / "proofs" / "spin" / "table.txt"
VERDICTS = ("missing", "certified", "refuted", "refused", "unavailable")
STANCES = ("stands", "objects", "withdraws")
LASTING_REASONS = [reason for reason in REASONS if reason != "unavailable"]
OUTCOMES = {
    "certified": {("CERTIFIED", None)},
    "refuted": {("REFUTED", None)},
    "refused": {("REFUSED", reason) for reason in LASTING_REASONS},
    "unavailable": {("REFUSED", "unavailable")},
    "disagreement": {("REFUSED", "disagreement")},
}


def rows():
    pairs = (line.split(" -> ") for line in TABLE.read_text().splitlines())
    return [(tuple(case.split()), outcome) for case, outcome in pairs]


def positions(verdict, stance):
    """Return every real vote for which the model's vote stands."""
    if verdict == "missing":
        return [None]
    if verdict == "unavailable":
        return [Position("refused", "unavailable", stance)]
    if verdict == "refused":
        return [Position("refused", reason, stance) for reason in LASTING_REASONS]
    return [Position(verdict, None, stance)]


def departures(decide):
    return [
        (first, second, same)
        for (a, a_stance, b, b_stance, same), outcome in rows()
        for first, second in product(positions(a, a_stance), positions(b, b_stance))
        if decide(first, second, same == "1") not in OUTCOMES[outcome]
    ]


def test_the_table_has_every_case_once():
    assert [case for case, _ in rows()] == list(product(VERDICTS, STANCES, VERDICTS, STANCES, "01"))


def test_the_real_rule_gives_the_whole_table():
    assert departures(rule) == []


@pytest.mark.parametrize(
    "wrong_rule",
    [
        pytest.param(lambda a, b, same: rule(a or b, b or a, same), id="one vote is enough"),
        pytest.param(lambda a, b, same: rule(a, b, True), id="values are not compared"),
        pytest.param(lambda a, b, same: rule(a, b and b._replace(stance="stands"), same), id="B cannot object"),
    ],
)
def test_a_wrong_rule_departs_from_the_table(wrong_rule):
    assert departures(wrong_rule)
