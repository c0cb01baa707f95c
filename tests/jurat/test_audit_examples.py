"""The audits in examples/audits give the verdicts that docs/audits.md states."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

AUDITS = Path(__file__).parents[2] / "examples" / "audits"


def verdicts(results):
    return [result.verdict.value for result in results]


def altered(client, tmp_path, name, old, new):
    text = (AUDITS / name).read_text(encoding="utf-8")
    assert old in text
    (tmp_path / name).write_text(text.replace(old, new), encoding="utf-8")
    return client.verify_many(tmp_path / name)


def test_erdos_852(client):
    results = client.verify_many(AUDITS / "erdos852.txt")
    assert verdicts(results) == ["CERTIFIED", "REFUTED", "CERTIFIED"]
    assert Fraction(results[2].values["upper"]) - Fraction(results[2].values["lower"]) < Fraction(1, 10**40)


def test_oeis_impostors(client):
    assert verdicts(client.verify_many(AUDITS / "oeis-impostors.txt")) == ["CERTIFIED", "REFUTED"] * 5


def test_delta_3(client, tmp_path):
    bound, count = client.verify_many(AUDITS / "delta3.txt")
    assert verdicts([bound, count]) == ["CERTIFIED"] * 2
    assert bound.values["Q"] == "-5/137" and "Lemma 1" in bound.trusted[0]
    moved = altered(client, tmp_path, "delta3.txt", "59, 116, 116, 59", "60, 115, 115, 60")
    assert verdicts(moved) == ["REFUTED"] * 2


@pytest.mark.slow
def test_mu_5(client):
    result = client.verify(AUDITS / "mu5.txt")
    assert (result.verdict.value, result.values["cases"]) == ("CERTIFIED", "3038")
    assert "Lemma 6.2" in result.trusted[0]


def test_a_lower_rung_of_mu_5_and_a_bar_that_is_too_low(client, tmp_path):
    (result,) = altered(client, tmp_path, "mu5.txt", "m := 20", "m := 9")
    assert (result.verdict.value, result.values["cases"]) == ("CERTIFIED", "57")
    path = tmp_path / "mu5.txt"
    path.write_text(path.read_text(encoding="utf-8").replace("(1 + pi/m)^2", "0.1"), encoding="utf-8")
    assert client.verify(path).verdict.value == "REFUTED"


@pytest.mark.slow
def test_ramanujan_machine(client):
    results = {result.name: result for result in client.verify_many(AUDITS / "ramanujan-machine.txt")}
    assert results.pop("zo-z5z3b-printed").verdict.value == "REFUTED"
    assert len(results) == 51
    for name, result in results.items():
        assert result.reason == "undecided", name
        assert int(re.search(r"agree to (\d+) digits", result.detail)[1]) >= 30, name
