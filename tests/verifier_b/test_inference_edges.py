"""Ed25519 keys and signatures that only one check of RFC 8032 stops, and the edges of an inference's limits."""

import json

import pytest

from jurat_verifier_b import kinds
from jurat_verifier_b.kinds import inference
from jurat_verifier_b.kinds.inference import ed25519
from jurat_verifier_b.kinds.inference.ed25519 import ORDER, D, P


def encoded(number):
    return number.to_bytes(32, "little")


@pytest.mark.parametrize("sign", [0, 1])
@pytest.mark.parametrize("y", [*range(8), P - 1, P, P + 1, P + 3])
def test_a_key_decodes_just_when_it_is_the_one_spelling_of_a_point(y, sign):
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    is_point = y < P and (pow(square, (P - 1) // 2, P) == 1 or square == sign == 0)
    point = ed25519._decode(encoded(y | sign << 255))
    assert (point is not None) == is_point
    assert point is None or (point[0] ** 2 % P, point[0] % 2, point[1]) == (square, sign, y)


def test_signatures_of_the_neutral_key():
    # With this key, the equation is [S]B = R whatever the message.
    neutral, base = encoded(1), b"\x58" + b"\x66" * 31
    assert ed25519.verify(neutral, b"", neutral + encoded(0)) and ed25519.verify(neutral, b"", base + encoded(1))
    assert ed25519.verify(neutral, b"", base[:31] + b"\xe6" + encoded(ORDER - 1))
    for key, signature in [
        (neutral, neutral + encoded(ORDER)),
        (neutral, neutral + encoded(0) + b"\0"),
        (neutral, neutral + bytes(31)),
        (neutral + b"\0", neutral + encoded(0)),
        (encoded(P + 1), neutral + encoded(0)),
        (neutral, encoded(P + 1) + encoded(0)),
    ]:
        assert ed25519.verify(key, b"", signature) is False


def test_no_evidence_is_a_failure():
    assert inference.check_evidence(None, {"position": 0}) is False


def test_doubling_is_adding_a_point_to_itself():
    point = ed25519._decode(encoded(3))
    assert ed25519._encode(ed25519._double(point)) == ed25519._encode(ed25519._add(point, point))


@pytest.mark.parametrize(
    ("members", "envelopes", "reason"),
    [
        ({}, 32, "undecided"),
        ({}, 33, "bad_certificate"),
        ({"max_tokens": 0}, 0, "malformed"),
        ({"text": "x" * 2**20}, 0, "undecided"),
        ({"text": "x" * (2**20 + 1)}, 0, "over_budget"),
    ],
)
def test_the_edges_of_the_limits(members, envelopes, reason, monkeypatch):
    # Every envelope opens as one and the same node's, and the policy asks for two.
    monkeypatch.setattr(inference, "open_envelope", lambda *_: inference.Attestation("key", "c", {}))
    claim = {"kind": "inference", "version": 1, "recipe": "mucore-1", "prompt": "", "text": "", "chat": False}
    claim |= dict.fromkeys(["model", "tokenizer", "logits", "producer"], "0" * 64)
    claim |= {"prompt_tokens": [], "tokens": [], "max_tokens": 1, "policy": {"nodes": 2, "both_implementations": False}}
    claim |= {"sampling": {"temperature": "0.000", "top_k": 0, "top_p": "1.000", "seed": "0"}} | members
    certificate = {"nonce": "0" * 32, "attestations": [{}] * envelopes}
    finding = kinds.decide(json.dumps(claim).encode(), json.dumps(certificate).encode())
    assert finding["reason"] == reason and not finding["detail"].startswith("unexpected")
