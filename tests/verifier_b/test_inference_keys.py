"""Ed25519 keys and signatures that only one check of RFC 8032 stops, and evidence about an inference."""

import pytest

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
