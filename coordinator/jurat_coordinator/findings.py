"""A verifier's vote on one claim, as the coordinator reads it (protocol, sections 2 and 3)."""

import re
from decimal import Decimal
from typing import NamedTuple

import orjson

from jurat_core.claims import Json

# In the order in which one refusal outranks another.
REASONS = ("unavailable", "malformed", "unsupported", "over_budget", "bad_certificate", "undecided")

_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-]?[0-9]{1,9})?")
_STANCES = ("stands", "objects", "withdraws")
_MEMBER_TYPES = {"detail": str, "exact": dict, "enclosures": dict, "evidence": dict, "keys": list}


class Position(NamedTuple):
    """All that the consensus rule sees of a vote."""

    verdict: str
    reason: str | None
    stance: str


class Vote(NamedTuple):
    position: Position
    finding: Json
    remark: str


def _is_enclosure(ends: object) -> bool:
    if type(ends) is not list or len(ends) != 2:
        return False
    return all(type(end) is str and _DECIMAL.fullmatch(end) for end in ends) and Decimal(ends[0]) <= Decimal(ends[1])


def _is_finding(finding: object) -> bool:
    if type(finding) is not dict:
        return False
    for name, value in finding.items():
        if name in _MEMBER_TYPES and type(value) is not _MEMBER_TYPES[name]:
            return False
    if "enclosures" in finding and not all(map(_is_enclosure, finding["enclosures"].values())):
        return False
    if "keys" in finding and not all(type(key) is str for key in finding["keys"]):
        return False
    if finding.get("verdict") == "refused":
        return finding.get("reason") in REASONS
    return finding.get("verdict") in ("certified", "refuted")


def read_vote(opinion: str) -> Vote | None:
    """Read a stance and a finding, one line each. None stands for a vote that is not well formed."""
    stance_line, _, text = opinion.partition("\n")
    stance, _, remark = stance_line.partition(" ")
    try:
        finding = orjson.loads(text)
        # The entry that holds these values nests them deeper still, and must remain writable.
        if text.count("[") + text.count("{") > 200:
            orjson.dumps([[[[finding]]]])
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return None
    if stance not in _STANCES or "\n" in text or not _is_finding(finding):
        return None
    reason = finding["reason"] if finding["verdict"] == "refused" else None
    return Vote(Position(finding["verdict"], reason, stance), finding, remark)
