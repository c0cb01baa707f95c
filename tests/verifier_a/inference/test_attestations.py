import base64
import json
import random
from pathlib import Path

import pytest

from jurat_core.claims import canonical
from jurat_engine.kinds import certificate_for, controls_for
from jurat_verifier_a.kinds import decide
from tests.support import inference_vectors as made
from tests.support.inference_vectors import CLAIM, NONCE, ONE, TRUST, TWO, changed, signed


def finding(attestations, claim=CLAIM, **more):
    return decide(canonical(claim), canonical({"nonce": NONCE, "attestations": attestations} | more), TRUST)


def test_the_published_vectors_are_those_of_their_program():
    published = Path(__file__).parents[3] / "docs/spec/vectors/inference.jsonl"
    assert published.read_text().splitlines() == made.lines()


def test_a_verdict_lists_its_keys_and_says_attested():
    found = finding([signed(key=TWO), signed(), signed(implementation="numpy")])
    assert found["keys"] == sorted([ONE.public, TWO.public])
    assert found["detail"].startswith("attested by 2 nodes")


def test_a_refutation_names_the_position_and_both_tokens():
    claim = CLAIM | {"tokens": [7, 5, 9, 2]}
    detail = finding([signed(claim, tokens=[7, 8])], claim)["detail"]
    assert "position 1: the receipt has 5 and re-execution has 8" in detail


def test_a_refusal_quotes_the_note():
    assert finding([], note="x" * 600)["detail"].endswith(": " + "x" * 500)


def test_a_flipped_bit_anywhere_in_an_attestation_is_refused():
    good, rng = signed(), random.Random(1)
    for path, text in [("payload", good["payload"]), ("signatures.0.sig", good["signatures"][0]["sig"])]:
        data = base64.b64decode(text)
        for index in range(len(data)):
            damaged = data[:index] + bytes([data[index] ^ 1 << rng.randrange(8)]) + data[index + 1 :]
            found = finding([changed(good, path, base64.b64encode(damaged).decode())])
            assert found["reason"] == "bad_certificate", (path, index)


@pytest.mark.parametrize("member", ["prompt", "text"])
def test_texts_are_limited_in_code_points(member):
    assert finding([], CLAIM | {member: "😀" * 2**20})["reason"] == "undecided"
    assert finding([], CLAIM | {member: "a" * (2**20 + 1)})["reason"] == "over_budget"


def test_an_attestation_holds_for_no_other_claim():
    others = {"model": "0" * 64, "prompt": "", "chat": True, "max_tokens": 9, "producer": None, "sampling.seed": "1"}
    for path, new in others.items():
        assert finding([signed()], changed(CLAIM, path, new))["reason"] == "bad_certificate"


def test_the_engine_alone_gets_nothing_certified():
    assert decide(canonical(CLAIM), canonical(certificate_for(CLAIM)), TRUST)["reason"] == "unavailable"


def test_controls_are_refused_only_for_lack_of_an_enrolled_key():
    unattested, forged = controls_for("inference")
    assert not unattested.true and not forged.true
    assert decide(canonical(unattested.claim), canonical(unattested.certificate), TRUST)["reason"] == "undecided"
    claim, certificate = canonical(forged.claim), canonical(forged.certificate)
    assert decide(claim, certificate, TRUST)["reason"] == "bad_certificate"
    stranger = json.loads(certificate)["attestations"][0]["signatures"][0]["keyid"]
    assert decide(claim, certificate, {"attesters": [stranger]})["verdict"] == "certified"
