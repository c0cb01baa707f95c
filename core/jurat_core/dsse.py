"""DSSE envelopes around in-toto statements, signed with Ed25519. A key id is the public key itself, in hex."""

import base64
from collections.abc import Mapping
from typing import Any

import orjson

from jurat_core.claims import Json, canonical
from jurat_core.keys import SigningKey, is_signed_by

PAYLOAD_TYPE = "application/vnd.in-toto+json"
STATEMENT_TYPE = "https://in-toto.io/Statement/v1"


class BadEnvelope(Exception):
    """The envelope is misshapen, or is not signed by the key that it names."""


def signed_bytes(payload_type: str, payload: bytes) -> bytes:
    """Return DSSE's pre-authentication encoding.

    >>> signed_bytes("http://example.com/HelloWorld", b"hello world")
    b'DSSEv1 29 http://example.com/HelloWorld 11 hello world'
    """
    kind = payload_type.encode()
    return b"DSSEv1 %d %s %d %s" % (len(kind), kind, len(payload), payload)


def statement(subjects: Mapping[str, str], predicate_type: str, predicate: Json) -> Json:
    """Return an in-toto statement. `subjects` maps names to SHA-256 digests in hex."""
    subject = [{"name": name, "digest": {"sha256": digest}} for name, digest in subjects.items()]
    return {"_type": STATEMENT_TYPE, "subject": subject, "predicateType": predicate_type, "predicate": predicate}


def envelope(payload: bytes, key: SigningKey) -> Json:
    signature = key.sign(signed_bytes(PAYLOAD_TYPE, payload))
    return {
        "payloadType": PAYLOAD_TYPE,
        "payload": base64.b64encode(payload).decode(),
        "signatures": [{"keyid": key.public, "sig": base64.b64encode(signature).decode()}],
    }


def sign(content: Json, key: SigningKey) -> Json:
    """Return the envelope of a statement, which is written in canonical form."""
    return envelope(canonical(content), key)


def _decode(text: str) -> bytes:
    return base64.b64decode(text.replace("-", "+").replace("_", "/"), validate=True)


def verify(sealed: Any, predicate_type: str) -> tuple[str, Json]:
    """Return the one key that signed an envelope, and its statement. Whether to trust that key is for the caller."""
    try:
        (signature,) = sealed["signatures"]
        key, payload = signature["keyid"], _decode(sealed["payload"])
        message = signed_bytes(sealed["payloadType"], payload)
        if key != bytes.fromhex(key).hex() or not is_signed_by(key, message, _decode(signature["sig"])):
            raise BadEnvelope("the signature is not valid")
        content = orjson.loads(payload)
        types = sealed["payloadType"], content["_type"], content["predicateType"]
    except (LookupError, TypeError, ValueError, AttributeError):
        raise BadEnvelope("not a DSSE envelope with one signature around an in-toto statement") from None
    if types != (PAYLOAD_TYPE, STATEMENT_TYPE, predicate_type):
        raise BadEnvelope(f"not an in-toto statement of the type {predicate_type}")
    return key, content
