"""A bundle's files, held together by hashes.

Invariant: a Bundle's claim, certificates, votes and entries all hash up to the root of its checkpoint. Who signed
that root is another question, which the standard library cannot answer.
"""

import json
from base64 import b64decode
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

Json = dict[str, Any]

VERSION = 1
ROLES = ("verifier-a", "verifier-b")
_MOST_BYTES = 256 << 20


class BadBundle(Exception):
    """The bundle is not what it says. The message names the cause."""


# A damaged file can have any shape.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


def require(condition: object, fault: str) -> None:
    if not condition:
        raise BadBundle(fault)


@dataclass(frozen=True)
class Bundle:
    """`label` is for people, and no hash covers it. `entries` are those of the log that bear on the decision."""

    label: Json
    claim: bytes
    certificate: bytes
    part_certificates: list[bytes]
    votes: dict[str, Json]
    decision: Json
    entries: list[Json]
    checkpoint: str

    def of_type(self, entry_type: str) -> list[Json]:
        return [entry for entry in self.entries if entry["type"] == entry_type]

    def sources(self) -> list[Json]:
        seen = (
            entry for entry in (self.decision, *self.of_type("sighting")) if entry["claim"] == self.decision["claim"]
        )
        return [entry["about"]["source"] for entry in seen if "source" in entry["about"]]

    def signers(self) -> set[str]:
        return {*(vote["key"] for vote in self.votes.values()), *self.decision.get("keys", ())}

    def flags(self) -> list[str]:
        raised = {
            "disputed": any(self.decision["claim"] in rerun["dissent"] for rerun in self.of_type("rerun")),
            "disagreement": self.decision.get("after_disagreement"),
            "quarantined": any(entry["key"] in self.signers() for entry in self.of_type("quarantine")),
        }
        return [flag for flag, is_raised in raised.items() if is_raised]


def _root(leaf: bytes, index: int, size: int, proof: list[str]) -> bytes | None:
    """Follow an RFC 6962 audit path. None means that it has the wrong length."""
    if size == 1:
        return None if proof or index else sha256(b"\x00" + leaf).digest()
    if not proof or not 0 <= index < size:
        return None
    left_size, sibling = 1 << (size - 1).bit_length() - 1, bytes.fromhex(proof[-1])
    if index < left_size:
        left, right = _root(leaf, index, left_size, proof[:-1]), sibling
        return left and sha256(b"\x01" + left + right).digest()
    below = _root(leaf, index - left_size, size - left_size, proof[:-1])
    return below and sha256(b"\x01" + sibling + below).digest()


def _read(path: Path) -> bytes:
    require(path.is_file(), f"{path.name} is missing")
    require(path.stat().st_size <= _MOST_BYTES, f"{path.name} is past the limit of {_MOST_BYTES >> 20} MiB")
    return path.read_bytes()


def _proved(record: Json, checkpoint: str) -> Json:
    _, size, root = checkpoint.split("\n")[:3]
    found = _root(sha256(record["entry"].encode()).digest(), record["number"], int(size), record["proof"])
    require(found == b64decode(root), f"entry {record['number']} is not in the log of checkpoint.txt")
    return dict(json.loads(record["entry"]))


def _check_votes(votes: Json, decision: Json) -> None:
    require(sorted(votes) == list(ROLES), "votes.json must hold one vote of each verifier")
    for role, opinion in zip(ROLES, decision["votes"], strict=True):
        vote = votes[role]
        expected = f"{decision['claim']}\n{decision['certificate']}\n{opinion}"
        require(vote["vote"] == expected, f"the vote of {role} is not the one recorded")
        ballot = dict(line.split(" ") for line in vote["ballot"].splitlines()[1:])
        found = _root(expected.encode(), vote["index"], int(ballot["size"]), vote["proof"])
        require(found == bytes.fromhex(ballot["root"]), f"the vote of {role} is not in its ballot")


def _part_certificates(folder: Path, certificate: bytes) -> list[bytes]:
    texts = []
    for index, votes in enumerate(json.loads(certificate).get("parts", ())):
        texts.append(_read(folder / "parts" / f"{index}.json"))
        named = {votes[role]["vote"].split("\n")[1] for role in ROLES}
        require(named == {sha256(texts[-1]).hexdigest()}, f"parts/{index}.json is not the certificate voted on")
    return texts


def _open(folder: Path) -> Bundle:
    manifest = json.loads(_read(folder / "bundle.json"))
    require(manifest["version"] == VERSION, f"it is of version {manifest['version']!r}, and this reads {VERSION}")
    # Line ends may have been converted on the way. No other file of a bundle has any that matter.
    checkpoint = _read(folder / "checkpoint.txt").decode().replace("\r\n", "\n")
    decision = _proved(manifest["decision"], checkpoint)
    require(decision["type"] == "decision" and decision["verdict"] != "REFUSED", "it holds no verdict")
    claim, certificate = _read(folder / "claim.json"), _read(folder / "certificate.json")
    require(sha256(claim).hexdigest() == decision["claim"], "claim.json is not the claim that was decided")
    require(sha256(certificate).hexdigest() == decision["certificate"], "certificate.json is not the one voted on")
    label = manifest["label"]
    require((label["id"], label["verdict"]) == (decision["claim"], decision["verdict"]), "its label is not its verdict")
    votes = json.loads(_read(folder / "votes.json"))
    _check_votes(votes, decision)
    entries = [_proved(record, checkpoint) for record in manifest["entries"]]
    parts = _part_certificates(folder, certificate)
    return Bundle(label, claim, certificate, parts, votes, decision, entries, checkpoint)


def open_bundle(folder: Path) -> Bundle:
    try:
        return _open(folder)
    except MISSHAPEN as error:
        raise BadBundle(f"one of its files is damaged ({type(error).__name__}: {error!s:.100})") from None
