"""Gathering the attestations that a claim's policy asks for. Nothing here is trusted: the verifiers check it all."""

import random
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from jurat_core.claims import Json, canonical

# Gives a node an order and returns its answer, as `Attester.answer` does. It does not raise.
Node = Callable[[Json], Json]


def without_attestations(note: str, absent: bool = True) -> Json:
    return {"nonce": secrets.token_hex(16), "attestations": [], "absent": absent, "note": note}


def _ask(nodes: list[Node], order: Json, wanted: int) -> list[Json]:
    """Ask `wanted` nodes at once, and one more for each that declines. Return every answer."""
    answers: list[Json] = []
    with ThreadPoolExecutor(wanted) as pool:
        while (missing := wanted - len(_signed(answers))) and len(answers) < len(nodes):
            answers += pool.map(lambda node: node(order), nodes[len(answers) : len(answers) + missing])
    return answers


def _signed(answers: list[Json]) -> list[Json]:
    return [answer for answer in answers if "attestation" in answer]


def gather(claim: Json, nodes: Mapping[str, Node]) -> Json:
    """Return the certificate of a valid claim. `nodes` holds the enrolled nodes that are up, by public key."""
    policy = claim["policy"]
    others = [node for key, node in nodes.items() if key != claim["producer"]]
    if len(others) < policy["nodes"]:
        apart = ", apart from the receipt's producer" if claim["producer"] in nodes else ""
        return without_attestations(
            f"Enrolled mucore nodes that are up{apart}: {len(others)}. The policy needs {policy['nodes']}. "
            "Add one with `jurat node join`, in the role mucore."
        )
    random.shuffle(others)
    order = {"claim": canonical(claim).decode(), "nonce": secrets.token_hex(16), "implementation": None}
    answers = _ask(others, order, policy["nodes"])
    if policy["both_implementations"] and len(_signed(answers)) == policy["nodes"]:
        for missing in {"c", "numpy"} - {answer["implementation"] for answer in _signed(answers)}:
            answers += _ask(others, order | {"implementation": missing}, 1)
    return _certificate(order["nonce"], answers)


def _certificate(nonce: object, answers: list[Json]) -> Json:
    certificate: Json = {"nonce": nonce, "attestations": [answer["attestation"] for answer in _signed(answers)]}
    declined = [answer for answer in answers if "declined" in answer]
    if declined:
        # A fault of the claim itself says more than a node's lack of the model.
        cause = min(declined, key=lambda answer: answer["absent"])
        certificate |= {"note": cause["declined"].encode(errors="replace").decode(), "absent": cause["absent"]}
    return certificate
