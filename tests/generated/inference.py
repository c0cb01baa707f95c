"""Receipts and their attestations. The truth is the script of the scene: who signed what, and who is enrolled."""

from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from jurat_core import dsse
from jurat_core.claims import canonical, digest
from jurat_core.keys import SigningKey
from jurat_core.kinds import inference
from tests.generated.case import Case, exactly
from tests.generated.damage import damaged_certificates
from tests.support.inference_vectors import CLAIM

*_NODES, _PRODUCER, _STRANGER = (SigningKey(bytes([seed]) * 32) for seed in range(1, 6))
_TRUST = {"attesters": [key.public for key in (*_NODES, _PRODUCER)]}
_OBSERVED = ("prompt_tokens", "tokens", "text", "logits")
_LETTERS = "ab é😀\u0301\n\0"


class _Attestation(NamedTuple):
    envelope: dict
    key: str
    implementation: str
    observed: dict
    is_sound: bool


def _observation(rng):
    prompt, output = ([rng.choice((0, 1, 7, 2**53 - 1)) for _ in range(rng.randint(0, 4))] for _ in range(2))
    text = "".join(rng.choices(_LETTERS, k=rng.randint(0, 5)))
    return dict(zip(_OBSERVED, (prompt, output, text, rng.randbytes(32).hex()), strict=True))


def _altered(rng, observed):
    name = rng.choice(_OBSERVED)
    value = observed[name]
    if name == "logits":
        return observed | {name: value[:-1] + ("1" if value[-1] == "0" else "0")}
    place, new = rng.randint(0, len(value)), rng.choice(_LETTERS) if name == "text" else [rng.randint(0, 2)]
    return observed | {name: rng.choice((value[:place], value[:place] + new + value[place + 1 :], value + new))}


def _attestation(rng, claim, nonce, observed, key, fault=None):
    implementation = rng.choice(("c", "numpy"))
    key = {"stranger": _STRANGER, "producer": _PRODUCER}.get(fault, key)
    subject = digest(canonical(claim | {"chat": True} if fault == "another claim" else claim))
    observed = _altered(rng, observed) if fault == "conflict" else observed
    nonce = rng.randbytes(16).hex() if fault == "replay" else nonce
    statement = inference.attestation(subject, nonce, implementation, "e" * 64, observed)
    envelope = dsse.sign(statement, _STRANGER if fault == "forged" else key)
    envelope["signatures"][0]["keyid"] = key.public
    is_sound = fault in (None, "conflict") or (fault == "producer" and claim["producer"] is None)
    return _Attestation(envelope, key.public, implementation, observed, is_sound)


def _difference(claim, observed):
    for name in _OBSERVED:
        if claim[name] != observed[name]:
            common = takewhile(lambda pair: pair[0] == pair[1], zip(claim[name], observed[name], strict=False))
            position = {} if name == "logits" else {"position": len(list(common))}
            return {"differs": name} | position
    return None


def _case(claim, nonce, heard):
    case = Case(claim, None, certificate={"nonce": nonce, "attestations": [a.envelope for a in heard]}, trust=_TRUST)
    keys, policy = sorted({a.key for a in heard}), claim["policy"]
    if len(keys) < policy["nodes"] or len({a.implementation for a in heard}) <= policy["both_implementations"]:
        return case
    if not all(a.is_sound and a.observed == heard[0].observed for a in heard):
        return case
    difference = _difference(claim, heard[0].observed)
    said = exactly(difference or {"tokens": len(claim["tokens"])})
    return replace(case, truth=not difference, values=lambda finding: said(finding) and finding["keys"] == keys)


def _scene(rng, nodes, both):
    observed = claimed = _observation(rng)
    for _ in range(rng.choice((0, 0, 1, 2))):
        claimed = _altered(rng, claimed)
    policy = {"nodes": nodes, "both_implementations": both}
    producer = rng.choice((_PRODUCER.public, _PRODUCER.public, None))
    return CLAIM | claimed | {"policy": policy, "producer": producer}, rng.randbytes(16).hex(), observed


def receipts(rng):
    nodes, both = rng.choice((1, 1, 1, 2, 3)), rng.random() < 0.15
    scene = claim, nonce, _ = _scene(rng, nodes, both)
    count = nodes + both + rng.choice((0, 0, 0, 0, 0, 0, 1, -1))
    keys = rng.choices(_NODES, k=count) if count > 3 or rng.random() < 0.3 else rng.sample(_NODES, count)
    faults = ("stranger", "producer", "another claim", "conflict", "replay", "forged")
    heard = [_attestation(rng, *scene, key, rng.choice(faults) if rng.random() < 0.15 else None) for key in keys]
    yield _case(claim, nonce, heard)


def damaged_attestations(rng):
    """Only untouched envelopes under the untouched nonce may count, so nearly every damage must be refused."""
    nodes = rng.choice((1, 1, 1, 2))
    scene = claim, nonce, _ = _scene(rng, nodes, False)
    heard = [_attestation(rng, *scene, key) for key in rng.sample(_NODES, nodes)]
    for certificate in damaged_certificates(rng, _case(claim, nonce, heard).certificate):
        listed = certificate.get("attestations")
        listed = listed if type(listed) is list and certificate.get("nonce") == nonce else []
        intact = [a for envelope in listed for a in heard if a.envelope == envelope]
        yield replace(_case(claim, nonce, intact if len(intact) == len(listed) else []), certificate=certificate)
