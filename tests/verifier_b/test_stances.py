"""The rules for stances, one by one."""

import json

import pytest

from jurat_verifier_b.service.stances import compare

OWN = {"verdict": "certified", "exact": {"n": [1], "m": 2}, "enclosures": {"value": ["1", "2.5"]}}
REFUSAL = {"verdict": "refused", "reason": "undecided"}


def stance(own, peer):
    outcome = compare(json.dumps(own).encode(), peer if isinstance(peer, bytes) else json.dumps(peer).encode())
    assert "\n" not in outcome
    return outcome.split()[0] if isinstance(outcome, str) else outcome


def enclosing(*ends):
    return OWN | {"enclosures": {"value": list(ends)}}


@pytest.mark.parametrize(
    "peer",
    [
        OWN,
        REFUSAL,
        OWN | {"detail": "other words", "exact": {"m": 2, "n": [1]}, "evidence": {}, "keys": []},
        enclosing("25e-1", "1e999999999"),
        enclosing("-1e999999999", "1.000"),
    ],
)
def test_stands(peer):
    assert stance(OWN, peer) == "stands"


@pytest.mark.parametrize(
    "peer",
    [
        b"",
        b"[]",
        b"\xff",
        json.dumps(OWN, indent=1).encode(),
        {},
        {"verdict": "refused"},
        REFUSAL | {"reason": "tired"},
        REFUSAL | {"enclosures": {"value": ["2", "1"]}},
        OWN | {"reason": "undecided"},
        OWN | {"verdict": "refuted"},
        OWN | {"line\nbreak": 1},
        OWN | {"keys": ["b" * 64, "a" * 64]},
        OWN | {"evidence": {"at": 1}},
        OWN | {"exact": {"n": [True], "m": 2}},
        OWN | {"exact": {}},
        OWN | {"enclosures": {"other": ["1", "2"]}},
        enclosing("2.5" + "0" * 99 + "1", "3"),
        enclosing("0", "1e-999999999"),
        enclosing("1", "Infinity"),
        enclosing(1, 2),
        enclosing("1"),
    ],
)
def test_objects_unless_its_own_finding_is_a_refusal(peer):
    assert stance(OWN, peer) == "objects"
    assert stance(REFUSAL, peer) == "stands"


def test_evidence_is_checked_only_if_it_differs():
    bare = {"verdict": "refuted"}
    own = bare | {"evidence": {"at": 1}}
    assert stance(own, bare) == stance(bare, own) == "objects"
    assert stance(own, own | {"detail": "other words"}) == "stands"
    assert stance(own, bare | {"evidence": {"at": True}}) == {"at": True}
