import pytest
from securesystemslib.dsse import Envelope
from securesystemslib.signer import SSlibKey

from jurat_core import dsse
from jurat_core.keys import SigningKey
from tests.support.inference_vectors import GONE, changed

KEY = SigningKey(bytes(32))
STATEMENT = dsse.statement({"claim": "0" * 64}, "urn:example:1", {"holds": True})


def test_the_published_encoding():
    expected = b"DSSEv1 29 http://example.com/HelloWorld 11 hello world"
    assert dsse.signed_bytes("http://example.com/HelloWorld", b"hello world") == expected


def test_a_signed_statement_verifies_here_and_in_securesystemslib():
    sealed = dsse.sign(STATEMENT, KEY)
    assert dsse.verify(sealed, "urn:example:1") == (KEY.public, STATEMENT)
    theirs = SSlibKey(KEY.public, "ed25519", "ed25519", {"public": KEY.public})
    assert Envelope.from_dict(sealed).verify([theirs], 1) == {KEY.public: theirs}


@pytest.mark.parametrize(
    ("path", "new"),
    [
        ("payload", "e30="),
        ("payload", "*"),
        ("payloadType", "text/plain"),
        ("signatures", []),
        ("signatures.0.keyid", KEY.public.upper()),
        ("signatures.0.keyid", SigningKey(b"1" * 32).public),
        ("signatures.0.sig", GONE),
        ("signatures.0.sig", 7),
    ],
)
def test_a_damaged_envelope_is_rejected(path, new):
    with pytest.raises(dsse.BadEnvelope):
        dsse.verify(changed(dsse.sign(STATEMENT, KEY), path, new), "urn:example:1")


def test_a_statement_of_another_type_is_rejected():
    with pytest.raises(dsse.BadEnvelope, match="urn:example:2"):
        dsse.verify(dsse.sign(STATEMENT, KEY), "urn:example:2")
