"""A verifier that misbehaves in one chosen way: `python faulty_verifier.py FAULT ROLE --listen … --key …`.

Apart from its fault it is honest: its findings come from verifier A's library, and it always stands by them.
"""

import argparse
import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from jurat_core import merkle, votes
from jurat_core.claims import digest
from jurat_core.keys import SigningKey
from jurat_proto import verifier_pb2 as wire
from jurat_proto import verifier_pb2_grpc
from jurat_verifier_a.kinds import decide

OPPOSITE = {"certified": "refuted", "refuted": "certified", "refused": "certified"}


def receive(chunks, message_type):
    data = b""
    for chunk in chunks:
        data += chunk.data
        if chunk.last:
            return message_type.FromString(data)
    raise EOFError


def whole(message):
    return wire.Chunk(data=message.SerializeToString(), last=True)


class Faulty(verifier_pb2_grpc.VerifierServicer):
    def __init__(self, fault, role, key, target):
        self.fault, self.role, self.key, self.target = fault, role, key, target

    def Describe(self, request, context):
        return wire.Identity(spec_version=1, role=self.role, public_key=self.key.public, code_digest="0" * 64)

    def find(self, claim, certificate):
        finding = decide(claim, certificate)
        targeted = digest(claim) == self.target
        if self.fault == "certifies-all":
            return {"verdict": "certified"}
        if self.fault == "refuses-all":
            return {"verdict": "refused", "reason": "undecided"}
        if self.fault == "lies" and targeted:
            return {"verdict": OPPOSITE[finding["verdict"]]}
        if self.fault == "miscounts" and targeted:
            return finding | {"exact": {"products": 6}}
        if self.fault == "babbles" and targeted:
            return {"verdict": "probably"}
        return finding

    def Exchange(self, chunks, context):
        batch = receive(chunks, wire.Batch)
        if self.fault == "stalls":
            time.sleep(60)
        if self.fault == "crashes":
            os._exit(1)
        items = list(zip(batch.claims, batch.certificates, strict=True))
        findings = [json.dumps(self.find(*item)).encode() for item in items]
        yield whole(wire.Findings(findings=findings))
        peer = receive(chunks, wire.Findings).findings
        signed = [each + b" " for each in peer] if self.fault == "adopts" else findings
        leaves = [
            votes.vote_leaf(digest(claim), digest(certificate), f"stands\n{finding.decode()}")
            for (claim, certificate), finding in zip(items, signed, strict=True)
        ]
        role = "verifier-a" if self.fault == "wrong-role" else self.role
        nonce = "00" * 16 if self.fault == "replays" else batch.nonce.hex()
        text = (
            f"jurat-ballot\nspec {0 if self.fault == 'old-spec' else 1}\nrole {role}\ncode {'0' * 64}\n"
            f"nonce {nonce}\nsize {len(leaves)}\nroot {merkle.root_of(leaves).hex()}\n"
        )
        key = SigningKey.generate() if self.fault == "wrong-key" else self.key
        yield whole(wire.Ballot(stances=["stands"] * len(items), text=text, signature=key.sign(text.encode())))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for name in ("fault", "role", "--target", "--listen", "--key"):
        parser.add_argument(name)
    options, _ = parser.parse_known_args()
    server = grpc.server(ThreadPoolExecutor(16))
    servicer = Faulty(options.fault, options.role, SigningKey.load(Path(options.key)), options.target)
    verifier_pb2_grpc.add_VerifierServicer_to_server(servicer, server)
    server.add_insecure_port(options.listen)
    server.start()
    sys.stdin.read()
    os._exit(0)
