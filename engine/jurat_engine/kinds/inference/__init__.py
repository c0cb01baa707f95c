"""The engine cannot attest: the runtime gets a real certificate from mucore nodes."""

from jurat_core.claims import Json


def certify(claim: Json) -> Json:
    return {"nonce": "0" * 32, "attestations": [], "absent": True, "note": "no mucore node was asked"}
